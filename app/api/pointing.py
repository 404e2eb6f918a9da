"""Turns clicks on a map into orders."""

from datetime import date
from typing import Any, NamedTuple

from decklog.analysis.preview import at_a_glance
from decklog.api.seat import Seat
from decklog.domain.boards.open_table import Point
from decklog.domain.campaign import Campaign
from decklog.domain.play import orders
from decklog.domain.scene import Shape
from decklog.domain.schema import plain
from decklog.domain.system import Offer

_MOST_TARGETS = 16


class Target(NamedTuple):
    name: str
    order: dict[str, Any]
    odds: str


class Picked(NamedTuple):
    """What one unit may do now. With no `offers` it is not this seat's to order."""

    offers: list[Offer]
    reach: tuple[Shape, ...]
    targets: list[Target]


def pick(handle: Seat, unit: str) -> Picked:
    view, seat = _acting(handle)
    offers = [mine for offer in orders.offers(view, seat) if (mine := _for_unit(offer, unit))]
    if not offers:
        return Picked([], (), [])
    aims = [
        plain(o.order) | {"target": name} for o in offers for name in o.choices.get("target", ())
    ]
    today = date.today().isoformat()
    targets = [
        Target(a["target"], a, at_a_glance(view, seat, a, today)) for a in aims[:_MOST_TARGETS]
    ]
    game = view.game.current
    return Picked(
        offers, tuple(game.system.map_input.reach(game.state, game.side_of(seat), unit)), targets
    )


def point(handle: Seat, unit: str, at: Point) -> dict[str, Any] | None:
    """The order that a click means, for that unit or for none."""
    view, seat = _acting(handle)
    game = view.game.current
    if view.waiting or seat not in view.game.to_move():
        return None
    order = game.system.map_input.pointed(game.state, game.side_of(seat), unit, at)
    return dict(plain(order)) if order else None


def _acting(handle: Seat) -> tuple[Campaign, str]:
    view = handle._log.view(handle._seat)
    seat = orders.acting_seat(view, handle._seat)
    return handle._log.view(seat, view.head), seat


def _for_unit(offer: Offer, unit: str) -> Offer | None:
    """An order for a unit names it in its first field."""
    for field in offer.order.__struct_fields__[:1]:
        if (
            unit in (getattr(offer.order, field), *offer.choices.get(field, ()))
            and field != "target"
        ):
            return offer.but(order=offer.order.but(**{field: unit}))
    return None
