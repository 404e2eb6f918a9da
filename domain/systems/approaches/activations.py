"""An activation: a vessel moves and then spots and fires, or spots and fires and then moves."""

from decklog.domain.boards.square_grid import HEADINGS, arcs_of, heading_of
from decklog.domain.systems.approaches import (
    gunnery,
    movement,
    seeing,
    submarines,
    torpedoes,
    turns,
)
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.facts import Activated, Finished
from decklog.domain.systems.approaches.scenario import enemy_of
from decklog.domain.systems.approaches.state import ASDIC, DEEP, Activation, SeaTable, State, Vessel

TUBES = "tubes"


def actors(side: str, state: State) -> list[Vessel]:
    """The vessels that could act now. Hidden ones are as they would appear."""
    if state.turn.active:
        return [state[state.turn.active.vessel]]
    hidden = (
        [seeing.uncovered(h, state) for h in state.hidden] if turns.lurkers(side, state) else []
    )
    return turns.yet_to_act(side, state) + hidden


def so_far(vessel: Vessel, state: State) -> Activation:
    active = state.turn.active
    return active if active and active.vessel == vessel.name else Activation(vessel.name)


def targets(vessel: Vessel, state: State) -> dict[str, list[str]]:
    """The enemies that she can fire at now, each with the guns that bear."""
    used = so_far(vessel, state).used
    bearing = {
        enemy.name: [gun for gun in gunnery.guns_bearing(vessel, enemy, state) if gun not in used]
        for enemy in (seeing.in_sight(vessel, state) if ASDIC not in used else ())
    }
    return {name: guns for name, guns in bearing.items() if guns}


def torpedo_headings(vessel: Vessel, state: State) -> list[int]:
    """Ruling: a tube may fire if she sees an enemy in its arc."""
    if not vessel.tubes or ASDIC in so_far(vessel, state).used:
        return []
    enemies = seeing.in_sight(vessel, state)
    arcs = {arc for enemy in enemies for arc in arcs_of(vessel.at, vessel.heading, enemy.at)}
    return [h for h in HEADINGS if arcs & set(torpedoes.tubes_facing(vessel, h))]


def searchable(vessel: Vessel, state: State) -> list[str]:
    return [] if so_far(vessel, state).used else submarines.echoes(vessel, state)


def act(side: str, order: o.VesselOrder, table: SeaTable) -> None:
    """Whatever a hidden vessel does, other than drift with her card, reveals her."""
    if hidden := next((h for h in table.state.hidden if h.vessel == order.vessel), None):
        seeing.reveal(hidden, "", table)
    name = order.vessel
    done = so_far(table.state[name], table.state)
    if isinstance(order, o.Move | o.Dive | o.Rise):
        _move(order, table)
        over = done.spotted or table.state[name].markers > DEEP
        done = done.but(moved=True)
    else:
        over = False
    if not done.spotted and table.state[name].afloat:
        seeing.spot_cards(table.state[name], table)
    table.declare(Activated(done.but(spotted=True, used=(*done.used, *_attack(order, table)))))
    if over or not _has_more_to_do(table.state[name], table.state):
        _finish(side, (name,), 0, table)


def _move(order: o.Move | o.Dive | o.Rise, table: SeaTable) -> None:
    if isinstance(order, o.Move):
        movement.move(order, table)
    else:
        submarines.change_depth(order.vessel, 1 if isinstance(order, o.Dive) else -1, table)


def _attack(order: o.VesselOrder, table: SeaTable) -> list[str]:
    """Gives what she has used up."""
    state = table.state
    match order:
        case o.Fire():
            # A ship that she has only now spotted may have come between them.
            guns = (
                [order.gun]
                if order.gun
                else targets(state[order.vessel], state).get(order.target, [])
            )
            if guns:
                gunnery.fire(order.vessel, order.target, guns, table)
            return guns
        case o.Torpedo():
            torpedoes.launch(order.vessel, heading_of(order.direction), order.count, table)
            return [TUBES]
        case o.Search():
            if order.target in submarines.echoes(state[order.vessel], state):
                submarines.search(order.vessel, order.target, table)
                return [ASDIC]
    return []


def _has_more_to_do(vessel: Vessel, state: State) -> bool:
    could = targets(vessel, state) or torpedo_headings(vessel, state) or searchable(vessel, state)
    return vessel.afloat and (not so_far(vessel, state).moved or bool(could))


def finish(side: str, table: SeaTable, *, every: bool) -> None:
    """A vessel that has not moved must still use her speed, and so goes straight on."""
    state = table.state
    active, waiting, lurkers = (
        state.turn.active,
        turns.yet_to_act(side, state),
        turns.lurkers(side, state),
    )
    if not every:
        waiting = [state[active.vessel]] if active else [] if lurkers else waiting[:1]
        lurkers = int(not waiting)
    for vessel in waiting:
        done = so_far(vessel, state)
        if not done.moved and table.state[vessel.name].afloat and (vessel.speed or vessel.evading):
            movement.move(o.Move(vessel.name), table)
        if not done.spotted and table.state[vessel.name].afloat:
            seeing.spot_cards(table.state[vessel.name], table)
    _finish(side, tuple(vessel.name for vessel in waiting), lurkers, table)


def _finish(side: str, vessels: tuple[str, ...], lurked: int, table: SeaTable) -> None:
    table.declare(Finished(vessels, lurked))
    turns.pass_to(enemy_of(side), table)
