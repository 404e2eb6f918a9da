"""What a route costs on a map of 5,000 towns, as a ratio to a bare networkx shortest path.

The bare search has the same places and legs, with open country at twice its length. Decklog's
time is that of the whole question, from the towns' names to the days, as `decklog route` asks it.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

import networkx

from benchmarks.bench import Bench
from benchmarks.figures import Figure, timed
from decklog.domain.boards.land import MILE, Land
from decklog.domain.boards.survey import Highway, Survey, surveyed
from decklog.domain.game import Game
from decklog.domain.schema import conform, plain
from decklog.session.moment import answer
from decklog.systems import installed

TOWNS = 5_000
SIDE = 700 * MILE
ROUTES = 200


def country(random: Random) -> Land:
    """An island of scattered towns, where half of all neighbours are joined by a road."""
    towns = {f"Town {n}": (random.uniform(0, SIDE), random.uniform(0, SIDE)) for n in range(TOWNS)}
    coast = [
        [[(-MILE, -MILE), (SIDE + MILE, -MILE), (SIDE + MILE, SIDE + MILE), (-MILE, SIDE + MILE)]]
    ]
    neighbours = surveyed(Survey(towns)).legs
    roads = [Highway(f"Town {leg.start}", f"Town {leg.end}", None, "") for leg in neighbours]
    return surveyed(Survey(towns, random.sample(roads, len(roads) // 2), coast=coast))


def measure(bench: Bench) -> Iterator[Figure]:
    random, system = Random(1), installed()["invasion"]
    land = country(random)
    garrisons = [{"side": "invader", "town": "Town 1", "troops": "1 heavy infantry"}]
    scenario = {"title": "Large", "map": land, "capital": "Town 0", "garrisons": garrisons}
    game = Game.blank(system, plain(system.prepare(conform(scenario, system.scenario_type))))
    graph: networkx.Graph[int] = networkx.Graph()
    for leg in sorted(land.legs, key=lambda leg: leg.road):
        graph.add_edge(leg.start, leg.end, weight=leg.length * (1 if leg.road else 2))

    def bare(start: int, end: int) -> object:
        return networkx.shortest_path(graph, start, end, weight="weight")

    def ours(start: int, end: int) -> object:
        return answer(game, "route", {"from": f"Town {start}", "to": f"Town {end}"})

    ours(0, 1)
    pairs = [random.sample(range(TOWNS), 2) for _ in range(ROUTES)]
    times = [(timed(partial(bare, *pair)), timed(partial(ours, *pair))) for pair in pairs]
    theirs, whole = (sum(each) / ROUTES for each in zip(*times, strict=True))
    yield Figure(f"A route among {TOWNS:,} towns", whole, "a bare networkx search", theirs)
