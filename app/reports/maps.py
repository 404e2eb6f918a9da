"""A report's pictures: a map for each chapter, and the frames of its replay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import dist

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Line, Scene, Unit, around
from decklog.domain.story.parts import Chapter
from decklog.reports.report import Map
from decklog.story.reading import Reading

MOST_FRAMES = 500
_MOST_FIXES = 120
"""The times in one chapter at which each unit's position is plotted."""
_A_CROWD = 10
"""So many units of one sort would hide the map under their tracks."""

Key = tuple[int, str]
"""A unit's side and name."""


def chapter_map(reading: Reading, chapter: Chapter) -> Map:
    """With each unit's track since the chapter began, and its wrecks where they were last seen."""
    scene = _scene(reading, chapter.pictured)
    if not chapter.tracks:
        return Map(chapter.pictured, scene, scene.key)
    moments = [n for n in _moments(reading, [chapter]) if chapter.first - 1 <= n < chapter.pictured]
    earlier = (_scene(reading, n) for n in _thinned(moments, _MOST_FIXES))
    scenes = [*(s for s in earlier if (s.width, s.height) == (scene.width, scene.height)), scene]
    fixes = [{(u.side, u.name): u for u in s.units if isinstance(u, Unit)} for s in scenes]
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
    crowd = ", with one for the main body" * (len(plotted) < len(last_seen))
    caption = f"Fine dashes are tracks{crowd}. " * bool(tracks) + scene.key
    return Map(chapter.pictured, drawn, caption.strip())


def replay(reading: Reading, chapters: Sequence[Chapter], first: int, last: int) -> Iterator[Map]:
    """A frame for each change to the picture. A long game keeps those that the story tells of."""
    told: dict[int, list[str]] = {}
    for chapter in chapters:
        for each in chapter.sentences():
            told.setdefault(each.n, []).append(each.text)
    moments = [n for n in _moments(reading, chapters) if first <= n <= last]
    set_up = min(reading.order_ends, default=last)  # Before then there is an empty board.
    moments = sorted({min(max(n, set_up), last) for n in (first, *moments, last)})
    main = {each.n for chapter in chapters for each in chapter.sentences() if each.main}
    kept = set(_thinned([n for n in moments if n in main], MOST_FRAMES // 2))
    kept.update(_thinned([n for n in moments if n not in kept], MOST_FRAMES - len(kept)))
    before = None
    for n in sorted(kept):
        game, scene = reading.game_at(n).current, _scene(reading, n)
        if scene != before or n in main:
            yield Map(n, scene, " ".join(told.get(n, ())) or game.system.situation(game.state))
        before = scene


def _scene(reading: Reading, n: int) -> Scene:
    return reading.game_at(n).current.scene()


def _moments(reading: Reading, chapters: Sequence[Chapter]) -> list[int]:
    """The end of each order that stands, and of each thing that is told."""
    told = (each.n for chapter in chapters for each in chapter.sentences())
    return sorted({*reading.order_ends, *told, *(chapter.first - 1 for chapter in chapters)} - {0})


def _thinned(entries: list[int], most: int) -> list[int]:
    """Evenly, keeping the first and the last."""
    if len(entries) <= most:
        return entries
    return [entries[i * (len(entries) - 1) // (most - 1)] for i in range(most)]


def _worth_plotting(units: dict[Key, Unit]) -> list[Key]:
    """Of a crowd, such as a convoy, only the survivor that is nearest to the middle of it."""
    sorts: defaultdict[tuple[int, str], list[Unit]] = defaultdict(list)
    for unit in units.values():
        sorts[unit.side, unit.silhouette].append(unit)
    chosen = (sort if len(sort) < _A_CROWD else [_guide(sort)] for sort in sorts.values())
    return [(unit.side, unit.name) for sort in chosen for unit in sort]


def _guide(crowd: list[Unit]) -> Unit:
    survivors = [unit for unit in crowd if unit.condition != "lost"] or crowd
    return min(survivors, key=lambda unit: sum(dist(unit.at, other.at) for other in survivors))


def _tracks(key: Key, fixes: list[dict[Key, Unit]]) -> Iterator[Line]:
    """A track breaks off wherever she was out of sight. An aircraft leaves none."""
    for seen, run in groupby((fix.get(key) for fix in fixes), key=bool):
        units = [unit for unit in run if seen and unit and unit.silhouette != "aircraft"]
        points: list[Point] = [at for at, _ in groupby(unit.at for unit in units)]
        if points[1:]:
            yield Line(tuple(points), "track", key[0])
