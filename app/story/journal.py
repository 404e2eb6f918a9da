"""Reads the journal: a seat's notes, grouped into evenings of play, each with the story so far.

`decklog.session.notes` writes them.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

import msgspec

from decklog.analysis.results import Presentable
from decklog.domain.dates import days_after, read_date
from decklog.domain.frozen import Frozen
from decklog.domain.log.lanes import PLAYER, seat_title
from decklog.domain.notes import Note, Notebook
from decklog.domain.scene import Unit
from decklog.domain.words import has_words, match_name, shortened
from decklog.render.document import Block, Document, Heading, Paragraph, Photo, Prose
from decklog.service.logbook import Logbook
from decklog.story.composing import compose
from decklog.story.reading import Reading
from decklog.story.story import tell

Day = str | date

_LONGEST_QUOTATION = 90
_BREAK = timedelta(hours=4)
"""Play that goes on past midnight is the same evening, unless it stops for this long."""
_SENTENCES_RECALLED = 3


class Evening(Frozen):
    """One date's notes. Its play runs from entry `first` to `last`, which are 0 if it had none."""

    date: str
    first: int = 0
    last: int = 0
    so_far: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def title(self) -> str:
        day = date.fromisoformat(self.date)
        played = f", entries {self.first} to {self.last}" if self.first < self.last else ""
        return f"{day:%A} {day.day} {day:%B} {day.year}{played}"


class JournalPages(Presentable):
    """The notes by evening. `subjects` says what each note is tied to, by the note's entry."""

    title: str
    evenings: tuple[Evening, ...]
    subjects: dict[int, str]

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for evening in self.evenings for note in evening.notes)

    def byline(self, note: Note) -> str:
        label = f"{'Private note' if note.private else 'Note'} {note.n}"
        parts = (label, writer_of(note), "edited" if note.edited else "", self.subjects.get(note.n))
        return " · ".join(filter(None, parts))

    def data(self) -> dict[str, Any]:
        """The journal as plain data, with each photograph's size in place of the picture."""
        evenings = msgspec.to_builtins(self.evenings, builtin_types=(bytes,))
        for note in (note for evening in evenings for note in evening["notes"]):
            for photograph in note["photographs"]:
                photograph["bytes"] = len(photograph.pop("jpeg"))
        return {"title": self.title, "evenings": evenings}

    def document(self) -> Document:
        blocks = tuple(block for evening in self.evenings for block in self._blocks(evening))
        return Document(
            f"The journal of {self.title}", blocks or (Paragraph("No note was found."),)
        )

    def _blocks(self, evening: Evening) -> Iterator[Block]:
        yield Heading(evening.title)
        if evening.so_far:
            yield Paragraph(" ".join(evening.so_far), "lead")
        for note in evening.notes:
            yield Prose(self.byline(note), note.text)
            yield from (Photo(each.n, each.jpeg, each.caption) for each in note.photographs)


def read_journal(
    log: Logbook, seat: str, search: str = "", unit: str | None = None, day: Day | None = None
) -> JournalPages:
    day, standing = iso_date(day), standing_notes(log, seat).values()
    found = [note for note in standing if has_words(_wording(note), search)]
    if unit:
        unit = match_name(unit, (note.unit for note in standing)) or unit_named(log, seat, unit)
        found = [note for note in found if note.unit == unit]
    shown = tuple(
        evening
        for evening in _grouped(found, evenings(log, seat))
        if day in (None, evening.date) and (evening.notes or not (search or unit))
    )
    return JournalPages(log.view(PLAYER, 1).title, shown, _subjects(log, seat, found))


def standing_notes(log: Logbook, seat: str, since: int = 1) -> dict[int, Note]:
    """The notes written from that entry on, as last edited, by their numbers."""
    head = log.head()
    return Notebook.of(log.entries_for(seat, min(max(since - 1, 0), head), head)).notes


