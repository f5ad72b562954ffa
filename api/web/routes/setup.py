"""The remembered set-up, and the switches for the home network and for recording."""

from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import BaseModel, Field

from upcard.api.live.setup import Model, Settings, Table
from upcard.api.web.context import Site, SvgResponse, TheSite, host_router
from upcard.api.web.routes.scoreboard import qr_response
from upcard.engine.codec import as_json
from upcard.engine.rules import PRESETS, Rules
from upcard.vision.capture import describe

router = host_router("Set-up")


class SetupView(BaseModel):
    table: Table
    tonight: Table = Field(description="The people and places of the night on the scoreboard.")
    presets: dict[str, Settings]
    camera: str | None = Field(description="The camera's name; never a stream's password.")
    open_to_home: bool
    record: bool
    has_played: bool = Field(description="Whether any night is stored.")
    folder: str = Field(description="Where nights are stored.")
    console_link: str | None = Field(description="Signs a phone on the home network in as the host.")
    camera_link: str | None = Field(description="Makes a phone on the home network the camera.")


class Switch(Model):
    on: bool


def setup_view(site: Site) -> SetupView:
    session = site.session
    table = session.memory.table
    return SetupView(
        table=table.model_copy(update={"rules": as_json(Rules().changed(table.rules))}),
        tonight=session.memory.tonight(session.writer.current.view),
        presets=as_json(PRESETS),
        camera=describe(session.camera.name) if session.camera else None,
        open_to_home=site.network.guest_url is not None,
        record=session.memory.record,
        has_played=bool(session.store.ids()),
        folder=str(session.store.folder.resolve()),
        console_link=site.link(site.network.guest_url, "/host"),
        camera_link=site.link(site.network.secure_url, "/camera"),
    )


@router.get("/setup")
def get_setup(site: TheSite) -> SetupView:
    return setup_view(site)


@router.put("/setup/table")
def put_table(
    site: TheSite,
    table: Table,
    tonight: Annotated[bool, Query(description="False keeps the positions for the next night too.")] = True,
) -> SetupView:
    """Positions apply at once. Names, stacks, rules and chips apply to the next night; events change tonight's."""
    site.session.set_table(table, also_tonight=tonight)
    return setup_view(site)


@router.put("/setup/seats")
def put_seats(site: TheSite, table: Table) -> SetupView:
    """Take only the positions, for tonight and for the same people on the next night."""
    site.session.mark_seats(table)
    return setup_view(site)


@router.put("/setup/network")
def switch_network(site: TheSite, switch: Switch) -> SetupView:
    """Open Upcard to the home network, or close it again."""
    site.open_to_home(switch.on)
    site.session.memory.remember(open_to_home=switch.on)
    return setup_view(site)


@router.put("/setup/recording")
def switch_recording(site: TheSite, switch: Switch) -> SetupView:
    """Keep the frames that mattered in the night's folder, for `upcard replay`."""
    site.session.memory.remember(record=switch.on)
    site.session.memory.record = switch.on
    return setup_view(site)


@router.get("/setup/codes/{page}", response_class=SvgResponse)
def get_host_code(site: TheSite, page: Literal["console", "camera"]) -> Response:
    """A QR code of `console_link` or `camera_link`."""
    view = setup_view(site)
    return qr_response(view.console_link if page == "console" else view.camera_link)
