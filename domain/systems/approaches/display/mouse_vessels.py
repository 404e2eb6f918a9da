"""Moving a vessel with a mouse, aiming her torpedoes, and hunting with her."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance, heading_to
from decklog.domain.map_input import Button, Choice, Prompt
from decklog.domain.offers import Offer, Order
from decklog.domain.scene import Shape, Spot
from decklog.domain.systems.approaches import chart
from decklog.domain.systems.approaches.model import THROWER, State, direction_of
from decklog.domain.systems.approaches.rules import (
    activations,
    damage,
    gunnery,
    movement,
    submarines,
    torpedoes,
)
from decklog.domain.systems.approaches.rules.movement import Move
from decklog.domain.systems.approaches.rules.submarines import Search
from decklog.domain.systems.approaches.rules.torpedoes import Launch
from decklog.domain.words import listed


class Selected:
    """A vessel that may act now. If she is hidden, she is taken as she would appear."""

    def __init__(self, name: str, side: str, view: State) -> None:
        self._vessel = vessel = activations.actor(view.vessel_meant(name), side, view)
        self._name, self._view = vessel.name, view.with_units(vessel)
        self._waters = movement.Waters(vessel, self._view)
        self._echoes = submarines.searchable(vessel, self._view)

    def prompt(self, offers: Sequence[Offer]) -> Prompt:
        verbs, more = list[Choice](self._buttons()), list[Choice]()
        for offer in offers:
            match offer.order:
                case Move():
                    text = "Choose her speed, and her turn in each square that she enters."
                    label = "Turn" if self._vessel.markers else "Set speed and course"
                    verbs.append(offer.but(label=label, text=text))
                case Launch():
                    verbs.append(offer.but(text="Click another ring to aim them that way."))
                case activations.Spot():
                    more.append(offer)
                case submarines.ChangeDepth():
                    verbs.append(offer)
        return Prompt(self._text(), others=verbs, more=more, marks=tuple(self._marks()))

    def pointed(self, at: Point) -> Order | None:
        """The ring at the end of a torpedo's run launches it, and so does its line beyond reach."""
        square = chart.square_at(at)
        ends = {run[-1]: launch for launch, run in self._runs.items()}
        if order := ends.get(square) or self._moves.get(square):
            return order
        if order := next((launch for launch, run in self._runs.items() if square in run), None):
            return order
        if near := chart.nearest((*ends, *self._moves), at):
            return ends.get(near) or self._moves[near]
        return None if self._moves else self._launch_towards(square)

    def pointed_at(self, other: str) -> Order | None:
        """A click on an enemy that is no target for her guns, or on a card."""
        card, enemy = self._view.card_of(other), self._view.seen(other)
        if (echo := card.letter if card else other) in self._echoes:
            return Search(self._name, echo)
        if enemy is None or enemy.side == self._vessel.side or not enemy.afloat:
            return None
        return self._over(other) if enemy.markers else self._launch_towards(enemy.at)

    @cached_property
    def _moves(self) -> dict[Point, Move]:
        has_moved = activations.so_far(self._vessel, self._view).moved
        return {} if has_moved or self._vessel.markers else self._waters.safe_moves()

    @cached_property
    def _runs(self) -> dict[Launch, list[Point]]:
        """The squares that each torpedo which she could launch would run through in this turn."""
        vessel, view = self._vessel, self._view
        aimed = (torpedoes.aimed(vessel, way, view) for way in torpedoes.headings(vessel, view))
        runs = {each.heading: list(torpedoes.track(each, view)) for each in aimed}
        return {Launch(self._name, direction_of(way)): run for way, run in runs.items() if run}

    def _launch_towards(self, square: Point) -> Launch | None:
        launch = Launch(self._name, direction_of(heading_to(self._vessel.at, square)))
        return launch if square != self._vessel.at and launch in self._runs else None

    def _over(self, boat: str) -> Move | None:
        """A move that drops depth charges on a submerged boat, by running straight on over her."""
        vessel, view = self._vessel, self._view
        is_near = distance(vessel.at, view[boat].at) < movement.speeds(vessel, view)[-1]
        if not (is_near and self._moves and damage.has_working(THROWER, vessel, view)):
            return None
        for move, speed in product(self._moves.values(), movement.speeds(vessel, view)):
            if len(move.turns) <= speed:
                way = self._waters.passage(run := move.but(speed=speed))
                if view[boat] in way.passes and not (way.rams or way.stopped_short):
                    return run
        return None

    def _buttons(self) -> Iterator[Button]:
        vessel, view, name = self._vessel, self._view, self._name
        for echo in self._echoes:
            label = f"Search for {echo}" if view.seen(echo) else f"Search card {echo}"
            yield Button(label, (Search(name, echo),), Search.help())
        for boat in view.enemies(vessel.side):
            if boat.markers and (run := self._over(boat.name)):
                yield Button(f"Depth-charge {boat.name}", (run,), "She runs over the boat.")
        if not self._moves:
            return
        speeds = sorted(movement.speeds(vessel, view), key=lambda s: abs(s - vessel.speed))
        way = self._waters.passage(straight := Move(name, speeds[0]))
        if not (way.rams or way.stopped_short):
            yield Button("Straight on" if speeds[0] else "Stay where she is", (straight,))
            if not submarines.why_not_dive(vessel, view):
                yield Button("Dive", (straight.but(dive=True),), "She goes straight on, and dives.")

    def _text(self) -> str:
        clicks = {
            "a shaded square to move": self._moves,
            "a ringed card to search": any(not self._view.seen(echo) for echo in self._echoes),
            "a target to fire": gunnery.targets(self._vessel, self._view),
            "a ring to aim torpedoes": self._runs,
        }
        if not (ways := [words for words, applies in clicks.items() if applies]):
            return f"Choose an order for {self._name}."
        if ways[2:]:
            ways = [words.partition(" to ")[0] for words in ways]
        return f"Click {listed(ways, 'or')}."

    def _marks(self) -> Iterator[Shape]:
        if self._moves:
            yield chart.reach(self._moves)
        for run in self._runs.values():
            yield chart.line((self._vessel.at, run[-1]), "course")
            yield Spot(chart.centre(run[-1]), 46, "choice")
        cards = (card for card in self._view.cards if card.letter in self._echoes)
        yield from (Spot(chart.centre(card.at), 70, "choice") for card in cards)
