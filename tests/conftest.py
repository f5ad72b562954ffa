import pytest

from upcard.vision.video import quieten_opencv

# The decoder reads its log level once, and some tests write a film before the product has opened one.
quieten_opencv()
pytest.register_assert_rewrite("support.games")


@pytest.fixture
def host(tmp_path):
    """A running server, and a client that holds its token."""
    from support.server import served  # here, since most tests need no server

    with served(tmp_path) as client:
        yield client
