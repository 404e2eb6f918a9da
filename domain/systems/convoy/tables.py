"""The tables that a scenario starts from. The damage table is beside its rules, in `damage.py`."""

from decimal import Decimal

from decklog.domain.systems.convoy.scenario import Encounter, Fit, Group, Track
from decklog.domain.systems.convoy.ships import Type

# Published.
TRACKS = (
    Track("Clubs", (2, 2, 4, 5, 6, 7, 8, 9, 10)),
    Track("Diamonds", (2, 3, 5, 6, 7, 8, 9, 10, 10)),
    Track("Hearts", (2, 3, 6, 7, 8, 9, 10, 10, 10)),
    Track("Spades", (2, 3, 7, 8, 9, 10, 10, 10, 10)),
    Track("Night", (2, 3, 3, 5, 5, 6, 7, 7, 7)),
)

# The rows are published. House: the dice for numbers, and that a plain cruiser is heavy.
_CRUISER = Group(Type.HEAVY_CRUISER)
_DESTROYERS = Group(Type.DESTROYER, "d3")
ENEMY = (
    Encounter((1, 2), "a wolf pack", (Group(Type.U_BOAT, "d6"),)),
    Encounter((3,), "a cruiser and destroyers", (_CRUISER, _DESTROYERS)),
    Encounter(
        (4,),
        "light cruisers, a cruiser and destroyers",
        (Group(Type.LIGHT_CRUISER, "d3"), _CRUISER, _DESTROYERS),
    ),
    Encounter((5,), "frigates and destroyers", (Group(Type.FRIGATE, "d3"), _DESTROYERS)),
    Encounter(
        (6,), "a battleship and aircraft", (Group(Type.BATTLESHIP), Group(Type.AIRCRAFT, "d6"))
    ),
)

WHOLE_TABLE = 1_000_000
TORPEDO_RANGE = 4_000

# Published, in yards. House: a carrier shoots as a destroyer.
RANGES = {
    Type.BATTLESHIP: WHOLE_TABLE,
    Type.BATTLECRUISER: WHOLE_TABLE,
    Type.HEAVY_CRUISER: 10_000,
    Type.LIGHT_CRUISER: 8_000,
    Type.DESTROYER: 6_000,
    Type.FRIGATE: 4_000,
    Type.CARRIER: 6_000,
}

# Published. House: the carrier and the U-boat.
POINTS = {
    Type.AIRCRAFT: 1,
    Type.FRIGATE: 2,
    Type.DESTROYER: 3,
    Type.LIGHT_CRUISER: 4,
    Type.HEAVY_CRUISER: 5,
    Type.BATTLECRUISER: 6,
    Type.BATTLESHIP: 7,
    Type.CARRIER: 7,
    Type.U_BOAT: 0,
}


def _fit(knots: int, turrets: int, *carries: str, rated_as: Type | None = None) -> Fit:
    return Fit(
        knots=Decimal(knots),
        turrets=turrets,
        torpedoes="torpedoes" in carries,
        depth_charges="depth charges" in carries,
        aa="AA" in carries,
        rated_as=rated_as,
    )


# House: knots, turrets and the rest, for a ship that does not give her own.
CLASSES = {
    Type.MERCHANT: _fit(9, 0),
    Type.CORVETTE: _fit(16, 1, "depth charges", "AA", rated_as=Type.FRIGATE),
    Type.SLOOP: _fit(18, 2, "depth charges", "AA", rated_as=Type.FRIGATE),
    Type.ARMED_MERCHANT_CRUISER: _fit(15, 4, "AA", rated_as=Type.LIGHT_CRUISER),
    Type.FRIGATE: _fit(21, 2, "depth charges", "AA"),
    Type.DESTROYER: _fit(33, 3, "torpedoes", "depth charges", "AA"),
    Type.LIGHT_CRUISER: _fit(30, 3, "AA"),
    Type.HEAVY_CRUISER: _fit(30, 4, "AA"),
    Type.BATTLECRUISER: _fit(30, 3, "AA"),
    Type.BATTLESHIP: _fit(27, 4, "AA"),
    Type.CARRIER: _fit(27, 2, "AA"),
    Type.U_BOAT: _fit(0, 0),
    Type.AIRCRAFT: _fit(0, 0),
}
