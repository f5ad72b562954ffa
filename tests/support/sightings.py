"""Looks at a staged night without any pixels: what a recogniser would report, with as many errors as are asked for."""

import math
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random

from support.slant import SlantedEyes

from upcard.api.table_file import parse_table
from upcard.engine.cards import RANKS, SUITS, Card
from upcard.engine.night import Night
from upcard.engine.report import round_json
from upcard.engine.rules import Rules
from upcard.models.simulator.counters import CHIPS
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.stage import ARM_RADIUS, CARD_WIDTH, CHIP_WIDTH, FINGERS, unit
from upcard.models.simulator.style import Style
from upcard.vision.following.follower import Waited
from upcard.vision.following.plan import Plan
from upcard.vision.look import Cover, Look, Patch, Reach
from upcard.vision.looking.lookout import NO_TIME
from upcard.vision.looking.motion import GAP
from upcard.vision.notebook import Notebook
from upcard.vision.sight import Back, ChipStack, Corner, SeenCard, Sight

PIXELS = 100  # to a card length
INDEX = 0.33 + 0.275j  # up and to the left of a card's middle
READ_AROUND = 1.0


def point(place):
    return place.real * PIXELS, place.imag * PIXELS


def place(at):
    return complex(*at) / PIXELS


@dataclass
class Errors:
    miss: float = 0.0  # of corners and chips, in each look
    misread: float = 0.0
    phantom: float = 0.0  # of looks
    jitter: float = 0.01
    unreadable: tuple[str, ...] = ()  # cards, and colours of chip, that no look ever finds
    torn: dict[str, str] = field(default_factory=dict)  # cards that are as likely to be some other rank
    pale_backs: bool = False  # which pass for faces that cannot be read
    unseen_backs: bool = False
    doubled_backs: bool = False  # each is found twice
    misnamed: dict[str, str] = field(default_factory=dict)  # colours of chip that always read as another
    overhead: bool = False  # stacks show only their top chip
    uncounted: bool = False  # every height is a guess
    unnamed: bool = False  # and every colour
    readings: dict[str, dict[tuple[str, ...], float]] = field(
        default_factory=dict
    )  # of a player's bet, likeliest first
    readings_counted: bool = False
    tilt: float = 0.0
    miscount: float = 0.0  # of stacks: the chance that each is out by a chip or by a lower chip's colour, and says so
    blunder: float = 0.0  # and that one is, with no doubt given
    dropped: float = 0.0  # of frames


def covers(thing, pose, at, margin=0.0):
    if thing.chips:
        return abs(at - pose.at) < CHIP_WIDTH / 2 + margin
    local = (at - pose.at) / pose.up
    return abs(local.real) < 0.5 + margin and abs(local.imag) < CARD_WIDTH / 2 + margin


def under(limb, at, margin=0.0):
    shoulder, palm = limb
    ahead = unit(palm - shoulder)
    local = (at - palm) / ahead
    return local.real < FINGERS + margin and abs(local.imag) < ARM_RADIUS + 0.04 + margin


