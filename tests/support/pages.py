"""The files that a page loads."""

import re

from upcard.api.web.routes.pages import PAGES

LOADS = re.compile(r'(?:href|src)="/static/(.+?\.(?:css|js))"|from "(.+?\.js)"')


def loaded_by(page):
    """The styles and scripts of a page such as "host.html", with all that they import."""
    found, unread = set(), [PAGES / page]
    while unread:
        path = unread.pop()
        for static, relative in LOADS.findall(path.read_text("utf-8")):
            if (other := (PAGES / static if static else path.parent / relative).resolve()) not in found:
                found.add(other)
                unread.append(other)
    return found
