"""Applies facts to the state. There is no rule here, and no search of the map."""

from functools import singledispatch

from decklog.domain.log.events import Fact
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER
from decklog.domain.systems.invasion.state import Force, Stage, State
from decklog.domain.systems.invasion.troops import Troops


@singledispatch
def apply(fact: Fact, state: State) -> State:
    raise TypeError(f"{fact.kind} is not an invasion fact")


@apply.register
def _(fact: facts.PositionTaken, state: State) -> State:
    if fact.progress is None:
        return state.with_side(DEFENDER, fact.forces)
    return State(state.scenario, fact.progress).with_forces(*fact.forces)


@apply.register
def _(fact: facts.GarrisonsDisclosed, state: State) -> State:
    return state.with_forces(*fact.forces)


@apply.register
def _(fact: facts.CauseDeclared, state: State) -> State:
    return state.then(stage=Stage.DEPARTURE, cause=fact.grounds, date=fact.date, meeting=1)


@apply.register
def _(fact: facts.StageBegun, state: State) -> State:
    return state.then(stage=fact.stage, proposal=None)


@apply.register
def _(fact: facts.Embarked, state: State) -> State:
    return state.with_forces(fact.garrison).then(at_sea=t.total([state.now.at_sea, fact.troops]))


@apply.register
def _(fact: facts.BeachNamed, state: State) -> State:
    return state.then(beach=fact.beach)


@apply.register
def _(fact: facts.FleetArrived, state: State) -> State:
    return state.then(stage=Stage.ARRIVAL, ships_arrived=fact.ships)


@apply.register
def _(fact: facts.Landed, state: State) -> State:
    at_sea = t.less(state.now.at_sea, fact.column.troops)
    return state.with_forces(fact.column).then(at_sea=at_sea, ships_arrived=0)


@apply.register
def _(fact: facts.ReinforcementsSought, state: State) -> State:
    return state.then(thrown=True, stage=Stage.BEACH if fact.coming else state.now.stage)


@apply.register
def _(fact: facts.RouteSet, state: State) -> State:
    return state.with_forces(fact.column)


@apply.register
def _(fact: facts.Divided, state: State) -> State:
    return state.with_forces(fact.rest, fact.column)


@apply.register
def _(fact: facts.Merged, state: State) -> State:
    return state.with_forces(fact.column, state[fact.column.side, fact.joined].but(troops={}))


@apply.register
def _(fact: facts.DayMarched, state: State) -> State:
    def after(move: facts.Move) -> Force:
        force = state[move.force]
        route = force.route[move.passed :]
        if route and move.proof and move.position.exits:
            route = (move.position.exits[0], *route[1:])
        return force.but(position=move.position, route=route, tired=move.tired, wait=move.wait)

    proof = (*state.now.proof, *(move.proof for move in fact.moves if move.proof))
    return state.with_forces(*map(after, fact.moves)).then(day=fact.day, proof=proof)


@apply.register
def _(fact: facts.Straggled, state: State) -> State:
    force = state[fact.force]
    state = state.with_forces(force.but(troops=t.less(force.troops, fact.lost)))
    return _with_losses(state, {force.side: fact.lost})


@apply.register
def _(fact: facts.ContactMade, state: State) -> State:
    return state.with_forces(*(state[key].but(engaged=True) for key in fact.forces))


@apply.register
def _(fact: facts.MarchingEnded, state: State) -> State:
    forces = (force.but(ordered=False) for force in state.forces)
    return state.with_forces(*forces).then(day=fact.day, marched=True)


@apply.register
def _(fact: facts.BattleJoined, state: State) -> State:
    return state.then(stage=Stage.BATTLE, battle=fact.battle, proposal=None)


@apply.register
def _(fact: facts.Proposed, state: State) -> State:
    return state.then(proposal=fact.proposal)


@apply.register
def _(fact: facts.SurvivorsReported, state: State) -> State:
    battle = state.fight
    reported = battle.reported | {fact.side: fact.troops}
    return state.then(battle=battle.but(reported=reported, winner=fact.winner), proposal=None)


@apply.register
def _(fact: facts.BattleFought, state: State) -> State:
    state = _with_losses(state.with_forces(*fact.forces), fact.lost)
    at_sea = t.total([state.now.at_sea, fact.at_sea])
    return state.then(at_sea=at_sea, battles_fought=state.now.battles_fought + 1, proposal=None)


@apply.register
def _(fact: facts.CapitalTaken, state: State) -> State:
    return state.then(holder=fact.side)


@apply.register
def _(fact: facts.Adjourned, state: State) -> State:
    return state.then(stage=Stage.BETWEEN, battle=None, told=tuple(state.of(DEFENDER)))


@apply.register
def _(fact: facts.Met, state: State) -> State:
    return state.with_side(DEFENDER, fact.defenders).then(
        stage=Stage.REINFORCEMENT,
        meeting=state.now.meeting + 1,
        date=fact.date,
        cap=fact.cap,
        marched=False,
        thrown=False,
        proposal=None,
        proof=(),
        told=(),
    )


@apply.register
def _(fact: facts.Ended, state: State) -> State:
    return state.then(stage=Stage.OVER, winner=fact.winner, battle=None, proposal=None)


def _with_losses(state: State, losses: dict[str, Troops]) -> State:
    so_far = state.now.lost
    return state.then(lost=so_far | {s: t.total([so_far.get(s, {}), losses[s]]) for s in losses})
