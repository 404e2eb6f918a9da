"""The text index of a log: its words, and tags by which rolls, turns and orders are found."""

import re
from collections.abc import Iterable, Iterator, Sequence

from decklog.domain import notes
from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.narration.lines import LogLine
from decklog.domain.narration.throws import CHANCES, ROUTINE
from decklog.domain.play.free import WHIM
from decklog.domain.words import words_in
from decklog.projections.contents import Contents
from decklog.projections.logbook import Logbook
from decklog.projections.projection import Projection
from decklog.store.projection_tables import LAST, ProjectionTable, Unusable

PAGE = 50
MOST_WORDS = 20

_MARK = "mark"
_MARKS = {"note.written": "note", "dispute.raised": "dispute", "campaign.rewound": "correction"}
_MARKS |= dict.fromkeys(("state.corrected", "rules.amended"), "correction")
_LONGEST_TERM = 100
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class Landmark(Frozen):
    """An entry that the timeline marks, with the start of its words."""

    n: int
    kind: str
    text: str


class Bearings(Frozen):
    """The turn and chapter of the last line, and who gave the last order."""

    turn: int | None = None
    chapter: str = ""
    giver: str = ""


def tag(*parts: object) -> str:
    """Makes a term that no word can be, or begin."""
    return "§".join(("", *words_in(" ".join(map(str, parts)))))[:_LONGEST_TERM]


ROLL, ORDER, TURN, BATTLE = map(tag, ("roll", "order", "turn", "battle"))
PLAY = tag("play")
"""The tag of whatever an order has led to."""


class SearchIndex(Projection[Bearings]):
    """It gives only the numbers of entries. Their words are then read from the log itself."""

    title = "the log"
    state_type = Bearings
    log: Logbook

    def search(self, words: str, before: int | None = None, limit: int = PAGE) -> list[LogLine]:
        """Returns the last lines in which each of the words begins a word."""
        stems = _terms_in(words)
        if not 0 < len(stems) <= MOST_WORDS:
            raise BadInput(f"Search for at least one word or number, and at most {MOST_WORDS}.")

        def page(table: ProjectionTable, _: Bearings) -> list[LogLine]:
            lines = list(self.log.lines_at(self.seat, self._find(table, (), stems, before, limit)))
            for terms in map(_words_of, lines):
                if not all(any(term.startswith(stem) for term in terms) for stem in stems):
                    raise Unusable
            return lines

        return self.read(page)

    def tagged(self, tags: Sequence[str], words: str, before: int | None, limit: int) -> list[int]:
        """Lists the last entries that have all of the tags and whole words, the latest first."""
        terms = (*tags, *_terms_in(words)[:MOST_WORDS])
        return self.read(lambda table, _: self._find(table, terms, (), before, limit))

    def step(self, n: int, by: str, *, back: bool) -> int:
        """Returns the last entry of the next `order`, `turn` or `battle`, or of the one before."""
        span = range(n, 0, -1) if back else range(n + 2, self.head + 1)
        found = self.read(lambda table, _: table.find([tag(by)], (), span, 1)) if span else ()
        return found[0] - 1 if found else 0 if back else self.head

    def landmarks(self) -> list[Landmark]:
        return self.read(lambda table, _: table.between(_MARK, Landmark))

    def advance(
        self, table: ProjectionTable, state: Bearings, after: int, through: int
    ) -> Bearings:
        (turn, chapter, giver), revised = (state.turn, state.chapter, state.giver), set()
        rows = []
        for line in self.log.lines(self.seat, after + 1, through, self.entries(after, through)):
            terms = _words_of(line)
            if line.turn != turn:
                terms.append(TURN)
            if line.chapter != chapter:
                terms.append(BATTLE)
            turn, chapter = line.turn, line.chapter
            if event := line.event:
                if line.kind == "order.given":
                    giver = event["by"]
                    terms.append(ORDER)
                elif line.kind in CHANCES:
                    terms += _tags_of_roll(line, giver)
                elif line.kind in notes.REVISIONS and event["note"] <= after:
                    revised.add(event["note"])
                if event.get("cause"):
                    terms.append(PLAY)
                _mark(table, line)
            if terms:
                rows.append((line.n, terms))
        table.index(rows)
        table.index(self._told_again(table, revised, after))
        return Bearings(turn, chapter, giver)

    def _told_again(
        self, table: ProjectionTable, revised: Iterable[int], through: int
    ) -> Iterator[tuple[int, list[str]]]:
        """Reads the earlier entries of notes that have been edited or withdrawn."""
        contents = Contents(self.log, self.seat, self.head)
        earlier = (n for note in revised for n in contents.entries_of(note) if n <= through)
        for line in self.log.lines_at(self.seat, earlier):
            table.remove(_MARK, line.n)
            _mark(table, line)
            yield line.n, _words_of(line)

    def _find(
        self,
        table: ProjectionTable,
        terms: Sequence[str],
        stems: Sequence[str],
        before: int | None,
        limit: int,
    ) -> list[int]:
        if limit < 1:
            raise BadInput("The limit must be at least 1.")
        span = range(self.head if before is None else min(before - 1, self.head), 0, -1)
        return table.find(terms, stems, span, min(limit, LAST)) if span else []


def _terms_in(text: str) -> list[str]:
    return [word[:_LONGEST_TERM] for word in words_in(text)]


def _words_of(line: LogLine) -> list[str]:
    if not line.event or line.kind in ROUTINE:
        return []
    is_a_note = line.kind in notes.KINDS
    return _terms_in(f"{line.text} {line.event.get('unit', '')}" if is_a_note else line.text)


def _tags_of_roll(line: LogLine, giver: str) -> Iterator[str]:
    assert line.event is not None
    rule = line.event["rule"]
    if rule != WHIM.rule:
        yield ROLL
    yield from (tag("rule", name) for name in (rule, *rule.split(".")))
    yield tag("side", line.event.get("side") or (giver if line.event.get("cause") else line.lane))
    yield tag("turn", line.turn)
    yield from (tag("date", date) for date in _DATE.findall(f"{line.time} {line.chapter}"))


def _mark(table: ProjectionTable, line: LogLine) -> None:
    is_withdrawn = line.kind == "note.written" and line.text.endswith("since withdrawn.")
    if (kind := line.mark or _MARKS.get(line.kind)) and not (is_withdrawn and not line.weight):
        table.put(_MARK, line.n, Landmark(line.n, kind, line.text[:200]))
