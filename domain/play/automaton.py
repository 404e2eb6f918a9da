"""The automaton's decisions, and whole games played by it with no log."""

from collections.abc import Sequence
from random import Random

from decklog.domain.chance.dice import Total
from decklog.domain.chance.sources import Generator
from decklog.domain.game import Game
from decklog.domain.log.events import Event
from decklog.domain.system import Order, Systems

WHIM = Total("automaton.whim", 1, 2**32)
"""The one fair roll behind a decision of an automaton that needs chance."""

_ANY_DAY = "2000-01-01"


def decide(view: Game, seat: str, random: Random) -> Order | None:
    game = view.current
    return game.system.decide(game.state, game.side_of(seat), random)


def choose(view: Game, seat: str, prompt: str, options: Sequence[str]) -> str:
    game = view.current
    return game.system.choose(game.state, game.side_of(seat), prompt, options)


class _Unrecorded(Generator):
    """For one order. A choice is made on the game as it stands by then."""

    def __init__(self, game: Game, systems: Systems, random: Random) -> None:
        super().__init__(random)
        self._game, self._systems = game, systems
        self._unfolded: list[Event] = []

    def write(self, event: Event, lane: str) -> None:
        self._unfolded.append(event)

    def choice(self, seat: str, prompt: str, options: Sequence[str], lane: str) -> str:
        while self._unfolded:
            self._game = self._game.evolved(self._unfolded.pop(0), self._systems)
        return choose(self._game, seat, prompt, options)


def play_out(game: Game, systems: Systems, random: Random) -> Game:
    """Plays on from a whole state to the end, spending none of any campaign's dice.

    Every side decides from that one state, so this suits games without secrets.
    """
    while True:
        source = _Unrecorded(game, systems, random)
        decisions = ((seat, decide(game, seat, random)) for seat in game.to_move())
        seat, order = next(((seat, order) for seat, order in decisions if order), ("", None))
        if order is None:
            return game
        current, order = game.current, game.dated(seat, order, _ANY_DAY)
        order = current.system.check(current.state, current.side_of(seat), order)
        game = game.conduct(seat, order, source, systems)