class ScriptedEyes:
    """Stands in for the lookout, and is the Ground of each look that it makes."""

    def __init__(self, night, errors):
        self.night, self.errors, self.rng = night, errors, Random(night.style.seed)
        self.lying, self.still, self.limbs = [], {}, []
        self.as_read, self.owed, self.area, self.changes, self.reaches = [], [], [], [], []
        self.began, self.missed, self.counts = None, set(), {}
        self.seconds, self.resumed_at = 0.0, -math.inf

    def see(self, seconds, again):
        if seconds - self.seconds > GAP:
            self.resumed_at = seconds
        self.seconds, before = seconds, dict(self.lying)
        self.lying = self.night.stage.lying(seconds)
        self.still = {thing: pose for thing, pose in self.lying if before.get(thing) == pose or self.began is None}
        limbs, self.limbs = self.limbs, [(a.shoulder, a.palm(seconds)) for a in self.night.stage.reaching(seconds)]
        self.reaches = [*self.reaches[-40:], *((seconds, limb) for limb in self.limbs)]
        changed = [entry for entry in self.as_read if self.still.get(entry[0]) != entry[1]]
        changed += [entry for entry in self.still.items() if entry not in self.as_read]
        self.area = [pose.at for _, pose in changed if not self.moving(pose.at, limbs)]
        self.area += [at for at in self.owed if not any(under(limb, at, 0.05) for limb in self.limbs)]
        self.area += [place(at) for at in again]
        if self.began is None:
            self.began = seconds
        if not self.area:
            return None
        self.owed = [at for at in self.owed if not self.was_read(point(at))]
        for thing, pose in changed:
            if self.was_read(point(pose.at)):
                self.changes = [*self.changes[-150:], (seconds, thing, pose)]
                if self.still.get(thing) == pose:
                    self.as_read.append((thing, pose))
                else:
                    self.as_read.remove((thing, pose))
        looked_at = [pose.at for _, pose in (*self.lying, *changed) if self.was_read(point(pose.at))]
        self.owed += {at for at in looked_at if any(under(limb, at, 0.05) for limb in self.limbs)}
        return self.look(seconds)

    def moving(self, at, earlier_limbs):
        limbs = set(self.limbs) ^ set(earlier_limbs)
        carried = (entry for entry in self.lying if entry[0] not in self.still)
        return any(under(limb, at) for limb in limbs) or any(covers(*entry, at) for entry in carried)

    def look(self, seconds):
        cards, backs, chips, unread = [], [], [], []
        for position, (thing, pose) in enumerate(self.lying):
            if thing not in self.still or not self.was_read(point(pose.at)):
                continue
            above = self.lying[position + 1 :]
            if thing.chips:
                if not self.shows(pose.at, above, 0):
                    continue
                self.missed.discard(thing)
                if self.rng.random() < self.errors.miss or thing.chips[0] in self.errors.unreadable:
                    self.missed.add(thing)
                    unread.append(Patch(point(pose.at), like_card=False))
                else:
                    colours = thing.chips[:1] if self.errors.overhead else thing.chips
                    colours = tuple(self.errors.misnamed.get(colour, colour) for colour in colours)
                    counted = not (self.errors.overhead or self.errors.uncounted)
                    at, radius = self.near(pose.at), CHIP_WIDTH / 2 * PIXELS
                    stack = ChipStack(
                        at, radius, colours, 0.97, counted, self.errors.tilt, named=not self.errors.unnamed
                    )
                    chips.append(self.doubted(self.miscounted(stack, thing), pose.at))
            elif not pose.face_up and self.errors.pale_backs:
                unread += [Patch(point(pose.at), like_card=True)] * self.shows(pose.at, above, -0.15)
            elif not pose.face_up:
                if self.shows(pose.at, above, -0.15) and not self.errors.unseen_backs:
                    for x, y in map(self.near, [pose.at, pose.at + 0.25 * pose.up][: 1 + self.errors.doubled_backs]):
                        backs.append(Back((x, y), (int(x - 36), int(y - 50), int(x + 36), int(y + 50)), 0.95))
            elif str(thing.card) in self.errors.unreadable:
                unread += [Patch(point(pose.at + pose.up * (0.38 + 0.25j)), like_card=True)] * self.shows(
                    pose.at, above
                )
            else:
                ends = [
                    pose.up * end for end in (1, -1) if self.shows(pose.at + pose.up * end * INDEX.conjugate(), above)
                ]
                corners = [self.corner(thing.card, pose.at, up) for up in ends if self.rng.random() >= self.errors.miss]
                cards += [seen_card(corners)] if corners else []
                unread += [Patch(point(pose.at + pose.up * (0.38 + 0.25j)), False)] * (bool(ends) and not corners)
        if cards and self.rng.random() < self.errors.phantom:
            art = place(cards[0].at) + 0.2 + 0.1j
            cards.append(seen_card([self.corner(Card(self.rng.choice(RANKS), "S"), art, 1j, confidence=0.6)]))
        sight = Sight(tuple(cards), tuple(backs), tuple(chips))
        return Look(seconds, sight, self, PIXELS, tuple(unread), after_gap=seconds - self.resumed_at < NO_TIME)

    def shows(self, at, above, margin=0.03):
        return not any(under(limb, at) for limb in self.limbs) and not any(covers(*e, at, margin) for e in above)

    def near(self, at, times=1):
        return point(at + complex(*(self.rng.gauss(0, self.errors.jitter * times) for _ in "xy")))

    def miscounted(self, stack, thing):
        """A still stack is misread the same way in every look."""
        if not self.errors.miscount:
            return stack
        if thing not in self.counts:
            rng = Random(f"{self.night.style.seed} {self.night.stage.things.index(thing)}")  # whenever it is first read
            doubt, true = rng.uniform(0, 2 * self.errors.miscount), stack.colours
            recoloured = (*true[:-1], rng.choice([colour for colour in CHIPS if colour != true[-1]]))
            rival = rng.choice([(*true, true[-1]), *[true[:-1], recoloured] * (len(true) > 1)])
            best, other = (rival, true) if rng.random() < doubt else (true, rival)
            blunder = rng.random() < self.errors.blunder
            self.counts[thing] = ((rival, 0.99),) if blunder else ((best, 1 - doubt), (other, doubt))
        best, chance = self.counts[thing][0]
        return replace(stack, colours=best, counted=chance > 0.95, readings=self.counts[thing])

    def doubted(self, stack, at):
        for name, readings in self.errors.readings.items():
            if abs(at - self.night.places[name].bet) < CHIP_WIDTH / 2:
                colours, counted = next(iter(readings)), self.errors.readings_counted
                return replace(stack, colours=colours, counted=counted, readings=tuple(readings.items()))
        return stack

    def corner(self, card, middle, up, confidence=0.97):
        shares = {card.rank: 0.99}
        if str(card) in self.errors.torn:
            shares = {card.rank: 0.45, self.errors.torn[str(card)]: 0.55}
        elif self.rng.random() < self.errors.misread:
            shares = {card.rank: 0.2} | {self.rng.choice(RANKS): 0.8}
        index = place(self.near(middle + up * INDEX.conjugate(), 0.5))
        ranks = tuple(shares.get(rank, 0.001) for rank in RANKS)
        suits = tuple(0.97 if suit == card.suit else 0.01 for suit in SUITS)
        halves = point(-0.5 * up), point(0.35j * up)
        return Corner(
            point(index + up * 0.1), point(index - up * 0.1), self.near(middle, 2), halves, ranks, suits, confidence
        )

    def was_read(self, at):
        return any(abs(place(at) - centre) < READ_AROUND for centre in self.area)

    def cover(self, at):
        at = place(at)
        if any(under(limb, at) for limb in self.limbs):
            return Cover.HIDDEN
        return next((self.cover_of(thing) for thing, pose in self.lying[::-1] if covers(thing, pose, at)), Cover.BARE)

    def cover_of(self, thing):
        if thing not in self.still:
            return Cover.HIDDEN
        return Cover.UNKNOWN if thing in self.missed or str(thing.card) in self.errors.unreadable else Cover.KNOWN

    def changed(self, at):
        return next((when for when, *entry in reversed(self.changes) if covers(*entry, place(at))), self.began)

    def last_reach(self, at):
        for seconds, limb in reversed(self.reaches):
            if under(limb, place(at) + unit(limb[0] - limb[1]) * 0.15):
                return Reach(seconds, point(limb[0]))
        return None


