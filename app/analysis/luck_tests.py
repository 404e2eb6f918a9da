"""Sorts a log's dice and cards into groups, and tests whether each has fallen as honest ones do."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from decklog.analysis import luck
from decklog.analysis.luck import Count, Group, Luck, Streak
from decklog.analysis.results import one_in
from decklog.analysis.rolls import CHANCES, rule_named
from decklog.domain.chance import likelihood
from decklog.domain.chance.cards import RANKS, cards_left
from decklog.domain.log import events
from decklog.domain.log.entries import read_event
from decklog.domain.log.events import CardDrawn, DiceRolled
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.lines import chance_text
from decklog.domain.play.free import WHIM
from decklog.domain.system import Rule, Systems
from decklog.domain.words import counted, side_title
from decklog.service.logbook import Logbook

Chances = tuple[tuple[str, Fraction], ...]


class Tally:
    """Each observation has chances of its own, so a count has a Poisson binomial distribution."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()
        self._chances: dict[int, tuple[Chances, int]] = {}

    def add(self, outcome: str, chances: Chances, times: int = 1) -> None:
        """The same `chances` should be the same object: fractions are slow to compare."""
        self.seen[outcome] += times
        self._chances[id(chances)] = (chances, self._chances.get(id(chances), ((), 0))[1] + times)

    def __len__(self) -> int:
        return self.seen.total()

    def outcomes(self) -> list[str]:
        return list({label: None for chances, _ in self._chances.values() for label, _ in chances})

    def expected(self, outcomes: Collection[str]) -> float:
        return sum(chance * times for chance, times in self._by_chance(outcomes).items())

    def oddest(self) -> tuple[float, str]:
        """The chance that honest dice would give some count as far out, and the outcome that is.

        It is two-sided, and is multiplied by the number of outcomes that could have been picked.
        """
        outcomes = self.outcomes()
        tested = outcomes[:1] if len(outcomes) == 2 else outcomes
        tail, outcome = min((self._tail(outcome), outcome) for outcome in tested)
        return min(2 * tail * len(tested), 1), outcome

    def _by_chance(self, outcomes: Collection[str]) -> Counter[float]:
        groups: Counter[float] = Counter()
        for chances, times in self._chances.values():
            groups[float(sum(p for label, p in chances if label in outcomes))] += times
        return groups

    def _tail(self, outcome: str) -> float:
        import numpy as np
        from scipy.signal import convolve
        from scipy.special import bdtr, bdtrc
        from scipy.stats import binom

        count, groups = self.seen[outcome], self._by_chance([outcome])
        if len(groups) == 1:
            ((chance, times),) = groups.items()
            return float(min(bdtr(count, times, chance), bdtrc(count - 1, times, chance)))
        mass = np.ones(1)
        for chance, times in groups.items():
            mass = convolve(mass, binom.pmf(np.arange(times + 1), times, chance))
        return max(float(min(mass[: count + 1].sum(), mass[count:].sum())), 0)


RESULTS, CARDS, HALVES = "results", "cards", "high and low"
_COUNTED_AS = {RESULTS: "results", CARDS: "cards", HALVES: "dice, as high or low"}
_LARGEST_DIE = 100
"""The faces of a larger one are counted only as high or low."""
_EVEN: Chances = (("low", Fraction(1, 2)), ("high", Fraction(1, 2)))
_STREAKS = 5
_WORTH_TELLING = Fraction(1, 6)
_LONGEST_TELLING = 3


class Key(NamedTuple):
    source: str
    side: str
    rule: str
    of: str


