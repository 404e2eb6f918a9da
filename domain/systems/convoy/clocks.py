"""What the passing moves do to damaged ships: fires burn, engines restart, holed ships sink."""

from decklog.domain.chance.cards import Draw
from decklog.domain.systems.convoy.damage import alight
from decklog.domain.systems.convoy.facts import ChartMarked, Effect
from decklog.domain.systems.convoy.ships import HULL_HITS_TO_STOP, Fate, Fire, Ship
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.systems.convoy.victory import lose

PUT_OUT, BURNS_ON, SPREADS = "put out", "burns on", "spreads"

FIGHTING = {
    Fire.CONTROLLABLE: Draw.by_suit(
        "convoy.fire", {"C": PUT_OUT, "S": PUT_OUT, "D": BURNS_ON, "H": SPREADS}
    ),
    Fire.MAJOR: Draw.by_suit(
        "convoy.fire", {"C": PUT_OUT, "S": PUT_OUT, "D": BURNS_ON, "H": BURNS_ON}
    ),
}


def end_of_move(move: int, table: ConvoyTable) -> None:
    for ship in _afloat(table.state):
        if ship.damage.fire is not Fire.OUT and ship.damage.fire_since < move:
            with table.thrown_by(ship.side):
                _fight_fire(ship, move, table)
        hurt = table.state.ships[ship.name].damage
        if 0 < hurt.blows_up_after <= move:
            lose(ship.name, Fate.BLOWN_UP, table)
        elif 0 < hurt.sinks_after <= move:
            lose(ship.name, Fate.SUNK, table)
        else:
            if 0 < hurt.conning_until <= move:
                _mark(ship, Effect.CONTROL_REGAINED, table, conning_until=0)
            if 0 < hurt.stopped_until <= move:
                _mark(ship, Effect.UNDER_WAY, table, stopped_until=0)


def play_out(first_move: int, table: ConvoyTable) -> None:
    """Ruling: when an action ends, fires and sinking clocks are played out, stops expire,
    rudders are freed, and a ship with four hull hits is abandoned."""
    move = first_move
    while any(_clock_runs(ship) for ship in _afloat(table.state)):
        end_of_move(move, table)
        move += 1
    for ship in _afloat(table.state):
        if ship.damage.hull >= HULL_HITS_TO_STOP:
            lose(ship.name, Fate.ABANDONED, table)
        elif ship.damage.rudder is not None:
            _mark(ship, Effect.RUDDER_FREED, table, rudder=None)


def _fight_fire(ship: Ship, move: int, table: ConvoyTable) -> None:
    """`convoy.fire`. Ruling: every fire draws each move, from a fresh shuffle."""
    fire = ship.damage.fire
    outcome = table.draw(FIGHTING[fire], f"Fighting the {fire} fire in {ship.name}", shuffle=True)
    if outcome == PUT_OUT:
        _mark(ship, Effect.FIRE_PUT_OUT, table, fire=Fire.OUT, fire_since=0, blows_up_after=0)
    elif outcome == SPREADS:
        spread = alight(ship.damage, Fire.MAJOR, move)
        table.declare(ChartMarked(ship.name, Effect.FIRE_SPREADS, spread))


def _mark(ship: Ship, effect: Effect, table: ConvoyTable, **changes: object) -> None:
    table.declare(
        ChartMarked(ship.name, effect, table.state.ships[ship.name].damage.but(**changes))
    )


def _clock_runs(ship: Ship) -> bool:
    hurt = ship.damage
    return hurt.fire is not Fire.OUT or any(
        (hurt.sinks_after, hurt.stopped_until, hurt.conning_until)
    )


def _afloat(state: State) -> list[Ship]:
    return [ship for ship in state.ships.values() if ship.afloat]
