"""Keeps what has since been edited or withdrawn out of the log's lines."""

from collections.abc import Callable, Iterator

from decklog.domain.campaign import Campaign, read_event
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import NoteChanged
from decklog.domain.narration import notes
from decklog.domain.narration.lines import Line
from decklog.domain.notes import REVISIONS
from decklog.domain.play.history import heading
from decklog.domain.system import Weight

REVISABLE = ("note.written", "note.edited", "photograph.added")

_KEPT = ("kind", "time", "by", "player", "note")


class Revisions:
    """It reads only from the earliest note that it is asked about, and reads no entry twice."""

    def __init__(self, entries: Callable[[int, int], Iterator[Entry]]) -> None:
        self._entries = entries
        self._read: tuple[int, int] | None = None
        self._found: dict[int, tuple[Entry, NoteChanged]] = {}

    def applied(self, line: Line, now: Campaign, seat: str) -> Line:
        assert line.event is not None
        self._cover(line.n, now.head)
        later = (
            change
            for n, (entry, change) in sorted(self._found.items())
            if n > line.n and now.discloses(entry, seat)
        )
        text = notes.superseded(line.n, line.kind, line.event.get("note", line.n), later)
        if not text:
            return line
        event = {key: line.event[key] for key in _KEPT if key in line.event}
        return line.but(text=text, weight=Weight.DETAIL, event=event)

    def _cover(self, after: int, through: int) -> None:
        first, last = self._read or (after, after)
        for start, end in ((after, first), (last, through)):
            for entry in self._entries(start, end) if start < end else ():
                change = read_event(entry) if heading(entry).kind in REVISIONS else None
                if isinstance(change, NoteChanged):
                    self._found[entry.n] = entry, change
        self._read = min(first, after), max(last, through)
