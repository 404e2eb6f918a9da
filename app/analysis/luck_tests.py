"""Tests whether each group of dice and cards has fallen as honest ones do."""

from cmath import rect
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import ceil, prod, sqrt, tau

from decklog.analysis import luck
from decklog.analysis.luck import Count, Group, Luck
from decklog.analysis.results import one_in
from decklog.domain.narration.throws import rule_named
from decklog.domain.system import Rule, Systems
from decklog.domain.words import capitalised, counted, side_title, spoken
from decklog.projections.logbook import Logbook
from decklog.projections.luck import RESULTS, Key, Ledger, LuckProjection, Tally

_NEGLIGIBLE = 1e-17
_LEAST_TAIL = 1e-10
"""Rounding could account for anything smaller."""
_LEAST_TOLD = 1e-6


def luck_of(log: Logbook, seat: str) -> Luck:
    projection = LuckProjection(log, seat)
    count, now = projection.count(), projection.now
    titles = {side: now.game.title_of(side) for side in now.sides}
    tested = luck_in(count.ledger, log.systems, now.title, titles)
    return tested.but(practice=now.seed is not None, sealed=count.sealed if now.secret_lanes else 0)


def luck_in(
    ledger: Ledger, systems: Systems, campaign: str, titles: Mapping[str, str] = {}
) -> Luck:
    """Half of the allowance for false alarms goes to the groups that pool everything."""
    tested = [key for key, tally in ledger.tallies.items() if tally.size >= luck.ENOUGH_FOR_A_GROUP]
    family = Counter(bool(key.side) for key in tested)
    groups = tuple(
        _group(
            key,
            ledger.tallies[key],
            rule_named(key.rule, systems) or Rule(_title_from(key.rule)),
            titles.get(key.side) or side_title(key.side) or "Everyone",
            len(family) * family[bool(key.side)] if key in tested else 0,
        )
        for key in sorted(ledger.tallies)
    )
    verdict = luck.ORDINARY if ledger.size >= luck.ENOUGH_FOR_A_VERDICT else luck.TOO_FEW
    verdict = luck.UNUSUAL if any(g.verdict == luck.UNUSUAL for g in groups) else verdict
    luckiest = tuple(ledger.luckiest())
    return Luck(campaign, verdict, ledger.size, len(tested), groups, luckiest, titles=dict(titles))


def _title_from(rule: str) -> str:
    """A title for a rule that has none, as when its rule set is no longer installed."""
    return capitalised(spoken(rule.partition(".")[2].replace(".", " ") or rule))


def oddest(tally: Tally) -> tuple[float, str]:
    """The chance that honest dice would give some count as far out, and the outcome that is.

    It is two-sided, and is multiplied by the number of outcomes that could have been picked.
    """
    tested = list(tally.tries)[: 1 if len(tally.tries) == 2 else None]
    tail, outcome = min((_tail(tally.seen.get(o, 0), tally.tries[o]), o) for o in tested)
    return min(2 * max(tail, _LEAST_TAIL) * len(tested), 1), outcome


def _tail(count: int, tries: Mapping[float, int]) -> float:
    """The smaller tail, from `count` outwards, of a Poisson binomial distribution.

    The distribution is the inverse Fourier transform of its characteristic function. Only counts
    within ten deviations of the mean, and only the low frequencies, weigh anything, so the work
    hardly grows with the number of dice. SciPy's own takes a step for every die, and even NumPy
    takes longer to load than this does to run.
    """
    mean = sum(p * times for p, times in tries.items())
    reach = ceil(10 * sqrt(sum(p * (1 - p) * times for p, times in tries.items()))) + 32
    lowest, size = round(mean) - reach, 2 * reach + 1
    if not lowest <= count < lowest + size:
        return -abs(count - mean)  # It is as good as 0, but the furthest out is still the oddest.
    # These are the sums, over the counts up to `count` and for `count` alone, times `size`.
    up_to, exactly = count - lowest + 1.0, 1.0
    for angle, wave in _waves(tuple(tries.items()), size):
        turn = rect(1, angle)
        at_lowest, at_count = (rect(1, angle * (each % size)) for each in (lowest, count))
        up_to += 2 * (wave * (at_count * turn - at_lowest) / (turn - 1)).real
        exactly += 2 * (wave * at_count).real
    return min(up_to, size - up_to + exactly) / size


@lru_cache(maxsize=1)  # Every face of a die has the same.
def _waves(tries: tuple[tuple[float, int], ...], size: int) -> list[tuple[float, complex]]:
    """The characteristic function at each angle, until it has died away."""
    waves = []
    for frequency in range(1, size // 2 + 1):
        angle = tau * frequency / size
        turn = rect(1, -angle)
        wave = prod((1 - p + p * turn) ** times for p, times in tries)
        if abs(wave) < _NEGLIGIBLE:
            break
        waves.append((angle, wave))
    return waves


def _group(key: Key, tally: Tally, rule: Rule, whose: str, comparisons: int) -> Group:
    seen = Counter(tally.seen)
    counts = tuple(Count(o, seen[o], round(tally.expected([o]), 2)) for o in tally.tries)
    what = luck.things(key.of)
    if rule.title:
        whose += f", for {luck.in_passing(rule.title)}"
    lead = f"{whose}: {tally.size:,} {what}{', typed in' if key.source == 'table' else ''}"
    wanted = [o for o in tally.tries if o not in rule.failures]
    if key.of == RESULTS and len(wanted) < len(counts):
        good, expected = sum(seen[each] for each in wanted), tally.expected(wanted)
        lead += f", of which {good:,} went well, where {expected:,.1f} were expected"
    p, verdict, end = None, luck.TOO_FEW, "Too few to tell."
    if comparisons:
        raw, outcome = oddest(tally)
        p = min(raw * comparisons, 1)
        verdict, end = luck.ORDINARY, "Ordinary."
        if p < luck.FALSE_ALARMS:
            verdict = luck.UNUSUAL
            end = (
                f'"{luck.outcome_in_words(outcome)}" came up '
                f"{counted(seen[outcome], 'time')}, where "
                f"{tally.expected([outcome]):,.1f} were expected. The chance of so odd a count "
                f"in an honest log is at most {one_in(max(p, _LEAST_TOLD))}."
            )
    return Group(*key, tally.size, counts, p, verdict, f"{lead}. {end}", rule.title)
