"""The action from the meeting to the verdict."""

from collections.abc import Iterator, Mapping, Sequence

from decklog.domain.dates import spelt_out
from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.sea_fight.account import Account
from decklog.domain.story.sea_fight.record import Chart, Navy, Phase, in_turn
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import agreeing, named, ordinal
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca import hits, victory
from decklog.domain.systems.ca.scenario import SIDES, CaScenario
from decklog.domain.systems.ca.state import State
from decklog.domain.systems.ca.story import attacks, darkness
from decklog.domain.systems.ca.story.attacks import Blow, Steps
from decklog.domain.systems.ca.story.incidents import Incidents, incident_in
from decklog.domain.systems.ca.story.wording import force, navy
from decklog.domain.words import counted

_UNDATED = CaScenario(title="", ships=()).date


class Action(Account[State]):
    moves = (f.Moved, f.Sighted)

    def turn_of(self, state: State) -> int:
        return state.turn.number

    def chart(self, state: State) -> Chart:
        known = attacks.berths_known(state)
        return {
            navy(side, state): {
                s.name: known[s.name].at for s in state.fleet(side) if s.name in known
            }
            for side in SIDES
        }

    def strengths(self, state: State) -> Mapping[Navy, int]:
        return {navy(side, state): len(state.fleet(side)) for side in SIDES}

    def attacks_in(self, steps: Steps) -> Iterator[Blow]:
        return attacks.attacks_in(steps)

    def injuries(self, blows: Sequence[Blow]) -> str:
        return attacks.injuries(blows)

    def is_casualty(self, step: StoryStep[State]) -> bool:
        return isinstance(step.event, f.Struck) and step.event.ship.sunk

    def is_incident(self, step: StoryStep[State]) -> bool:
        return incident_in(step) is not None

    def incidents(self, steps: Steps) -> Iterator[Sentence]:
        return Incidents(self, steps).sentences()

    def meeting(self) -> Sentence:
        state = self.set_up[-1].after
        ours, theirs = (f"{navy(s, state).name}, with {force(s, state)}" for s in SIDES)
        night, date = state.scenario.night, state.scenario.date
        if facts_in(self.set_up, f.PositionTaken):
            when = f"{in_turn(self.turns[0].number)} "
        elif date == _UNDATED:
            when = "by night " * night
        else:
            when = f"on {'the night of ' * night}{spelt_out(date)} "
        return say(f"{when}{ours}, faced {theirs}", self.set_up, main=True)

    def conditions(self) -> Iterator[Sentence]:
        state = self.set_up[-1].after
        for way in state.scenario.exits:
            if way.required:
                yield say(
                    f"any {navy(way.side, state).adjective} ship not away to the {way.edge} by the "
                    f"end of the {ordinal(state.scenario.turns)} turn would count as sunk",
                    self.set_up,
                )

    def sightings(self, phase: Phase[State]) -> Iterator[Sentence]:
        return darkness.contacts(phase)

    def remarks(self, phase: Phase[State]) -> Iterator[Sentence]:
        yield from darkness.unseen_fire(phase, self.voice)
        yield from _restarted(phase.steps)

    def headline(self, phase: Phase[State]) -> str:
        if ships := [name for _, left in facts_in(phase.steps, f.Departed) for name in left.ships]:
            state = phase.steps[-1].after
            sides = {state[name].side for name in ships if name in state.ships}
            if len(ships) == 1:
                return f"{ships[0]} draws off"
            if len(sides) == 1:
                return f"{navy(sides.pop(), state).adjective} ships draw off"
        return ""

    def verdict(self) -> list[Sentence]:
        end = self.steps[-1]
        if not isinstance(end.event, f.Ended):
            return []
        state = end.after
        sides = sorted(SIDES, key=lambda side: side != state.outcome)
        more, fewer = (victory.points_of(side, state, final=True) for side in sides)
        result = (
            f"a victory for {navy(sides[0], state).name}, by {counted(more, 'point')} to {fewer}"
        )
        if state.outcome == victory.DRAW:
            result = f"a draw, at {counted(more, 'point')} each"
        text = f"the action ended {in_turn(state.turn.number)} as {result}"
        return [*_stragglers(end), say(text, end, main=True)]


def _restarted(steps: Steps) -> Iterator[Sentence]:
    """Of the ships that an earlier chapter left dead in the water."""
    stopped = {s.name for s in steps[0].after.ships.values() if s.p == hits.MOST_OF_A_KIND}
    if repairs := [
        (s, fact.ship) for s, fact in facts_in(steps, f.Repaired) if fact.ship in stopped
    ]:
        ships = named(list(dict.fromkeys(name for _, name in repairs)), "stopped ships")
        yield say(f"damage-control parties restored power in {ships}", (s for s, _ in repairs))


def _stragglers(end: StoryStep[State]) -> Iterator[Sentence]:
    for way in end.after.scenario.exits:
        if late := [ship.name for ship in victory.stragglers(way.side, end.after)]:
            who = named(late, f"{navy(way.side, end.after).adjective} ships")
            text = f"{who} had failed to get away to the {way.edge}, and"
            yield say(f"{text} {agreeing(late, 'was', 'were')} counted as sunk", end, main=True)
