"""A map to march over: places, the legs between them, and the shore.

Everything is flat, and in whole hundredths of a mile. A map in latitude and longitude is projected
once, before the campaign starts, so that every machine measures it alike afterwards.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from decklog.domain.boards.open_table import Point, octant
from decklog.domain.frozen import Frozen, remembering_last

MILE = 100
OUTSKIRTS = 2 * MILE
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


class Place(Frozen, array_like=True):
    """A town, or, if it has no name, a bend or a junction in a road."""

    at: Point
    name: str = ""
    coastal: bool = False


class Leg(Frozen, array_like=True):
    """A way between two places, by their numbers. If it is no road, it is open country."""

    start: int
    end: int
    length: int
    road: bool


class Land(Frozen):
    """`shore` is each piece of dry land: its outline, and then its lakes. With none, all is dry.

    `picture` is a scanned map that fills the board, as a data URL.
    """

    width: int
    height: int
    places: tuple[Place, ...]
    legs: tuple[Leg, ...]
    shore: tuple[tuple[tuple[Point, ...], ...], ...] = ()
    picture: str = ""
    remarks: tuple[str, ...] = ()

    def towns(self) -> Mapping[str, int]:
        """Each town's number among the places."""
        return _towns(self.places)


@remembering_last
def _towns(places: tuple[Place, ...]) -> Mapping[str, int]:
    return {place.name: n for n, place in enumerate(places) if place.name}


class Stretch(Frozen, array_like=True):
    """A straight stretch of a march, ending at a place. A `road` is marched at full speed."""

    to: Point
    place: int
    length: int
    road: bool


class MapPosition(Frozen, omit_defaults=True):
    """Somewhere that a column can be: at a `place`, or between two, with `exits` on to them."""

    at: Point
    place: int | None = None
    exits: tuple[Stretch, ...] = ()


def towns_along(steps: Sequence[Stretch], land: Land) -> list[str]:
    """The towns on a march, in order, with those that a drawn road only skirts."""
    towns = [place for place in land.places if place.name]

    def town_at(step: Stretch) -> str:
        near = (town.name for town in towns if town.at.range_to(step.to) <= OUTSKIRTS)
        return land.places[step.place].name or next(near, "")

    return [name for name, _ in groupby(filter(None, map(town_at, steps)))]


def miles(length: int) -> str:
    """A distance in miles, written as `12`, `7.5` or `1,204.3`."""
    return f"{Decimal(round(length, -1)) / MILE:,}"


def whereabouts(position: MapPosition, land: Land) -> str:
    """A place in words, such as `at London` or `7.5 miles south-east of London`."""
    at = position.at
    town = min(
        (place for place in land.places if place.name),
        key=lambda place: (place.at.x - at.x) ** 2 + (place.at.y - at.y) ** 2,
    )
    if (away := town.at.range_to(at)) < MILE // 10:
        return f"at {town.name}"
    quarter = COMPASS[octant(town.at.bearing_to(at))]
    return f"{miles(away)} {'mile' if miles(away) == '1' else 'miles'} {quarter} of {town.name}"
