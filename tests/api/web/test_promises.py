"""Every route, field and flag in promised.txt has been released, so a program may rely on it.

Add a line when you release something. Never remove one.
"""

import argparse
from pathlib import Path

from upcard.api.cli import build_parser

PROMISED = set(Path(__file__).with_name("promised.txt").read_text("utf-8").splitlines())


def flags():
    [commands] = [action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)]
    for name, command in commands.choices.items():
        yield f"upcard {name}"
        yield from (f"upcard {name} {flag}" for action in command._actions for flag in action.option_strings)


def fields(schema, api, path):
    """A line for every field and every fixed value, as reached from one body. Each named record is listed once."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        yield f"{path}: {name}"
        schema, path = api["components"]["schemas"][name], name
    for value in [*schema.get("enum", ()), *([schema["const"]] if "const" in schema else ())]:
        yield f"{path} = {value}"
    if schema.get("type") not in (None, "object", "array"):
        yield f"{path}: {schema['type']}"
    for field, inner in schema.get("properties", {}).items():
        yield from fields(inner, api, f"{path}.{field}")
    for inner in [*schema.get("anyOf", ()), *schema.get("oneOf", ())]:
        yield from fields(inner, api, path)
    for inner in [*schema.get("prefixItems", ()), schema.get("items"), schema.get("additionalProperties")]:
        if isinstance(inner, dict):
            yield from fields(inner, api, f"{path}[]")


def routes(api):
    for path, operations in api["paths"].items():
        for verb, operation in operations.items():
            route = f"{verb.upper()} {path}"
            yield route + (" (token)" if "security" in operation else "")
            for parameter in operation.get("parameters", ()):
                yield from fields(parameter["schema"], api, f"{route} ?{parameter['name']}")
            bodies = {"body": operation.get("requestBody", {}), "answer": operation["responses"].get("200", {})}
            for side, body in bodies.items():
                for content in body.get("content", {}).values():
                    yield from fields(content.get("schema", {}), api, f"{route} {side}")


def test_every_released_flag_route_and_field_is_still_there(host):
    offered = {*flags(), *routes(host.ask("GET", "/openapi.json"))}
    assert {"upcard serve --camera", "GET /api/state", "Standing.balance: number"} < PROMISED
    assert sorted(PROMISED - offered) == []
