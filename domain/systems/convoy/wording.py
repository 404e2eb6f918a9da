"""The convoy game's terms, as they are written in a sentence."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from decklog.domain.boards.open_table import octant
from decklog.domain.story.voice import clauses
from decklog.domain.systems.convoy.ships import ALLIES, YARDS_TO_THE_INCH, Ship, Type
from decklog.domain.systems.convoy.tables import WHOLE_TABLE
from decklog.domain.words import capitalised, counted, listed, plural_of, spoken


def singular(kind: Type) -> str:
    return {Type.U_BOAT: "U-boat", Type.MERCHANT: "merchantman"}.get(kind, spoken(kind))


def plural(kind: Type) -> str:
    return plural_of(singular(kind))


def title_of(kind: Type) -> str:
    return capitalised(singular(kind))


def squadron(ships: Iterable[Ship]) -> str:
    """`the heavy cruiser Lützow, and the destroyers Hans Lody and Karl Galster`."""

    def of_a_class(kind: Type, names: list[str]) -> str:
        obvious = (name.rpartition(" ")[0].lower() == singular(kind).lower() for name in names)
        if all(obvious) or all(name.startswith("U-") for name in names):
            return listed(names)
        return f"the {plural(kind) if names[1:] else singular(kind)} {listed(names)}"

    classes: dict[Type, list[str]] = {}
    for ship in ships:
        classes.setdefault(ship.type, []).append(ship.name)
    return clauses([of_a_class(*each) for each in classes.items()])


def lasting_damage(ship: Ship) -> str:
    hurt = ship.damage
    items = (
        hurt.hull and counted(hurt.hull, "hull hit"),
        hurt.turrets and f"{counted(hurt.turrets, 'turret')} lost",
        hurt.tubes and "no tubes",
        hurt.flight_deck and "no flight deck",
        hurt.engines and "damaged engines",
    )
    return listed(filter(None, items))


def side_name(side: str) -> str:
    return "the Allies" if side == ALLIES else "the Axis"


def figure(number: Fraction | Decimal) -> str:
    """`9`, `6.75`, `3.38`."""
    return f"{Decimal(round(number * 100)) / 100:f}"


def reach(yards: int) -> str:
    """At sea, and on the table."""
    return "any range" if yards >= WHOLE_TABLE else f"{yards:,} yd ({inches(yards)})"


def inches(yards: int) -> str:
    return f"{figure(Fraction(yards, YARDS_TO_THE_INCH))}″"


def turn_in_words(turn: int) -> str:
    return f"{abs(turn)}° to {'port' if turn < 0 else 'starboard'}"


def bearing_in_words(bearing: int) -> str:
    """A bearing from dead ahead, as a lookout would call it."""
    calls = (
        "ahead",
        "on the starboard bow",
        "on the starboard beam",
        "on the starboard quarter",
        "astern",
        "on the port quarter",
        "on the port beam",
        "on the port bow",
    )
    return calls[octant(bearing)]
