"""The chart of tracks, as a directed graph. A square is named by its track and place: `Clubs 3`."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from decklog.domain.boards.networks import Network
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Fork, Track

PORT = "port"
"""The far end of every route. No square has this name, because each ends in a number."""


def squares_of(track: Track) -> list[str]:
    return [f"{track.name} {place}" for place in range(1, len(track.squares) + 1)]


def numbers(scenario: ConvoyScenario) -> dict[str, int]:
    """The number on each square."""
    return {
        square: number
        for track in scenario.tracks
        for square, number in zip(squares_of(track), track.squares, strict=True)
    }


def legs(tracks: tuple[Track, ...], forks: tuple[Fork, ...]) -> Iterator[tuple[str, str]]:
    for track in tracks:
        yield from pairwise([*squares_of(track), track.joins or PORT])
    yield from ((fork.start, fork.to) for fork in forks)


def network(scenario: ConvoyScenario) -> Network:
    return _network(scenario.tracks, scenario.forks)


@lru_cache(maxsize=16)
def _network(tracks: tuple[Track, ...], forks: tuple[Fork, ...]) -> Network:
    return Network(legs(tracks, forks))


def danger_from(square: str, scenario: ConvoyScenario) -> int:
    """The contacts to expect, in 36ths, on the safest route to port through this square."""
    number = numbers(scenario)

    def chance(place: str) -> int:
        limit = number.get(place, 0)
        return sum(a + b <= limit for a in range(1, 7) for b in range(1, 7))

    return chance(square) + network(scenario).least_cost(square, PORT, chance)
