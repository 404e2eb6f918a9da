"""The part of the handle that writes and reads the journal."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

from decklog.api.results import Written
from decklog.api.telling import Telling
from decklog.domain import notes
from decklog.domain.dates import days_after, read_date
from decklog.domain.errors import NotFound, Refused
from decklog.domain.play import noting
from decklog.domain.scene import Unit
from decklog.domain.words import has_words, match_name, shortened
from decklog.importers.pictures import read_photograph
from decklog.service import commands
from decklog.store.files import expanded
from decklog.story.journal import Evening, Journal, evenings

T = TypeVar("T")

File = str | Path
Photos = File | Iterable[File] | Mapping[str, str] | Mapping[Path, str]
"""One file, several, or each with its caption."""
Day = str | datetime.date

_LONGEST_QUOTATION = 90


class Journalling(Telling):
    def note(
        self,
        text: str = "",
        *,
        private: bool = False,
        date: Day | None = None,
        entry: int | None = None,
        unit: str | None = None,
        battle: str | int | None = None,
        photos: Photos = (),
        key: str | None = None,
    ) -> Written:
        """Writes in the journal, in Markdown. The result's `n` is the note's number."""
        command = commands.WriteNote(
            text,
            private,
            date=_day(date) or "",
            entry=0 if entry is None else self._log.entry_number(entry),
            unit=self._unit(unit or "", private=private),
            battle=self._battle("" if battle is None else battle, private=private),
            photographs=_pictures(photos),
            today=datetime.date.today().isoformat(),
        )
        return self._write_journal(command, key)

    def edit_note(
        self,
        n: int,
        text: str | None = None,
        *,
        date: Day | None = None,
        entry: int | None = None,
        unit: str | None = None,
        battle: str | int | None = None,
        photos: Photos = (),
        remove_photos: Iterable[int] = (),
        key: str | None = None,
    ) -> Written:
        """Changes only what is given. An `entry` of 0, or a blank `unit` or `battle`, unties it."""
        note = self._notes(since=n).get(n)
        private = note is None or note.private  # The host says what is wrong with a missing one.
        command = commands.EditNote(
            n,
            text,
            date=_day(date),
            entry=entry,
            unit=None if unit is None else self._unit(unit, private=private),
            battle=None if battle is None else self._battle(battle, private=private),
            photographs=_pictures(photos),
            remove=tuple(remove_photos),
        )
        return self._write_journal(command, key)

    def withdraw_note(self, n: int, *, key: str | None = None) -> Written:
        """It leaves every view and report, with its photographs, but stays in the log."""
        return self._submit(commands.WithdrawNote(n), key, None)

    def journal(
        self, search: str = "", *, unit: str | None = None, date: Day | None = None
    ) -> Journal:
        """The notes that this seat may read, by evening. A search ignores case and accents."""
        day, standing = _day(date), self._notes()
        found = [note for note in standing.values() if has_words(_wording(note), search)]
        if unit:
            tied = (note.unit for note in standing.values())
            unit = match_name(unit, tied) or self._unit_named(unit)
            found = [note for note in found if note.unit == unit]
        shown = tuple(
            evening
            for evening in _grouped(found, evenings(self._log, self._seat))
            if day in (None, evening.date) and (evening.notes or not (search or unit))
        )
        return Journal(self.about.title, shown, self._subjects(found))

    def may_change(self, note: notes.Note) -> bool:
        """Whether this seat could edit or withdraw it."""
        return noting.may_change(note, self._seat, self._desk.player)

    def _notes(self, since: int = 1) -> dict[int, notes.Note]:
        head = self.head
        entries = self._log.entries_for(self._seat, min(max(since - 1, 0), head), head)
        return notes.Notebook.of(entries).notes

    def _unit(self, typed: str, *, private: bool) -> str:
        return typed and self._known(lambda seat: seat._unit_named(typed), typed, private)

    def _unit_named(self, typed: str) -> str:
        """The map has things that the story does not follow, and the story has those now gone."""
        on_map = (shape.name for shape in self.at().scene.units if isinstance(shape, Unit))
        return match_name(typed, on_map) or self.story().unit_named(typed)

    def _battle(self, typed: str | int, *, private: bool) -> int:
        """The entry at which it begins."""
        if typed == "":
            return 0
        return self._known(lambda seat: seat.story().battle(typed).first, typed, private)

    def _known(self, find: Callable[[Self], T], typed: object, private: bool) -> T:
        """An open note is tied only to what an onlooker knows of, so that it gives nothing away."""
        own = find(self)
        try:
            return own if private or not self.side else find(self.seen_by(None))
        except NotFound:
            why = f'"{typed}" is not known to everyone, so only a private note can be tied to it.'
            raise Refused(why) from None

    def _subjects(self, found: list[notes.Note]) -> dict[int, str]:
        battles = self.story().battles if any(note.battle for note in found) else []

        def ties(note: notes.Note) -> Iterator[str]:
            yield from [note.unit] * bool(note.unit)
            yield from (each.title for each in battles if each.first <= note.battle <= each.last)
            for line in self.log(note.entry, note.entry) if note.entry else ():
                words = shortened(line.text, _LONGEST_QUOTATION)
                yield f"entry {line.n}, “{words}”"

        return {note.n: " · ".join(ties(note)) for note in found}


def _grouped(found: list[notes.Note], played: Sequence[Evening]) -> Iterator[Evening]:
    """A note that was written after midnight stays with the evening that was still going on."""
    by_date: defaultdict[str, list[notes.Note]] = defaultdict(list)
    for note in found:
        late = (e.date for e in played if e.first <= note.n <= e.last)
        date = next((each for each in late if days_after(each, 1) == note.date), note.date)
        by_date[date].append(note)
    known = {evening.date: evening for evening in played}
    for date in sorted({*known, *by_date}):
        yield known.get(date, Evening(date)).but(notes=tuple(by_date[date]))


def _wording(note: notes.Note) -> str:
    captions = (photograph.caption for photograph in note.photographs)
    return " ".join((note.text, note.unit, note.player, *captions))


def _day(date: Day | None) -> str | None:
    if isinstance(date, datetime.date):
        return date.isoformat()[:10]
    return None if date is None else read_date(date)


def _pictures(photos: Photos) -> tuple[commands.NewPhotograph, ...]:
    files = [photos] if isinstance(photos, File) else list(photos)
    if len(files) > noting.MOST_PHOTOGRAPHS:
        raise noting.too_many_photographs()
    captions = photos.values() if isinstance(photos, Mapping) else [""] * len(files)
    return tuple(
        commands.NewPhotograph(read_photograph(expanded(file)), caption)
        for file, caption in zip(files, captions, strict=True)
    )