def unit_named(log: Logbook, seat: str, typed: str) -> str:
    """Finds a unit on the map or, failing that, in the story, which has those that are gone."""
    shapes = log.view(seat).game.current.scene().units
    on_map = (shape.name for shape in shapes if isinstance(shape, Unit))
    return match_name(typed, on_map) or tell(log, Reading(log, seat)).unit_named(typed)


def iso_date(day: Day | None) -> str | None:
    if isinstance(day, date):
        return day.isoformat()[:10]
    return None if day is None else read_date(day)


def _subjects(log: Logbook, seat: str, found: list[Note]) -> dict[int, str]:
    battles = tell(log, Reading(log, seat)).battles if any(note.battle for note in found) else []

    def subjects(note: Note) -> Iterator[str]:
        if note.unit:
            yield note.unit
        yield from (each.title for each in battles if each.first <= note.battle <= each.last)
        if note.entry:
            for line in log.lines(seat, note.entry, note.entry):
                yield f"entry {line.n}, “{shortened(line.text, _LONGEST_QUOTATION)}”"

    return {note.n: " · ".join(subjects(note)) for note in found}


def _grouped(found: list[Note], played: Sequence[Evening]) -> Iterator[Evening]:
    """Puts notes under their evenings. One written after midnight stays with the play then on."""
    by_date: defaultdict[str, list[Note]] = defaultdict(list)
    for note in found:
        late = (e.date for e in played if e.first <= note.n <= e.last)
        day = next((each for each in late if days_after(each, 1) == note.date), note.date)
        by_date[day].append(note)
    known = {evening.date: evening for evening in played}
    for day in sorted({*known, *by_date}):
        yield known.get(day, Evening(day)).but(notes=tuple(by_date[day]))


def _wording(note: Note) -> str:
    captions = (photograph.caption for photograph in note.photographs)
    return " ".join((note.text, note.unit, note.player, *captions))


def writer_of(note: Note) -> str:
    return note.player or ("" if note.by == PLAYER else seat_title(note.by))


class _Stamp(Frozen):
    time: datetime | None = None


def evenings_of(log: Logbook, seat: str) -> list[Evening]:
    """Divides the log into evenings, dated by when each began in this machine's time zone."""
    found: list[Evening] = []
    before = None
    for n, time in _times(log, seat):
        day = time.date().isoformat()
        if before is None or (day > found[-1].date and time - before >= _BREAK):
            found.append(Evening(day, found[-1].last + 1 if found else 1, n))
        found[-1], before = found[-1].but(last=n), time
    return found


def evenings(log: Logbook, seat: str) -> tuple[Evening, ...]:
    """The evenings of play, each with a few sentences on how things stood as it began."""
    reading = Reading(log, seat)
    news = sorted(
        (told for chapter in compose(reading) for told in chapter.sentences() if told.main),
        key=lambda told: told.n,
    )

    def so_far(first: int) -> tuple[str, ...]:
        if first == 1:
            return (f"{reading.now.title} begins.",)
        whole = reading.game_at(first - 1)
        before = bisect_left(news, first, key=lambda told: told.n)
        latest = (told.text for told in news[max(before - _SENTENCES_RECALLED, 0) : before])
        game = whole.current
        score = whole.system.score(whole.state).lines
        return (*latest, game.system.situation(game.state), *score)

    return tuple(each.but(so_far=so_far(each.first)) for each in evenings_of(log, seat))


def _times(log: Logbook, seat: str) -> Iterator[tuple[int, datetime]]:
    """A time is only the host's word, so one that cannot be read is passed over."""
    decoder = msgspec.json.Decoder(_Stamp)
    for entry in log.entries_for(seat):
        try:
            if not entry.is_sealed and (time := decoder.decode(entry.event).time):
                yield entry.n, time.replace(tzinfo=time.tzinfo or UTC).astimezone()
        except (msgspec.DecodeError, OverflowError, OSError, ValueError):
            continue
