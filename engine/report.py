"""A round's result for a program, and for a person."""

from collections.abc import Iterable, Sequence
from typing import Any

from upcard.engine.money import json_number, signed, written
from upcard.engine.results import PlayerResult, RoundResult, ShownCard
from upcard.engine.view import Standing


def round_json(result: RoundResult) -> dict[str, Any]:
    """The line that `upcard score` and `upcard replay` print for a round."""
    return {
        "round": result.number,
        "dealer": counted_cards(result.dealer.cards),
        "hands": {player.name: [counted_cards(hand.cards) for hand in player.hands] for player in result.players},
        "bets": {player.name: json_number(player.bet) for player in result.players},
        "net": {name: json_number(net) for name, net in result.net.items()},
        "calls": [
            {"code": call.code, "level": call.level, "player": call.player, "message": call.message}
            for call in result.calls
        ],
    }


def round_text(result: RoundResult) -> str:
    rows = [row for player in result.players for row in _player_rows(player)]
    rows.append(("Dealer", " ".join(counted_cards(result.dealer.cards)), result.dealer.label, ""))
    calls = [f"  {call.level.capitalize()}: {call.message}" for call in result.calls]
    return "\n".join([f"Round {result.number}", *_columns(rows), *calls])


def standings_text(players: Iterable[Standing]) -> str:
    ranked = sorted(players, key=lambda player: player.rank)
    rows = [(f"{p.rank}.", p.name, written(p.balance), signed(p.gain)) for p in ranked]
    return "\n".join(["Standings", *_columns(rows)])


def counted_cards(cards: Iterable[ShownCard]) -> list[str]:
    """The cards that count: a burned card is left out, and so is one that was never turned up."""
    return [str(shown.card) for shown in cards if shown.card and not shown.burned]


def _player_rows(player: PlayerResult) -> list[tuple[str, str, str, str]]:
    rows = [
        (player.name, " ".join(counted_cards(hand.cards)), hand.label, "" if hand.net is None else signed(hand.net))
        for hand in player.hands
    ]
    if player.insurance and player.insurance_net is not None:
        rows.append((player.name, "", "insurance", signed(player.insurance_net)))
    return rows


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
