"""The one kind of error that a user is meant to read."""


class UpcardError(Exception):
    """Something the user can put right. Its text is one plain sentence that names the cause."""
