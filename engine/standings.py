"""Each player's balance, and their real pile of chips beside it."""

from fractions import Fraction

from upcard.engine.ledger import Ledger
from upcard.engine.money import ZERO, in_chips, smallest_step, written
from upcard.engine.table import Count, Table
from upcard.engine.view import Pile, Standing, Status


def standings(table: Table, ledger: Ledger, number: int, usual_bets: dict[str, Fraction]) -> tuple[Standing, ...]:
    """The standings as round `number` begins. The biggest gain leads: a rebuy is not winnings."""
    gains = {name: ledger.gains_after(number - 1).get(name, ZERO) for name in table.people}
    chips = table.chips.at(number)
    step = smallest_step(chips.values())
    lines = []
    for name in dict.fromkeys([*table.seated, *table.people]):
        bought_in, gain = table.people[name].bought_in, gains[name]
        balance, carried = bought_in + gain, gain % step
        lines.append(
            Standing(
                name=name,
                status=_status(table, name, number),
                balance=balance,
                bought_in=bought_in,
                gain=gain,
                rank=1 + sum(other > gain for other in gains.values()),
                carried=carried,
                chips=in_chips(max(balance - carried, ZERO), chips),
                usual_bet=usual_bets[name],
                pile=_pile(table, ledger, name),
            )
        )
    return tuple(lines)


def _status(table: Table, name: str, number: int) -> Status:
    if name not in table.seated:
        return "left"
    if name == table.dealer.at(number):
        return "dealing"
    return "sitting-out" if table.people[name].sitting_out else "playing"


def _pile(table: Table, ledger: Ledger, name: str) -> Pile | None:
    def difference(count: Count) -> Fraction:
        number, gains = count.after_round, ledger.gains_after(count.after_round)
        gain, step = gains.get(name, ZERO), smallest_step(table.chips.at(number + 1).values())
        carried = gain % step
        if number and table.rules.at(number).bank == "dealer" and table.dealer.at(number) == name:
            carried -= sum(other % step for other in gains.values())  # the bank holds what no chip can pay yet
        return count.amount - (count.bought_in + gain - carried)

    if not (counts := table.people[name].counts):
        return None
    latest, off_by = counts[-1], difference(counts[-1])
    if not off_by:
        return Pile(latest.amount, latest.amount, ZERO, latest.after_round, None, f"{name}'s pile is right.")
    first_off, last_otherwise = latest.after_round, 0
    for count in reversed(counts):
        if difference(count) != off_by:
            last_otherwise = count.after_round
            break
        first_off = count.after_round
    began = first_off if first_off == last_otherwise + 1 else None
    if began:
        since = f"since round {began}"
    else:
        since = f"since one of rounds {last_otherwise + 1} to {first_off}" if first_off else "from the start"
    text = f"{name}'s pile is {written(abs(off_by))} {'over' if off_by > 0 else 'short'}, {since}."
    return Pile(latest.amount, latest.amount - off_by, off_by, latest.after_round, began, text, since)
