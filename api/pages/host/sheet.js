// The sheet that slides up for a choice, the toast, and the small controls that every page uses.

import { byId, fill, h } from "../shared/dom.js";
import { amount } from "../shared/format.js";

const TOAST_MS = 6_000;
const dialog = byId("sheet");
const notice = byId("toast");
const DOUBLE_TAP_MS = 400;
const shield = h(".shield");
let toastTimer, shieldTimer, lastTap;

addEventListener("click", (event) => event.target !== shield && (lastTap = event.detail ? event : null), true);

/** A tap has just changed what lies under the finger, so the second half of a double tap must land on nothing. */
function shieldLastTap() {
  const left = lastTap ? lastTap.timeStamp + DOUBLE_TAP_MS - performance.now() : 0;
  if (left <= 0) return;
  Object.assign(shield.style, { left: `${lastTap.clientX}px`, top: `${lastTap.clientY}px` });
  (dialog.open ? dialog : document.body).append(shield);
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
}

export function closeSheet() {
  if (!dialog.open) return;
  dialog.close();
  shieldLastTap();
}
dialog.addEventListener("click", ({ target }) => target === dialog && closeSheet());

export function sheet(title, ...content) {
  const close = h("button", { onclick: closeSheet }, "Close");
  fill(dialog, h(".stack", h("header", h("h2", { id: "sheet-title" }, title), close), content));
  if (dialog.open) close.focus();
  else dialog.showModal();
  shieldLastTap();
}

export function toast(message) {
  // An open sheet covers everything outside it.
  (dialog.open ? dialog : document.body).append(fill(notice, message));
  notice.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (notice.hidden = true), TOAST_MS);
}

/** An event handler that is not run twice at once, and whose failure is shown. */
export function attempt(work) {
  let busy = false;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (busy) return;
    const control = event?.currentTarget;
    busy = true;
    control?.setAttribute("aria-busy", "true");
    try {
      await work(event);
    } catch (error) {
      toast(error.message);
    }
    busy = false;
    control?.removeAttribute("aria-busy");
  };
}

export const button = (label, work, kind = "") =>
  h(`button.${kind}`, { type: "button", onclick: attempt(work) }, label);

/** A button in a sheet: one tap closes the sheet and does the work. */
export const choice = (label, work, kind) => button(label, () => (closeSheet(), work()), kind);

export const field = (label, control) => h("label.field", h("span", label), control);

export const numberInput = (value, attributes = {}) =>
  h("input", { type: "number", step: "any", min: 0, required: true, value, ...attributes });

export const nameInput = (value) =>
  h("input", { value, required: true, maxlength: 40, autocomplete: "off", autofocus: true });

export const select = (options, chosen) =>
  h(
    "select",
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** A checkbox that goes back if `change` is refused. */
export function toggle(label, checked, change, note) {
  const box = h("input", { type: "checkbox", checked });
  box.onchange = attempt(async () => {
    try {
      await change?.(box.checked);
    } catch (error) {
      box.checked = !box.checked;
      throw error;
    }
  });
  return h("label.toggle", box, h("span", label, note && h("small.muted", note)));
}

export function confirmSheet(title, consequence, label, work) {
  sheet(title, h("p", consequence), choice(label, work, "primary"));
}

const exact = (value) => Number(value.toFixed(6)); // 3 × 0.1 is not 0.3 to a computer

/** The likely amounts in one tap, and any other typed. */
export function amountSheet(title, likely, onAmount, { extra, min = 0 } = {}) {
  const input = numberInput(null, { "aria-label": "Another amount", placeholder: "Another amount", min });
  const onsubmit = attempt(() => (closeSheet(), onAmount(input.valueAsNumber)));
  sheet(
    title,
    h(
      ".keys.amounts",
      [...new Set(likely.map(exact))].map((value) => choice(amount(value), () => onAmount(value))),
    ),
    h("form.inline", { onsubmit }, input, h("button", "Set")),
    extra,
  );
}
