"""When the umpire may go on without a side. The referee and the audit both ask here."""

from decklog.domain.campaign import CampaignState
from decklog.domain.deadline import times_in_words
from decklog.domain.errors import Refused
from decklog.domain.log.lanes import OPEN, UMPIRE
from decklog.domain.play import orders

MOST_STEPS = 50
"""How many steps one command ends for a side, in case a rule set does not count its turns."""


def missing_sides(view: CampaignState, time: str) -> tuple[str, ...]:
    """The sides whose deadline has passed by then. It raises `Refused` if there are none."""
    deadline = view.deadline
    if deadline is None:
        raise Refused("This campaign has no deadline, so it waits for every side.")
    if not deadline.since:
        raise Refused("The campaign is not waiting for any side.")
    if missing := deadline.overdue(time):
        return missing
    due = times_in_words({side: deadline.due(side) for side in deadline.since})
    raise Refused(f"The deadline has not passed. It is {due}.")


def standing_order(view: CampaignState, side: str, reader: str) -> orders.Checked:
    """The order that ends a side's step with no new orders, or `Refused` with the reason.

    The `view` is that side's. The rules' own reason may be one of its secrets, and so is not for
    every `reader`.
    """
    title, system = view.game.title_of(side), view.game.current.system
    if waiting := view.waiting:
        raise Refused(
            f"An order is waiting for {view.game.title_of(waiting.seat)}, and must be answered "
            "first. The umpire may answer it from that seat."
        )
    if not system.standing_orders:
        raise Refused(
            f"The {system.name} rules have no order that only ends a step. "
            f"The umpire may give the orders of {title}, or hand that side to the automaton."
        )
    why, may_know = "", reader in (side, UMPIRE) or not view.game.keeps_secrets()
    for order in system.standing_orders:
        try:
            if (checked := orders.check(view, side, order)).lane == OPEN:
                return checked
        except Refused as refusal:
            why = f" {refusal}" if may_know and len(system.standing_orders) == 1 else ""
    cost = "" if may_know else " Taking that seat shows its secrets."
    raise Refused(
        f"{title} has a decision to make, which standing orders cannot.{why} "
        f"The umpire may make it from that side's seat.{cost}"
    )
