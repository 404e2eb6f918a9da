"""The automaton's decisions."""

from collections.abc import Sequence
from random import Random

from decklog.domain.chance.dice import Total
from decklog.domain.game import Game
from decklog.domain.system import Order

WHIM = Total("automaton.whim", 1, 2**32)
"""The one fair roll behind a decision of an automaton that needs chance."""


def decide(view: Game, seat: str, random: Random) -> Order | None:
    game = view.current
    return game.system.decide(game.state, game.side_of(seat), random)


def choose(view: Game, seat: str, prompt: str, options: Sequence[str]) -> str:
    game = view.current
    return game.system.choose(game.state, game.side_of(seat), prompt, options)
