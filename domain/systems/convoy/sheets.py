"""The damage charts that players keep for each ship."""

from collections.abc import Iterator

from decklog.domain.scene import Sheet
from decklog.domain.systems.convoy.damage import MOVES_TO_BLOW_UP
from decklog.domain.systems.convoy.plot import plot
from decklog.domain.systems.convoy.ships import (
    ALLIES,
    AXIS,
    HULL_HITS_TO_SINK,
    Fate,
    Fire,
    Ship,
    Type,
    Weapon,
)
from decklog.domain.systems.convoy.state import State
from decklog.domain.systems.convoy.wording import figure, singular, turn_in_words
from decklog.domain.words import counted, spoken

MERCHANT = ("Name", "Station", "Speed", "Tons", "Hull", "Fire", "Stopped", "Sinks in", "Other")
WARSHIP = (
    *("Name", "Type", "Station", "Speed", "Turrets", "Hull", "Fire", "Port tubes"),
    *("Starboard tubes", "Rudder", "Magazine", "Flight deck", "Conning tower", "Stopped"),
    *("Sinks in", "Other"),
)


def sheets(view: State) -> Iterator[Sheet]:
    move = view.action.move if view.action else 0
    convoy = view.fleet(ALLIES)
    for title, columns, ships in (
        ("Enemy", WARSHIP, view.fleet(AXIS)),
        ("Escorts", WARSHIP, [ship for ship in convoy if not ship.is_merchant]),
        ("Merchantmen", MERCHANT, [ship for ship in convoy if ship.is_merchant]),
    ):
        if charts := [record(ship, move) for ship in ships]:
            rows = tuple(tuple(chart.get(column, "") for column in columns) for chart in charts)
            yield Sheet(title, columns, rows)
    if view.action:
        yield plot(view)
    if view.results:
        rows = tuple((r.track, str(r.sailed), str(r.home)) for r in view.results)
        yield Sheet("Voyages", ("Track", "Sailed", "Got home"), rows)


def record(ship: Ship, move: int) -> dict[str, str]:
    """Her chart in words, by column."""
    hurt = ship.damage
    chart = {"Name": ship.name, "Type": singular(ship.type), "Other": ", ".join(_other(ship))}
    if not ship.type.is_surface_ship:
        return chart
    chart |= {
        "Station": spoken(ship.station),
        "Tons": f"{ship.tons:,}",
        "Hull": _boxes(hurt.hull, HULL_HITS_TO_SINK),
        "Turrets": _boxes(hurt.turrets, ship.turrets),
    }
    if not ship.afloat:
        return chart

    def left(until: int) -> str:
        return counted(max(until - move, 0), "move") if until else ""

    slowed = f" of {figure(ship.knots)}" if ship.best_knots != ship.knots else ""
    burnt = move - hurt.fire_since if hurt.fire is Fire.MAJOR else 0
    burning = "" if hurt.fire is Fire.OUT else f" {hurt.fire}"
    return chart | {
        "Speed": figure(ship.best_knots) + slowed,
        "Fire": _boxes(burnt, MOVES_TO_BLOW_UP) + burning,
        "Port tubes": _tubes(ship, Weapon.PORT_TUBES),
        "Starboard tubes": _tubes(ship, Weapon.STARBOARD_TUBES),
        "Rudder": _rudder(ship),
        "Magazine": counted(hurt.near_magazine, "near miss") * (hurt.near_magazine > 0),
        "Flight deck": ("out" if hurt.flight_deck else "ready") * (ship.type is Type.CARRIER),
        "Conning tower": left(hurt.conning_until),
        "Stopped": left(hurt.stopped_until),
        "Sinks in": left(hurt.sinks_after),
    }


def _boxes(ticked: int, boxes: int) -> str:
    ticked = min(ticked, boxes)
    return "■" * ticked + "□" * (boxes - ticked)


def _tubes(ship: Ship, tubes: Weapon) -> str:
    if not ship.torpedoes:
        return ""
    return "destroyed" if ship.damage.tubes else "fired" if tubes in ship.salvos_fired else "ready"


def _rudder(ship: Ship) -> str:
    turn = ship.damage.rudder
    return "" if turn is None else f"jammed {turn_in_words(turn) if turn else 'amidships'}"


def _other(ship: Ship) -> Iterator[str]:
    if ship.fate is not Fate.AFLOAT:
        yield spoken(ship.fate)
        return
    if ship.withdrawn:
        yield "out of the action"
    if ship.attacks:
        yield f"{counted(ship.attacks, 'attack')} made"
    if ship.damage.engines:
        yield "engines damaged"
    if ship.damage.superstructure:
        yield "superstructure hit"
    if ship.is_merchant and ship.damage.rudder is not None:
        yield f"rudder {_rudder(ship)}"
