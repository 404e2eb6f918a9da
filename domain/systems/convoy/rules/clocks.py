"""What the passing moves do to damaged ships: fires burn, engines restart, holed ships sink."""

from collections.abc import Iterator

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.cards import Draw
from decklog.domain.system import Rule
from decklog.domain.systems.convoy.model import (
    HULL_HITS_TO_SINK,
    HULL_HITS_TO_STOP,
    ConvoyTable,
    Fate,
    Fire,
    Ship,
    State,
)
from decklog.domain.systems.convoy.rules import damage
from decklog.domain.systems.convoy.rules.damage import ChartMarked, Effect
from decklog.domain.systems.convoy.rules.victory import Lost, lose

PUT_OUT, BURNS_ON, SPREADS = "put out", "burns on", "spreads"

FIRE = Rule(
    "Fighting a fire",
    id="convoy.fire",
    published="A major fire silences her guns and halves her speed. After "
    f"{damage.MOVES_TO_BLOW_UP} moves of it she blows up.",
    ruling="Every fire turns a card at the end of each later move. Black puts it out, and a heart "
    "makes it major.",
    failures=(Fire.CONTROLLABLE, Fire.MAJOR),
)
FIGHTING = {
    fire: Draw.by_suit(FIRE.id, {"C": PUT_OUT, "S": PUT_OUT, "D": BURNS_ON, "H": heart})
    for fire, heart in ((Fire.CONTROLLABLE, SPREADS), (Fire.MAJOR, BURNS_ON))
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
    """Settles each ship's damage when an action ends, as the damage rule's ruling says."""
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
    fire = ship.damage.fire
    outcome = table.draw(FIGHTING[fire], f"Fighting the {fire} fire in {ship.name}", shuffle=True)
    if outcome == PUT_OUT:
        _mark(ship, Effect.FIRE_PUT_OUT, table, fire=Fire.OUT, fire_since=0, blows_up_after=0)
    elif outcome == SPREADS:
        spread = damage.alight(ship.damage, Fire.MAJOR, move)
        table.declare(ChartMarked(ship.name, Effect.FIRE_SPREADS, spread))


def _mark(ship: Ship, effect: Effect, table: ConvoyTable, **changes: object) -> None:
    table.declare(ChartMarked(ship.name, effect, table.state[ship.name].damage.but(**changes)))


def _clock_runs(ship: Ship) -> bool:
    hurt = ship.damage
    return hurt.fire is not Fire.OUT or any(
        (hurt.sinks_after, hurt.stopped_until, hurt.conning_until)
    )


def _afloat(state: State) -> list[Ship]:
    return [ship for ship in state.ships.values() if ship.afloat]


def running(view: State) -> Iterator[str]:
    for ship in _afloat(view):
        hurt = ship.damage
        if hurt.fire is not Fire.OUT:
            yield f"{ship.name} is on fire."
        clocks = {
            "blows up, unless her fire is out,": hurt.blows_up_after,
            "sinks": hurt.sinks_after,
            "gets under way": hurt.stopped_until,
            "is under control again": hurt.conning_until,
        }
        yield from (f"{ship.name} {what} after move {n}." for what, n in clocks.items() if n)


@kit.causes_of(Lost)
def _what_ended_her(it: PastEvent[State]) -> Causes:
    assert isinstance(it.event, Lost)
    ship, fate, blow = it.event.ship, it.event.fate, it.previous()
    hurt = it.before[ship].damage
    holes = damage.marks_that_filled(it, ship, lambda hurt: hurt.hull)
    if blow and isinstance(mark := blow.event, ChartMarked) and mark.ship == ship and mark.by:
        if mark.effect is Effect.BLOWS_UP:
            return Causes(blow)
        if hurt.hull >= HULL_HITS_TO_SINK:
            return Causes.latest_of(blow, *holes)
    if fate is Fate.ABANDONED:
        return damage.by_ruling(Causes.latest_of(*holes), damage.ABANDONMENT)
    if fate is Fate.BLOWN_UP:
        blaze = damage.mark_that_set(it, ship, lambda hurt: hurt.blows_up_after)
        causes, due = Causes(blaze, (_last_attempt(it, ship, blaze),)), hurt.blows_up_after
    elif due := hurt.sinks_after:
        causes = Causes(damage.mark_that_set(it, ship, lambda hurt: hurt.sinks_after))
    else:
        return damage.fought_elsewhere(it, ship)
    return damage.by_ruling(causes, damage.PLAYED_OUT) if due > it.before.fight.move else causes


@kit.causes_of(FIRE)
def _the_fire_so_far(it: PastEvent[State]) -> Causes:
    ship = _burning_ship(it)
    fire = damage.mark_that_set(it, ship, lambda hurt: hurt.fire)
    return Causes(fire, (_last_attempt(it, ship, fire),), unordered=True)


def _last_attempt(
    it: PastEvent[State], ship: str, fire: PastEvent[State] | None
) -> PastEvent[State] | None:
    """The latest card that was turned to fight this fire."""
    cards = (each for each in it.earlier(fire.n if fire else it.n) if each.is_throw(FIRE.id))
    return next((card for card in cards if _burning_ship(card) == ship), None)


def _burning_ship(card: PastEvent[State]) -> str:
    return card.purpose.partition(" fire in ")[2]
