"""Where Upcard can be reached: this computer always, and the home network when the host opens it."""

import socket
import threading
import time
from collections.abc import Callable
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
from starlette.types import ASGIApp

from upcard.api.web.certificate import ensure_certificate
from upcard.api.web.listener import STOP_WITHIN, Listener
from upcard.engine.errors import UpcardError

LOOPBACK = "127.0.0.1"
LAST_PORT = 65535


def home_addresses() -> list[str]:
    """This computer's private addresses, the likeliest to be the home Wi-Fi first. Public ones are never opened."""
    found = {IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    private = [ip for ip in found if ip.is_private and not (ip.is_loopback or ip.is_link_local or ip.is_unspecified)]
    # Home routers hand out 192.168.x.x or 10.x.x.x; 172.x.x.x is usually a container's or a VPN's.
    return [str(ip) for ip in sorted(private, key=lambda ip: (ip.packed[0] != 192, ip.packed[0] != 10, ip))]


class Network:
    """Guests get plain HTTP, which needs no warning clicked away. A phone as the camera gets HTTPS, one port up."""

    def __init__(self, port: int, folder: Path, find_addresses: Callable[[], list[str]] = home_addresses) -> None:
        self._local = Listener([LOOPBACK], port)
        self._folder = folder
        self._find_addresses = find_addresses
        self._lock = threading.Lock()
        self._home: list[Listener] = []
        self._addresses: list[str] = []
        self.app: ASGIApp | None = None
        self.local_url = f"http://{LOOPBACK}:{self._local.port}"
        self.guest_url: str | None = None
        self.secure_url: str | None = None

    @property
    def guests_page(self) -> str | None:
        """Where the guests' QR code leads. A television is given `guest_url`, the scoreboard itself."""
        return self.guest_url and f"{self.guest_url}/me"

    def start(self) -> None:
        assert self.app
        self._local.start(self.app)

    def is_ours(self, hostname: str) -> bool:
        """Whether a request for this host is meant for us. Any other name may be a web page rebinding its DNS."""
        if hostname in (LOOPBACK, "localhost"):
            return True
        machine = socket.gethostname().lower().removesuffix(".local")
        return bool(self._addresses) and hostname in (*self._addresses, machine, f"{machine}.local")

    def open_to_home(self) -> None:
        assert self.app
        with self._lock:
            if self._home:
                return
            addresses = self._find_addresses()
            if not addresses:
                raise UpcardError("This computer is on no home network: join the Wi-Fi and try again.")
            certificate = ensure_certificate(self._folder / "certificate.pem", addresses)
            plain = Listener(addresses, self._local.port)
            try:
                secure = Listener(addresses, (plain.port + 1) % (LAST_PORT + 1), certificate)
            except UpcardError:
                secure = Listener(addresses, 0, certificate)
            self._addresses, self._home = addresses, [plain, secure]
            for listener in self._home:
                listener.start(self.app)
            self.guest_url = f"http://{addresses[0]}:{plain.port}"
            self.secure_url = f"https://{addresses[0]}:{secure.port}"

    def close_to_home(self) -> None:
        with self._lock:
            listeners, self._home, self._addresses = self._home, [], []
            self.guest_url = self.secure_url = None
            _stop(listeners)

    def close(self) -> None:
        _stop([self._local, *self._home])


def _stop(listeners: list[Listener]) -> None:
    deadline = time.monotonic() + STOP_WITHIN
    for listener in listeners:
        listener.stop()
    for listener in listeners:
        listener.join(max(0, deadline - time.monotonic()))
