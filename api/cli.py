"""The `upcard` command."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version

from upcard.api import commands
from upcard.engine.errors import UpcardError

INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="upcard", description="A camera referee for home blackjack.")
    parser.add_argument("--version", action="version", version=f"upcard {version('upcard')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that cannot show a name must not stop the run
    args = build_parser().parse_args(argv)
    try:
        status: int = args.run(args)
    except UpcardError as error:
        print(f"upcard: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status
