"""Televisions run Chromium 94 for years. The scoreboard must use nothing that came later."""

import re

from support.pages import loaded_by

TOO_NEW = {
    ".css": r"\d[dsl]v[hw]|\dcq\w+|:has\(|container-type|@container|@layer|color-mix\(|subgrid|text-wrap|&"
    r"|^\s*(translate|scale|rotate):",
    ".js": r"\.(findLast\w*|toSorted|toReversed|toSpliced|roundRect|groupBy|checkVisibility|withResolvers)\("
    r"|structuredClone|AbortSignal\.\w|throwIfAborted|:has\(|randomUUID\(",
}


def test_the_scoreboard_uses_nothing_newer_than_chromium_94():
    files = loaded_by("scoreboard.html")
    assert {"television.css", "caller.js"} < {path.name for path in files}
    uses = {path.name: re.search(TOO_NEW[path.suffix], path.read_text("utf-8"), re.MULTILINE) for path in files}
    assert {name: use[0] for name, use in uses.items() if use} == {}
