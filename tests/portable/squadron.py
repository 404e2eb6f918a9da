"""A Portable Naval Wargame action played with scripted dice. Names that start with K are german."""

from decklog.domain.systems.portable import Portable
from decklog.domain.systems.portable.model import Phase
from tests.scripts import Played

PORTABLE = Portable()


def ship(name, at, guns="2 x heavy", **more):
    side = "german" if name.startswith("K") else "british"
    figures = {"flotation": 12, "speed": 4, "armour": "medium"}
    return {"name": name, "side": side, "at": at, "guns": guns} | figures | more


class Action(Played):
    def __init__(self, *ships, **keys):
        super().__init__(PORTABLE, {"sides": ["british", "german"], "ships": ships} | keys)

    def __getitem__(self, name):
        return self.state[name]

    def moving(self):
        self.state = self.state.then(step=Phase.MOVE, first="british")
        return self

    def changed(self, name, **changes):
        self.state = self.state.with_units(self[name].but(**changes))
        return self

    def next_turn(self):
        """No one fires again, or moves."""
        turn = self.state.turn.number
        while self.state.turn.number == turn:
            last = self.state.turn.step is Phase.FIRE and not self.state.turn.sides[1:]
            self.order("done", "1, 2" * last)
        return self
