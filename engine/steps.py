"""The host's taps in words, and what must be undone to take each back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from upcard.engine import events as ev
from upcard.engine.cards import Card, in_words
from upcard.engine.journal import Journal
from upcard.engine.money import written

_ACTIONS = {"insure": "insurance", "even-money": "even money", "claim": "claim of blackjack"}


@dataclass(frozen=True, slots=True)
class Step:
    text: str  # "the 7 for Ana"
    targets: tuple[str, ...]  # undo these events, in this order


@dataclass(frozen=True, slots=True)
class WaysBack:
    undo: Step | None
    redo: Step | None
    ending: Step | None  # takes back the end of the night
    rulings: tuple[Step, ...]  # the host's voids and overrulings in the open round and the one before
    phones: tuple[Step, ...]  # what guests have done from their phones in the open round


def ways_back(journal: Journal) -> WaysBack:
    undo, redo = _last_tap(journal.standing_taps()), _last_tap(reversed(journal.undos))
    endings = {_tap_of(ending) for ending in journal.table.endings}
    ending = [tap for tap in journal.standing_taps() if _tap_of(tap) in endings] if endings else []
    number = journal.round_number
    return WaysBack(
        undo=_step(journal, undo[0], undo) if undo else None,
        redo=_step(journal, redo[-1], redo) if redo else None,
        ending=_step(journal, journal.table.endings[0], ending or journal.table.endings) if endings else None,
        rulings=(*rulings_in(journal, number - 1), *rulings_in(journal, number)),
        phones=_guests_steps(journal),
    )


def from_phones(journal: Journal) -> list[ev.BetPlaced | ev.Decided]:
    events = journal.round_events.get(journal.round_number, ())
    return [event for event in events if event.source == "guest" and isinstance(event, ev.BetPlaced | ev.Decided)]


def _guests_steps(journal: Journal) -> tuple[Step, ...]:
    """A bet that a guest changed several times is taken back as one."""
    taps: defaultdict[object, list[str]] = defaultdict(list)
    for event in filter(journal.stands, from_phones(journal)):
        taps[event.player if isinstance(event, ev.BetPlaced) else (event.player, event.id)].insert(0, event.id)
    return tuple(_step(journal, ids[0], ids) for ids in taps.values())


def rulings_in(journal: Journal, number: int) -> tuple[Step, ...]:
    standing = filter(journal.stands, journal.round_events.get(number, ()))
    return tuple(_step(journal, e.id, [e.id]) for e in standing if isinstance(e, ev.HandVoided | ev.CallOverruled))


def _tap_of(event_id: str) -> str:
    """Events whose ids are the same up to a '~' came from one tap, and the last of them says what it was for."""
    return event_id.partition("~")[0]


def _last_tap(newest_first: Iterable[str]) -> list[str]:
    ids = iter(newest_first)
    newest = next(ids, None)
    return [] if newest is None else [newest, *takewhile(lambda other: _tap_of(other) == _tap_of(newest), ids)]


def _step(journal: Journal, named_after: str, targets: Sequence[str]) -> Step:
    event = journal.subject(journal.events[named_after])
    if not isinstance(event, ev.RoundEvent):
        return Step(_at_the_table(event), tuple(targets))
    text = _in_a_round(event)
    is_whole = isinstance(event, ev.RoundClosed) or (isinstance(event, ev.HandVoided) and event.player is None)
    where = "" if is_whole or event.round == journal.round_number else f" in round {event.round}"
    return Step(text + where, tuple(targets))


def _at_the_table(event: ev.Event) -> str:
    match event:
        case ev.RulesChanged():
            return "the change of rules"
        case ev.ChipsChanged():
            return "the change of chips"
        case ev.CoachSwitched():
            return f"switching the coach {'on' if event.on else 'off'}"
        case ev.PlayerJoined():
            return f"{event.player} joining"
        case ev.PlayerRenamed():
            return f"the change of name to {event.name}"
        case ev.PlayerLeft():
            return f"{event.player} leaving"
        case ev.SatOut():
            return f"{event.player} {'sitting out' if event.out else 'coming back in'}"
        case ev.Rebought():
            return f"{event.player} buying {written(event.amount)} more"
        case ev.DealPassed():
            return f"passing the deal to {event.player or 'someone who is not playing'}"
        case ev.PileCounted():
            return f"counting {event.player}'s chips as {written(event.amount)}"
        case ev.TermsAgreed():
            return "the change to settling up"
        case ev.NightEnded():
            return "ending the night"
    return "the last tap"


def _in_a_round(event: ev.RoundEvent) -> str:
    match event:
        case ev.BetPlaced():
            return f"{event.player}'s bet of {written(event.amount)}"
        case ev.BetChanged():
            return f"{event.player} changing the bet to {written(event.amount)}"
        case ev.CardDealt():
            return f"the {_card(event.card)} for {event.player or 'the dealer'}"
        case ev.CardAmended():
            return f"making a card the {_card(event.card)}"
        case ev.CardMoved():
            return f"moving a card to {event.player or 'the dealer'}"
        case ev.CardRetracted():
            return "removing a card"
        case ev.Decided():
            return f"{event.player}'s {_ACTIONS.get(event.action, event.action)}"
        case ev.DecisionWithdrawn():
            return f"removing {event.player}'s {_ACTIONS.get(event.action, event.action)}"
        case ev.Paid():
            return f"what {event.player} was paid"
        case ev.QuestionAnswered():
            return "the answer to a question"
        case ev.CallOverruled():
            whose = event.call.partition(":")[2].partition(":")[0]
            whose = whose or "the dealer"
            return f"allowing it this time for {whose}" if event.let_stand else f"clearing the call on {whose}"
        case ev.HandVoided():
            return f"cancelling {event.player}'s hand" if event.player else f"cancelling round {event.round}"
        case ev.Shuffled():
            return "the shuffle"
        case ev.RoundClosed():
            return f"ending round {event.round}"
    return "the last tap"


def _card(card: Card | None) -> str:
    return in_words(Card(card.rank)) if card else "face-down card"
