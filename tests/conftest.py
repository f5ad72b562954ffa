import pytest

from upcard.vision.video import quieten_opencv

# The decoder reads its log level once, and some tests write a film before the product has opened one.
quieten_opencv()
pytest.register_assert_rewrite("support.games")
