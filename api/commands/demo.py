"""`upcard demo`: a short film, refereed live."""

import argparse
import tempfile
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from upcard.api.web.flags import add_serving_flags


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "demo",
        help="watch a short film being refereed; needs no camera",
        description="Play a simulated film through the real recogniser and engine, and open the scoreboard.",
    )
    add_serving_flags(parser, "keep the demo's night in FOLDER/demo (default: keep nothing)")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from upcard.api.web.serving import exit_now

    # The demo's nights never sit among the host's own.
    if args.data:
        _play(args, args.data / "demo")
    else:
        with tempfile.TemporaryDirectory(prefix="upcard-demo-", ignore_cleanup_errors=True) as folder:
            _play(args, Path(folder))
    exit_now()


def _play(args: argparse.Namespace, folder: Path) -> None:
    from upcard.api.live.session import Session
    from upcard.api.live.setup import Table
    from upcard.api.store import Store
    from upcard.api.table_file import read_table
    from upcard.api.web.network import Network
    from upcard.api.web.serving import running, serve_until_stopped
    from upcard.engine.notation import score

    demo = Path(str(files("upcard.models"))) / "demo"
    filmed = read_table(demo / "table.toml")
    rounds = len(score((demo / "game.txt").read_text("utf-8")))  # so that the film ends on the winner's screen
    table = Table.from_file(replace(filmed, rules=replace(filmed.rules, rounds=rounds)))
    store = Store(folder)
    network = Network(args.port, store.folder)
    session = Session(store, table=table, demo=True)
    with running(session, network) as site:
        session.start(str(demo / "film.mp4"), afresh=True)
        site.open_to_home(args.lan)
        serve_until_stopped(site, None if args.no_browser else "/")
