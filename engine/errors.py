"""The one kind of error that a user is meant to read."""


class UpcardError(Exception):
    """Something the user can put right. Its text is one plain sentence that names the cause."""


class SettingError(UpcardError):
    """A setting's value is refused. A form points at `setting`, and puts its own label before `fault`."""

    def __init__(self, setting: str, fault: str, message: str | None = None) -> None:
        super().__init__(message or f"{setting} {fault}")
        self.setting, self.fault = setting, fault
