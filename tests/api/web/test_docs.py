import argparse
import re
from pathlib import Path

from upcard.api.commands import serve

DOCS = Path(__file__).parents[3] / "docs"
API_PAGE = (DOCS / "http-api.md").read_text("utf-8")


def test_the_example_plays_a_round(host, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    [example] = re.findall(r"```python\n(.*?)```", API_PAGE, re.DOTALL)
    exec(example, {"url": host.url, "token": host.token})
    assert host.balances() == {"Ana": 115}


def test_the_api_page_lists_exactly_the_routes_there_are(host):
    paths = host.ask("GET", "/openapi.json")["paths"]
    routes = {f"{verb.upper()} {path}" for path in paths for verb in paths[path]}
    assert set(re.findall(r"`([A-Z]+ /api/.*?)`", API_PAGE)) == routes


def test_the_hosting_page_lists_exactly_the_flags_there_are():
    commands = argparse.ArgumentParser().add_subparsers()
    serve.add_parser(commands)
    documented = re.findall(r"^\| `(--[\w-]+)", (DOCS / "hosting.md").read_text("utf-8"), re.MULTILINE)
    assert set(documented) == set(re.findall(r"--[\w-]+", commands.choices["serve"].format_usage()))
