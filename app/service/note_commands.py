"""Carries out the commands on notes and on the story's passages, and checks photographs."""

import io
from collections.abc import Iterable

from decklog.domain.dates import read_date
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log import events
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE
from decklog.domain.notes import Note, Notebook
from decklog.domain.play import notes
from decklog.domain.play.referee import Environment, Referee
from decklog.projections.contents import Contents
from decklog.projections.logbook import Logbook
from decklog.service import commands

LONGEST_SIDE = 1_600
LARGEST_PHOTOGRAPH = 500_000

_JPEG_END = b"\xff\xd9"


class NoteWriter:
    """Writes in the referee's draft, so that a note and its photographs are committed together."""

    def __init__(self, referee: Referee, log: Logbook, seat: str, world: Environment) -> None:
        self._referee, self._log, self._seat = referee, log, seat
        self._player, self._today = world.player, world.today
        self._before = referee.views.whole
        self._book = Notebook()

    def carry_out(self, command: commands.NoteCommand) -> None:
        match command:
            case commands.WriteNote():
                self._note(command)
            case commands.EditNote():
                self._edit(command, self._find(command.note))
            case commands.WithdrawNote(note=n):
                lane = notes.lane_of(self._before, self._find(n))
                self._write(events.NoteWithdrawn(self._seat, n, self._player), lane)
            case commands.EditPassage(key=key, alteration=alteration, text=text):
                edited = events.PassageEdited(self._seat, key, alteration, text.strip())
                self._write(edited, notes.own_lane(self._before, self._seat))

    def _note(self, command: commands.WriteNote) -> None:
        if command.private and self._seat == PLAYER:
            raise Refused("A private note belongs to a side. Say which, with --as SIDE.")
        if not (command.text.strip() or command.photographs):
            raise BadInput("The note is empty.")
        lane = notes.own_lane(self._before, self._seat) if command.private else OPEN
        date = read_date(command.date or command.today or self._today)
        ties = (command.entry, command.unit, command.battle)
        written = events.NoteWritten(self._seat, _words(command.text), self._player, date, *ties)
        n = self._write(written, lane)
        self._check_tie(command.entry, lane)
        self._add(command.photographs, n, lane)

    def _edit(self, command: commands.EditNote, note: Note) -> None:
        lane, by = notes.lane_of(self._before, note), (self._seat, note.n, self._player)
        as_it_was = events.NoteEdited(*by, note.text, note.date, note.entry, note.unit, note.battle)
        edited = as_it_was.but(**command.changes())
        edited = edited.but(text=_words(edited.text), date=read_date(edited.date))
        if edited != as_it_was:
            self._write(edited, lane)
        if edited.entry != note.entry:
            self._check_tie(edited.entry, lane)
        for n in dict.fromkeys(command.remove):
            self._write(events.PhotographRemoved(*by, photograph=n), lane)
        self._add(command.photographs, note.n, lane)
        now = self._book.notes[note.n]
        if now == note:
            raise BadInput(f"That would change nothing in note {note.n}.")
        if not (now.text or now.photographs):
            raise BadInput(f"That would leave note {note.n} empty. Withdraw it instead.")

    def _add(self, pictures: Iterable[commands.NewPhotograph], note: int, lane: str) -> None:
        for picture in pictures:
            check_photograph(picture.jpeg)
            added = events.PhotographAdded(
                self._seat, note, self._player, jpeg=picture.jpeg, caption=picture.caption.strip()
            )
            self._write(added, lane)

    def _find(self, n: int) -> Note:
        head = self._before.head
        if 1 <= n <= head and (note := Contents(self._log, UMPIRE, head).note(n)):
            self._book.notes[n] = note
        return notes.own_note(self._book, n, self._seat, self._player)

    def _check_tie(self, n: int, lane: str) -> None:
        if n:
            notes.check_tie(self._before, next(self._log.entries(n - 1, n)), self._seat, lane)

    def _write(self, event: events.Journalled, lane: str) -> int:
        notes.check(event, lane, self._book, self._before)
        n = self._referee.write(event, lane)
        self._book.add(n, lane, event)
        return n


def _words(text: str) -> str:
    """Returns the text, or nothing if it is only blank space."""
    return text if text.strip() else ""


def check_photograph(jpeg: bytes) -> None:
    """Refuses a JPEG that is too large, or has metadata that could say where it was taken."""
    if not (len(jpeg) <= LARGEST_PHOTOGRAPH and jpeg.endswith(_JPEG_END) and _is_plain(jpeg)):
        raise BadInput(
            "A photograph is kept as a whole JPEG with no metadata, of at most "
            f"{LARGEST_PHOTOGRAPH:,} bytes and {LONGEST_SIDE:,} pixels a side, and this is not one."
        )


def _is_plain(jpeg: bytes) -> bool:
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        with JpegImageFile(io.BytesIO(jpeg)) as picture:
            if max(picture.size) > LONGEST_SIDE:
                return False
            picture.load()
            return all(segment == "APP0" for segment, _ in picture.applist)
    except (OSError, ValueError, SyntaxError):
        return False
