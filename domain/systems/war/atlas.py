"""The map as a networkx graph, and the quickest ways across it."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from decklog.domain.boards.land import MILE
from decklog.domain.boards.open_table import Point
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.scenario import MOST_FORCES, Link, Place, WarScenario
from decklog.domain.words import loosely

if TYPE_CHECKING:
    from networkx import Graph

_TIE = 2**48
_HOUR = 2**36 * _TIE
"""A link's weight is its hours, then its length, and then a number of its own.

The last settles ties, so that a route does not depend on how networkx happens to search.
"""


def ends(one: str, other: str) -> tuple[str, str]:
    """A link's two places, in the order under which it is filed."""
    return (one, other) if one < other else (other, one)


def hundredths(miles: Decimal | None) -> int:
    return int((miles or 0) * MILE)


def hours_for(length: int, rate: int) -> int:
    """The whole hours that a length takes at so much a day. No journey takes less than one."""
    return max(-(-24 * length // rate), 1)


class Crossing(NamedTuple):
    """One way of going along a link. Its `length` is in hundredths of a mile."""

    hours: int
    length: int
    kind: str


class Route(NamedTuple):
    """`places` leaves out the one that it starts from."""

    places: tuple[str, ...] = ()
    hours: int = 0
    length: int = 0

    def then(self, more: "Route") -> "Route":
        return Route(self.places + more.places, self.hours + more.hours, self.length + more.length)


class ShortCut(NamedTuple):
    """A link that costs less than usual, since the force is already part of the way along it."""

    pair: tuple[str, str]
    crossing: Crossing


class Hindrance(NamedTuple):
    """What a condition does to the links of one place, or to one link."""

    on: tuple[str, ...]
    speed_percent: int
    closes: tuple[str, ...]


class Pace(NamedTuple):
    """How a force moves: its hundredths of a mile a day, for each kind of link that it may use."""

    rates: tuple[tuple[str, int], ...]
    hindrances: tuple[Hindrance, ...] = ()


class Atlas:
    """A scenario's places and links, ready to be looked up."""

    def __init__(self, places: tuple[Place, ...], links: tuple[Link, ...]) -> None:
        self.source = places, links
        self.places = {place.name: place for place in places}
        self.kinds = tuple(sorted({link.kind for link in links}))
        self.ways = lru_cache(maxsize=256)(lambda pace: Ways(self, pace))
        self.within: Callable[[str, int], tuple[str, ...]] = cache(self._within)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.places, "place")

    @cached_property
    def in_order(self) -> tuple[str, ...]:
        """The names of the places, as a menu lists them."""
        return tuple(sorted(self.places, key=loosely))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(sorted({tag for place in self.places.values() for tag in place.tags}))

    @cached_property
    def points(self) -> Mapping[str, Point]:
        return {name: Point(hundredths(p.x), hundredths(p.y)) for name, p in self.places.items()}

    @cached_property
    def graph(self) -> "Graph[str]":
        """Each edge has a `number`, and the kind and length of each of its `links`."""
        import networkx  # It is slow to load, and most commands find no route.

        graph: Graph[str] = networkx.Graph()
        graph.add_nodes_from(self.places)
        for number, link in enumerate(self.source[1]):
            pair = ends(*link.between)
            if not graph.has_edge(*pair):
                graph.add_edge(*pair, number=number, links=[])
            graph.edges[pair]["links"].append((link.kind, hundredths(link.miles)))
        return graph

    def _within(self, place: str, links: int) -> tuple[str, ...]:
        """The places that are no more than so many links away."""
        import networkx

        return tuple(sorted(networkx.single_source_shortest_path_length(self.graph, place, links)))


class Ways:
    """The map as it is to a force of one pace."""

    def __init__(self, atlas: Atlas, pace: Pace) -> None:
        self._graph, self._rates = atlas.graph, dict(pace.rates)
        self._atlas, self._joined = atlas, dict[str, tuple[str, ...]]()
        self._hindrances: dict[tuple[str, ...], list[Hindrance]] = {}
        for hindrance in pace.hindrances:
            self._hindrances.setdefault(hindrance.on, []).append(hindrance)
        self._weights: dict[int, int | None] = {}
        self.crossing: Callable[..., Crossing | None] = cache(self._crossing)
        self.hours_around: Callable[[str], Mapping[str, int]] = cache(self._hours_around)
        # An order's route is wanted when it is checked, and again when it is carried out.
        self.route: Callable[..., Route | None]
        self.route = lru_cache(maxsize=MOST_FORCES)(self._route)

    def _crossing(self, start: str, end: str, kind: str = "") -> Crossing | None:
        """The quickest open link between two neighbours, or the one of that kind."""
        crossings = (
            Crossing(hours_for(length, rate), length, its_kind)
            for its_kind, length in self._graph[start][end]["links"]
            if kind in ("", its_kind) and (rate := self._rate(ends(start, end), its_kind))
        )
        return min(crossings, default=None)

    def _rate(self, pair: tuple[str, str], kind: str) -> int:
        """The pace on one link, under the conditions on it and on its ends. It is 0 if closed."""
        rate = self._rates.get(kind, 0)
        for on in (pair, pair[:1], pair[1:]):
            for hindrance in self._hindrances.get(on, ()):
                if not rate or kind in hindrance.closes:
                    return 0
                rate = max(rate * hindrance.speed_percent // 100, 1)
        return rate

    def along(self, start: str, end: str, kind: str) -> Crossing | None:
        """A force keeps to the kind of link that it is on, unless it can no longer use it."""
        return self.crossing(start, end, kind) or self.crossing(start, end)

    def neighbours(self, place: str) -> dict[str, Crossing]:
        crossings = ((other, self.crossing(place, other)) for other in sorted(self._graph[place]))
        return {other: crossing for other, crossing in crossings if crossing}

    def hours_from(
        self, places: Iterable[str], barred: frozenset[str] = frozenset(), most: int | None = None
    ) -> dict[str, int]:
        """The hours to each place from the nearest of these, as far as the `most` hours."""
        import networkx

        if not (sources := {*places}):
            return {}
        cutoff = None if most is None else (most + 1) * _HOUR - 1
        weights = networkx.multi_source_dijkstra_path_length(
            self._graph, sources, cutoff, self._weigher(barred - sources)
        )
        return {place: int(weight) // _HOUR for place, weight in weights.items()}

    def joined_to(self, place: str) -> tuple[str, ...]:
        """The place and all that open links lead to from it, as a menu lists them."""
        if place not in self._joined:
            reached = self.hours_from([place])
            joined = tuple(each for each in self._atlas.in_order if each in reached)
            self._joined |= dict.fromkeys(joined, joined)
        return self._joined[place]

    def _hours_around(self, place: str) -> Mapping[str, int]:
        return self.hours_from([place])

    def _route(
        self, start: str, end: str, barred: frozenset[str], short_cut: ShortCut | None = None
    ) -> Route | None:
        """The route of fewest hours, and then fewest miles, that keeps out of some places."""
        import networkx

        weigher = self._weigher(barred - {start} if start in barred else barred, short_cut)
        try:
            _, path = networkx.bidirectional_dijkstra(self._graph, start, end, weigher)
        except networkx.NetworkXNoPath:
            return None
        legs = [self._leg(*pair, short_cut) for pair in pairwise(path)]
        hours, length = sum(leg.hours for leg in legs), sum(leg.length for leg in legs)
        return Route(tuple(path[1:]), hours, length)

    def _leg(self, start: str, end: str, short_cut: ShortCut | None) -> Crossing:
        if short_cut and ends(start, end) == short_cut.pair:
            return short_cut.crossing
        crossing = self.crossing(start, end)
        assert crossing, "the search uses only open links"
        return crossing

    def _weigher(
        self, barred: frozenset[str], short_cut: ShortCut | None = None
    ) -> Callable[[str, str, Any], int | None]:
        """Gives networkx each link's weight, or None for one that cannot be used."""
        weights = self._weights
        cut = self._graph.edges[short_cut.pair] if short_cut else None
        cut_weight = _weight(short_cut.pair, short_cut.crossing) if short_cut else None

        def weight(one: str, other: str, edge: Any) -> int | None:
            if barred and (one in barred or other in barred):
                return None
            if edge is cut:
                return cut_weight
            try:
                return weights[edge["number"]]
            except KeyError:
                pair, crossing = ends(one, other), self._crossing(one, other)
                return weights.setdefault(edge["number"], crossing and _weight(pair, crossing))

        return weight


def _weight(pair: tuple[str, str], crossing: Crossing) -> int:
    tie_breaker = crc32("\n".join(pair).encode())
    return crossing.hours * _HOUR + crossing.length * _TIE + tie_breaker


_SCENARIOS_KEPT = 24
_recent: dict[tuple[int, int], tuple[WarScenario, Atlas]] = {}
"""By the identity of a scenario's places and links, which it keeps alive. They are slow to hash."""


def atlas_of(scenario: WarScenario) -> Atlas:
    """Every seat has its own copy of the scenario, and copies that are alike share one atlas."""
    key, source = (id(scenario.places), id(scenario.links)), (scenario.places, scenario.links)
    if known := _recent.get(key):
        return known[1]
    alike = (atlas for _, atlas in [*_recent.values()] if atlas.source == source)
    atlas = next(alike, None) or Atlas(*source)
    for old in [*_recent][:-_SCENARIOS_KEPT]:
        _recent.pop(old, None)
    _recent[key] = scenario, atlas
    return atlas
