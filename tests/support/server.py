"""A real `upcard serve`, in this process or in one of its own, with a client that holds the host's token."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import cv2
import httpx
import pytest

from upcard.api.live.session import Session
from upcard.api.store import Store
from upcard.api.web.network import Network
from upcard.api.web.serving import running

UPCARD = [sys.executable, "-c", "import sys; from upcard.api.cli import main; sys.exit(main())"]
HOME_ADDRESS = "127.0.0.2"  # stands in for the home network, so that no test listens on a real one


def can_listen_on(address):
    try:
        socket.create_server((address, 0)).close()
    except OSError:
        return False
    return True


needs_home = pytest.mark.skipif(not can_listen_on(HOME_ADDRESS), reason=f"this system has no {HOME_ADDRESS}")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "what the test waited for never happened"
        time.sleep(0.05)
    return result


class Host(httpx.Client):
    def __init__(self, url, token):
        headers = {"authorization": f"Bearer {token}"}
        super().__init__(base_url=url, headers=headers, timeout=30, trust_env=False, verify=False)
        self.url, self.token = url, token

    def ask(self, method, path, body=None):
        response = self.request(method, path, json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def state(self):
        return self.ask("GET", "/api/state")

    def balances(self):
        return {player["name"]: player["balance"] for player in self.state()["players"]}

    def act(self, *events):
        return self.ask("POST", "/api/events", {"events": events})

    def begin(self, *names, **table):
        self.ask("PUT", "/api/setup/table", {"players": [{"name": name} for name in names], **table})
        return self.ask("POST", "/api/nights")

    def send_picture(self, path, picture):
        body = picture if isinstance(picture, bytes) else cv2.imencode(".jpg", picture)[1].tobytes()
        return self.post(path, content=body, headers={"content-type": "application/octet-stream"})

    def deal(self, player, cards, hand=0):
        """Deal cards such as "7S 7H" in the open round. A player of None is the dealer, and "?" is face down."""
        place = {"type": "card_dealt", "round": self.state()["round"]["number"], "player": player, "hand": hand}
        return self.act(*({**place, "card": None if card == "?" else card} for card in cards.split()))

    def play(self, dealer, bet=10, **hands):
        """A whole round: play("10C 8D", Ana="KS QS")."""
        number = self.state()["round"]["number"]
        for name, cards in hands.items():
            self.act({"type": "bet_placed", "round": number, "player": name, "amount": bet})
            self.deal(name, cards)
        self.deal(None, dealer)
        return self.act({"type": "round_closed", "round": number})


@contextmanager
def served(folder, *, port=0, table=None, camera=None):
    """Yields a Host whose `site` is the running server's."""
    session = Session(Store(folder), table=table)
    network = Network(port, folder, find_addresses=lambda: [HOME_ADDRESS])
    with running(session, network) as site, Host(network.local_url, site.token) as host:
        session.start(camera)
        network.start()
        host.site = site
        yield host


@contextmanager
def launched(name, *arguments):
    """Yields a Host whose `process` is `upcard NAME ARGUMENTS`, killed on the way out if it still runs."""
    command = [*UPCARD, name, "--port", "0", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = next(filter(None, (re.search(r"(http\S+)/host#token=(\S+)", line) for line in process.stdout)), None)
            assert link, "the server did not start"
            with Host(*link.groups()) as host:
                host.process = process
                yield host
        finally:
            process.kill()
