"""Turns a rule set's offers and buttons into the console's links and buttons."""

from typing import Any, NamedTuple

import msgspec

from decklog.console.address import Address
from decklog.console.templating import as_json
from decklog.console.visit import Visit
from decklog.domain.errors import BadInput
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.map_input import Button, Choice
from decklog.domain.offers import Offer, Order
from decklog.domain.play.orders import read_order
from decklog.session.moment import Pause
from decklog.session.turn import Turn, label_of


class Control(NamedTuple):
    """A `link` to follow, or else an `act` to do. With a `warning` it is grave."""

    label: str
    link: Address | None = None
    act: str = ""
    values: dict[str, Any] | None = None
    help: str = ""
    warning: str = ""


def turn_of(visit: Visit, unit: str = "", side: str = "") -> Turn:
    """The turn of the side that the visitor gives orders for. An umpire's follows the unit."""
    turn = Turn(visit.session, visit.head, side or visit.address["side"])
    if unit and turn.sides[1:] and not turn.offers(unit):
        others = (Turn(visit.session, visit.head, each) for each in turn.sides)
        return next((each for each in others if each.offers(unit)), turn)
    return turn


def own_pause(visit: Visit) -> Pause | None:
    """The throw, card or choice that this seat is asked for, if any."""
    pause, seat = visit.moment.waiting, visit.session.seat
    is_live = visit.n == visit.head and visit.may_write
    if not (pause and is_live) or pause.secret or pause.kind == "witness":
        return None
    return pause if pause.side in (seat, PLAYER) or seat in (UMPIRE, PLAYER) else None


def at_rest(address: Address) -> Address:
    """The same screen with no unit selected, and no order begun."""
    return address.but(
        unit="",
        order="",
        label="",
        run="",
        run_to="",
        side="" if address["side"] == "umpire" else address["side"],
    )


def drafting(address: Address, order: Order, label: str = "") -> Address:
    return address.but(order=as_json(order), label=label)


def control(turn: Turn, choice: Choice, address: Address) -> Control:
    """An offer opens its form, unless there is nothing to ask."""
    side = turn.seat if turn.sides else ""
    if isinstance(choice, Button):
        orders, text = choice.orders, choice.help
    else:
        orders, text = (choice.order,), choice.text.replace("`", "")
    warning = next(filter(None, map(turn.warning, orders)), "")
    if isinstance(choice, Offer) and turn.fields(choice):
        link = drafting(address, choice.order, label_of(choice))
        return Control(label_of(choice), link.but(side=side), help=text, warning=warning)
    values = {"orders": orders, "side": side}
    return Control(label_of(choice), None, "orders.give", values, text, warning)


def order_in(turn: Turn, typed: object) -> Order:
    """The order in an address or a button, as JSON or as the fields of that."""
    try:
        fields = msgspec.json.decode(typed) if isinstance(typed, str) else typed
        return read_order(turn.view.game, msgspec.convert(fields, dict[str, Any]))
    except msgspec.DecodeError:
        raise BadInput("That is not an order.") from None
