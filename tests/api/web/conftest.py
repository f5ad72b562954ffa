import httpx
import pytest
from support.server import served


@pytest.fixture
def host(tmp_path):
    with served(tmp_path) as client:
        yield client


@pytest.fixture
def guest(host):
    with httpx.Client(base_url=host.url, trust_env=False, timeout=30) as client:
        yield client
