"""Where the squadrons lay, which way they went, and what that did to the range."""

from collections.abc import Collection, Iterator, Sequence
from math import atan2, hypot, pi, sqrt
from statistics import fmean

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.boards.land import COMPASS
from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.sea_fight.record import Chart, Navy, Phase, Turn, hexes
from decklog.domain.story.steps import S
from decklog.domain.story.voice import Voice, number, ordinal
from decklog.domain.words import listed

_HEADWAY = 2.5
"""A squadron that has made good fewer hexes than this has gone nowhere."""
_CLOSE_QUARTERS = 3


def disposition(turn: Turn[S]) -> Iterator[Sentence]:
    if gap := _gap(turn.chart):
        (ours, here), (theirs, there) = turn.chart.items()
        point = _point(here.values(), there.values())
        text = f"{theirs.name} lay to the {point}" if point else f"{ours.name} were among the enemy"
        yield say(f"{text}, with {hexes(gap)} between the nearest ships", turn.moves)


def manoeuvres(phase: Phase[S], voice: Voice) -> Iterator[Sentence]:
    """Tells the courses and the range, from the turn before, as fire comes ahead of movement."""
    turns = [*phase.earlier[-1:], *phase.turns]
    if turns[1:]:
        courses, closing = _courses(turns, phase.earlier[-3:], voice), _closing(turns, voice)
        if text := ", and ".join(filter(None, (courses, closing))):
            yield say(text, (turn.moves for turn in turns))


def _courses(turns: Sequence[Turn[S]], earlier: Sequence[Turn[S]], voice: Voice) -> str:
    points = {navy: point for navy in turns[-1].chart if (point := _made_good(navy, turns))}
    if len(points) == 2 and len({*points.values()}) == 1:
        point, _ = points.values()
        ways = f"the fight ran to the {point}", f"both squadrons stood to the {point}"
        return voice.vary("running", *ways)
    parts = []
    for navy, point in points.items():
        ships, was = list(turns[-1].chart[navy]), _made_good(navy, earlier) if earlier else ""
        swing = (COMPASS.index(point) - COMPASS.index(was)) % len(COMPASS) if was else None
        if swing == 0:
            verb = voice.vary("holding", "held on to the", "kept on to the")
        elif swing in (3, 4, 5):
            verb = voice.vary("reversing", "came round to the", "turned back to the")
        else:
            verb = voice.vary("steering", "steered", "made to the", "stood to the", "worked")
        parts.append(f"{navy.name if ships[2:] else listed(ships)} {verb} {point}")
    return " while ".join(parts)


def _closing(turns: Sequence[Turn[S]], voice: Voice) -> str:
    gaps = [_gap(turn.chart) for turn in turns]
    first, last = gaps[0], gaps[-1]
    by = f"by the start of the {ordinal(turns[-1].number)} turn"
    if not (first and last):
        return f"{by} the range was {hexes(last)}" if last else ""
    least, most = min(filter(None, gaps)), max(gaps)
    if least < min(first, last) - 1:
        return f"the range came down to {hexes(least)} before it opened again to {number(last)}"
    if last < first - 1:
        return voice.vary(
            "closing",
            f"{by} the range had closed to {hexes(last)}",
            f"the range fell from {hexes(first)} to {number(last)}",
        )
    if last > first + 1:
        return voice.vary(
            "opening",
            f"the range opened from {hexes(first)} to {number(last)}",
            f"{by} {hexes(last)} of water lay between the nearest ships",
        )
    if most > max(first, last) + 1:
        return f"the range opened to {hexes(most)} before it closed again to {number(last)}"
    if most <= _CLOSE_QUARTERS:
        ways = "the fighting stayed at close quarters", "neither side opened the range"
        return voice.vary("close quarters", *ways)
    return voice.vary(
        "steady",
        f"the range hung at about {hexes(last)}",
        f"{hexes(last)} still lay between the nearest ships",
    )


def _gap(chart: Chart) -> int:
    """The range between the nearest enemies, or 0 if it is not known."""
    ours, theirs = chart.values()
    return min((a.range_to(b) for a in ours.values() for b in theirs.values()), default=0)


def _made_good(navy: Navy, turns: Sequence[Turn[S]]) -> str:
    start, end = turns[0].chart[navy], turns[-1].chart[navy]
    ships = [name for name in end if name in start]
    return _point([start[s] for s in ships], [end[s] for s in ships]) if ships else ""


def _point(start: Collection[Hex], end: Collection[Hex]) -> str:
    """The point of the compass from the middle of some hexes to the middle of others."""
    x, y = (
        fmean(at.centre[axis] for at in end) - fmean(at.centre[axis] for at in start)
        for axis in (0, 1)
    )
    east, north = x / sqrt(12), -y / 2  # A hex's centre is given on a squashed plane.
    return COMPASS[round(atan2(east, north) * 4 / pi)] if hypot(east, north) >= _HEADWAY else ""
