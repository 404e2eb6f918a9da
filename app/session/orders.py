"""Gives a seat's orders and answers, and lists those that are legal."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, get_args
from warnings import warn

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import Advice, BadInput, Refused
from decklog.domain.log.events import BattleEnded, CampaignDice, DiceMode
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.play import orders
from decklog.domain.schema import plain
from decklog.domain.system import Offer, Order
from decklog.domain.words import find_name, listed
from decklog.service import commands
from decklog.session.session import Session, Written
from decklog.session.undo import losses
from decklog.store.rows import CommandResult


def give(
    session: Session,
    order: dict[str, Any],
    dice: DiceMode | None,
    key: str | None = None,
    expect: int | None = None,
) -> Written:
    return session.submit(commands.GiveOrder(order, checked_dice(dice)), key, expect)


def play(
    session: Session,
    most: int | None,
    side: str | None,
    dice: DiceMode | None = None,
    battle: bool = False,
) -> Written:
    """Has the automaton give so many orders, or all that it can, and commits each by itself."""
    if most is not None and most < 0:
        raise BadInput(f"The automaton cannot give {most} orders.")
    if battle and not session.view().game.battle:
        raise Refused("No battle is being fought under another rule set.")
    command = commands.PlayAutomaton(_playable(session, side), checked_dice(dice))
    first = session.head + 1
    for _ in count() if most is None else range(most):
        result = session.backend.submit(session.seat, command)
        if result.last < result.first or (battle and _ends_a_battle(session, result)):
            break
    return session.written(first, session.head)


def _ends_a_battle(session: Session, result: CommandResult) -> bool:
    lines = session.written(result.first, result.last).lines
    return any(line.kind == BattleEnded.__struct_config__.tag for line in lines)


def _playable(session: Session, side: str | None) -> tuple[str, ...]:
    sides = session.about.sides
    if side is None and session.backend.player and session.side in sides:
        side = session.side
    if side is None:
        return sides or (PLAYER,)
    if not sides:
        raise Refused("This campaign has no sides.")
    return (find_name(side, sides, "side"),)


def as_typed(order: Order | Mapping[str, Any] | str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """An order as a mapping with a `kind`, however it was given."""
    typed = {"kind": order} if isinstance(order, str) else order
    return (plain(typed) if isinstance(typed, Order) else dict(typed)) | dict(fields)


def spoken_answer(value: Iterable[object]) -> str:
    """Joins the parts of an answer, such as the faces of a throw, into one text."""
    parts = (
        item for part in value for item in (part if isinstance(part, list | tuple) else [part])
    )
    return " ".join(map(str, parts))


def retype(
    session: Session,
    value: str,
    entry: int | None = None,
    reason: str = "mistyped",
    key: str | None = None,
) -> Written:
    """Puts right a die or card that was typed in, and warns of any play that this undoes."""
    written = session.submit(commands.Retype(value, reason, entry), key)
    for line in written.lines:
        mistyped = line.event and line.kind == "campaign.rewound" and line.event["mistyped"]
        if mistyped and (advice := losses(session, mistyped, line.n - 1)):
            if not session.view(line.n - 1).waiting:
                advice += f" To bring them back, rewind to entry {line.n - 1}."
            warn(Advice(advice), stacklevel=3)
    return written


def checked_dice(dice: DiceMode | None) -> DiceMode | None:
    """Checks the choice of dice for one order."""
    _check_among(dice, get_args(DiceMode))
    return dice


def campaign_dice(dice: CampaignDice | None, usual: CampaignDice = "fair") -> CampaignDice:
    """Checks the choice of dice for a new campaign."""
    _check_among(dice, get_args(CampaignDice))
    return dice or usual


def _check_among(dice: str | None, kinds: tuple[str, ...]) -> None:
    if dice not in (None, *kinds):
        raise BadInput(f'The dice are {listed(kinds, "or")}, not "{dice}".')


def offers(session: Session) -> list[Offer]:
    """The seat's legal orders. The umpire has those of the side he stands in for, then his own."""
    view, seat = _acting(session)
    found = orders.offers(view, seat)
    if session.seat != UMPIRE or seat == UMPIRE:
        return found
    for_the_side = [each for each in found if not view.game.allows_at_any_time(UMPIRE, each.order)]
    return for_the_side + orders.offers(session.view(), UMPIRE)


def is_to_move(session: Session) -> bool:
    """Whether the game waits for this seat, or for the side that it stands in for."""
    view = session.view()
    return orders.acting_seat(view, session.seat) in view.game.to_move()


def _acting(session: Session) -> tuple[CampaignState, str]:
    """The seat that this one gives orders for, which an umpire stands in for, and its view."""
    view = session.view()
    seat = orders.acting_seat(view, session.seat)
    return session.log.view(seat, view.head), seat
