"""The finished story: Decklog's narrative, with the player's notes and edits applied."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from decklog.analysis.results import Presentable
from decklog.domain import notes
from decklog.domain.errors import NotFound
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.story.parts import Chapter, Passage
from decklog.domain.words import find_name, listed, loosely
from decklog.render.document import Block, Document, Heading, Paragraph
from decklog.service.logbook import Logbook
from decklog.story import editing, histories, turning_points
from decklog.story.composing import compose
from decklog.story.histories import Force
from decklog.story.reading import Reading, is_all_known
from decklog.story.turning_points import ScoreChange, TurningPoint


class Battle(NamedTuple):
    title: str
    first: int
    last: int


class Story(Presentable):
    """`as_told` is what Decklog wrote, and `chapters` is that with the player's notes and edits."""

    title: str
    summary: Passage
    chapters: tuple[Chapter, ...]
    as_told: tuple[Chapter, ...]
    forces: tuple[Force, ...]
    scores: tuple[ScoreChange, ...]
    turning_points: tuple[TurningPoint, ...]
    keys: frozenset[str]
    """The key of every chapter and passage that can be edited, hidden or not."""
    changed: tuple[str, ...]
    """The keys of all that the player has changed."""

    @property
    def battles(self) -> list[Battle]:
        runs = (list(run) for _, run in groupby(self.as_told, lambda c: (c.part, c.battle)))
        return [Battle(r[0].battle, r[0].first, r[-1].last) for r in runs if r[0].battle]

    def battle(self, which: str | int) -> Battle:
        """Finds a battle by its number, or by words of its name that no other has."""
        battles, typed = dict(enumerate(self.battles, start=1)), loosely(str(which))
        found = {i: b for i, b in battles.items() if typed in (str(i), loosely(b.title))}
        found = found or {
            i: b for i, b in battles.items() if typed in loosely(b.title) and not typed.isdigit()
        }
        if len(found) == 1:
            return next(iter(found.values()))
        if not battles:
            raise NotFound("There has been no battle in this campaign.")
        fault = "More than one battle fits" if found else "There is no battle called"
        choices = listed((f"{i} ({b.title})" for i, b in (found or battles).items()), "or")
        raise NotFound(f'{fault} "{which}". Give its number: {choices}.')

    def unit_named(self, typed: str) -> str:
        return find_name(typed, (h.unit.name for f in self.forces for h in f.units), "unit")

    def data(self) -> dict[str, Any]:
        def passage(p: Passage) -> dict[str, Any]:
            told = [{"text": s.text, "entries": s.entries} for s in p.sentences]
            own = p.note.text if p.note else p.rewritten
            return {"key": p.key, "title": p.title, "own_words": own, "sentences": told}

        def chapter(c: Chapter) -> dict[str, Any]:
            about = {key: getattr(c, key) for key in ("key", "title", "part", "first", "last")}
            return about | {"passages": list(map(passage, c.passages))}

        return {
            "title": self.title,
            "summary": passage(self.summary),
            "chapters": list(map(chapter, self.chapters)),
            "changed": self.changed,
            "battles": [battle._asdict() for battle in self.battles],
        }

    def document(self) -> Document:
        return Document(self.title, tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        if text := in_words(self.summary):
            yield Paragraph(f"[{SUMMARY}] {text}", "lead")
        for part, chapters in groupby(self.chapters, lambda chapter: chapter.part):
            if part:
                yield Heading(part)
            for chapter in chapters:
                yield Heading(f"[{chapter.key}] {chapter.title}")
                yield from (Paragraph(f"[{p.key}] {in_words(p)}") for p in chapter.passages)
        if self.changed:
            yield Heading("Changed by you")
            yield Paragraph(" ".join(f"[{key}]" for key in self.changed))


SUMMARY = "summary"
_TOLD = re.compile(r"c[0-9]+|[0-9]+[a-z]*")
"""The key of a chapter, or of a passage that tells of play."""


def in_words(passage: Passage) -> str:
    own = passage.note.text if passage.note else passage.rewritten
    title = f"{passage.title}:" if passage.title else ""
    return " ".join(filter(None, (title, own, *(told.text for told in passage.sentences))))


def tell(log: Logbook, reading: Reading, *, private: bool = True) -> Story:
    """Composes the story. With `private`, it includes the seat's own private notes."""
    seat, thread = reading.seat, reading.campaign
    told, scores = compose(reading), turning_points.score_changes(reading)
    points = turning_points.find(reading, told, scores)
    told = turning_points.with_remarks(told, points)
    shown, own = _notes_and_edits(log, seat, private=private)
    woven = editing.with_notes(told, shown)
    keys = (key for chapter in woven for key in chapter.keys)
    changed = tuple(editing.standing(own))
    summary = tuple(thread.teller.summary(thread.steps) if thread.steps else ())
    return Story(
        title=reading.now.title,
        summary=editing.edited(Passage(1, summary, key=SUMMARY), own),
        chapters=tuple(editing.with_edits(woven, own)),
        as_told=tuple(told),
        forces=histories.forces(reading, told),
        scores=tuple(scores),
        turning_points=tuple(points),
        keys=frozenset((SUMMARY, *keys, *changed)),
        changed=changed,
    )


def has_passage(log: Logbook, seat: str, key: str) -> bool:
    """Whether the story has that key. It avoids composing the story where it can."""
    shown, own = _notes_and_edits(log, seat, private=True)
    if key in (SUMMARY, *editing.standing(own), *map(editing.key_of, shown)):
        return True

    def keys(reading: Reading) -> set[str]:
        return {each for chapter in compose(reading) for each in chapter.keys}

    if not _TOLD.fullmatch(key):
        return False
    reading = Reading(log, seat)
    if key in keys(reading):
        return True
    has_hindsight = reading.viewpoint != UMPIRE and is_all_known(log, seat, reading.last)
    return has_hindsight and key in keys(Reading(log, seat, hindsight=True))


def _notes_and_edits(
    log: Logbook, seat: str, *, private: bool
) -> tuple[list[notes.Note], list[notes.Edit]]:
    written, edits = notes.standing(log.of_kinds(seat, *notes.KINDS))
    shown = [note for note in written if not note.private or (private and note.by == seat)]
    return shown, [edit for edit in edits if edit.by in (seat, PLAYER)]
