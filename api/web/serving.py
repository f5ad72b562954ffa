"""What `upcard serve` and `upcard demo` share: start, say where to look, and stop cleanly."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn

import segno

from upcard.api.live.allocator import return_large_blocks
from upcard.api.live.session import Session
from upcard.api.web.app import build_app
from upcard.api.web.context import Site
from upcard.api.web.guard import load_token
from upcard.api.web.network import Network
from upcard.vision.capture import PHONE
from upcard.vision.webcams import lend_main_thread


@contextmanager
def running(session: Session, network: Network) -> Iterator[Site]:
    """A site that is ready to be started, and is closed on the way out."""
    return_large_blocks()
    with ExitStack() as stack:
        stack.callback(session.close)
        stack.callback(network.close)
        stack.callback(session.broadcast.close)
        site = Site(session, network, load_token(session.store.folder))
        network.app = build_app(site)
        yield site


def serve_until_stopped(site: Site, page_to_open: str | None) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        site.network.start()
        announce(site)
        if page_to_open:
            link = site.link(site.network.local_url, page_to_open)
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        lend_main_thread()


def exit_now() -> NoReturn:
    """Call once all is closed. Python's usual exit is slow, and can crash under a thread still inside OpenCV."""
    os._exit(0)


def announce(site: Site) -> None:
    network, view = site.network, site.session.writer.current.view
    if view.finished:
        print("The last night's final standings are on the scoreboard. Begin another from the console.")
    elif view.rounds_played or view.round.phase != "betting":
        print(f"Carrying on with the unfinished night, in round {view.round.number}. To begin another, add --new.")
    print(f"Scoreboard:     {network.local_url}")
    print(f"Host's console: {site.link(network.local_url, '/host')}")
    if network.guests_page:
        print(f"Guests:         {network.guest_url}")
        # The compact code is made of block characters, which not every encoding has.
        code = segno.make_qr(network.guests_page)
        code.terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
        if site.session.camera and site.session.camera.name == PHONE:
            print("The code for the phone that is to be the camera is on the host's console.")
    else:
        print("Only this computer can connect. For phones and a TV, add --lan or use the console's switch.")
    print("Press Ctrl-C to stop.", flush=True)
