"""Applies facts to the state. There is no rule here, so changing a rule cannot change a log."""

from functools import singledispatch

from decklog.domain.log.events import Fact
from decklog.domain.systems.convoy import facts
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Damage, Ship, Weapon
from decklog.domain.systems.convoy.state import Action, Attack, State, Voyage


@singledispatch
def apply(fact: Fact, state: State) -> State:
    raise TypeError(f"{fact.kind} is not a convoy fact")


@apply.register
def _(fact: facts.PositionTaken, state: State) -> State:
    ships = {ship.name: ship for ship in fact.ships}
    return State(
        state.scenario,
        ships,
        fact.results,
        fact.voyage,
        fact.action,
        fact.tally,
        fact.winner,
        fact.past,
    )


@apply.register
def _(fact: facts.Stationed, state: State) -> State:
    return state.with_ships(state.ships[fact.ship].but(station=fact.station))


@apply.register
def _(fact: facts.Sailed, state: State) -> State:
    return state.but(voyage=Voyage(fact.track, fact.merchants))


@apply.register
def _(fact: facts.Advanced, state: State) -> State:
    return state.but(voyage=state.at_sea.but(route=(*state.at_sea.route, fact.square)))


@apply.register
def _(fact: facts.EnemySighted, state: State) -> State:
    voyage = state.at_sea
    return _placed(state.with_ships(*fact.ships), fact.convoy).but(
        voyage=voyage.but(contacts=(*voyage.contacts, voyage.route[-1])),
        action=Action(fact.enemy, fact.bearing),
    )


@apply.register
def _(fact: facts.HandedOver, state: State) -> State:
    return _in_action(state, handed_over=(*state.fight.handed_over, fact.side))


@apply.register
def _(fact: facts.PhaseBegun, state: State) -> State:
    if fact.move != state.fight.move:
        state = _in_action(state, steered=(), aims=())
    return _in_action(state, move=fact.move, phase=fact.phase, side=fact.side)


@apply.register
def _(fact: facts.Moved, state: State) -> State:
    steered = (*state.fight.steered, *(run.ship for run in fact.runs))
    return _in_action(_placed(state, fact.runs), steered=steered, shooting=())


@apply.register
def _(fact: facts.Aimed, state: State) -> State:
    laid = {(attack.firer, attack.weapon): attack for attack in (*state.fight.aims, *fact.attacks)}
    return _in_action(state, aims=tuple(laid.values()))


@apply.register
def _(fact: facts.FireOpened, state: State) -> State:
    for attack in fact.attacks:
        if attack.weapon is not Weapon.GUNS:
            firer = state.ships[attack.firer]
            state = state.with_ships(firer.but(salvos_fired=(*firer.salvos_fired, attack.weapon)))
    return _in_action(state, aims=(), shooting=fact.attacks)


@apply.register
def _(fact: facts.RunIn, state: State) -> State:
    ship = state.ships[fact.ship]
    ship = ship.but(at=fact.at, heading=fact.heading, attacks=ship.attacks + 1)
    yards = ship.range_to(state.ships[fact.target])
    attack = Attack(ship.name, fact.target, Weapon.PORT_TUBES, 1, yards)
    return _in_action(state.with_ships(ship), shooting=(*state.fight.shooting, attack))


@apply.register
def _(fact: facts.ChartMarked, state: State) -> State:
    return state.with_ships(state.ships[fact.ship].but(damage=fact.damage))


@apply.register
def _(fact: facts.Lost, state: State) -> State:
    ship = state.ships[fact.ship]
    tally = state.tally.but(tons_sunk=state.tally.tons_sunk + fact.tons)
    return _scored(state.but(tally=tally), ship.but(fate=fact.fate, scored=True), fact.points)


@apply.register
def _(fact: facts.Disabled, state: State) -> State:
    return _scored(state, state.ships[fact.ship].but(scored=True), fact.points)


@apply.register
def _(fact: facts.Withdrew, state: State) -> State:
    return _scored(state, state.ships[fact.ship].but(withdrawn=True), fact.points)


@apply.register
def _(fact: facts.ActionEnded, state: State) -> State:
    raiders, tally, voyage = state.fleet(AXIS), state.tally, state.at_sea
    scored = (*tally.raiders_scored, *(ship.name for ship in raiders if ship.scored))
    hurt = (*voyage.raiders_hurt, *(ship.name for ship in raiders if ship.damage != Damage()))
    return state.but(
        ships={ship.name: _off_the_table(ship) for ship in state.fleet(ALLIES)},
        action=None,
        tally=tally.but(raiders_scored=scored),
        voyage=voyage.but(raiders_hurt=hurt),
    )


@apply.register
def _(fact: facts.VoyageEnded, state: State) -> State:
    return state.but(
        voyage=None, results=(*state.results, fact.result), past=(*state.past, state.at_sea)
    )


@apply.register
def _(fact: facts.Refitted, state: State) -> State:
    return state.with_ships(*fact.ships)


@apply.register
def _(fact: facts.CampaignEnded, state: State) -> State:
    return state.but(winner=fact.winner)


def _in_action(state: State, **changes: object) -> State:
    return state.but(action=state.fight.but(**changes))


def _placed(state: State, runs: tuple[facts.Run, ...]) -> State:
    def after(run: facts.Run) -> Ship:
        ship = state.ships[run.ship]
        return ship.but(
            wake=ship.at, at=run.to, heading=run.heading, turning=run.turning, pace=run.pace
        )

    return state.with_ships(*map(after, runs))


def _scored(state: State, ship: Ship, points: int) -> State:
    tally = state.tally
    if ship.side == AXIS:
        tally = tally.but(allies_points=tally.allies_points + points)
    else:
        tally = tally.but(axis_points=tally.axis_points + points)
    return state.with_ships(ship).but(tally=tally)


def _off_the_table(ship: Ship) -> Ship:
    return ship.but(
        at=None, wake=None, heading=0, turning=0, pace=0, salvos_fired=(), withdrawn=False
    )
