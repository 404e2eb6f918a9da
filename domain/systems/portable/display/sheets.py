"""The ships' record sheets, on the screen and as cards to print."""

from collections.abc import Iterator

from decklog.domain.map_input import UnitCard
from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, signed
from decklog.domain.scene import Sheet
from decklog.domain.systems.portable.model import Battery, Ship, State
from decklog.domain.systems.portable.rules import damage, setting_up
from decklog.domain.systems.portable.rules.gunnery import RANGES
from decklog.domain.words import commas, counted, side_title

_COLUMNS = (
    *("Ship", "Hex", "Facing", "Speed", "Flotation", "Critical", "Armour", "Gun dice"),
    *("Next gun lost", "Torpedoes", "On a six", "State"),
)


def sheets(view: State) -> Iterator[Sheet]:
    for side in view.scenario.sides:
        title = f"{side_title(side)} ships (by Decklog's house ratings, where none was given)"
        yield Sheet(title, _COLUMNS, tuple(map(_row, view.units_of(side))))


def unit_card(ship: Ship, view: State) -> UnitCard:
    """Her row of the sheet, with a line for each battery that gives its range and last target."""
    lines = []
    for heading, cell in zip(_COLUMNS[1:], _row(ship)[1:], strict=True):
        if heading == "Gun dice":
            lines += [(f"{b.name} guns", _guns(b, view)) for b in ship.batteries]
        elif cell and heading == "Torpedoes":
            lines.append((heading, f"{cell}, range {view.scenario.house.torpedo_range}"))
        elif cell:
            lines.append((heading, cell))
    return lines


def _guns(battery: Battery, view: State) -> str:
    if not battery.dice:
        return "none left"
    is_laid = battery.target and battery.fired >= view.turn.number - 1
    dice, reach = counted(battery.dice, "die"), f"range {RANGES[battery.grade]}"
    return commas((dice, reach, is_laid and f"on {battery.target}"))


def _row(ship: Ship) -> tuple[str, ...]:
    notes = {
        "sunk": not ship.flotation,
        f"arrives in turn {ship.arrives}": ship.arrives,
        "escaped": ship.gone,
        "breaking off": ship.breaking_off,
    }
    state = next((note for note, applies in notes.items() if applies), "")
    return (
        ship.name,
        *((str(ship.at), ship.facing, str(ship.speed)) if ship.present else ("", "", "")),
        f"{ship.flotation} of {ship.full_flotation}",
        str(ship.critical),
        ship.armour,
        "; ".join(map(_battery, ship.batteries)),
        _next_gun(ship) if ship.batteries[1:] else "",
        counted(ship.torpedo_dice, "die") if ship.torpedo_dice else "",
        ship.standing or "",
        commas((state, *_circumstances(ship))),
    )


def _circumstances(ship: Ship) -> Iterator[str]:
    if ship.old_damage:
        yield f"began with {ship.full_flotation - ship.old_damage} flotation"
    if ship.gunnery:
        yield f"{signed(ship.gunnery.value)} to hit for {ship.gunnery.name}"


def _next_gun(ship: Ship) -> str:
    return ship.batteries[damage.next_battery(ship)].name if ship.armed else ""


def _battery(battery: Battery) -> str:
    rating = f"{battery.grade}{battery.bonus:+}" if battery.bonus else battery.grade
    dice = f"{battery.dice} {rating}"
    return dice if battery.name == rating else f"{dice} ({battery.name})"


_KEY = "Under a box is what she has left once it is crossed. At a heavy box she must break off."


def cards(view: State) -> Iterator[CardGroup]:
    built = setting_up.as_built(view.scenario)
    for side in view.scenario.sides:
        ships = [_card(view.ships.get(s.name, s), s) for s in built if s.side == side]
        yield CardGroup(side_title(side), ships, _KEY)


def _card(ship: Ship, as_built: Ship) -> RecordCard:
    def rating(battery: Battery) -> str:
        bonus = f" {signed(battery.bonus)}" if battery.bonus else ""
        return f"{battery.name}: {battery.grade}{bonus}, range {RANGES[battery.grade]}"

    full = {battery.name: battery.dice for battery in as_built.batteries}
    tracks = (
        BoxTrack.countdown(
            "Flotation", ship.full_flotation, ship.flotation, grave_from=ship.critical
        ),
        BoxTrack.countdown("Speed", as_built.speed, ship.speed),
        *(
            BoxTrack.countdown(f"{b.name} dice", full.get(b.name, 0), b.dice)
            for b in ship.batteries
        ),
        BoxTrack.of("Torpedoes", [""] if as_built.torpedo_dice else [], not ship.torpedo_dice),
    )
    torpedo_dice = ship.torpedo_dice or as_built.torpedo_dice
    particulars = (
        "Destroyer" if ship.destroyer else "",
        f"{ship.armour.capitalize()} armour",
        f"flotation {ship.full_flotation}",
        f"speed {as_built.speed}",
        *map(rating, ship.batteries),
        counted(torpedo_dice, "torpedo die") if torpedo_dice else "",
        f"arrives in turn {ship.arrives}" if ship.arrives else "",
        *_circumstances(ship),
    )
    blanks = {
        "Hex": f"{ship.at} {ship.facing}" if ship.present else "",
        "Last target": ", ".join(dict.fromkeys(b.target for b in ship.batteries if b.target)),
    }
    if ship.batteries[1:]:
        blanks["Next gun to go"] = _next_gun(ship) if ship.present else ""
    fate = "sunk" if ship.flotation <= 0 else "gone" if ship.gone else ""
    return RecordCard(ship.name, tuple(filter(None, particulars)), tracks, blanks=blanks, fate=fate)
