"""Sources that keep no log: a script of outcomes, and a fast generator."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from decklog.domain.chance.cards import Draw
from decklog.domain.chance.dice import Faces, Throw
from decklog.domain.chance.table import AnswerNeeded, Source

Outcome = Faces | str
"""A throw's faces, a card, or the option chosen."""


class Fork(AnswerNeeded):
    """A script has run out. `branches` are the things that could happen next."""

    def __init__(self, branches: Sequence[tuple[Outcome, Fraction]]) -> None:
        self.branches = branches


class Script(Source):
    """Gives the outcomes listed, in order, and then raises `Fork`."""

    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        super().__init__()
        self._outcomes = iter(outcomes)

    def faces(self, throw: Throw[Any], purpose: str, lane: str) -> Faces:
        faces = next(self._outcomes, None)
        if faces is None:
            raise Fork(throw.outcomes())
        if isinstance(faces, str) or len(faces) != throw.count or max(faces) > throw.sides:
            raise ValueError(f"{purpose} is {throw.count}d{throw.sides}; the script has {faces}")
        return faces

    def card(self, draw: Draw[Any], purpose: str, lane: str, left: Sequence[str]) -> str:
        card = next(self._outcomes, None)
        if card is None:
            chance = Fraction(1, len(left))
            raise Fork([(card, chance) for card in left])
        if not isinstance(card, str) or card not in left:
            raise ValueError(f"{purpose} needs a card that is in the pack; the script has {card}")
        return card


class Generator(Source):
    """Throws from a generator that the caller has seeded, for games that are not recorded."""

    def __init__(self, random: Random) -> None:
        super().__init__()
        self._random = random

    def faces(self, throw: Throw[Any], purpose: str, lane: str) -> Faces:
        return tuple(self._random.randrange(throw.sides) + 1 for _ in range(throw.count))

    def card(self, draw: Draw[Any], purpose: str, lane: str, left: Sequence[str]) -> str:
        return self._random.choice(left)
