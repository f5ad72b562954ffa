"""What every request passes before it reaches a route: Host, Origin, the host's token and a size limit."""

import secrets
from collections.abc import Callable
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from upcard.api.files import write_whole

MAX_JSON_BYTES = 64 * 1024
MAX_PICTURE_BYTES = {
    "/api/camera/frames": 8 * 1024 * 1024,
    "/api/tally/photo": 40 * 1024 * 1024,  # above a 48-megapixel JPEG
}
# All that a phone may send. The first only asks the host, and the second's route checks the host's consent.
GUESTS_WRITES = {("POST", "/api/seat/requests"), ("POST", "/api/seat/taps")}
SHORTEST_TOKEN = 16
NEEDS_TOKEN = "This needs the host's token."

# Nothing is loaded from another site, and a name that slipped into the markup could run no script.
PAGE_POLICY = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'"
API_DOCS_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"


def load_token(folder: Path) -> str:
    """The host's token. It is kept between runs, so the host's phone stays signed in through a restart."""
    path = folder / "host-token"
    token = path.read_text("ascii", "ignore").strip() if path.is_file() else ""
    if len(token) < SHORTEST_TOKEN:
        token = secrets.token_urlsafe(SHORTEST_TOKEN)
        write_whole(path, token.encode())
    return token


def bearer(headers: Headers) -> str:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return given if scheme.lower() == "bearer" else ""


def carries_token(headers: Headers, token: str) -> bool:
    return secrets.compare_digest(bearer(headers).encode(), token.encode())


class Guard:
    """Every write but `GUESTS_WRITES` needs the token here, before its body is read, so no route can forget it."""

    def __init__(self, app: ASGIApp, token: str, is_ours: Callable[[str], bool]) -> None:
        self._token = token
        self._is_ours = is_ours
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = API_DOCS_POLICY if scope["path"] == "/docs" else PAGE_POLICY
                headers["x-content-type-options"] = "nosniff"
                headers["referrer-policy"] = "same-origin"
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        app = RequestBodyLimitMiddleware(self._app, MAX_PICTURE_BYTES.get(scope["path"], MAX_JSON_BYTES))
        await (self._refusal(scope) or app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name, _, port = host.partition(":")
        if not self._is_ours(name) or (port and not port.isdigit()):
            return JSONResponse({"detail": "Upcard does not answer to that host name."}, 400)
        if "origin" in headers and headers["origin"].lower() != f"{scope['scheme']}://{host}":
            return JSONResponse({"detail": "Pages of other sites may not call Upcard."}, 403)
        is_open = scope["method"] in ("GET", "HEAD") or (scope["method"], scope["path"]) in GUESTS_WRITES
        if not is_open and not carries_token(headers, self._token):
            return JSONResponse({"detail": NEEDS_TOKEN}, 401, {"www-authenticate": "Bearer"})
        return None
