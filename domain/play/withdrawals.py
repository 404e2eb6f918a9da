"""When a player may take back an order. The referee, the console and the audit all ask here.

The answer depends only on what the player may read, so neither an offer to undo nor a refusal
can give away a secret. Every view keeps track of what has happened since an order, in its
`withdrawable`. This module adds whose order it is, and whether its results showed anything.
"""

from itertools import takewhile

from decklog.domain.campaign import CampaignState
from decklog.domain.chance.table import AnswerNeeded
from decklog.domain.errors import Refused
from decklog.domain.log.entries import heading
from decklog.domain.log.events import Fact, OrderGiven
from decklog.domain.log.lanes import PLAYER, UMPIRE, owner_of
from decklog.domain.play import orders
from decklog.domain.play.history import History, begins_later
from decklog.domain.play.transcript import OrderRecord, Recorded, Transcript


def last_order(history: History, view: CampaignState, seat: str, player: str) -> OrderRecord:
    """The order that the seat may take back now. It raises `Refused` if there is none."""
    latest = view.withdrawable
    if latest is None:
        raise Refused(
            "There is no order to undo. You may take back your own last order until a die or card "
            "is called for, something is revealed, or someone else acts. After that, use rewind."
        )
    stands_in = seat == UMPIRE or (
        seat == PLAYER and latest.by in view.sides and not view.game.keeps_secrets()
    )
    if not (seat == latest.by or stands_in) or player != latest.player:
        giver = latest.player or latest.by
        raise Refused(f"The last order was given by {giver}, and no one else may undo it.")
    record = as_known(history, *latest.orders[-1])
    if has_revealed(record):
        raise Refused(
            f"The order at entry {record.n} has shown something that was hidden, so it cannot be "
            "undone. To go back even so, use rewind."
        )
    return record


def as_known(history: History, n: int, lane: str) -> OrderRecord:
    """An order that wrote in one lane, with the campaign as all who read that lane knew it."""
    before = history.view(owner_of(lane), n - 1)
    in_lane = (entry for entry in history.entries(n - 1) if entry.lane == lane)
    given = before.read(next(in_lane))
    assert isinstance(given, OrderGiven)
    rest = takewhile(lambda entry: not begins_later(heading(entry), n), in_lane)
    caused = [Recorded(e.n, lane, before.read(e)) for e in rest if heading(e).cause == n]
    return OrderRecord(before, n, lane, given, caused)


def has_revealed(record: OrderRecord) -> bool:
    """Whether the order's results told the readers of its lane anything that they did not know.

    They did not if it gives the same results when it is run on their view, `record.before`. But a
    search of that view always finds nothing, so the fact of an empty search says that it `reveals`.
    """
    before = record.before
    if not before.game.keeps_secrets() or {*before.secret_lanes} <= {record.lane}:
        return False
    facts = (each.event for each in record.caused if isinstance(each.event, Fact))
    order = orders.recorded_order(before.game, record.given.order)
    if order is None or any(fact.reveals for fact in facts):
        return True
    transcript = Transcript(record)
    try:
        orders.run(before, record.given.by, order, record.lane, transcript)
        transcript.finish()
    except AnswerNeeded:
        return False
    except Exception:  # A rule that looks for something that the view lacks may fail in any way.
        return True
    return False
