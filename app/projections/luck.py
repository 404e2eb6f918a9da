"""Counts a log's dice and cards, beside the chance that each had, for the luck report."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb
from typing import NamedTuple

from msgspec import Struct, field

from decklog.domain.chance import likelihood
from decklog.domain.chance.cards import RANKS, cards_left
from decklog.domain.chance.dice import dice_name
from decklog.domain.frozen import Frozen
from decklog.domain.log import events
from decklog.domain.log.entries import heading, read_event
from decklog.domain.log.events import CardDrawn, DiceRolled
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.chance import chance_text
from decklog.domain.narration.throws import CHANCES, rule_named
from decklog.domain.play.free import DECK, WHIM
from decklog.domain.system import Systems
from decklog.projections.contents import Contents
from decklog.projections.projection import Projection
from decklog.store.projection_tables import ProjectionTable

Chances = tuple[tuple[str, Fraction], ...]
Shares = tuple[tuple[str, float], ...]
"""The same as `Chances`, where speed matters more than exactness."""

RESULTS, CARDS, HALVES = "results", "cards", "high and low"
_LARGEST_DIE = 100
"""The faces of a larger one are counted only as high or low."""
_EVEN: Shares = (("low", 0.5), ("high", 0.5))
_STREAKS = 5
_WORTH_TELLING = Fraction(1, 6)
_LONGEST_TELLING = 3
_READ = ("order.given", "answer.given", *CHANCES)


class Tally(Struct):
    """How often each outcome was seen and, for each chance that it has had, in how many tries."""

    seen: dict[str, int] = {}
    tries: dict[str, dict[float, int]] = {}

    def add(self, outcome: str, chances: Shares, times: int = 1) -> None:
        self.seen[outcome] = self.seen.get(outcome, 0) + times
        for possible, chance in chances:
            tries = self.tries.setdefault(possible, {})
            tries[chance] = tries.get(chance, 0) + times

    @property
    def size(self) -> int:
        return sum(self.seen.values())

    def expected(self, outcomes: Collection[str]) -> float:
        return sum(p * times for each in outcomes for p, times in self.tries[each].items())


class Key(NamedTuple):
    """A group of dice or cards. A blank `side` or `rule` means all of them."""

    source: str
    side: str
    rule: str
    of: str


class Streak(Frozen):
    """Entries from `first` to `last` that all went as their side would wish."""

    first: int
    last: int
    side: str
    chance: Fraction
    text: str


class Run(Struct):
    """One side's successes so far, one after another in one order. It keeps only the first few."""

    order: int = 0
    side: str = ""
    entries: list[int] = []
    throws: list[events.Chance] = []
    chance: Fraction | None = None

    def streaks(self) -> Iterator[Streak]:
        """Yields the run as a streak, if it is worth telling."""
        if self.chance and self.chance <= _WORTH_TELLING:
            told = list(map(chance_text, self.throws))
            if more := len(self.entries) - len(told):
                told.append(f"And {more} more.")
            yield Streak(self.entries[0], self.entries[-1], self.side, self.chance, " ".join(told))


class Ledger(Struct):
    """All the dice and cards so far, in groups."""

    tallies: dict[Key, Tally] = {}
    size: int = 0
    streaks: list[Streak] = []
    run: Run | None = None

    def add(
        self, systems: Systems, n: int, chance: events.Chance, side: str, left: Sequence[str] = ()
    ) -> None:
        """`left` is the pack before a card was turned."""
        if chance.rule == WHIM.rule or (chance.rule == DECK and chance.source == "table"):
            return  # A card that was typed in has the number of its first copy.
        if isinstance(chance, DiceRolled):
            self.size += len(chance.faces)
            outcomes, odds = _results_of(chance)
            for face in set(chance.faces):
                self._add_face(chance, side, face, chance.faces.count(face))
        else:
            self.size += 1
            ranks, odds = _odds_of_cards(chance.needs, tuple(left))
            outcomes = Counter([chance.result] if chance.needs else [])
            for key in _keys(chance.source, side, chance.rule, CARDS):
                self._tally(key).add(chance.card[:-1], ranks)
        for outcome, times in outcomes.items() if odds[1:] else ():
            key = Key(chance.source, side, chance.rule, RESULTS)
            self._tally(key).add(outcome, _shares(odds), times)
        rule = rule_named(chance.rule, systems) if odds else None
        self._follow(n, chance, side, _fortune(outcomes, odds, rule.failures) if rule else None)

    def luckiest(self) -> list[Streak]:
        streaks = [*self.streaks, *(self.run.streaks() if self.run else ())]
        return heapq.nsmallest(_STREAKS, streaks, key=lambda streak: streak.chance)

    def _tally(self, key: Key) -> Tally:
        return self.tallies.get(key) or self.tallies.setdefault(key, Tally())

    def _add_face(self, rolled: DiceRolled, side: str, face: int, times: int) -> None:
        if labels := rolled.labels:  # A die that is typed in is known only by its label.
            for key in _keys(rolled.source, side, rolled.rule, dice_name(1, 0, labels)[1:]):
                self._tally(key).add(str(labels[face - 1]), _labels(labels), times)
            return
        if rolled.sides <= _LARGEST_DIE and not rolled.deck:
            for key in _keys(rolled.source, side, rolled.rule, f"d{rolled.sides}"):
                self._tally(key).add(str(face), _faces(rolled.sides), times)
        if 2 * face != rolled.sides + 1:
            half = "high" if 2 * face > rolled.sides else "low"
            self._tally(Key(rolled.source, "", "", HALVES)).add(half, _EVEN, times)

    def _follow(self, n: int, chance: events.Chance, side: str, fortune: Fraction | None) -> None:
        if self.run and (fortune == 0 or (chance.cause, side) != (self.run.order, self.run.side)):
            self.streaks, self.run = self.luckiest(), None
        if fortune:
            run = self.run = self.run or Run(chance.cause, side)
            run.entries.append(n)
            run.throws = [*run.throws, chance][:_LONGEST_TELLING]
            run.chance = fortune * (run.chance or 1)


