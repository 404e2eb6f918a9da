"""Takes back a seat's last order, and says what going back any further would cost."""

from collections import Counter
from functools import cache
from weakref import WeakKeyDictionary

from decklog.domain.errors import Refused
from decklog.domain.log.lanes import belongs_to, holds_only_notes, owner_of
from decklog.domain.narration.lines import SEALED, LogLine
from decklog.domain.play import withdrawals
from decklog.domain.play.orders import order_in_words
from decklog.domain.words import counted, listed
from decklog.projections.logbook import Logbook
from decklog.service import commands
from decklog.session.session import Session, Written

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


def losses(session: Session, after: int, through: int | None = None) -> str:
    """Says what a rewind to entry `after`, or a retype of it, would undo.

    It is blank if no order or correction stands after it, and no play is hidden from the seat.
    With `through`, it is told of the log as it stood at that entry.
    """
    through = through or session.head
    view_of = cache(lambda seat: session.log.view(seat, through))

    def stands(line: LogLine) -> bool:
        is_opened = line.event and not belongs_to(session.seat, line.lane)
        view = view_of(owner_of(line.lane) if is_opened else session.seat)
        return line.n > after and not (view.is_undone(line.n) or holds_only_notes(line.lane))

    later = Counter(line.kind for line in session.lines(after, through) if stands(line))
    counts = {
        "later order": later["order.given"],
        "correction": later["state.corrected"] + later["rules.amended"],
    }
    lost = listed(counted(count, what) for what, count in counts.items() if count)
    if later[SEALED]:
        unseen = "any later orders that you cannot see"
        lost = f"{lost}, besides any that you cannot see" if lost else unseen
    return lost and f"This undoes {lost}."
