"""The storyteller: the summary of a battle, its orders of battle, and the score."""

from collections.abc import Iterator, Mapping, Sequence

from decklog.domain.story.parts import Combatant, Sentence, say
from decklog.domain.story.steps import facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import a_or_some, merchantmen, number, were
from decklog.domain.systems.approaches.display.story.chapters import chapters_of, verdict
from decklog.domain.systems.approaches.display.story.narrator import (
    SIDE_NAMES,
    Moment,
    Steps,
    blows_in,
    by_kind,
    by_name,
    crossings_in,
    gear,
    is_stopped,
    kind_of,
)
from decklog.domain.systems.approaches.model import Harm, State, Vessel
from decklog.domain.systems.approaches.rules import victory
from decklog.domain.systems.approaches.rules.victory import Ended
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, Listing
from decklog.domain.words import commas, counted, listed


class ApproachesTeller(Storyteller[State]):
    measure = "per cent of the task"
    chapters = staticmethod(chapters_of)

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        state = steps[0].after
        listings = state.scenario.vessels
        convoy = [ship for ship in listings if state.class_of(ship).cargo]
        escorts = sum(ship.side == ALLIES for ship in listings) - len(convoy)
        screen = f"with {a_or_some(escorts, 'escort')}" if escorts else "unescorted"
        pack = by_kind(ship for ship in listings if ship.side == AXIS)
        text = f"a convoy of {merchantmen(len(convoy))}, {screen}, had to get past {pack}"
        yield say(text, steps[0])
        yield from _toll(steps)
        yield from (verdict(end) for end, _ in facts_in(steps, Ended)[-1:])

    def forces(self, view: State) -> Iterator[Combatant]:
        for listing in view.scenario.vessels:
            ship = view.seen(listing.name)
            yield Combatant(
                listing.name,
                listing.side,
                kind_of(listing),
                _armament(listing, view),
                _standing(ship, view) if ship else "",
                lost=ship is not None and ship.harm is Harm.SINKING,
                vessel=not view.class_of(listing).aircraft,
            )

    def points(self, view: State) -> Mapping[str, int]:
        """The sides need different numbers of ships, so a bare count could flatter the loser."""
        return {
            side: 100 * has // needs if has < needs else 100
            for side, (has, needs) in victory.tasks(view).items()
        }

    def lead(self, ours: int, theirs: int) -> str:
        return f"with {ours} per cent of their task done, against {theirs} per cent"

    def side_name(self, view: State, side: str) -> str:
        return SIDE_NAMES.get(side) or super().side_name(view, side)


def _armament(listing: Listing, state: State) -> str:
    kind = state.class_of(listing)
    parts = (
        kind.guns and counted(len(kind.guns), "gun"),
        kind.tubes and counted(len(kind.tubes), "torpedo"),
        kind.asdic and "ASDIC",
        kind.depth_charges and "depth charges",
    )
    return commas(parts)


def _standing(ship: Vessel, state: State) -> str:
    kind = state.class_of(ship)
    if ship.harm is Harm.SINKING:
        return "shot down" if kind.aircraft else "sunk"
    parts = (
        {Harm.DAMAGED: "damaged", Harm.WRECKED: "crippled"}.get(ship.harm),
        is_stopped(ship, state) and "stopped",
        ship.knocked_out and f"{gear(ship.knocked_out, ship, state)} knocked out",
        ship.broken and "crew broken",
        ship.gone and ("got through" if kind.cargo else "dived out of the battle"),
    )
    return commas(parts)


def _toll(steps: Steps) -> Iterator[Sentence]:
    """Sums up each side's losses from the start of the battle, even in a branch."""
    across, sunk, warships = victory.fates(steps[-1].after)

    def evidence(fallen: Sequence[Vessel]) -> list[Moment]:
        blows = {blow.ship.name: blow.step for blow in blows_in(steps) if blow.fatal}
        ends = blows | {ship.name: step for step, ship in crossings_in(steps)}
        return [ends.get(ship.name, steps[-1]) for ship in fallen]

    fates = (
        sunk and f"{merchantmen(len(sunk))} {were(sunk)} sunk",
        across and f"{(number if sunk else merchantmen)(len(across))} got through",
    )
    if sunk or across:
        yield say(listed(each for each in fates if each), evidence(sunk + across))
    losses = [
        f"{who} lost {by_name(theirs)}"
        for side, who in ((ALLIES, "the escort"), (AXIS, "the attackers"))
        if (theirs := [ship for ship in warships if ship.side == side])
    ]
    if losses:
        yield say("; ".join(losses), evidence(warships))
