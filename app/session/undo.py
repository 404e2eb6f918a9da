"""Takes back a seat's last order, and says what going back any further would cost."""

from weakref import WeakKeyDictionary

from decklog.domain.errors import Refused
from decklog.domain.log.lanes import holds_only_notes
from decklog.domain.play import withdrawals
from decklog.domain.play.orders import order_in_words
from decklog.domain.words import counted, listed
from decklog.projections.logbook import Logbook
from decklog.service import commands
from decklog.session.session import Session, Written

_CORRECTIONS = ("state.corrected", "rules.amended")
_latest: WeakKeyDictionary[Logbook, dict[str, tuple[str, str]]] = WeakKeyDictionary()
"""Each seat's last answer from `undoable`, with the link of the entry that it was for."""


def undoable(session: Session) -> str:
    """The order that `undo` would take back, in words. It is blank if there is none."""
    view = session.view()
    if view.withdrawable is None:
        return ""
    answers = _latest.setdefault(session.log, {})
    link, words = answers.get(session.seat, ("", ""))
    if link != view.link:
        try:
            record = withdrawals.last_order(session.log, view, session.seat, session.backend.player)
            words = order_in_words(view.game, record.given.order)
        except Refused:
            words = ""
        answers[session.seat] = view.link, words
    return words


def undo(session: Session, key: str | None = None, expect: int | None = None) -> Written:
    return session.submit(commands.Withdraw(), key, expect)


def losses(session: Session, after: int) -> str:
    """Says what a rewind to that entry, or a retype of it, would undo.

    It is blank if no order or correction stands after it, and no play is hidden from the seat.
    """
    later = [line for line in session.lines(after) if line.n > after and not line.undone]
    counts = {
        "later order": sum(line.kind == "order.given" for line in later),
        "correction": sum(line.kind in _CORRECTIONS for line in later),
    }
    lost = listed(counted(count, what) for what, count in counts.items() if count)
    if any(line.event is None and not holds_only_notes(line.lane) for line in later):
        unseen = "any later orders that you cannot see"
        lost = f"{lost}, besides any that you cannot see" if lost else unseen
    return lost and f"This undoes {lost}."
