"""The fastest way across a `Land`, on networkx.

The best route depends on the column, because on its slow days a road is no quicker than open
country. So time is counted in *progress*: the length of road that the column could have covered.
A road then costs its length, open country costs a `Pace`'s answer, and the straight line to the
goal is a sound estimate for A*.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import pairwise
from math import isqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from decklog.domain.boards.land import Land, MapPosition, Stretch
from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import remembering_last

if TYPE_CHECKING:
    import networkx

Pace = Callable[[int, int], int]
"""Given the progress so far and a length of open country, the progress at its far side."""

_NEAREST = 4
"""How many places a column that is between towns may strike out for."""


class Route(NamedTuple):
    steps: tuple[Stretch, ...]
    progress: int

    @property
    def length(self) -> int:
        return sum(step.length for step in self.steps)


class Marches:
    """Finds routes across a map. With `airline`, every mile is as good as a road."""

    def __init__(self, land: Land, *, airline: bool) -> None:
        self._land = land
        self._airline = airline

    def fastest(self, start: MapPosition, stops: Iterable[int], pace: Pace) -> Route | None:
        """By way of each of the stops in turn, or None if the sea is in the way."""
        route = Route((), 0)
        for stop in stops:
            ways = list(self._ways(start, stop, route.progress, pace))
            if not ways:
                return None
            best = min(ways, key=lambda way: way.progress)
            route = Route(route.steps + best.steps, best.progress)
            start = MapPosition(self._land.places[stop].at, stop)
        return route

    def reach(self, start: MapPosition, progress: int, pace: Pace) -> dict[int, Route]:
        """The fastest route to each place that takes no more than this progress."""
        import networkx

        found: dict[int, Route] = {}
        for source, lead in self._departures(start):
            weight = self._weight(source, _progress(lead, 0, pace), pace)
            paths = networkx.single_source_dijkstra_path(self._graph, source, weight=weight)
            for place, path in paths.items():
                if start.at.range_to(self._land.places[place].at) <= progress:
                    way = self._timed(start, lead, path, 0, pace)
                    ways = (*self._direct(start, place, 0, pace), way, found.get(place, way))
                    best = min(ways, key=lambda way: way.progress)
                    if best.progress <= progress:
                        found[place] = best
        return found

    def joined_to(self, start: MapPosition) -> set[int]:
        """The places that can be reached from here at all."""
        place = start.exits[0].place if start.place is None else start.place
        return next(part for part in self._parts if place in part)

    @cached_property
    def _parts(self) -> list[set[int]]:
        import networkx

        return list(networkx.connected_components(self._graph))

    def is_dry(self, start: Point, end: Point) -> bool:
        """Whether the straight line keeps off the sea."""
        import shapely

        return not self._land.shore or bool(self.ground.covers(shapely.LineString([start, end])))

    @cached_property
    def ground(self) -> Any:
        """The dry land, as a shapely geometry."""
        import shapely

        ground = shapely.MultiPolygon([(outline, lakes) for outline, *lakes in self._land.shore])
        shapely.prepare(ground)
        return ground

    @cached_property
    def _graph(self) -> "networkx.Graph[int]":
        """Where there is both a road and open country between two places, an edge has both."""
        import networkx

        graph: networkx.Graph[int] = networkx.Graph()
        graph.add_nodes_from(range(len(self._land.places)))
        for leg in sorted(self._land.legs, key=lambda leg: -leg.length):
            graph.add_edge(leg.start, leg.end)
            graph[leg.start][leg.end]["road" if leg.road or self._airline else "open"] = leg.length
        return graph

    def _ways(self, start: MapPosition, goal: int, progress: int, pace: Pace) -> Iterator[Route]:
        import networkx

        places = self._land.places
        x, y = places[goal].at

        def estimate(place: int, _goal: int) -> int:
            at = places[place].at
            return isqrt((at.x - x) ** 2 + (at.y - y) ** 2)

        direct = list(self._direct(start, goal, progress, pace))
        for source, lead in () if direct and self._airline else self._departures(start):
            weight = self._weight(source, _progress(lead, progress, pace), pace)
            try:
                path = networkx.astar_path(self._graph, source, goal, estimate, weight)
            except networkx.NetworkXNoPath:
                continue
            yield self._timed(start, lead, path, progress, pace)
        yield from direct

    def _weight(self, source: int, progress: int, pace: Pace) -> Callable[[int, int, Any], int]:
        """Prices a leg. networkx does not say when the leg is begun, so this keeps track."""
        reached = {source: progress}

        def weight(here: int, there: int, edge: dict[str, int]) -> int:
            now = reached[here]
            road, across = edge.get("road"), edge.get("open")
            then = now + road if road is not None else pace(now, edge["open"])
            if road is not None and across is not None:
                then = min(then, pace(now, across))
            if then < reached.get(there, then + 1):
                reached[there] = then
            return then - now

        return weight

    def _departures(self, start: MapPosition) -> list[tuple[int, tuple[Stretch, ...]]]:
        """The places where a march from here can join the network, and the step to each."""
        if start.place is not None:
            return [(start.place, ())]
        places = self._land.places
        near = nsmallest(
            _NEAREST, range(len(places)), key=lambda n: start.at.range_to(places[n].at)
        )
        across = (self._across(start.at, n) for n in near if self.is_dry(start.at, places[n].at))
        return [(step.place, (step,)) for step in (*start.exits, *across)]

    def _direct(self, start: MapPosition, goal: int, progress: int, pace: Pace) -> Iterator[Route]:
        if start.place == goal:
            yield Route((), progress)
        elif self.is_dry(start.at, self._land.places[goal].at):
            steps = (self._across(start.at, goal),)
            yield Route(steps, _progress(steps, progress, pace))

    def _timed(
        self,
        start: MapPosition,
        lead: tuple[Stretch, ...],
        path: list[int],
        progress: int,
        pace: Pace,
    ) -> Route:
        """The march along a path, taking each leg by road or across country, as is quicker."""
        steps, now = list(lead), _progress(lead, progress, pace)
        for here, there in pairwise(path):
            at = self._land.places[there].at
            ways = [
                Stretch(at, there, length, kind == "road")
                for kind, length in self._graph[here][there].items()
            ]
            now, _, step = min((_progress([way], now, pace), not way.road, way) for way in ways)
            steps.append(step)
        straight = self._straightened(start.at, steps)
        return Route(straight, _progress(straight, progress, pace))

    def _straightened(self, at: Point, steps: list[Stretch]) -> tuple[Stretch, ...]:
        """Cuts the corners of a march across country, as far as the shore allows."""
        straight = steps[:1]
        for step in steps[1:]:
            is_off_road = self._airline or not (straight[-1].road or step.road)
            if is_off_road and self.is_dry(at, step.to):
                straight[-1] = self._across(at, step.place)
            else:
                at = straight[-1].to
                straight.append(step)
        return tuple(straight)

    def _across(self, start: Point, place: int) -> Stretch:
        to = self._land.places[place].at
        return Stretch(to, place, start.range_to(to), self._airline)


def _progress(steps: Sequence[Stretch], progress: int, pace: Pace) -> int:
    for step in steps:
        progress = progress + step.length if step.road else pace(progress, step.length)
    return progress


def marches_over(land: Land, *, airline: bool) -> Marches:
    """The same network for as long as the same map is in use, since building one is slow."""
    return _both_measures(land)[airline]


@remembering_last
def _both_measures(land: Land) -> tuple[Marches, Marches]:
    return Marches(land, airline=False), Marches(land, airline=True)