class Ledger:
    def __init__(self, systems: Systems) -> None:
        self._systems = systems
        self._tallies: defaultdict[Key, Tally] = defaultdict(Tally)
        self._size = 0
        self._run: list[tuple[int, events.Chance]] = []
        self._run_of, self._run_chance = (0, ""), Fraction(1)
        self._streaks: list[Streak] = []

    def add(self, n: int, chance: events.Chance, side: str, left: Sequence[str] = ()) -> None:
        """`left` is the pack before a card was turned."""
        if chance.rule == WHIM.rule:
            return
        if isinstance(chance, DiceRolled):
            self._size += len(chance.faces)
            outcomes, odds = _results_of(chance)
            for face, times in Counter(chance.faces).items():
                self._add_face(chance, side, face, times)
        else:
            self._size += 1
            ranks, odds = _odds_of_cards(chance.needs, tuple(left))
            outcomes = Counter([chance.result] if chance.needs else [])
            for key in _keys(chance, side, CARDS):
                self._tallies[key].add(chance.card[:-1], ranks)
        for outcome, times in outcomes.items() if odds[1:] else ():
            self._tallies[Key(chance.source, side, chance.rule, RESULTS)].add(outcome, odds, times)
        self._follow(n, chance, side, _fortune(outcomes, odds, self._rule(chance.rule).failures))

    def report(self, campaign: str) -> Luck:
        """Half of the allowance for false alarms goes to the groups that pool everything."""
        self._end_run()
        tested = [
            key for key, tally in self._tallies.items() if len(tally) >= luck.ENOUGH_FOR_A_GROUP
        ]
        family = Counter(bool(key.side) for key in tested)
        groups = tuple(
            self._group(key, len(family) * family[bool(key.side)] if key in tested else 0)
            for key in sorted(self._tallies)
        )
        verdict = luck.ORDINARY if self._size >= luck.ENOUGH_FOR_A_VERDICT else luck.TOO_FEW
        verdict = luck.UNUSUAL if any(g.verdict == luck.UNUSUAL for g in groups) else verdict
        return Luck(campaign, verdict, self._size, len(tested), groups, tuple(self._streaks))

    def _add_face(self, rolled: DiceRolled, side: str, face: int, times: int) -> None:
        if rolled.sides <= _LARGEST_DIE:
            for key in _keys(rolled, side, f"d{rolled.sides}"):
                self._tallies[key].add(str(face), _faces(rolled.sides), times)
        if 2 * face != rolled.sides + 1:
            half = "high" if 2 * face > rolled.sides else "low"
            self._tallies[Key(rolled.source, "", "", HALVES)].add(half, _EVEN, times)

    def _rule(self, name: str) -> Rule:
        return rule_named(name, self._systems) or Rule(name)

    def _group(self, key: Key, comparisons: int) -> Group:
        tally, rule = self._tallies[key], self._rule(key.rule)
        counts = tuple(
            Count(o, tally.seen[o], round(tally.expected([o]), 2)) for o in tally.outcomes()
        )
        what = _COUNTED_AS.get(key.of, f"× {key.of}")
        whose = side_title(key.side) or "Everyone"
        if rule.title:
            whose += f", for {luck.in_passing(rule.title)}"
        lead = f"{whose}: {len(tally):,} {what}{', typed in' if key.source == 'table' else ''}"
        wanted = [o for o in tally.outcomes() if o not in rule.failures]
        if key.of == RESULTS and len(wanted) < len(counts):
            good, expected = sum(tally.seen[each] for each in wanted), tally.expected(wanted)
            lead += f", of which {good:,} went well, where {expected:,.1f} were expected"
        p, verdict, end = None, luck.TOO_FEW, "Too few to tell."
        if comparisons:
            raw, outcome = tally.oddest()
            p = min(raw * comparisons, 1)
            verdict, end = luck.ORDINARY, "Ordinary."
            if p < luck.FALSE_ALARMS:
                seen, expected = counted(tally.seen[outcome], "time"), tally.expected([outcome])
                verdict = luck.UNUSUAL
                end = (
                    f'"{outcome}" came up {seen}, where {expected:,.1f} were expected. '
                    f"The chance of so odd a count in an honest log is at most {one_in(p)}."
                )
        return Group(*key, len(tally), counts, p, verdict, f"{lead}. {end}", rule.title)

    def _follow(self, n: int, chance: events.Chance, side: str, fortune: Fraction | None) -> None:
        """A streak is one side's successes, one after another, in one order."""
        if fortune == 0 or (chance.cause, side) != self._run_of:
            self._end_run()
        self._run_of = chance.cause, side
        if fortune:
            self._run.append((n, chance))
            self._run_chance *= fortune

    def _end_run(self) -> None:
        if self._run and self._run_chance <= _WORTH_TELLING:
            told = [chance_text(chance) for _, chance in self._run[:_LONGEST_TELLING]]
            if more := len(self._run[_LONGEST_TELLING:]):
                told.append(f"And {more} more.")
            ends, (_, side) = (self._run[0][0], self._run[-1][0]), self._run_of
            streaks = [*self._streaks, Streak(*ends, side, self._run_chance, " ".join(told))]
            self._streaks = heapq.nsmallest(_STREAKS, streaks, key=lambda streak: streak.chance)
        self._run, self._run_chance = [], Fraction(1)


def _keys(chance: events.Chance, side: str, of: str) -> set[Key]:
    source = chance.source
    return {Key(source, "", "", of), Key(source, side, "", of), Key(source, side, chance.rule, of)}


@lru_cache
def _faces(sides: int) -> Chances:
    return tuple((str(face), Fraction(1, sides)) for face in range(1, sides + 1))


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
) -> tuple[Chances, Chances]:
    """The chance of each rank, and of each result, from the cards that are left."""
    ranks = Counter(card[:-1] for card in left)
    table = likelihood.card_table(CardDrawn("", "", True, left[0], "fair", needs=needs), left)
    by_rank = tuple((rank, Fraction(ranks[rank], len(left))) for rank in RANKS)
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


def luck_of(log: Logbook, seat: str) -> Luck:
    ledger, now = Ledger(log.systems), log.view(seat)
    for thrown in _thrown(log, seat):
        ledger.add(*thrown)
    sealed = sum(entry.is_sealed for entry in log.entries_for(seat)) if now.secret_lanes else 0
    return ledger.report(now.title).but(practice=now.seed is not None, sealed=sealed)


def _thrown(log: Logbook, seat: str) -> Iterator[tuple[int, events.Chance, str, Sequence[str]]]:
    """Each once: not those that were mistyped, nor the repeats that came of mending them."""
    mistyped = _mistyped(log, seat)
    out: dict[str, tuple[str, ...]] = {}
    order, giver, repeat = 0, PLAYER, False
    for entry in log.of_kinds(seat, "order.given", "answer.given", *CHANCES):
        event, left = read_event(entry), tuple[str, ...]()
        if isinstance(event, events.OrderGiven):
            order, giver = entry.n, event.by
        if isinstance(event, CardDrawn):
            gone = () if event.shuffled else out.get(entry.lane, ())
            left, out[entry.lane] = cards_left(gone), (*gone, event.card)
        if isinstance(event, events.Chance) and not repeat and entry.n not in mistyped:
            yield entry.n, event, event.side or (giver if event.cause == order else PLAYER), left
        repeat = isinstance(event, events.AnswerGiven) and bool(event.repeats)


def _mistyped(log: Logbook, seat: str) -> set[int]:
    """A roll that is mended after it has been repeated is traced back to its first entry."""
    found = set()
    for entry in log.of_kinds(seat, "campaign.rewound"):
        n = getattr(read_event(entry), "mistyped", 0)
        while n > 1 and n not in found:
            found.add(n)
            answer = next(log.entries_for(seat, n - 2, n - 1))
            n = 0 if answer.is_sealed else getattr(read_event(answer), "repeats", 0)
    return found
