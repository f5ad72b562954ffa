"""What the routes are given, and the check that marks a route as the host's."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from upcard.api.live.session import Session
from upcard.api.web.guard import NEEDS_TOKEN, carries_token
from upcard.api.web.network import Network


@dataclass(frozen=True, slots=True)
class Site:
    session: Session
    network: Network
    token: str

    def open_to_home(self, is_open: bool) -> None:
        if is_open:
            self.network.open_to_home()
        else:
            self.network.close_to_home()
        self.session.guest_url = self.network.guest_url
        self.session.publish()

    def link(self, base_url: str | None, page: str) -> str | None:
        """A page's address that also signs the browser in as the host."""
        return base_url and f"{base_url}{page}#token={self.token}"


class Problem(BaseModel):
    detail: str


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _session(site: Annotated[Site, Depends(_site)]) -> Session:
    return site.session


TheSite = Annotated[Site, Depends(_site)]
TheSession = Annotated[Session, Depends(_session)]
BEARER = HTTPBearer(auto_error=False, description="The host's token: the end of the link that `upcard serve` prints.")
REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem, "description": "Refused, with the reason"}}


async def _require_host(request: Request, site: TheSite) -> None:
    if not carries_token(request.headers, site.token):
        raise HTTPException(401, NEEDS_TOKEN, {"www-authenticate": "Bearer"})


def guest_router(tag: str) -> APIRouter:
    return APIRouter(prefix="/api", tags=[tag], responses=REFUSALS)


def host_router(tag: str) -> APIRouter:
    checks = [Depends(BEARER), Depends(_require_host)]
    return APIRouter(prefix="/api", tags=[tag], responses=REFUSALS, dependencies=checks)


class JpegResponse(Response):
    media_type = "image/jpeg"


class SvgResponse(Response):
    media_type = "image/svg+xml"


def state_response(session: Session) -> Response:
    return Response(session.broadcast.newest, media_type="application/json")
