"""Games that are played with no log, and spend none of any campaign's dice."""

from collections.abc import Sequence
from random import Random
from typing import Any

from decklog.domain.chance.dice import Faces, Throw
from decklog.domain.chance.sources import Generator
from decklog.domain.dates import ANY_DAY
from decklog.domain.game import Game
from decklog.domain.log.events import Event
from decklog.domain.log.lanes import OPEN, PLAYER, belongs_to
from decklog.domain.system import Order, Systems

_MOST_ORDERS = 200_000


class Sandbox(Generator):
    """The automaton plays each side from that side's own view, as it does in a stored campaign."""

    def __init__(self, start: Game, systems: Systems, random: Random) -> None:
        super().__init__(random)
        self.whole, self._systems = start.cleared(), systems
        self._views = dict.fromkeys(start.seats or (PLAYER,), self.whole)
        self._unfolded: list[tuple[str, Event]] = []
        self._secrets = False
        for lane, event in start.position():
            self.write(event, lane)
            self.whole = self.whole.evolved(event, systems)

    def faces(self, throw: Throw[Any], purpose: str, lane: str) -> Faces:
        throw.check_possible(purpose)
        return super().faces(throw, purpose, lane)

    def write(self, event: Event, lane: str) -> None:
        self._unfolded.append((lane, event))
        self._secrets |= lane != OPEN

    def choice(self, seat: str, prompt: str, options: Sequence[str], lane: str) -> str:
        return self.view(seat).choose(seat, prompt, options)

    def view(self, seat: str) -> Game:
        for lane, event in self._unfolded:
            for reader, view in self._views.items():
                if belongs_to(reader, lane):
                    self._views[reader] = view.evolved(event, self._systems)
        self._unfolded.clear()
        return self._views[seat]

    def play_out(self, most_orders: int = _MOST_ORDERS) -> Game:
        """Plays to the end, or for so many orders, or until the automaton has no order to give."""
        for _ in range(most_orders):
            if not self._secrets:
                self._views = dict.fromkeys(self._views, self.whole)
                self._unfolded.clear()
            decisions = ((seat, self._decision(seat)) for seat in self.whole.to_move())
            seat, order = next(((seat, order) for seat, order in decisions if order), ("", None))
            if order is None:
                break
            self.whole = self.whole.conduct(seat, order, self, self._systems)
        return self.whole

    def _decision(self, seat: str) -> Order | None:
        view = self.view(seat)
        order = view.decide(seat, self._random)
        return order and view.check(seat, view.dated(seat, order, ANY_DAY))
