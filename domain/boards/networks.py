"""Places joined by one-way legs, on networkx.

networkx is imported on first use: loading and replaying a campaign never search a graph.
"""

from collections.abc import Callable, Iterable


class Network:
    """A directed graph of named places. Legs keep the order in which they were given."""

    def __init__(self, legs: Iterable[tuple[str, str]]) -> None:
        import networkx

        self._graph: networkx.DiGraph[str] = networkx.DiGraph()
        self._graph.add_edges_from(legs)

    def onward(self, place: str) -> tuple[str, ...]:
        """The places one leg away."""
        return tuple(self._graph.successors(place))

    def loop(self) -> tuple[str, ...]:
        """The places on some route that comes back to its start, or none if there is none."""
        import networkx

        return tuple(next(networkx.simple_cycles(self._graph), ()))

    def least_cost(self, start: str, end: str, entering: Callable[[str], int]) -> int:
        """The cost of the cheapest route, given the cost of entering each place."""
        import networkx

        return int(
            networkx.shortest_path_length(
                self._graph, start, end, weight=lambda _from, to, _leg: entering(to)
            )
        )
