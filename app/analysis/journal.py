"""The journal, evening by evening."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import msgspec

from decklog.analysis.presenting import Presentable
from decklog.domain.frozen import Frozen
from decklog.domain.log.lanes import PLAYER, seat_title
from decklog.domain.notes import Note
from decklog.render.document import Block, Document, Heading, Photo, Prose, Text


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
        played = f", entries {self.first} to {self.last}" * (self.first < self.last)
        return f"{day:%A} {day.day} {day:%B} {day.year}{played}"


class Journal(Presentable):
    """`subjects` says in words what each note is tied to, by the note's entry."""

    title: str
    evenings: tuple[Evening, ...]
    subjects: dict[int, str]

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for evening in self.evenings for note in evening.notes)

    def byline(self, note: Note) -> str:
        writer = note.player or ("" if note.by == PLAYER else seat_title(note.by))
        label = f"{'Private note' if note.private else 'Note'} {note.n}"
        parts = (label, writer, "edited" * bool(note.edited), self.subjects.get(note.n))
        return " · ".join(filter(None, parts))

    def data(self) -> dict[str, Any]:
        """A photograph's size stands for the picture itself."""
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
