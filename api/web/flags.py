"""The flags that `upcard serve` and `upcard demo` share. Nothing heavy is imported here."""

import argparse
from pathlib import Path

DEFAULT_PORT = 2121


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"'{text}' is not a port from 0 to 65535")
    return int(text)


def add_serving_flags(parser: argparse.ArgumentParser, data_help: str) -> None:
    parser.add_argument(
        "--port", type=port_number, default=DEFAULT_PORT, metavar="N", help="default %(default)s; 0 takes any free one"
    )
    parser.add_argument("--data", type=Path, metavar="FOLDER", help=data_help)
    parser.add_argument("--lan", action="store_true", help="let phones and a TV on the home network connect")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