def seen_card(corners):
    ranks = [math.prod(corner.ranks[i] for corner in corners) for i in range(len(RANKS))]
    card = Card(RANKS[ranks.index(max(ranks))], corners[0].card.suit)
    presence = 1 - math.prod(1 - corner.confidence for corner in corners)
    return SeenCard(card, presence * max(ranks) / sum(ranks), corners[0].centre, tuple(corners))


class Followed:
    """A staged night, followed into a real engine."""

    def __init__(self, staged, errors=None, rate=10, night=None, slant=None, notebook=None):
        self.staged, self.rate, self.seconds = staged, rate, 0.0
        self.night = night or Night()
        if night is None:
            for event in parse_table(staged.table_text()).opening_events():
                self.night.apply(event)
        self.eyes = ScriptedEyes(staged, errors or Errors())
        frames, dropped = Random(staged.style.seed), self.eyes.errors.dropped
        self.drops = lambda: frames.random() < dropped
        cards_at = {name: point(seat.cards) for name, seat in (*staged.places.items(), (None, staged.dealer))}
        bet_at = {name: point(seat.bet) for name, seat in staged.places.items()}
        if slant:
            self.eyes = SlantedEyes(self.eyes, slant)
            cards_at, bet_at = (
                {name: slant.to_picture(at) for name, at in marks.items()} for marks in (cards_at, bet_at)
            )
        chips = parse_table(staged.table_text()).chips
        self.notebook = Notebook(notebook)
        self.notebook.take_up(self.night.log)
        self.notebook.observe(Plan(cards_at, bet_at, chips, staged.rules))
        self.fouls_shown = set()  # at any moment, even if they were later withdrawn

    @property
    def follower(self):
        return self.notebook.follower

    def until(self, end):
        while self.seconds < min(end, self.staged.seconds):
            if not self.drops():
                look = self.eyes.see(self.seconds, self.follower.second_looks(self.seconds))
                self.apply(*self.notebook.observe(look or Waited(self.seconds)))
            self.seconds += 1 / self.rate
        return self

    def until_seen(self, card):
        while not any(str(getattr(event, "card", "")) == card for event in self.night.log):
            assert self.seconds < self.staged.seconds, f"{card} was never seen"
            self.until(self.seconds + 0.01)
        return self

    def skip_to(self, seconds):
        self.seconds = seconds
        return self

    def apply(self, *events):
        if events:
            logged = [entry for event in events for entry in self.night.apply(event)]
            self.notebook.observe(tuple(entry for entry in logged if entry.id not in self.follower.journal.events))
            for number in range(max(self.night.round_number - 1, 1), self.night.round_number + 1):
                calls = self.night.round(number).calls
                self.fouls_shown |= {(number, call.code, call.player) for call in calls if call.level == "foul"}

    def after(self, event):
        """The first round as it would be, had the host done this."""
        night = deepcopy(self.night)
        night.apply(event)
        return night.round(1)

    def finish(self):
        self.until(math.inf)
        self.apply(*self.notebook.observe(Waited(self.seconds, for_good=True)))
        return self

    @property
    def rounds(self):
        return [summary(result) for result in self.night.rounds()]

    @property
    def truth(self):
        return [summary(truth.result) for truth in self.staged.truth]


def summary(result):
    line = round_json(result)
    calls = [call for call in line["calls"] if call["level"] != "note"]
    said = sorted((call["level"], call["code"], call["player"] or "") for call in calls)
    return {"dealer": line["dealer"], "hands": line["hands"], "net": line["net"], "calls": said}


def stage(game, rules=None, seats=(), **style):
    return StagedNight(game.replace("; ", "\n"), rules or Rules(), Style(**style), seats)


def follow(game, rules=None, errors=None, rate=10, seats=(), **style):
    """`game` is in the game notation, with "; " for a new line."""
    return Followed(stage(game, rules, seats, **style), errors, rate).finish()


def things(staged, name):
    return [thing for thing in staged.stage.things if str(thing.card) == name]


def _first_rest(thing):
    return next(number for number, pose in enumerate(thing.poses) if pose.face_up and not pose.held)


def resting_place(thing):
    return thing.poses[_first_rest(thing)].at


def put_down(thing, at):
    """Have a staged card land somewhere else."""
    thing.poses[_first_rest(thing)] = replace(thing.poses[_first_rest(thing)], at=at)
