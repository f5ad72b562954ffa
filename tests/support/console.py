"""The host's console, worked as a host would: by the words on its buttons."""

import re

from playwright.sync_api import expect


class Console:
    def __init__(self, visit, host, wide=False):
        self.page = visit(f"{host.url}/host#token={host.token}", wide, full_size=True)
        self.keypad = self.page.get_by_role("region", name="Keypad")

    def tap(self, *labels, within=None):
        """Tap the button or link that starts with each label: in the open sheet, or else within the named seat."""
        for label in labels:
            name = re.compile(rf"^(↓ )?{re.escape(label)}(?!\w)")
            scope = self.page.get_by_role("region", name=within, exact=True) if within else self.page
            if self.page.get_by_role("dialog").count():
                scope = self.page.get_by_role("dialog")
            control = scope.get_by_role("button", name=name).or_(scope.get_by_role("link", name=name)).first
            step = self.page.locator("form.step").element_handle() if label == "Next" else None
            control.click()
            if step:
                step.wait_for_element_state("hidden")

    def keys(self, keys):
        for key in keys.split():
            self.keypad.get_by_role("button", name=key, exact=True).click()

    def enter_names(self, *names):
        expect(self.page.get_by_role("heading", name="Who is playing?")).to_be_visible()
        self.page.get_by_label("Name").first.focus()
        self.page.keyboard.type("\n".join(names))
        self.tap("Next")


def small_targets(page):
    """Whatever can be tapped and is under 44 pixels either way. A checkbox is tapped by its whole label."""
    return page.locator("a, button, input, select, summary").evaluate_all(
        """(targets) => targets
            .filter((target) => target.checkVisibility())
            .map((target) => [target, (target.closest("label.toggle") ?? target).getBoundingClientRect()])
            .filter(([, { width, height }]) => Math.round(Math.min(width, height)) < 44)
            .map(([target]) => target.outerHTML.slice(0, 120))"""
    )
