"""Writes a player's own words: notes, their photographs, and edits to the story.

`decklog.story.journal` reads them back.
"""

import datetime
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar
from warnings import warn

from decklog.domain.errors import Advice, NotFound, Refused
from decklog.domain.log.events import Alteration
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.notes import Note
from decklog.domain.play import notes
from decklog.importers.pictures import read_photograph
from decklog.projections.contents import Contents
from decklog.service import commands
from decklog.session.session import Session, Written
from decklog.store.files import expanded
from decklog.story.instalments import Instalments
from decklog.story.journal import Day, iso_date, unit_named
from decklog.story.reading import StorySource
from decklog.story.story import SUMMARY, find_battle, has_passage

T = TypeVar("T")

File = str | Path
Photos = File | Iterable[File] | Mapping[str, str] | Mapping[Path, str]
"""One file, several, or each with its caption."""
Photographs = tuple[commands.NewPhotograph, ...]

_OPENED_AT_THE_END = (
    "Every player will be able to read this when the campaign ends. It was begun with "
    "Decklog 0.1.0, which keeps the umpire's private writing with the secrets of the game."
)


class NoteSubject(NamedTuple):
    """The date of a note and what it is tied to, as typed. In an edit, None leaves one as it is."""

    date: Day | None = None
    entry: int | None = None
    unit: str | None = None
    battle: str | int | None = None


def write_note(
    session: Session,
    text: str,
    private: bool,
    subject: NoteSubject,
    photographs: Photographs = (),
    key: str | None = None,
) -> Written:
    date, entry, unit, battle = subject
    command = commands.WriteNote(
        text,
        private,
        date=iso_date(date) or "",
        entry=0 if entry is None else session.log.entry_number(entry),
        unit=_unit(session, unit or "", private),
        battle=_battle(session, "" if battle is None else battle, private),
        photographs=photographs,
        today=datetime.date.today().isoformat(),
    )
    return _submit(session, command, key)


def edit_note(
    session: Session,
    n: int,
    text: str | None,
    subject: NoteSubject,
    photographs: Photographs,
    remove: Iterable[int],
    key: str | None = None,
) -> Written:
    date, entry, unit, battle = subject
    note = Contents(session.log, session.seat).note(n) if 1 <= n <= session.head else None
    private = note is None or note.private  # The host says what is wrong with a missing one.
    command = commands.EditNote(
        n,
        text,
        date=iso_date(date),
        entry=entry,
        unit=None if unit is None else _unit(session, unit, private),
        battle=None if battle is None else _battle(session, battle, private),
        photographs=photographs,
        remove=tuple(remove),
    )
    return _submit(session, command, key)


def edit_passage(
    session: Session, passage: str | int, how: Alteration, text: str = "", key: str | None = None
) -> Written:
    passage = str(passage).strip().strip("[]").lower()
    if not has_passage(session.log, session.seat, passage):
        raise NotFound(
            f'The story has no passage "{passage[:40]}". Each has its key before it in '
            f'brackets, such as [{SUMMARY}], in: decklog story "{session.name}"'
        )
    return _submit(session, commands.EditPassage(passage, how, text), key)


def may_change(session: Session, note: Note) -> bool:
    return notes.may_change(note, session.seat, session.backend.player)


def read_photographs(photos: Photos) -> Photographs:
    files = [photos] if isinstance(photos, File) else list(photos)
    if len(files) > notes.MOST_PHOTOGRAPHS:
        raise notes.too_many_photographs()
    captions = photos.values() if isinstance(photos, Mapping) else [""] * len(files)
    return tuple(
        commands.NewPhotograph(read_photograph(expanded(file)), caption)
        for file, caption in zip(files, captions, strict=True)
    )


def _submit(session: Session, command: commands.NoteCommand, key: str | None) -> Written:
    written = session.submit(command, key)
    if not written.finished and any(line.lane == UMPIRE for line in written.lines):
        warn(Advice(_OPENED_AT_THE_END), stacklevel=3)
    return written


def _unit(session: Session, typed: str, private: bool) -> str:
    return typed and _look_up(session, lambda source: unit_named(source, typed), typed, private)


def _battle(session: Session, typed: str | int, private: bool) -> int:
    """The entry at which the battle begins, or 0 for none."""
    if typed == "":
        return 0

    def first_entry(source: StorySource) -> int:
        return find_battle(Instalments(source).battles(), typed).first

    return _look_up(session, first_entry, typed, private)


def _look_up(session: Session, find: Callable[[StorySource], T], typed: object, private: bool) -> T:
    """Finds a note's subject. That of an open note must be known to all, or it would be a leak."""
    own = find(StorySource(session.log, session.seat))
    try:
        return own if private or not session.side else find(StorySource(session.log, PLAYER))
    except NotFound:
        why = f'"{typed}" is not known to everyone, so only a private note can be tied to it.'
        raise Refused(why) from None
