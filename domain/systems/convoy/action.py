"""The sequence of play on the table. House: both sides move, and then fire simultaneously."""

from collections.abc import Sequence

from decklog.domain.systems.convoy import (
    clocks,
    gunnery,
    movement,
    torpedoes,
    victory,
    voyage,
    wolf_packs,
)
from decklog.domain.systems.convoy.aircraft import attack_with_aircraft
from decklog.domain.systems.convoy.facts import (
    ActionEnded,
    Aimed,
    Ending,
    FireOpened,
    HandedOver,
    PhaseBegun,
)
from decklog.domain.systems.convoy.formation import convoy_pace
from decklog.domain.systems.convoy.orders import Aim
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Ship, Weapon
from decklog.domain.systems.convoy.state import Attack, ConvoyTable, Phase, State
from decklog.domain.systems.convoy.tables import TORPEDO_RANGE
from decklog.domain.systems.convoy.uboats import attack_with_boats

SEQUENCE = (
    (Phase.MOVEMENT, AXIS),
    (Phase.MOVEMENT, ALLIES),
    (Phase.FIRE, AXIS),
    (Phase.FIRE, ALLIES),
)


def begin(table: ConvoyTable) -> None:
    if wolf_packs.is_fought_elsewhere(table.state):
        table.declare(PhaseBegun(0, Phase.ELSEWHERE, ALLIES))
    else:
        _play_from(1, 0, table)


def hand_over(side: str, table: ConvoyTable) -> None:
    table.declare(HandedOver(side))


def finish_moving(side: str, table: ConvoyTable) -> None:
    movement.hold_course(side, table)
    _next_phase(table)


def aim(order: Aim, table: ConvoyTable) -> None:
    ship, target = table.state.ships[order.ship], table.state.ships[order.target]
    if order.torpedoes:
        attack = torpedoes.lay_tubes(ship, target, order.estimate)
    else:
        attack = gunnery.lay_guns(ship, target, table.state, order.estimate)
    table.declare(Aimed((attack,)))


def finish_aiming(side: str, table: ConvoyTable, *, hold: bool) -> None:
    state = table.state
    aimed = {attack.firer for attack in state.fight.aims if attack.weapon is Weapon.GUNS}
    at_will = tuple(
        gunnery.lay_guns(ship, targets[0], state)
        for ship in state.on_table(side)
        if ship.name not in aimed and (targets := gunnery.gun_targets(ship, state))
    )
    if at_will and not hold:
        table.declare(Aimed(at_will))
    _next_phase(table)


def break_off(side: str, table: ConvoyTable) -> None:
    why = Ending.ENEMY_BROKE_OFF if side == AXIS else Ending.CONVOY_BROKE_OFF
    end(why, table.state.fight.move, table)


def pursuer(state: State) -> Ship | None:
    """A raider that the convoy cannot get away from. House: with none, it may break off."""

    def threatens(raider: Ship) -> bool:
        if not raider.type.is_surface_ship:
            return True
        reach = state.gun_range(raider) if raider.turrets_left else 0
        reach = max(reach, TORPEDO_RANGE if raider.has_tubes else 0)
        near = any(raider.range_to(ship) <= reach for ship in state.on_table(ALLIES))
        return reach > 0 and (near or raider.best_pace > convoy_pace(state))

    return next(filter(threatens, state.engaged(AXIS)), None)


def end(why: Ending, next_clock: int, table: ConvoyTable) -> None:
    """`next_clock` is the first move whose clocks have yet to run."""
    clocks.play_out(next_clock, table)
    victory.score_the_disabled(table)
    table.declare(ActionEnded(why))
    voyage.steam_on(table)


def _next_phase(table: ConvoyTable) -> None:
    action = table.state.fight
    _play_from(action.move, SEQUENCE.index((action.phase, action.side)) + 1, table)


def _play_from(move: int, step: int, table: ConvoyTable) -> None:
    """Goes on to the next phase in which a side has something to decide, or to the end."""
    while True:
        for phase, side in SEQUENCE[step:]:
            if _has_a_decision(side, phase, table.state):
                table.declare(PhaseBegun(move, phase, side))
                return
        if table.state.fight.move != move:
            table.declare(PhaseBegun(move, *SEQUENCE[-1]))
        _exchange_fire(table)
        with table.thrown_by(AXIS):
            attack_with_boats(table)
            attack_with_aircraft(table)
        clocks.end_of_move(move, table)
        if why := _ending(table.state):
            end(why, move + 1, table)
            return
        move, step = move + 1, 0


def _has_a_decision(side: str, phase: Phase, state: State) -> bool:
    ships = state.on_table(side)
    if phase is Phase.MOVEMENT:
        return any(ship.best_pace for ship in ships)
    return any(gunnery.gun_targets(s, state) or torpedoes.torpedo_targets(s, state) for s in ships)


def _exchange_fire(table: ConvoyTable) -> None:
    """Every attack is made at its declared strength, whatever has since hit the firer."""
    if attacks := table.state.fight.aims:
        table.declare(FireOpened(attacks))
    make_attacks(attacks, table)


def make_attacks(attacks: Sequence[Attack], table: ConvoyTable) -> None:
    for attack in attacks:
        if table.state.ships[attack.target].afloat:
            fire = gunnery.fire_guns if attack.weapon is Weapon.GUNS else torpedoes.fire_salvo
            with table.thrown_by(table.state.ships[attack.firer].side):
                fire(attack, table)


def _ending(state: State) -> Ending | None:
    if not state.engaged(AXIS):
        return Ending.ENEMY_GONE
    if not state.engaged(ALLIES):
        return Ending.CONVOY_GONE
    return Ending.TIME if state.fight.move >= state.scenario.house.moves else None
