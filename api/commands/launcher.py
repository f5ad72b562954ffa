"""`upcard launcher`: an icon that runs `upcard serve`."""

import argparse
import re
import shlex
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs

from upcard.api.files import write_whole

SYSTEM = sys.platform
SERVE = "-P -m upcard.api.cli serve"  # -P, so that no file in the folder it starts in is taken for a module


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "launcher",
        help="make an icon that starts a night",
        description="Put Upcard on the desktop, or on Linux in the applications menu. It runs `upcard serve`.",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if SYSTEM == "win32":
        path, text = platformdirs.user_desktop_path() / "Upcard.cmd", _batch_file(sys.executable)
    elif SYSTEM == "darwin":
        path, text = platformdirs.user_desktop_path() / "Upcard.command", _terminal_script(sys.executable)
    else:
        path, text = Path(platformdirs.user_data_dir(), "applications", "upcard.desktop"), _menu_entry(sys.executable)
    write_whole(path, text.encode("utf-8", "surrogateescape"))
    path.chmod(0o755)
    print(f"Made {path}. Open Upcard from there to start a night, and close its window to stop.")
    return 0


def _batch_file(python: str) -> str:
    """The window stays after a failure, so that its message can be read. Code page 65001 is UTF-8."""
    lines = ["@echo off", "chcp 65001 >nul", "title Upcard", f'"{python.replace("%", "%%")}" {SERVE} || pause']
    return "".join(f"{line}\r\n" for line in lines)


def _terminal_script(python: str) -> str:
    """Finder opens it in Terminal, which macOS lets ask for the camera."""
    return f"#!/bin/sh\nexec {shlex.quote(python)} {SERVE}\n"


def _menu_entry(python: str) -> str:
    script = f"{shlex.quote(python)} {SERVE} || (echo Press Enter to close.; read line)"
    # The Desktop Entry Specification escapes an argument, and then the whole value again.
    argument = re.sub(r'["`$\\]', r"\\\g<0>", script).replace("%", "%%")
    keys = {
        "Type": "Application",
        "Name": "Upcard",
        "Comment": "Referee a night of blackjack",
        "Exec": f'sh -c "{argument}"',
        "Icon": str(files("upcard.api") / "pages" / "shared" / "logo.svg"),
        "Terminal": "true",
        "Categories": "Game;CardGame;",
    }
    return "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in keys.items()).replace("\\", "\\\\")
