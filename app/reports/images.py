"""A report's pictures: a map for each chapter, and the frames of its replay."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import dist, inf

from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Line, Scene, Unit, around
from decklog.domain.story.parts import Chapter
from decklog.render import scores, svg
from decklog.render.scores import ScoreChart
from decklog.story.reading import Reading

PIXELS = 720
"""A map's width. It is less than the live map's, so that the lettering is larger on a page."""
MOST_FRAMES = 500
_MOST_FIXES = 120
"""The times in one chapter at which each unit's position is plotted."""
_MOST_SCENES_KEPT = 1_000
_A_CROWD = 10
"""So many units of one sort would hide the map under their tracks."""

Key = tuple[int, str]
"""A unit's side and name."""


class CaptionedMap(Frozen):
    """How things stood just after entry `n`."""

    n: int
    scene: Scene
    caption: str


class Scenes:
    """A reading's scenes. Many entries share one, and the maps and the replay want the same."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._latest: dict[int, Scene] = {}

    def at(self, n: int) -> Scene:
        game = self.reading.game_at(n).current
        # A game is too large to hash. The reading keeps each alive, so no identity is used twice.
        if id(game) not in self._latest:
            if len(self._latest) == _MOST_SCENES_KEPT:
                del self._latest[next(iter(self._latest))]
            self._latest[id(game)] = game.scene()
        return self._latest[id(game)]


def chapter_map(scenes: Scenes, chapter: Chapter) -> CaptionedMap:
    """Draws a chapter's map, with each unit's track, and its wrecks where they were last seen."""
    scene = scenes.at(chapter.pictured)
    if not chapter.tracks:
        return CaptionedMap(chapter.pictured, scene, scene.key)
    moments = _moments(scenes.reading, [chapter], chapter.first - 1, chapter.pictured - 1)
    earlier = map(scenes.at, _thinned(moments, _MOST_FIXES))
    alike = [*(s for s in earlier if (s.width, s.height) == (scene.width, scene.height)), scene]
    fixes = [
        {(u.side, u.name): u for u in s.units if isinstance(u, Unit) and u.silhouette != "card"}
        for s, _ in groupby(alike)
    ]
    lost = {loss.unit for told in chapter.sentences() for loss in told.losses}
    last_seen = {key: unit for fix in fixes for key, unit in fix.items()}
    wrecks = [
        unit.but(condition="lost")
        for key, unit in last_seen.items()
        if unit.name in lost and key not in fixes[-1]
    ]
    plotted = _worth_plotting(last_seen)
    tracks = [track for key in plotted for track in _tracks(key, fixes)]
    units = (
        shape.but(label=shape.name) if isinstance(shape, Unit) and shape.name in lost else shape
        for shape in (*wrecks, *scene.units)
        if not (tracks and isinstance(shape, Line) and shape.style == "wake")
    )
    points = (*(scene.focus or ()), *(u.at for u in wrecks), *(p for t in tracks for p in t.points))
    drawn = scene.but(units=(*tracks, *units), focus=scene.focus and around(points))
    crowd = ", with one for the main body" if len(plotted) < len(last_seen) else ""
    caption = f"Fine dashes are tracks{crowd}. {scene.key}" if tracks else scene.key
    return CaptionedMap(chapter.pictured, drawn, caption.strip())


def replay(
    scenes: Scenes, chapters: Sequence[Chapter], first: int, last: int
) -> Iterator[CaptionedMap]:
    """A frame for each change to the picture. A long game keeps those that the story tells of."""
    sentences = [each for chapter in chapters for each in chapter.sentences()]
    told = defaultdict[int, list[str]](list)
    for each in sentences:
        told[each.n].append(each.text)
    reading = scenes.reading
    moments = _moments(reading, chapters, first, last)
    # Before the first order there is an empty board.
    set_up = min(reading.order_ends, default=last) if reading.first == 1 else first
    moments = sorted({min(max(n, set_up), last) for n in (first, *moments, last)})
    main = {each.n for each in sentences if each.main}
    kept = set(_thinned([n for n in moments if n in main], MOST_FRAMES // 2))
    kept.update(_thinned([n for n in moments if n not in kept], MOST_FRAMES - len(kept)))
    before = None
    for n in sorted(kept):
        game, scene = reading.game_at(n).current, scenes.at(n)
        if scene != before or n in main:
            yield CaptionedMap(n, scene, " ".join(told[n]) or game.system.situation(game.state))
        before = scene


def _moments(reading: Reading, chapters: Sequence[Chapter], first: int, last: int) -> list[int]:
    """The end of each order that stands, and of each thing that is told, among those entries."""
    ends = reading.order_ends
    orders = ends[bisect_left(ends, first) : bisect_left(ends, last + 1)]
    told = (each.n for chapter in chapters for each in chapter.sentences())
    moments = {*orders, *told, *(chapter.first - 1 for chapter in chapters)}
    return sorted(n for n in moments if max(first, 1) <= n <= last)


def _thinned(entries: list[int], most: int) -> list[int]:
    """Picks at most so many entries, evenly, keeping the first and the last."""
    if len(entries) <= most:
        return entries
    return [entries[i * (len(entries) - 1) // (most - 1)] for i in range(most)]


def _worth_plotting(units: dict[Key, Unit]) -> list[Key]:
    """The units whose tracks are drawn. A crowd, such as a convoy, gets only its middle one."""
    sorts: defaultdict[tuple[int, str], list[Unit]] = defaultdict(list)
    for unit in units.values():
        sorts[unit.side, unit.silhouette].append(unit)
    chosen = (sort if len(sort) < _A_CROWD else [_guide(sort)] for sort in sorts.values())
    return [(unit.side, unit.name) for sort in chosen for unit in sort]


def _guide(crowd: list[Unit]) -> Unit:
    """The unit whose distances to all the others add up to least.

    That sum is convex, so its slope at one place rules out about half of the places still to try.
    """
    survivors = [unit for unit in crowd if unit.condition != "lost"] or crowd
    places = [unit.at for unit in survivors]
    sums: dict[Point, float] = {}
    untried = sorted(set(places))
    while untried:
        at = untried.pop(len(untried) // 2)
        others = [(other, dist(at, other)) for other in places if other != at]
        sums[at] = sum(distance for _, distance in others)
        east = sum((at.x - other.x) / distance for other, distance in others)
        north = sum((at.y - other.y) / distance for other, distance in others)
        spare = min(sums.values()) - sums[at] + 1  # The 1 allows for rounding.
        untried = [p for p in untried if east * (p.x - at.x) + north * (p.y - at.y) <= spare]
    return min(survivors, key=lambda unit: sums.get(unit.at, inf))


def _tracks(key: Key, fixes: list[dict[Key, Unit]]) -> Iterator[Line]:
    """A track breaks off wherever she was out of sight. An aircraft leaves none."""
    for seen, run in groupby((fix.get(key) for fix in fixes), key=bool):
        units = [unit for unit in run if seen and unit and unit.silhouette != "aircraft"]
        points: list[Point] = [at for at, _ in groupby(unit.at for unit in units)]
        if points[1:]:
            yield Line(tuple(points), "track", key[0])


def as_svg(figure: CaptionedMap | ScoreChart, *, linked: bool) -> str:
    """If `linked`, a map needs `svg.scans` on the same page."""
    if isinstance(figure, ScoreChart):
        return scores.as_svg(figure)
    frame = svg.Frame.focused(figure.scene)._replace(pixels=PIXELS)
    return "".join(svg.Canvas(frame, linked=linked).pieces(figure.scene, "A map of the position"))
