"""What must hold for an invasion to be playable, what goes with an override, and what the rules
would never have done.
"""

from collections.abc import Iterator

from decklog.domain.boards.land import MILE
from decklog.domain.dates import read_date
from decklog.domain.errors import BadInput
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, Phase, State, Way
from decklog.domain.systems.invasion.scenario import DEFENDER, SIDES
from decklog.domain.words import listed

_LONGEST_STEP = 25_000 * MILE


def faults(state: State) -> Iterator[str]:
    now = state.now
    for force in (*state.forces, *now.told):
        yield from _faults_of_a_force(force, state)
    if any(force.side != DEFENDER for force in now.told):
        yield "now.told holds only the defender's forces."
    if (now.stage is Phase.OVER) != bool(now.winner):
        yield "A campaign is over when it has a winner, so set now.stage and now.winner together."
    if now.stage is Phase.OVER:
        return
    if now.stage is not Phase.CAUSE and not _is_a_date(now.date):
        yield "now.date must be the date of the last meeting, written as 1066-09-28."
    yield from _faults_of_the_fleet(state)
    fighting = now.battle.forces if now.battle and now.stage is Phase.BATTLE else ()
    for force in (force for force in state.forces if force.engaged and force.key not in fighting):
        if not any(enemy.engaged for enemy in state.enemies_near(force)):
            yield f"{force.name} can be engaged only with an enemy in contact that is engaged too."
    if now.stage is Phase.LANDING:
        yield "A landing is begun only when both sides order fight by=landing."
    elif now.stage is Phase.BATTLE:
        yield from _faults_of_the_battle(state)
    elif now.stage is Phase.BETWEEN and now.proposal and not _is_a_next_date(state):
        yield f"now.proposal.what must be a date for the next meeting, from {now.date} on."


def _faults_of_a_force(force: Force, state: State) -> Iterator[str]:
    position, places = force.position, range(len(state.land.places))
    steps = (*position.exits, *force.route)
    if position.place not in places and (position.place is not None or not position.exits):
        yield f"{force.name} is nowhere on the map's roads. Set its position to a town."
    if any(step.place not in places or not 0 <= step.length <= _LONGEST_STEP for step in steps):
        yield f"The route of {force.name} is not one on this map. Give it a march order instead."


def _faults_of_the_fleet(state: State) -> Iterator[str]:
    now = state.now
    if now.stage in (Phase.CAUSE, Phase.DEPARTURE) and not (now.at_sea or state.at_home()):
        yield "The invader needs a garrison to embark, or troops at sea."
    if now.stage in (Phase.BEACH, Phase.ARRIVAL) and not now.at_sea:
        yield f"The {now.stage} stage needs troops at sea."
    needs_a_beach = now.stage is Phase.ARRIVAL or (now.battle and now.battle.on_the_beach)
    if (needs_a_beach or now.beach) and now.beach not in state.land.towns():
        yield f'now.beach must be the town where the fleet lands, not "{now.beach}".'


def _faults_of_the_battle(state: State) -> Iterator[str]:
    now = state.now
    if now.battle is None:
        yield "The battle stage needs a battle, which begins when two forces meet."
        return
    keys = [force.key for force in state.forces]
    for side, name in now.battle.forces:
        if (side, name) not in keys:
            yield f'The battle names a force that the {side} does not have: "{name}".'
    for side in SIDES:
        fought = state.army(side)
        if not fought:
            yield f"The {side} needs a force in the battle. To end it, type in its survivors."
        elif t.less(now.battle.reported.get(side, {}), fought):
            yield f"The {side} has reported more survivors than there are men in the battle."
    if not {*now.battle.reported} < {*SIDES}:
        yield "now.battle.reported holds the survivors of one side, until the other reports."
    ways = [way for way in Way if way is not Way.LANDING or now.battle.on_the_beach]
    if now.proposal and (now.proposal.what not in ways or now.battle.reported):
        yield f"now.proposal must be none, or a way to fight this battle: {listed(ways, 'or')}."


def _is_a_next_date(state: State) -> bool:
    proposal = state.now.proposal
    return proposal is not None and _is_a_date(proposal.what) and proposal.what >= state.now.date


def _is_a_date(text: str) -> bool:
    try:
        return read_date(text) == text
    except BadInput:
        return False


def after_override(before: State, view: State) -> State:
    """A force that is left with no men is gone, and a battle keeps track of its forces."""
    forces = tuple(force.but(troops=_manned(force.troops)) for force in view.forces)
    state = view.but(forces=tuple(force for force in forces if force.troops))
    state = state.then(at_sea=_manned(state.now.at_sea))
    if state.now.stage is Phase.BETWEEN and before.now.stage is not Phase.BETWEEN:
        state = state.then(told=tuple(state.of(DEFENDER)))
    if state.now.stage is Phase.BATTLE and (battle := state.now.battle):
        old, new = ({force.key for force in each.forces} for each in (before, state))
        left = old - new
        names = [name for _, name in left.intersection(battle.forces)]
        turned = [(side, name) for side, name in new - old if name in names]
        keys = sorted({*battle.forces, *turned} - left)
        state = state.then(battle=battle.but(forces=tuple(keys)))
    return state


def _manned(troops: t.Troops) -> t.Troops:
    return {kind: men for kind, men in troops.items() if men}


def put_in_town(view: State, path: tuple[str, ...], text: str) -> State | None:
    """Applies an override such as `Army.position=London`, and cancels the force's route."""
    for force in view.forces:
        if path == ("forces", ".".join(force.key), "position") and not text.startswith("{"):
            return view.with_units(force.but(position=view.at(view.town(text)), route=()))
    return None


def breaches(view: State) -> Iterator[str]:
    for force in view.forces:
        if force.tired > 2:
            yield f"{force.name} has marched more than two days without a slow one."
        place = force.position.place
        if place is not None and force.position.at != view.land.places[place].at:
            yield f"{force.name} is not at the place that it is said to be in."
