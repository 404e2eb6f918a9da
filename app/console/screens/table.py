"""What the prompt, the map and the orders of the Play screen all need, worked out once."""

from collections.abc import Iterable

from decklog.console.screens import seats
from decklog.console.screens.controls import Control, at_rest, control, own_pause, turn_of
from decklog.console.screens.order_form import form_at
from decklog.console.visit import Visit
from decklog.domain.map_input import Choice, Prompt


class Table:
    """It `is_live` unless the seat only looks on, or looks back. `rest` has nothing selected."""

    def __init__(self, visit: Visit) -> None:
        self.visit, self.seat = visit, visit.session.seat
        self.unit, self.rest = visit.address["unit"], at_rest(visit.address)
        self.turn = turn = turn_of(visit, self.unit)
        self.is_live = visit.n == visit.head and visit.may_write
        self.pause = own_pause(visit)
        self.prompt = turn.prompt() if self.is_live else Prompt()
        self.ready = turn.ready if self.is_live else []
        has_unit = self.is_live and self.unit
        self.unit_prompt = turn.unit_prompt(self.unit) if has_unit else Prompt()
        self.attacks = turn.attacks(self.unit) if has_unit else []
        self.form = form_at(visit, turn) if self.is_live and visit.address["order"] else None

    def controls(self, choices: Iterable[Choice], unit: str = "") -> list[Control]:
        return [control(self.turn, choice, self.rest.but(unit=unit)) for choice in choices]

    def passes(self, sides: Iterable[str]) -> list[Control]:
        """A link to hand the computer to each of those sides that is played at it."""
        others = [side for side in sides if side != self.seat]
        if not others or self.seat not in self.visit.view.sides:
            return []
        here = seats.at_this_computer(self.visit)
        return [
            Control(f"Pass to {self.visit.title_of(side)}", self.rest.to("seats", to=side))
            for side in others
            if side in here
        ]
