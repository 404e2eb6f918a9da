"""Logs for the study of the luck report. They hold the dice alone, and are never stored."""

from functools import cache
from random import Random

from decklog.analysis.luck_tests import luck_in
from decklog.domain.chance.dice import Total
from decklog.domain.chance.sources import Script
from decklog.domain.game import Game
from decklog.domain.play.sandbox import Sandbox
from decklog.domain.schema import plain
from decklog.importers import scenarios
from decklog.projections.luck import Ledger
from decklog.systems import installed

SYSTEMS = installed()
SCENARIOS = ("hx84", "coronel", "guadalcanal", "schwein-lake", "western-approaches")
LOADED = (3, 3, 3, 3, 3, 5)
"""The weights of a die that shows 6 a quarter of the time."""


class Counted(Sandbox):
    """Each side's dice go into a ledger as they are thrown."""

    def __init__(self, scenario, random):
        system, prepared = _loaded(scenario)
        blank = Game.blank(system, plain(system.public(prepared)))
        super().__init__(blank.set_up(prepared, Script(())), installed(), random)
        self.ledger = Ledger()

    def faces(self, throw, purpose, lane):
        faces = super().faces(throw, purpose, lane)
        self.ledger.add(SYSTEMS, 0, throw.recorded(purpose, faces, "fair"), self._side())
        return faces

    def card(self, draw, purpose, lane, left):
        card = super().card(draw, purpose, lane, left)
        self.ledger.add(
            SYSTEMS, 0, draw.recorded(purpose, card, len(left), "fair"), self._side(), left
        )
        return card

    def _side(self):
        return self.thrower or self.whole.to_move()[0]


@cache
def _loaded(scenario):
    return scenarios.load(scenario, installed())


def game(seed, scenario=None):
    """The ledger of a whole honest game."""
    played = Counted(scenario or SCENARIOS[seed % len(SCENARIOS)], Random(seed))
    played.play_out()
    return played.ledger


def with_throws(ledger, seed, weights=None):
    """With 600 more throws of one typed die, shared between two sides and three rules."""
    for n, face in enumerate(Random(seed).choices(range(1, 7), weights, k=600)):
        rolled = Total(f"study.rule-{n % 3}", 1, 6).recorded("", (face,), "table")
        ledger.add(SYSTEMS, n, rolled, ("red", "blue")[n % 2])
    return ledger


def is_unusual(ledger):
    return luck_in(ledger, SYSTEMS, "").verdict == "unusual"
