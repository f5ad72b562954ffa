"""Ids that come out the same when the observations are replayed, so that the host's corrections still apply."""

from uuid import NAMESPACE_OID, uuid5


def derived_id(*parts: str | float | None) -> str:
    return uuid5(NAMESPACE_OID, repr(parts)).hex
