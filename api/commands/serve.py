"""`upcard serve`: run a night."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from upcard.api.web.flags import add_serving_flags
from upcard.engine.errors import UpcardError

if TYPE_CHECKING:
    from upcard.api.web.context import Site


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "serve",
        help="run a night: the scoreboard and the host's console",
        description="Run a night. An unfinished one carries on where it stopped. The console sets up everything else.",
    )
    parser.add_argument(
        "--camera", metavar="SOURCE", help="a webcam's number or 'webcam:NAME', a stream's URL, a video file or 'phone'"
    )
    parser.add_argument("--table", type=Path, metavar="TABLE.toml", help="use this file instead of the saved set-up")
    parser.add_argument("--new", action="store_true", help="do not carry on with an unfinished night")
    parser.add_argument("--record", action="store_true", help="keep the frames that mattered, for `upcard replay`")
    parser.add_argument("--weights", type=Path, metavar="FILE", help="find cards with another model")
    add_serving_flags(parser, "where nights and the set-up are stored (default: your user data folder)")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from upcard.api.live.session import Session
    from upcard.api.live.setup import Table
    from upcard.api.store import Store
    from upcard.api.table_file import read_table
    from upcard.api.web.network import Network
    from upcard.api.web.serving import exit_now, running, serve_until_stopped

    table = Table.from_file(read_table(args.table)) if args.table else None
    store = Store(args.data)
    network = Network(args.port, store.folder)
    session = Session(store, table=table, weights=args.weights, record=args.record)
    with running(session, network) as site:
        session.start(args.camera, afresh=args.new)
        open_to_home(site, args.lan, args.camera)
        first_page = "/" if table and table.layout() and args.camera else "/host"
        serve_until_stopped(site, None if args.no_browser else first_page)
    exit_now()


def open_to_home(site: "Site", asked: bool, camera: str | None) -> None:
    """Last week's switch holds, and a phone as the camera needs it, but its failing is no reason not to start."""
    from upcard.vision.capture import PHONE

    try:
        site.open_to_home(asked or camera == PHONE or site.session.memory.setup.open_to_home)
    except UpcardError as error:
        if asked:
            raise
        print(f"upcard: {error}", file=sys.stderr)
