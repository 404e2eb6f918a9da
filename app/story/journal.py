"""Reads the journal: a seat's notes, grouped into evenings of play, each with the story so far."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any

import msgspec

from decklog.analysis.results import Presentable
from decklog.domain.frozen import Frozen
from decklog.domain.log.lanes import PLAYER, seat_title
from decklog.domain.notes import Note
from decklog.render.document import Block, Document, Heading, Photo, Prose, Text
from decklog.service.logbook import Logbook
from decklog.story.composing import compose
from decklog.story.reading import Reading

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


class Journal(Presentable):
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
        return Document(f"The journal of {self.title}", blocks or (Text("No note was found."),))

    def _blocks(self, evening: Evening) -> Iterator[Block]:
        yield Heading(evening.title)
        if evening.so_far:
            yield Text(" ".join(evening.so_far), "lead")
        for note in evening.notes:
            yield Prose(self.byline(note), note.text)
            yield from (Photo(each.n, each.jpeg, each.caption) for each in note.photographs)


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
