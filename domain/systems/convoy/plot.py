"""The table in figures, for setting out models or for steering without a picture."""

from fractions import Fraction

from decklog.domain.scene import Sheet
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, YARDS_TO_THE_INCH, Ship, enemy_of
from decklog.domain.systems.convoy.state import State

COLUMNS = ("Name", "Inches east", "Inches north", "Course", "Nearest enemy", "Bearing", "Yards")


def plot(state: State) -> Sheet:
    """Every warship, and the merchantman nearest to the enemy."""
    ships = [*state.on_table(AXIS), *state.on_table(ALLIES)]
    merchants = [ship for ship in ships if ship.is_merchant]
    merchants.sort(key=lambda ship: ship.range_to(nearest_enemy(ship, state) or ship))
    shown = [ship for ship in ships if not ship.is_merchant] + merchants[:1]
    return Sheet("On the table", COLUMNS, tuple(_row(ship, state) for ship in shown))


def _row(ship: Ship, state: State) -> tuple[str, ...]:
    """When ranges are to be estimated, they are not given away."""
    east, north = (round(Fraction(yards, YARDS_TO_THE_INCH)) for yards in ship.position)
    sighting = ("", "", "")
    if enemy := nearest_enemy(ship, state):
        yards = "" if state.scenario.options.estimate_range else f"{ship.range_to(enemy):,}"
        sighting = (enemy.name, f"{ship.position.bearing_to(enemy.position):03}°", yards)
    return (ship.name, str(east), str(north), f"{ship.heading:03}°", *sighting)


def nearest_enemy(ship: Ship, state: State) -> Ship | None:
    return min(state.on_table(enemy_of(ship.side)), key=ship.range_to, default=None)
