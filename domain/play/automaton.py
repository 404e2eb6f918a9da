"""The automaton's decisions, and whole games played by it with no log."""

from collections.abc import Sequence
from random import Random

from decklog.domain.chance.dice import Total
from decklog.domain.chance.sources import Generator
from decklog.domain.game import Game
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


def play_out(game: Game, systems: Systems, random: Random) -> Game:
    """Plays on from a whole state to the end, spending none of any campaign's dice.

    Every side decides from that one state, so this suits games without secrets.
    """
    source = Generator(random, lambda seat, prompt, options: choose(game, seat, prompt, options))
    while True:
        decisions = ((seat, decide(game, seat, random)) for seat in game.to_move())
        seat, order = next(((seat, order) for seat, order in decisions if order), ("", None))
        if order is None:
            return game
        current, order = game.current, game.dated(seat, order, _ANY_DAY)
        order = current.system.check(current.state, current.side_of(seat), order)
        game = game.conduct(seat, order, source, systems)
