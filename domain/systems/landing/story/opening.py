"""How a landing stood when it began: who attacked, and with what."""

from collections.abc import Iterator

from decklog.domain.boards.land import COMPASS
from decklog.domain.boards.open_table import octant
from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import StoryStep
from decklog.domain.story.voice import a_or_some, clauses, men, named, ordinal, some
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.state import State, set_out
from decklog.domain.systems.landing.story.casualties import Steps
from decklog.domain.systems.landing.wording import called, flotilla, objective, side_name


def start_of(steps: Steps) -> State:
    first = steps[0]
    return first.after if isinstance(first.event, facts.PositionTaken) else first.before


def attacker_first(state: State) -> list[str]:
    """The attacker is the side that began with more men afloat."""
    start = set_out(state.scenario)
    return sorted(start.scenario.sides, key=lambda s: -sum(u.men for u in start.of(s) if u.ship))


def opening(step: StoryStep[State], state: State) -> Iterator[Sentence]:
    goal = objective(state)
    ours, theirs = attacker_first(state)
    if state != set_out(state.scenario):
        text = f"when this account begins, in the {ordinal(state.move)} move, "
        text += f"{side_name(ours)} had {men(state.men(ours))} and {side_name(theirs)} "
        yield say(f"{text}{men(state.men(theirs))} in the fight for {goal}", step, main=True)
        return
    text = f"{side_name(ours)} had {some(state.house.moves, 'move')} in which to win {goal}"
    yield say(f"{text}, and came with {_muster(ours, state)}", step, main=True)
    yield say(f"against this {side_name(theirs)} had {_muster(theirs, state)}", step, main=True)
    if not state.scenario.drawn_from:
        yield say(f"the wind was in the {COMPASS[octant(state.scenario.wind_from)]}", step)


def _muster(side: str, state: State) -> str:
    units = state.of(side)
    ships, troops = [u for u in units if u.ship], [u for u in units if not u.ship]
    if state.scenario.drawn_from:
        bodies = a_or_some(len(ships), "ship") if ships else some(len(troops), "company")
        return f"{men(state.men(side))} in {bodies}"
    guns = sum(unit.cannon for unit in units)
    where = (
        ships and flotilla(ships, state) + " on the water" * bool(troops),
        troops and f"{named(list(map(called, troops)), 'companies')} ashore",
    )
    armed = f" and {a_or_some(guns, 'gun')}" * bool(guns)
    parts = clauses([part for part in where if part])
    return f"{men(state.men(side))}{armed}{':' if troops else ' aboard'} {parts}"
