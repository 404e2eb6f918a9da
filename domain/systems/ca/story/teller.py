"""The storyteller, with the orders of battle and the score."""

from collections.abc import Iterator, Mapping

from decklog.domain.story.parts import Chapter, Combatant, Sentence
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import some
from decklog.domain.systems.ca import hits, victory
from decklog.domain.systems.ca.scenario import SIDES
from decklog.domain.systems.ca.state import Ship, State
from decklog.domain.systems.ca.story.action import Action
from decklog.domain.systems.ca.story.attacks import Steps
from decklog.domain.systems.ca.story.wording import kind, navy
from decklog.domain.words import commas


class CaTeller(Storyteller[State]):
    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        return Action(steps).chapters(steps[-1].after.scenario.title)

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        return Action(steps).summary()

    def forces(self, view: State) -> Iterator[Combatant]:
        for ship in view.ships.values():
            counter = view.profile(ship).counter
            strengths = (
                f"gunnery {counter.gunnery}, "
                + f"torpedoes {counter.torpedo}, " * bool(counter.torpedo)
                + f"defence {counter.defence}"
            )
            standing = _standing(ship)
            yield Combatant(ship.name, ship.side, kind(ship, view), strengths, standing, ship.sunk)

    def points(self, view: State) -> Mapping[str, int]:
        final = view.outcome is not None
        return {side: victory.points_of(side, view, final=final) for side in SIDES if view.ships}

    def side_name(self, view: State, side: str) -> str:
        return navy(side, view).name


def _standing(ship: Ship) -> str:
    if ship.sunk:
        return "sunk"
    stopped = ship.p == hits.MOST_OF_A_KIND
    parts = (
        ship.left and "withdrawn",
        ship.p and ("dead in the water" if stopped else some(ship.p, "propulsion hit")),
        ship.w and some(ship.w, "weapons hit"),
    )
    return commas(parts)
