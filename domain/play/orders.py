"""An order, from the check that it is legal to the running of its rules."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec

from decklog.domain.campaign import CampaignState
from decklog.domain.chance.notation import has_d666
from decklog.domain.chance.table import Source
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.game import Game, staged
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE
from decklog.domain.play import by_hand, free, free_cards, free_rolls
from decklog.domain.schema import conform
from decklog.domain.system import Offer, Order
from decklog.domain.words import find_name, listed


class Checked(Frozen):
    """A legal order, with the lane that it goes in and the version of the rules that run it."""

    order: Order
    lane: str
    version: int


def read_order(game: Game, typed: Mapping[str, object]) -> Order:
    """The order that a mapping describes: its `kind`, and its fields."""
    fields = dict(typed)
    kind = str(fields.pop("kind", ""))
    if kind in free.FREE_ORDERS:
        return _read_free_order(kind, fields)
    kinds = _kinds(game.current.system.orders)
    kind = find_name(kind, kinds, "order")
    try:
        return conform(fields, kinds[kind])
    except BadField as fault:
        raise BadInput(
            f'In the "{kind}" order, {fault} For examples, run decklog orders.'
        ) from None


def _read_free_order(kind: str, fields: Mapping[str, object]) -> Order:
    try:
        order = conform(fields, free.FREE_ORDERS[kind])
    except BadField as fault:
        raise BadInput(f"In the {kind}, {fault}") from None
    if "purpose" in fields:
        order = order.but(purpose=str(fields["purpose"]))  # It is kept as typed, spaces and all.
    elif not isinstance(order, free.MoveCard):
        raise BadInput(f"Say what the {kind} is for.")
    return order.but(digits=has_d666(order.dice)) if isinstance(order, free.FreeRoll) else order


def recorded_order(game: Game, fields: Mapping[str, Any]) -> Order | None:
    """The order in an entry's fields, or None if today's rules have no order of that shape."""
    kinds = _kinds(game.current.system.orders) | free.FREE_ORDERS
    try:
        return msgspec.convert(fields, kinds[fields["kind"]])
    except (KeyError, TypeError, msgspec.ValidationError):
        return None


def order_in_words(game: Game, fields: Mapping[str, object]) -> str:
    match order := recorded_order(game, fields):
        case None:
            return str(fields.get("kind"))
        case free.FreeRoll():
            words = f"roll on {order.table}" if order.table else f"throw {order.dice}"
            words += f", under {order.column}" if order.column else ""
            return f"{words}, with {order.modifier:+}" if order.modifier else words
        case free.FreeDraw():
            cards = "a card" if order.count == 1 else f"{order.count} cards"
            words = f"draw {cards} from {order.deck}" if order.deck else f"draw {cards}"
            return f"shuffle and {words}" if order.shuffle else words
        case free.MoveCard():
            return f"{order.move} “{order.card}”" if order.card else f"shuffle {order.deck}"
    return game.current.system.describe(order)


@cache
def _kinds(orders: tuple[type[Order], ...]) -> dict[str, type[Order]]:
    return {str(order.__struct_config__.tag): order for order in orders}


def offers(view: CampaignState, seat: str, unit: str | None = None) -> list[Offer]:
    """The orders that the seat may give now. Only one request for consent is open at a time.

    They are those for one `unit` if it is given, or if it is blank, those that are for none.
    """
    is_out = seat in view.game.absent_seats() or view.lacks_secrets_of(seat)
    if view.waiting or view.finished or is_out:
        return []
    if unit is None:
        in_turn = view.game.offers(seat) if seat in view.game.to_move() else []
        every = in_turn + view.game.offers_at_any_time(seat)
    else:
        every = view.game.offers_for(seat, unit)
    if view.proposal is None:
        return every
    changes = ((offer, by_hand.change_in(view, seat, offer.order)) for offer in every)
    return [offer for offer, change in changes if not by_hand.needs_consent(view, seat, change)]


def acting_seat(view: CampaignState, seat: str, order: Order | None = None) -> str:
    """The umpire, and a player of no side in a game without secrets, act for the side to move.

    If several sides may move, they must say which. The umpire gives some orders in his own name.
    """
    if seat == UMPIRE and order and view.game.allows_at_any_time(seat, order):
        return seat
    stands_in = seat == UMPIRE or (seat == PLAYER and not view.game.keeps_secrets())
    to_move = view.game.to_move()
    return to_move[0] if stands_in and len(to_move) == 1 else seat


def check(view: CampaignState, seat: str, order: Order) -> Checked:
    """Refuses an illegal order, in words that tell the seat nothing beyond its view."""
    if view.waiting and view.waiting.request:
        raise Refused(f"The dice are waiting for {view.waiting.seat} to witness them.")
    if view.waiting:
        asked = view.waiting.question
        raise Refused(
            f"The order at entry {view.waiting.order} is still waiting for an answer "
            f"({asked.prompt if asked else view.waiting.kind}). "
            "Give that first, with decklog answer."
        )
    if isinstance(order, free.FreeOrder):
        return Checked(*_check_free(view, seat, order), free.VERSION)
    if view.finished:
        raise Refused(
            "This campaign has ended. It takes notes, disputes, and free rolls and cards, "
            "but no more orders."
        )
    to_move = view.game.to_move()
    if seat in view.game.absent_seats():
        raise Refused(f"The side {seat} is not in play, so it gives no orders.")
    if seat not in to_move and not view.game.allows_at_any_time(seat, order):
        if seat in (PLAYER, UMPIRE):
            seats = (*view.players, UMPIRE)
            others = (each for each in seats if view.game.allows_at_any_time(each, order))
            givers = dict.fromkeys((*to_move, *others))
            raise Refused(f"Say whose order this is: --as {listed(givers, 'or')}.")
        raise Refused(f"It is the turn of {listed(to_move, 'or')}, not of {seat}.")
    order, game = view.game.check(seat, order), view.game.current
    if proposed := game.system.proposed_battle(game.state, game.giver(seat), order):
        staged(proposed, view.systems)
    lane = game.system.lane_of(game.state, game.giver(seat), order)
    return Checked(order, view.lane_for(game.lanes.get(lane, lane)), game.system.version)


def _check_free(view: CampaignState, seat: str, order: free.FreeOrder) -> tuple[Order, str]:
    if isinstance(order, free.MoveCard):
        return free_cards.check_move(view, seat, order)
    if order.secret and view.finished:
        raise Refused("This campaign has ended and its secrets are open, so it takes no new ones.")
    if order.secret and seat == PLAYER:
        raise Refused(f"A secret {order.kind} belongs to a side. Say which, with --as SIDE.")
    lane = seat if order.secret else OPEN
    if isinstance(order, free.FreeRoll):
        return free_rolls.check(view.shelf, order), lane
    return free_cards.check_draw(view, order), lane


def run(before: CampaignState, seat: str, order: Order, lane: str, source: Source) -> None:
    """Runs an order's rules on the whole campaign as it stood before the order."""
    if isinstance(order, free.FreeRoll):
        free_rolls.carry_out(before.shelf, order, lane, source)
    elif isinstance(order, free.FreeDraw | free.MoveCard):
        free_cards.carry_out(before, seat, order, lane, source)
    else:
        before.game.conduct(seat, order, source, before.systems)
