import httpx
import pytest


@pytest.fixture
def guest(host):
    with httpx.Client(base_url=host.url, trust_env=False, timeout=30) as client:
        yield client
