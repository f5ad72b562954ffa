"""The `upcard` command."""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version

from upcard.api import commands
from upcard.engine.errors import UpcardError

INTERRUPTED, READER_LEFT = 130, 141  # as a shell reports SIGINT and SIGPIPE
NO_DLL = "DLL load failed"  # Python's own words on Windows, in any language
NEEDS_RUNTIME = (
    "Windows lacks the Microsoft Visual C++ runtime, or has an old one. "
    "Install it from https://aka.ms/vc14/vc_redist.x64.exe and start Upcard again."
)
NEEDS_MEDIA_PACK = " On an N edition of Windows, also add the Media Feature Pack in Settings, under Optional features."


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
    # With them, each opening or resizing of a webcam on Windows takes seconds. It must be set before OpenCV loads.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    try:
        args = build_parser().parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `upcard score GAME.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush complains
        return READER_LEFT
    except UpcardError as error:
        print(f"upcard: {error}", file=sys.stderr)
        return 1
    except ImportError as error:
        if NO_DLL not in str(error):
            raise
        print(f"upcard: {NEEDS_RUNTIME}{NEEDS_MEDIA_PACK if error.name == 'cv2' else ''}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


if __name__ == "__main__":
    sys.exit(main())
