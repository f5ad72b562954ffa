"""A night with one mistake in it, of any kind that the rule book has a call for."""

from dataclasses import replace
from fractions import Fraction
from random import Random

from upcard.engine.cards import RANKS, SUITS
from upcard.engine.money import written
from upcard.engine.notation import score
from upcard.engine.rules import Rules
from upcard.models.simulator.games import NAMES, any_game
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.style import Style

# What one line of a round may become. Rounds are drawn until the engine makes that call and no other.
REWRITTEN = {
    "not_blackjack": ["{head}: {play} paid {three_to_two}"],
    "wrong_payout": ["{head}: {play} paid {wrong}"],
    "dealer_overdraw": ["dealer: {dealer} {spare}"],
    "dealer_stopped_short": ["dealer: {dealer_but_one}"],
    "extra_card": ["{head}: {play} {spare}"],
    "bad_double": ["{head}: {play} double {spare}", "{head}: {first} {second} double for {odd} {spare}"],
    "bad_split": ["{head}: {first} {second} split {spare} / {other}"],
    "bad_insurance": ["{head}: {first} {second} insure {rest}", "{head}: {first} {second} insure for {bet} {rest}"],
    "bad_surrender": ["{head}: {first} {second} surrender"],
    "missed_peek": ["dealer: {spare} {other}"],
    "bet_outside_limits": ["{name} 60: {play}"],
    "misdeal": ["{head}:", "{head}: {first}"],
    "impossible_card": ["{head}: {first} {first} {rest}"],
}
ACTED = ("bet_changed", "out_of_turn", "hole_card_exposed")  # the notation has no words for these
MISTAKES = (*REWRITTEN, *ACTED)


def night_with(mistake: str, style: Style) -> StagedNight:
    """The mistake is in the first of two rounds."""
    rng = Random(style.seed)
    rules, players = Rules(insurance=rng.random() < 0.5), rng.randint(2, 4)
    wanted = [mistake] if mistake in REWRITTEN else []
    drafts = iter(lambda: _rewritten(any_game(rng, players, 1, rules), mistake, rng, rules), None)
    # With no ace up, nobody could tell insurance from a raised bet.
    plain = (draft for draft in drafts if draft.count(":") > 2 and (mistake != "bad_insurance" or "dealer: A" in draft))
    game = next(draft for draft in plain if [call.code for call in score(draft, rules)[0].calls] == wanted)
    style = replace(
        style,
        raises_bet=game.split()[0] * (mistake == "bet_changed"),
        out_of_turn=mistake == "out_of_turn",
        shows_peek=style.shows_peek or mistake == "hole_card_exposed",
    )
    return StagedNight(f"{game}\n\n{any_game(rng, players, 1, rules)}", rules, style, NAMES[:players])


def _rewritten(game: str, mistake: str, rng: Random, rules: Rules) -> str:
    lines = game.splitlines()
    seat, template = rng.randrange(len(lines) - 1), rng.choice(REWRITTEN.get(mistake, ["{head}: {play}"]))
    head, _, play = lines[seat].partition(" paid")[0].partition(": ")
    (name, bet), (first, second, *rest), dealer = head.split(), play.replace(" insure", "").split(), lines[-1].split()
    stake, net = int(bet), score(game, rules)[0].net[name] if "wrong" in template else 0
    spare, other = (rng.choice(RANKS) + rng.choice(SUITS) for _ in range(2))
    lines[-1 if template.startswith("dealer") else seat] = template.format(
        head=head,
        name=name,
        bet=bet,
        play=play,
        first=first,
        second=second,
        rest=" ".join(rest),
        spare=spare,
        other=other,
        dealer=" ".join(dealer[1:]),
        dealer_but_one=" ".join(dealer[1 : max(len(dealer) - 1, 3)]),
        odd=stake + rng.choice([-5, 5, 10]),
        three_to_two=stake * 3 // 2,
        wrong=written(Fraction(rng.choice([stake, 0, -stake, *([net - 5, net + 5, net + 10] if net > 5 else [])]))),
    )
    return "\n".join(lines)
