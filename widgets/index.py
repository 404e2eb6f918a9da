"""What the console knows of a whole log, gathered in the background and kept up as it grows."""

import threading
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from decklog.audit import Audit
from decklog.domain import notes
from decklog.domain.errors import DecklogError, Unreachable
from decklog.domain.narration.lines import LogLine
from decklog.domain.words import has_words
from decklog.session.session import Session

STEPS = ("entry", "order", "turn", "battle")
_MARKS = {"note.written": "note", "dispute.raised": "dispute", "campaign.rewound": "correction"}
_MARKS |= dict.fromkeys(("state.corrected", "rules.amended"), "correction")
_LULL = 1
_AUDITED_UNASKED = 5_000
"""A longer log is audited when it is opened, and then only on request."""


class LogIndex:
    """Reads the log in a thread, and calls `changed` after each batch of entries and each audit."""

    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        self.marks: list[tuple[int, str]] = []
        self.audit: Audit | None = None
        self.fault = ""
        self.last_note = 0
        """The latest entry that has changed the journal."""
        self.caught_up = threading.Event()
        self._session, self._changed = session.alongside(), changed
        self._texts: list[str] = []
        self._of_note: defaultdict[int, list[int]] = defaultdict(list)
        self._starts: dict[str, list[int]] = {step: [1] for step in STEPS[1:]}
        self._last: LogLine | None = None
        self._stop, self._wanted = threading.Event(), threading.Event()
        self._wanted.set()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()

    def audit_again(self) -> None:
        self._wanted.set()

    def text(self, n: int) -> str:
        return self._texts[n - 1] if n <= len(self._texts) else ""

    def step(self, n: int, by: str, *, back: bool, head: int) -> int:
        """The last entry of the next order, turn or battle, or of the one before."""
        if by == "entry":
            return n - 1 if back else n + 1
        starts = self._starts[by]
        if back:
            return starts[max(bisect_left(starts, n + 1) - 1, 0)] - 1
        place = bisect_right(starts, n + 1)
        return starts[place] - 1 if place < len(starts) else head

    def search(self, words: str, most: int) -> list[int]:
        """The latest entries that have all of the words."""
        numbers = range(len(self._texts), 0, -1)
        found = (n for n in numbers if has_words(self._texts[n - 1], words))
        return list(islice(found, most))[::-1]

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._catch_up()
                self._session.log.wait(len(self._texts), _LULL)
            except DecklogError as fault:
                self.fault = str(fault)
                self._changed()
                if not isinstance(fault, Unreachable) or self._stop.wait(5):
                    return

    def _catch_up(self) -> None:
        head, was_down = self._session.head, self.fault
        news, self.fault = head > len(self._texts), ""
        for line in self._session.lines(len(self._texts) + 1, head) if news else ():
            if self._stop.is_set():
                break
            self._add(line)
        if news or was_down:
            self._changed()
        stale = self.audit is None or (self.audit.entries < head <= _AUDITED_UNASKED and not news)
        if (stale or self._wanted.is_set()) and not self._stop.is_set():
            self._wanted.clear()
            self.audit = self._session.verify()
            self._changed()
        self.caught_up.set()

    def _add(self, line: LogLine) -> None:
        last, self._last = self._last or line, line
        begun = (line.kind == "order.given", line.turn != last.turn, line.chapter != last.chapter)
        for step, starts in zip(STEPS[1:], begun, strict=True):
            if starts:
                self._starts[step].append(line.n)
        if mark := line.mark or _MARKS.get(line.kind):
            self.marks.append((line.n, mark))
        self._texts.append(line.text)
        if line.event and line.kind in notes.KINDS:
            self._revise(line, line.event.get("note", line.n))

    def _revise(self, line: LogLine, note: int) -> None:
        """An edit or a withdrawal changes how the note's earlier entries are told."""
        for n in self._of_note[note] if line.kind in notes.REVISIONS else ():
            self._texts[n - 1] = next(self._session.lines(n, n)).text
        if line.kind == "note.withdrawn":
            self.marks = [mark for mark in self.marks if mark[0] != note]
        self._of_note[note].append(line.n)
        self.last_note = line.n
