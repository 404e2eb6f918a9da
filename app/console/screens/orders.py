"""Giving orders, by a click on the map, a button or a form, and answering what the game asks."""

from collections.abc import Sequence
from contextlib import suppress

from decklog.console.address import Address
from decklog.console.screens.controls import at_rest, drafting, order_in, turn_of
from decklog.console.visit import Visit, act
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadInput, DecklogError, OutOfDate
from decklog.domain.log.events import FAIR_ONLY, DiceMode
from decklog.domain.offers import Order, unit_field
from decklog.domain.schema import conform, plain
from decklog.service import commands
from decklog.session import undo as undoing
from decklog.session.turn import Turn, is_routine, label_of, target_of

_MOVED_ON = "Play moved on before that arrived, so it was not done. Look again."


@act
def click(visit: Visit) -> Address:
    """With a unit selected, a click means an order if it can. Otherwise it selects."""
    values, address = visit.values, visit.address
    at, other = Point(conform(values["x"], int), conform(values["y"], int)), str(values["on"])
    selected = str(values["dragged"] or address["unit"])
    rest, turn = at_rest(address), turn_of(visit, selected)
    if address["order"] and visit.may_write and visit.n == visit.head:
        with suppress(BadInput):  # The form's order may belong to a battle that has since ended.
            if changed := turn.pointed_in_form(order_in(turn, address["order"]), at):
                return drafting(address, changed, address["label"])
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
    if attacks := [each for each in turn.attacks(unit) if target_of(each.order) == other]:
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
    """Takes back the last order, or all that the last button gave, as far as that is allowed."""
    session, expect = visit.session, visit.expect()
    is_a_run = visit.address.number("run_to") == visit.head
    for i in range(visit.address.number("run") if is_a_run else 1):
        if i and not undoing.undoable(session):
            break
        expect = undoing.undo(session, visit.key and f"{visit.key}/{i}", expect).head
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
    session, expect, given = turn.giver, visit.expect(), 0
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
        expect, given = written.head, given + 1
        if any(line.event and line.event.get("automaton") for line in written.lines):
            break  # The automaton has replied, so what follows would be given blind.
    if visit.view.dice == FAIR_ONLY and not is_routine(orders[0]):
        address = address.but(dice="")  # Consent to one's own dice is for one order at a time.
    unit = address["unit"]
    is_waiting = unit and unit in Turn(visit.session, expect, turn.seat).ready and len(orders) == 1
    is_same_step = is_waiting and unit == getattr(orders[0], unit_field(type(orders[0])), "")
    address = address if is_same_step else at_rest(address)
    return address.but(run=given, run_to=expect) if given > 1 else address
