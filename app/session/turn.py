"""What one seat may do now, as its rule set would have a screen offer it."""

from collections.abc import Mapping
from datetime import date
from functools import cache, cached_property
from typing import Any

from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadField, BadInput
from decklog.domain.kit import GameOrder
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.map_input import Choice, Outlook, Prompt, choices_in
from decklog.domain.offers import Offer, Order, OrderField, unit_field
from decklog.domain.play import orders
from decklog.domain.scene import Spot
from decklog.domain.schema import conform, plain
from decklog.domain.words import spoken
from decklog.session.last_battle import last_battle
from decklog.session.session import Session


class Turn:
    """The orders of one `seat` at entry `head`, read from that seat's own view.

    The umpire, and a player of no side in a game without secrets, give orders for a `side` that is
    to move: the one that is named, or else the first.
    """

    def __init__(self, session: Session, head: int, side: str = "") -> None:
        own = session.view(head)
        stands_in = session.seat == UMPIRE or (
            session.seat == PLAYER and not own.game.keeps_secrets()
        )
        self.sides = own.game.to_move() if stands_in else ()
        """The sides that the session may give orders for, besides itself."""
        self.seat = side if side in (*self.sides, session.seat) else (*self.sides, session.seat)[0]
        self.giver = session if self.seat in (session.seat, PLAYER) else session.seen_by(self.seat)
        self.view = own if self.seat == session.seat else session.log.view(self.seat, head)
        game = self.view.game.current
        self._system, self._input = game.system, game.system.map_input
        self._as = game.state, game.giver(self.seat)
        self._log = session.log
        self._warnings: dict[str, str] = {}
        self.offers = cache(lambda unit: orders.offers(self.view, self.seat, unit))
        """The legal orders for a unit, or with a blank, those that are for none."""

    @cached_property
    def is_to_move(self) -> bool:
        view = self.view
        is_able = not (view.waiting or view.lacks_secrets_of(self.seat))
        return is_able and self.seat in view.game.to_move()

    def prompt(self) -> Prompt:
        ask = self._input.prompt if self.is_to_move else self._input.idle_prompt
        prompt = ask(*self._as, self.offers(""))
        if result := last_battle(self._log, self.seat, self.view):
            return prompt.but(notes={"The last battle": result, **prompt.notes}, needs_notes=True)
        return prompt

    def unit_prompt(self, unit: str) -> Prompt:
        if not (offers := self.offers(unit)):
            return Prompt()
        return (
            self._input.unit_prompt(*self._as, unit, offers)
            if self.is_to_move
            else Prompt(more=offers)
        )

    @cached_property
    def ready(self) -> list[str]:
        """The units that are waiting for an order."""
        if not self.is_to_move:
            return []
        if (ready := self._input.ready(*self._as)) is not None:
            return list(ready)
        every = self.view.game.offers(self.seat)
        return list(dict.fromkeys(unit for offer in every for unit in offer.units()))

    def attacks(self, unit: str) -> list[Offer]:
        """An offer for each of a unit's weapons against each of its targets."""
        return [
            offer.but(order=offer.order.but(target=target))
            for offer in (self.offers(unit) if unit else ())
            for target in offer.choices.get("target", ())
        ]

    def pointed(self, unit: str, at: Point) -> Order | None:
        """The order that a click on the map means, for a unit or for none."""
        return self._input.pointed(*self._as, unit, at) if self.is_to_move else None

    def pointed_at(self, unit: str, other: str) -> Order | None:
        return self._input.pointed_at(*self._as, unit, other) if self.is_to_move else None

    def pointed_in_form(self, order: Order, at: Point) -> Order | None:
        """The form may be open out of turn, as the umpire's own are."""
        return self._input.pointed_in_form(*self._as, order, at)

    def option_marks(self) -> Mapping[str, Spot]:
        """The places on the map that would answer a choice for which this seat is awaited."""
        waiting = self.view.waiting
        if not (waiting and waiting.question and waiting.seat == self.seat):
            return {}
        return self._input.option_marks(self._as[0], waiting.question.options)

    def offer_of(self, order: Order, label: str, unit: str) -> Offer | None:
        """The offer that an order was begun from, with that order in it, if it still stands."""
        prompt = self.unit_prompt(unit) if unit else self.prompt()
        every = (
            *choices_in(prompt),
            *self.offers(unit),
            *(choices_in(self.prompt()) if unit else ()),
        )
        alike = [
            each for each in every if isinstance(each, Offer) and each.order.kind == order.kind
        ]
        alike.sort(key=lambda offer: label_of(offer) != label)
        return alike[0].but(order=order) if alike else None

    def fields(self, offer: Offer) -> list[OrderField]:
        """The fields to ask for. The unit's own is left out, unless there is a choice of units."""
        named = unit_field(type(offer.order)) if len(offer.units()) == 1 else ""
        return [
            f for f in self._system.order_form(*self._as, offer) if f.name != named or f.control
        ]

    def filled(self, order: Order, values: Mapping[str, Any]) -> Order:
        """The order with a form's values put in. A field that is left blank is not given."""
        if isinstance(order, GameOrder):
            values = order.filled(*self._as, values)
        every = plain(order) | dict(values)
        given = {k: v for k, v in every.items() if k != "kind" and v not in ("", None)}
        try:
            return conform(given, type(order))
        except BadField as fault:
            raise BadInput(str(fault)) from None

    def checked(self, order: Order) -> Order:
        dated = self.view.game.dated(self.seat, order, date.today().isoformat())
        return orders.check(self.view, self.seat, dated).order

    def warning(self, order: Order) -> str:
        """The question to ask first, if any. Several buttons may have the same order."""
        if isinstance(order, GameOrder) and (key := repr(order)) not in self._warnings:
            self._warnings[key] = order.warning(*self._as)
        return self._warnings.get(repr(order), "")

    def outlook(self, checked: Order) -> Outlook | None:
        return checked.outlook(*self._as) if isinstance(checked, GameOrder) else None


def is_routine(order: Order) -> bool:
    return isinstance(order, GameOrder) and order.routine


def target_of(order: Order) -> str:
    return str(getattr(order, "target", None) or "")


def label_of(choice: Choice) -> str:
    return choice.label or (spoken(choice.order.kind) if isinstance(choice, Offer) else "")
