"""One port, served by uvicorn in a thread of its own."""

import errno
import os
import socket
import threading
from collections.abc import Sequence
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from upcard.engine.errors import UpcardError

STOP_WITHIN = 0.5  # seconds; a viewer that has stopped reading is then left behind


class Listener:
    """Binds at once, so that a taken port is reported before anything starts. Port 0 takes any free one."""

    def __init__(self, addresses: Sequence[str], port: int, certificate: Path | None = None) -> None:
        self._certificate = certificate
        self._sockets: list[socket.socket] = []
        self._server: uvicorn.Server | None = None
        self._thread: threading.Thread | None = None
        self.port = port
        for address in addresses:
            try:
                self._sockets.append(socket.create_server((address, self.port), backlog=256))
            except OSError as error:
                self.stop()
                cause = (
                    "is in use" if error.errno == errno.EADDRINUSE else f"is closed ({os.strerror(error.errno or 0)})"
                )
                raise UpcardError(f"Port {self.port} {cause}: choose another with --port.") from error
            self.port = self._sockets[0].getsockname()[1]
            # Accepted sockets inherit this. Without it a small reply can wait 40 ms for the one before.
            self._sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def start(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            # Windows' own loop closes the port for good if a phone drops out as it connects (cpython#93821).
            loop="asyncio:SelectorEventLoop",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            access_log=False,
            log_config=None,
            log_level="error",
            ssl_certfile=self._certificate,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[self._sockets], name="http", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Stop accepting connections and ask the open ones to finish. Returns at once."""
        if self._server:
            self._server.should_exit = True
        else:
            for bound in self._sockets:
                bound.close()

    def join(self, timeout: float = STOP_WITHIN) -> None:
        if self._thread:
            self._thread.join(timeout)
