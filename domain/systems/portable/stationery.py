"""The Portable Naval Wargame on paper: a card for each ship."""

from collections.abc import Iterator

from decklog.domain.stationery import Chart, Group, Section, Stationery, Track, signed
from decklog.domain.system import AnySystem
from decklog.domain.systems.portable import damage, preparation, reference
from decklog.domain.systems.portable.gunnery import RANGES
from decklog.domain.systems.portable.state import Battery, Ship, State
from decklog.domain.words import counted, side_title

_KEY = "Under a box is what she has left once it is crossed. At a heavy box she must break off."


class PortableStationery(Stationery):
    credit = "Unmarked rules are from a gunnery variant of Bob Cordery’s Portable Naval Wargame."

    def charts(self, system: AnySystem, view: State) -> Iterator[Group]:
        built = preparation.fleets(view.scenario)
        for side in view.scenario.sides:
            charts = [_chart(view.ships.get(s.name, s), s) for s in built if s.side == side]
            yield Group(side_title(side), charts, _KEY)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        return reference.sections(view)


def _chart(ship: Ship, as_built: Ship) -> Chart:
    def rating(battery: Battery) -> str:
        bonus = f" {signed(battery.bonus)}" * bool(battery.bonus)
        return f"{battery.name}: {battery.grade}{bonus}, range {RANGES[battery.grade]}"

    full = {battery.name: battery.dice for battery in as_built.batteries}
    tracks = (
        Track.countdown("Flotation", ship.full_flotation, ship.flotation, grave_from=ship.critical),
        Track.countdown("Speed", as_built.speed, ship.speed),
        *(Track.countdown(f"{b.name} dice", full.get(b.name, 0), b.dice) for b in ship.batteries),
        Track.of("Torpedoes", [""] * bool(as_built.torpedo_dice), not ship.torpedo_dice),
    )
    torpedo_dice = ship.torpedo_dice or as_built.torpedo_dice
    particulars = (
        *["Destroyer"] * ship.destroyer,
        f"{ship.armour.capitalize()} armour",
        f"flotation {ship.full_flotation}",
        f"speed {as_built.speed}",
        *map(rating, ship.batteries),
        *[counted(torpedo_dice, "torpedo die")] * bool(torpedo_dice),
    )
    armed = ship.present and any(battery.dice for battery in ship.batteries)
    blanks = {
        "Hex": f"{ship.at} {ship.facing}" * ship.present,
        "Last target": ", ".join(dict.fromkeys(b.target for b in ship.batteries if b.target)),
    }
    if ship.batteries[1:]:
        blanks["Next gun to go"] = ship.batteries[damage.next_battery(ship)].name if armed else ""
    fate = "sunk" if ship.flotation <= 0 else "gone" * ship.gone
    return Chart(ship.name, particulars, tracks, blanks=blanks, fate=fate)
