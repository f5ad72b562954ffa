"""Which guests' phones have asked to play a seat tonight, and which of them the host has allowed."""

import hashlib
import json
import secrets
from dataclasses import asdict, dataclass, replace

from upcard.api.files import write_whole
from upcard.api.live.writer import Current
from upcard.engine.errors import UpcardError

FORMAT = 1
FILE_NAME = "phones.json"
MOST_WAITING = 14  # a request past this pushes the oldest out
CODES = range(10, 100)


@dataclass(frozen=True, slots=True)
class Phone:
    id: str  # the hash of its key, so it can be shown and stored
    code: int  # on that phone's screen too, for the host to tell it from another
    player: str
    allowed: bool


class Phones:
    """Consent lasts for one night, and is kept in its folder through a restart. Use this under the writer's lock."""

    def __init__(self) -> None:
        self._current: Current | None = None
        self._phones: list[Phone] = []

    def tonight(self, current: Current) -> tuple[Phone, ...]:
        if self._current and self._current.id == current.id:
            self._phones = _renamed(self._phones, current, since=len(self._current.renames))
        else:
            self._phones = _read(current)
        self._current = current
        return tuple(self._phones)

    def holder_of(self, key: str, current: Current) -> Phone | None:
        return next((phone for phone in self.tonight(current) if phone.id == _id_of(key)), None)

    def ask(self, player: str, current: Current) -> tuple[Phone, str]:
        """A request for the host to answer, and the key that only the asking phone is told."""
        if not any(one.name == player and one.status != "left" for one in current.view.players):
            raise UpcardError("Nobody of that name is at the table.")
        phones, key = self.tonight(current), secrets.token_urlsafe(16)
        code = secrets.choice([code for code in CODES if all(phone.code != code for phone in phones)] or CODES)
        waiting = [*(phone for phone in phones if not phone.allowed), Phone(_id_of(key), code, player, False)]
        self._phones = [phone for phone in phones if phone.allowed] + waiting[-MOST_WAITING:]
        return waiting[-1], key

    def allow(self, phone_id: str, current: Current) -> None:
        """A seat has one phone, so any other that holds it or asks for it is dropped."""
        phones = self.tonight(current)
        if (chosen := next((phone for phone in phones if phone.id == phone_id), None)) is None:
            raise UpcardError("That phone is no longer asking.")
        phones = (*(phone for phone in phones if phone.player != chosen.player), replace(chosen, allowed=True))
        _write(phones, current)
        self._phones = list(phones)

    def revoke(self, phone_id: str, current: Current) -> None:
        """It takes hold at once, even if the disk then fails."""
        self._phones = [phone for phone in self.tonight(current) if phone.id != phone_id]
        _write(tuple(self._phones), current)


def _id_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _renamed(phones: list[Phone], current: Current, since: int) -> list[Phone]:
    for old, new in current.renames[since:]:
        phones = [replace(phone, player=new) if phone.player == old else phone for phone in phones]
    return phones


def _write(phones: tuple[Phone, ...], current: Current) -> None:
    if current.album:
        allowed = [asdict(phone) for phone in phones if phone.allowed]
        stored = {"format": FORMAT, "renames": len(current.renames), "phones": allowed}
        write_whole(current.album.folder / FILE_NAME, json.dumps(stored).encode())


def _read(current: Current) -> list[Phone]:
    """A file that cannot be read allows nobody: the guests ask again."""
    try:
        stored = json.loads((current.album.folder / FILE_NAME).read_bytes()) if current.album else {}
        phones = [Phone(**phone) for phone in stored["phones"]] if stored["format"] == FORMAT else []
        return _renamed(phones, current, since=stored["renames"])
    except (OSError, ValueError, TypeError, KeyError):
        return []
