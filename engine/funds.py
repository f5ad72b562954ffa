"""Notes where a typed game has someone play with counters that they did not have."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from upcard.engine.calls import call_key
from upcard.engine.money import ZERO, written
from upcard.engine.night import Night
from upcard.engine.results import Call, RoundResult

SHORT_STACK = "short_stack"


def noting_empty_stacks(night: Night) -> list[RoundResult]:
    """The closed rounds, with a note on each bet that its player's stack did not cover. No amount changes."""
    balances = {player.name: player.bought_in for player in night.view().players}
    rounds = []
    for result in night.rounds():
        notes = (
            Call(call_key(SHORT_STACK, name), result.number, SHORT_STACK, "note", name, message)
            for name, message in _shortfalls(result, balances)
        )
        rounds.append(replace(result, calls=(*result.calls, *notes)))
        for name, net in result.net.items():
            balances[name] += net
    return rounds


def _shortfalls(result: RoundResult, balances: Mapping[str, Fraction]) -> Iterator[tuple[str, str]]:
    for player in result.players:
        if player.bet > (left := max(balances[player.name], ZERO)):
            had = f"only {written(left)}" if left else "nothing"
            yield player.name, f"{player.name} had {had} left, and bet {written(player.bet)}."
    if result.banker and result.players and balances[result.banker] <= 0:
        yield result.banker, f"{result.banker} had nothing left, and was the bank."
