"""Scripted dice, written as they would be called out.

`"3 4, KH, 5C"` is a throw of two dice and two cards. Every test must use up its script exactly, so
a missing or extra throw fails it.
"""

import re
from random import Random

from decklog.domain.chance.sources import Fork, Script
from decklog.domain.game import Game
from decklog.domain.play.orders import read_order
from decklog.domain.schema import conform, plain
from decklog.systems import installed


class Called(Script):
    """A script that remembers what was asked for and what was declared."""

    def __init__(self, text, choice=None):
        calls = [call.strip() for call in text.split(",") if call.strip()]
        outcomes = [tuple(map(int, c.split())) if re.fullmatch(r"[\d ]+", c) else c for c in calls]
        self.left = iter(outcomes)
        super().__init__(self.left)
        self.chosen = choice
        self.rules, self.packs, self.facts, self.options = [], [], [], None

    def faces(self, throw, purpose, lane):
        self.rules.append(throw.rule)
        return self._called(super().faces, throw, purpose, lane)

    def card(self, draw, purpose, lane, left):
        self.rules.append(draw.rule)
        self.packs.append(len(left))
        return self._called(super().card, draw, purpose, lane, left)

    def choice(self, seat, prompt, options, lane):
        self.options = tuple(options)
        return self.chosen

    def write(self, event, lane):
        self.facts.append(event)

    def _called(self, call, what, purpose, *rest):
        try:
            return call(what, purpose, *rest)
        except Fork:
            raise AssertionError(f"The script ran out at: {purpose}") from None


class Played:
    """A game with no log, whose orders come with their dice."""

    def __init__(self, system, scenario):
        prepared = system.prepare(conform({"title": "Test", **scenario}, system.scenario_type))
        self.game = Game.blank(system, plain(prepared)).set_up(prepared, Called(""))
        self.last = None

    @property
    def state(self):
        return self.game.state

    @state.setter
    def state(self, state):
        self.game = self.game.but(state=state)

    def order(self, kind, script="", choice=None, side=None, **fields):
        side = side or self.game.to_move()[0]
        order = self.game.check(side, read_order(self.game, {"kind": kind, **fields}))
        self.last = Called(script, choice)
        self.game = self.game.conduct(side, order, self.last, installed())
        assert list(self.last.left) == []
        return self

    def decision(self, side=None):
        return self.game.decide(side or self.game.to_move()[0], Random(0))

    def sheet(self, title, key=0):
        sheet = next(s for s in self.game.system.sheets(self.state) if s.title.startswith(title))
        return {row[key]: dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows}