class LuckCount(Struct):
    """The ledger, and what is needed to go on with it: the packs, and the order under way."""

    ledger: Ledger = field(default_factory=Ledger)
    sealed: int = 0
    cards_out: dict[str, tuple[str, ...]] = {}
    order: int = 0
    giver: str = PLAYER
    is_repeat: bool = False


class LuckProjection(Projection[LuckCount]):
    """Counts each throw once: not one that was mistyped, nor the repeats made in mending it."""

    title = "the dice"
    state_type = LuckCount

    def count(self) -> LuckCount:
        return self.read(lambda table, state: state)

    def revisions(self, n: int) -> tuple[int, ...]:
        return tuple(sorted(each for each in self._mistyped if each <= n))

    def advance(
        self, table: ProjectionTable, state: LuckCount, after: int, through: int
    ) -> LuckCount:
        for entry in self.entries(after, through):
            state.sealed += entry.is_sealed
            if heading(entry).kind not in _READ:
                continue
            event, left = read_event(entry), tuple[str, ...]()
            if isinstance(event, events.OrderGiven):
                state.order, state.giver = entry.n, event.by
            if isinstance(event, CardDrawn):
                gone = () if event.shuffled else state.cards_out.get(entry.lane, ())
                left, state.cards_out[entry.lane] = cards_left(gone), (*gone, event.card)
            counts = not (state.is_repeat or entry.n in self._mistyped)
            if isinstance(event, events.Chance) and counts:
                side = event.side or (state.giver if event.cause == state.order else PLAYER)
                state.ledger.add(self.log.systems, entry.n, event, side, left)
            state.is_repeat = isinstance(event, events.AnswerGiven) and bool(event.repeats)
        return state

    @cached_property
    def _mistyped(self) -> set[int]:
        """A roll that is mended after it has been repeated is traced back to its first entry."""
        found = set()
        for n in Contents(self.log, self.seat, self.head).retyped() if self.now.rewound else ():
            while n > 1 and n not in found:
                found.add(n)
                answer = self._entry(n - 1)
                n = 0 if answer.is_sealed else getattr(read_event(answer), "repeats", 0)
        return found


@lru_cache(maxsize=4_096)
def _keys(source: str, side: str, rule: str, of: str) -> set[Key]:
    return {Key(source, "", "", of), Key(source, side, "", of), Key(source, side, rule, of)}


def _shares(chances: Chances) -> Shares:
    return tuple((outcome, chance.numerator / chance.denominator) for outcome, chance in chances)


@lru_cache
def _faces(sides: int) -> Shares:
    return tuple((str(face), 1 / sides) for face in range(1, sides + 1))


@lru_cache
def _labels(labels: tuple[int, ...]) -> Shares:
    return tuple((str(label), n / len(labels)) for label, n in sorted(Counter(labels).items()))


def _results_of(rolled: DiceRolled) -> tuple[Counter[str], Chances]:
    if not rolled.needs:
        return Counter(), ()
    shape = DiceRolled("", "", rolled.sides, (1,) * len(rolled.faces), "fair")
    odds = _odds_of_dice(
        shape.but(needs=rolled.needs, modifiers=rolled.modifiers, reading=rolled.reading)
    )
    scores = likelihood.scores(rolled)
    return Counter(m for s in scores for low, high, m in rolled.needs if low <= s <= high), odds


@lru_cache(maxsize=4_096)
def _odds_of_dice(shape: DiceRolled) -> Chances:
    return tuple(likelihood.by_meaning(likelihood.dice_table(shape)).items())


@lru_cache(maxsize=4_096)
def _odds_of_cards(
    needs: tuple[events.CardRow, ...], left: tuple[str, ...]
) -> tuple[Shares, Chances]:
    """The chance of each rank, and of each result, from the cards that are left."""
    ranks = Counter(card[:-1] for card in left)
    table = likelihood.card_table(CardDrawn("", "", True, left[0], "fair", needs=needs), left)
    by_rank = tuple((rank, ranks[rank] / len(left)) for rank in RANKS)
    return by_rank, tuple(likelihood.by_meaning(table).items())


def _fortune(outcomes: Counter[str], odds: Chances, failures: Sequence[str]) -> Fraction | None:
    """The chance of doing at least as well. It is 0 for a failure, and None if neither applies.

    Of several kinds of success, the rarer are taken to be the better.
    """
    good = {label: chance for label, chance in odds if label not in failures}
    if len(good) == len(odds):
        return None
    count, hits = outcomes.total(), sum(outcomes[label] for label in good)
    if not hits:
        return Fraction(0)
    if count == 1:
        return sum((p for p in good.values() if p <= good[next(iter(outcomes))]), Fraction(0))
    p = sum(good.values(), Fraction(0))
    as_good = (comb(count, k) * p**k * (1 - p) ** (count - k) for k in range(hits, count + 1))
    return sum(as_good, Fraction(0))
