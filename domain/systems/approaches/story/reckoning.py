"""How a battle came out: who got across, what each side lost, and the verdict."""

from collections.abc import Iterator, Sequence
from functools import partial

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.voice import agreeing, clauses, merchantmen, number
from decklog.domain.systems.approaches import victory
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.systems.approaches.state import Harm, Vessel
from decklog.domain.systems.approaches.story.narrator import Beat, Narrator
from decklog.domain.systems.approaches.story.record import (
    Moment,
    Steps,
    blows_in,
    crossings_in,
    turn_of,
)
from decklog.domain.systems.approaches.story.wording import (
    SIDE_NAMES,
    by_name,
    is_stopped,
    ships,
    whereabouts,
)
from decklog.domain.words import listed


def beats(steps: Steps, narrator: Narrator) -> Iterator[Beat]:
    if across := crossings_in(steps):
        yield Beat(across[-1][0], partial(_across, across, narrator))


def _across(across: Sequence[tuple[Moment, Vessel]], narrator: Narrator) -> Sentence:
    first, last = across[0][0], across[-1][0]
    who, when = ships(ship.name for _, ship in across), narrator.when(last, main=True)
    if turn_of(first) < turn_of(last):
        text = f"{who} drew clear of the battle, the last of them {when.strip(', ') or 'just then'}"
    elif any(ship.gone for ship in first.before.vessels if first.before.class_of(ship).cargo):
        text = f"{when}{who} followed the others to safety"
    else:
        text = f"{when}{who} drew clear of the battle"
    return narrator.say(text, (step for step, _ in across), main=True)


def ending(end: Moment) -> Iterator[Sentence]:
    state = end.after
    stopped = [ship.name for ship in state.merchants() if is_stopped(ship, state)]
    steaming = [ship.name for ship in state.merchants() if ship.name not in stopped]
    left = (
        steaming and f"{ships(steaming)} {agreeing(steaming, 'was', 'were')} still short of safety",
        stopped and f"{ships(stopped)} lay stopped",
    )
    if stopped or steaming:
        yield say(f"when the action ended, {clauses([each for each in left if each])}", end)
    if unseen := state.unseen():
        text = (
            f"{listed(boat.name for boat in unseen)} {agreeing(unseen, 'was', 'were')} never found"
        )
        if len(state.hidden) == 1 and state.merchants():
            where = whereabouts(state.card(state.hidden[0].card).at, state)
            text += f", and lay at the last {where}"
        yield say(text, end)
    (across, to_cross), (sunk, to_sink) = victory.tasks(state).values()
    as_two = ", counting a tanker as two," * state.scenario.options.tankers_count_two
    text = (
        f"the escort had to bring {merchantmen(to_cross)} through{as_two or ','} and "
        f"{_made(across, to_cross, 'brought')}; the attackers had to sink {number(to_sink)}, and "
        f"{_made(sunk, to_sink, 'sank')}"
    )
    yield say(text, end, main=True)
    yield verdict(end)


def _made(has: int, needs: int, did: str) -> str:
    if has == needs:
        return "did so"
    return f"{did} {'only ' * (has < needs)}{number(has)}" if has else f"{did} none"


def verdict(end: Moment) -> Sentence:
    if winner := SIDE_NAMES.get(end.after.outcome or ""):
        return say(f"the battle went to {winner}", end, main=True)
    has, needs = victory.tasks(end.after)[ALLIES]
    who = "both sides had" if has >= needs else "neither side had"
    return say(f"{who} done enough, and the battle was drawn", end, main=True)


def toll(steps: Steps) -> Iterator[Sentence]:
    """For the summary. It counts from the start of the battle, even in a branch."""
    state = steps[-1].after
    convoy = [ship for ship in state.vessels if state.class_of(ship).cargo]
    lost = [ship for ship in state.vessels if ship.harm is Harm.SINKING]

    def evidence(fallen: Sequence[Vessel]) -> list[Moment]:
        blows = {blow.ship.name: blow.step for blow in blows_in(steps) if blow.fatal}
        ends = blows | {ship.name: step for step, ship in crossings_in(steps)}
        return [ends.get(ship.name, steps[-1]) for ship in fallen]

    sunk = [ship for ship in convoy if ship in lost]
    across = [ship for ship in convoy if ship.gone and ship not in lost]
    fates = (
        sunk and f"{merchantmen(len(sunk))} {agreeing(sunk, 'was', 'were')} sunk",
        across and f"{(number if sunk else merchantmen)(len(across))} got through",
    )
    if sunk or across:
        yield say(listed(each for each in fates if each), evidence(sunk + across))
    warships = [ship for ship in lost if ship not in convoy]
    losses = [
        f"{who} lost {by_name(theirs)}"
        for side, who in ((ALLIES, "the escort"), (AXIS, "the attackers"))
        if (theirs := [ship for ship in warships if ship.side == side])
    ]
    if losses:
        yield say("; ".join(losses), evidence(warships))
