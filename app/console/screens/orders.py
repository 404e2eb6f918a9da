"""Giving orders: what a click on the map means, the form for an order, and its odds."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from decklog.analysis.preview import Preview, glance_at
from decklog.analysis.results import per_cent
from decklog.console.address import Address
from decklog.console.fields import form_of
from decklog.console.screens.controls import Control, at_rest, drafting, order_in, turn_of
from decklog.console.templating import as_json
from decklog.console.visit import Visit, act, panel
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadInput, DecklogError, OutOfDate
from decklog.domain.log.events import FAIR_ONLY, DiceMode
from decklog.domain.offers import Offer, Order, OrderField, unit_field
from decklog.domain.scene import Shape
from decklog.domain.schema import conform, plain
from decklog.service import commands
from decklog.session import undo as undoing
from decklog.session import what_if
from decklog.session.turn import Turn, is_routine, label_of

_MOST_ODDS = 4
_MOVED_ON = "Play moved on before that arrived, so it was not done. Look again."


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

    @property
    def has_odds(self) -> bool:
        return bool(getattr(self.order, "target", None)) or not is_routine(self.order)


def form_at(visit: Visit, turn: Turn) -> Form | None:
    """The form that the address asks for, unless its order is no longer on offer."""
    address = visit.address
    try:
        begun = order_in(turn, address["order"])
    except BadInput:
        return None
    if not (offer := turn.offer_of(begun, address["label"], address["unit"])):
        return None
    name, order, fault = f"order {address['order']} {address['label']}", begun, ""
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
    )


def _as_filled(turn: Turn, offer: Offer, typed: dict[str, object]) -> Order:
    """The order that the form would send: what has been `typed`, and the rest as it is shown."""
    shown = {field.name: field.value for field in form_of(offer.order, turn.fields(offer))}
    order = turn.filled(offer.order, shown | typed)
    asked = form_of(order, turn.fields(offer.but(order=order)))
    return turn.filled(offer.order, {f.name: typed.get(f.name, f.value) for f in asked})


def _other_weapons(turn: Turn, address: Address, offer: Offer) -> list[Control]:
    target = getattr(offer.order, "target", None)
    others = (o for o in turn.attacks(address["unit"]) if getattr(o.order, "target", "") == target)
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
            found, target = (
                what_if.odds(turn.giver, plain(form.order)),
                getattr(form.order, "target", ""),
            )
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
        target = str(getattr(order, "target", ""))
        return visit.render(
            "odds", target=target, glance=glance_at(turn.view, turn.seat, order, target)
        )
    return Markup()


@act
def click(visit: Visit) -> Address:
    """With a unit selected, a click means an order if it can. Otherwise it selects."""
    values, address = visit.values, visit.address
    at, other = Point(conform(values["x"], int), conform(values["y"], int)), str(values["on"])
    selected = str(values["dragged"] or address["unit"])
    rest, turn = at_rest(address), turn_of(visit, selected)
    for option, mark in turn.option_marks().items() if visit.n == visit.head else ():
        if visit.may_write and at.range_to(mark.at) <= 2 * mark.radius:
            _submit(visit, commands.GiveAnswer(option))
            return rest
    if other and other == selected:
        return rest.but(unit=other) if values["dragged"] or address["order"] else rest
    if visit.n < visit.head or not visit.may_write:
        return rest.but(unit=other)
    unit = selected if selected and turn.offers(selected) else ""
    here = rest.but(unit=unit)
    if attacks := [
        each for each in turn.attacks(unit) if getattr(each.order, "target", "") == other
    ]:
        begun = [each for each in attacks if label_of(each) == address["label"]] or attacks
        if not (attacks[1:] or address["order"]) and is_routine(attacks[0].order):
            return _give(visit, turn, [attacks[0].order], here)
        return drafting(here, begun[0].order, label_of(begun[0]))
    order = turn.pointed_at(unit, other) if other else None
    if order is None and not (other and (not unit or turn.offers(other))):
        order = turn.pointed(unit, at)
    if order is None:
        if unit and not other and turn.unit_prompt(unit).marks and not turn.attacks(unit):
            visit.say(f"{unit} cannot go there now.")
            return here
        return rest.but(unit=other)
    if is_routine(order) and not turn.warning(order):
        return _give(visit, turn, [order], here)
    return drafting(here, order)


@act
def give(visit: Visit) -> Address:
    """Gives the orders that are on a button."""
    turn = turn_of(visit, side=visit.values["side"])
    try:
        orders = [order_in(turn, each) for each in visit.values["orders"]]
    except BadInput:
        if visit.expect() != visit.head:
            raise OutOfDate(_MOVED_ON) from None
        raise
    return _give(visit, turn, orders, visit.address.but(order="", label=""))


@act
def confirm(visit: Visit) -> Address:
    """Gives the order that is in the form."""
    turn = turn_of(visit, visit.address["unit"])
    order = turn.filled(order_in(turn, visit.address["order"]), visit.values)
    return _give(visit, turn, [order], visit.address.but(order="", label=""))


@act
def answer(visit: Visit) -> None:
    faces = (str(face) for name, face in visit.values.items() if name.startswith("die "))
    _submit(visit, commands.GiveAnswer(visit.values["text"] or " ".join(faces)))


@act
def consent(visit: Visit) -> None:
    _submit(visit, commands.Consent(bool(visit.values["agree"])))


@act
def undo(visit: Visit) -> Address:
    undoing.undo(visit.session, visit.key, visit.expect())
    return at_rest(visit.address)


def dice_for(visit: Visit) -> DiceMode:
    """Whose dice the player has chosen, which are at first the campaign's."""
    chosen = visit.address["dice"] or visit.view.dice
    return "table" if chosen == "table" else "fair"


def _submit(visit: Visit, command: commands.Command) -> None:
    try:
        visit.submit(command, visit.expect())
    except OutOfDate:
        raise OutOfDate(_MOVED_ON) from None


def _give(visit: Visit, turn: Turn, orders: Sequence[Order], address: Address) -> Address:
    """Gives orders in turn. The unit stays selected if it still waits for another."""
    session, expect = turn.giver, visit.expect()
    for i, order in enumerate(orders):
        if i and not Turn(visit.session, expect, turn.seat).is_to_move:
            break
        dice = None if is_routine(order) and visit.view.dice == FAIR_ONLY else dice_for(visit)
        outlook = None
        with suppress(DecklogError):  # The referee will say what is wrong with it.
            outlook = None if i else turn.outlook(turn.checked(order))
        try:
            command, key = commands.GiveOrder(plain(order), dice), visit.key and f"{visit.key}/{i}"
            written = session.submit(command, key, expect)
        except OutOfDate:
            raise OutOfDate(_MOVED_ON) from None
        if outlook and is_routine(order):
            visit.say(outlook.text)
        expect = written.head
        if any(line.event and line.event.get("automaton") for line in written.lines):
            break  # The automaton has replied, so what follows would be given blind.
    if visit.view.dice == FAIR_ONLY and not is_routine(orders[0]):
        address = address.but(dice="")  # Consent to one's own dice is for one order at a time.
    unit = address["unit"]
    is_waiting = unit and unit in Turn(visit.session, expect, turn.seat).ready and len(orders) == 1
    is_same_step = is_waiting and unit == getattr(orders[0], unit_field(type(orders[0])), "")
    return address if is_same_step else at_rest(address)
