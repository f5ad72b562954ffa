"""Schemathesis against the running server: no request may be answered with a 5xx."""

import os
from contextlib import suppress

import hypothesis
import schemathesis
from hypothesis import HealthCheck, strategies
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from support.scripted_camera import FRAME

from upcard.vision.capture import PushedSource

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 10))  # for each route, valid and invalid


def test_no_request_is_a_server_error(host, monkeypatch):
    # A made-up camera address must never be dialled, nor a real webcam switched on.
    monkeypatch.setattr("upcard.api.live.session.open_source", lambda *_, **__: PushedSource())
    monkeypatch.setattr("upcard.vision.capture.peek_webcam", lambda _: None)
    host.begin("Ana", "Ben", chips={"red": 5})
    host.play("10C 8D", Ana="KS QS")
    # The event stream never ends, so it has tests of its own.
    schema = schemathesis.openapi.from_dict(host.ask("GET", "/openapi.json")).exclude(method="GET", path="/api/events")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 20

    @hypothesis.settings(
        max_examples=EXAMPLES, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @hypothesis.given(data=strategies.data())
    def fuzz(operation, mode, data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        headers = {"Authorization": f"Bearer {host.token}"}
        case.call_and_validate(base_url=host.url, headers=headers, checks=[not_a_server_error])

    for operation in operations:
        host.ask("PUT", "/api/camera", {"source": "phone"})
        host.send_picture("/api/camera/frames", FRAME)
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            with suppress(Unsatisfiable):  # no bytes break the schema of a picture
                fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
