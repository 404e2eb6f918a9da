"""The form for an order that is being made, and its odds."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from decklog.analysis.preview import Preview, glance_at
from decklog.analysis.results import per_cent
from decklog.console.address import Address
from decklog.console.fields import form_of
from decklog.console.screens.controls import Control, drafting, order_in, turn_of
from decklog.console.templating import as_json
from decklog.console.visit import Visit, panel
from decklog.domain.errors import BadInput, DecklogError
from decklog.domain.offers import Offer, Order, OrderField, unit_field
from decklog.domain.scene import Shape
from decklog.domain.schema import plain
from decklog.session import what_if
from decklog.session.turn import Turn, is_routine, label_of, target_of

_MOST_ODDS = 4


class Form(NamedTuple):
    """An order that is being made, as it now stands. `fault` says why it could not be given."""

    name: str
    title: str
    label: str
    help: str
    order: Order
    fields: Sequence[OrderField]
    alternatives: Sequence[Control]
    fault: str = ""
    warning: str = ""
    outlook: str = ""
    marks: Sequence[Shape] = ()
    version: str = ""
    """Its odds are worked out again whenever this changes."""
    basis: str = ""
    """The order that it was begun from."""

    @property
    def has_odds(self) -> bool:
        return bool(target_of(self.order)) or not is_routine(self.order)


def form_at(visit: Visit, turn: Turn) -> Form | None:
    """The form that the address asks for, unless its order is no longer on offer."""
    address = visit.address
    try:
        begun = order_in(turn, address["order"])
    except BadInput:
        return None
    if not (offer := turn.offer_of(begun, address["label"], address["unit"])):
        return None
    name, order, fault = f"order {begun.kind} {label_of(offer)} {address['unit']}", begun, ""
    try:
        order = _as_filled(turn, offer, visit.draft(name))
        outlook = turn.outlook(turn.checked(order))
    except DecklogError as refusal:
        outlook, fault = None, str(refusal) if visit.draft(name) else ""
    label = label_of(offer)
    try:
        asked = turn.fields(offer.but(order=order))
    except DecklogError:
        order, asked = begun, turn.fields(offer)
    unit = getattr(order, unit_field(type(order)), "")
    return Form(
        name,
        f"{unit}: {label[:1].lower()}{label[1:]}" if unit and unit == address["unit"] else label,
        label,
        offer.text.replace("`", ""),
        order,
        form_of(order, asked),
        _other_weapons(turn, address, offer.but(order=order)),
        fault,
        "" if fault else turn.warning(order),
        outlook.text if outlook else "",
        outlook.marks if outlook else (),
        f"{visit.head} {as_json(order)}",
        address["order"],
    )


def _as_filled(turn: Turn, offer: Offer, typed: dict[str, object]) -> Order:
    """The order that the form would send: what has been `typed`, and the rest as it is shown."""
    shown = {field.name: field.value for field in form_of(offer.order, turn.fields(offer))}
    order = turn.filled(offer.order, shown | typed)
    asked = form_of(order, turn.fields(offer.but(order=order)))
    return turn.filled(offer.order, {f.name: typed.get(f.name, f.value) for f in asked})


def _other_weapons(turn: Turn, address: Address, offer: Offer) -> list[Control]:
    target = target_of(offer.order)
    others = (o for o in turn.attacks(address["unit"]) if target_of(o.order) == target)
    return [
        Control(f"{label_of(each)} instead", drafting(address, each.order, label_of(each)))
        for each in others
        if label_of(each) != label_of(offer)
    ]


@panel
def odds(visit: Visit) -> Markup:
    """The odds of the whole order that is in the form."""
    turn = turn_of(visit, visit.address["unit"])
    with suppress(DecklogError):  # The form says what is wrong with the order.
        if form := form_at(visit, turn):
            found, target = what_if.odds(turn.giver, plain(form.order)), target_of(form.order)
            rows = [(f"Some harm to {target}", found.changed.get(target, 0))] if target else []
            rows += _likeliest(found, visit.address["unit"], target)[:_MOST_ODDS]
            return visit.render("odds", odds=found, rows=rows, per_cent=per_cent)
    return Markup()


def _likeliest(found: Preview, unit: str, target: str) -> list[tuple[str, Fraction]]:
    """What an attack does to its target comes first, since its first throw may be one of many."""
    changes = sorted((c for c in found.changes if c.of == target), key=lambda c: -c.chance)
    if not changes:
        return list(found.news.items() or found.first_odds.items())
    news = [(text, p) for text, p in found.news.items() if not (unit and text.startswith(unit))]
    return news or [(f"{each.what}: {each.after}", each.chance) for each in changes]


@panel
def glance(visit: Visit) -> Markup:
    """An attack's chances in a few words, for the list of targets."""
    turn = turn_of(visit, visit.address["unit"])
    with suppress(DecklogError):
        order = order_in(turn, visit.address["order"])
        target = target_of(order)
        return visit.render(
            "odds", target=target, glance=glance_at(turn.view, turn.seat, order, target)
        )
    return Markup()
