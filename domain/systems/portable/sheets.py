"""The ships' record sheets."""

from collections.abc import Iterator

from decklog.domain.scene import Sheet
from decklog.domain.systems.portable import damage
from decklog.domain.systems.portable.scenario import Loss
from decklog.domain.systems.portable.state import Battery, Ship, State
from decklog.domain.words import counted, side_title


def sheets(view: State) -> Iterator[Sheet]:
    columns = (
        "Ship",
        "Hex",
        "Facing",
        "Speed",
        "Flotation",
        "Critical",
        "Armour",
        "Gun dice",
        "Next gun lost",
        "Torpedoes",
        "On a six",
        "State",
    )
    for side in view.scenario.sides:
        title = f"{side_title(side)} ships (by Decklog's house ratings, where none was given)"
        yield Sheet(title, columns, tuple(map(_row, view.fleet(side))))


def _row(ship: Ship) -> tuple[str, ...]:
    armed = Loss.GUN in damage.losses_open_to(ship)
    notes = {"sunk": not ship.flotation, "escaped": ship.gone, "breaking off": ship.breaking_off}
    return (
        ship.name,
        *((str(ship.at), ship.facing, str(ship.speed)) if ship.present else ("", "", "")),
        f"{ship.flotation} of {ship.full_flotation}",
        str(ship.critical),
        ship.armour,
        "; ".join(map(_battery, ship.batteries)),
        ship.batteries[damage.next_battery(ship)].name if armed and ship.batteries[1:] else "",
        counted(ship.torpedo_dice, "die") if ship.torpedo_dice else "",
        ship.standing or "",
        next((note for note, applies in notes.items() if applies), ""),
    )


def _battery(battery: Battery) -> str:
    rating = battery.grade + f"{battery.bonus:+}" * bool(battery.bonus)
    return f"{battery.dice} {rating}" + f" ({battery.name})" * (battery.name != rating)
