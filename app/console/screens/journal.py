"""The journal: the evenings, latest first, under the form for a note."""

from collections import Counter
from datetime import date

from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.board import units_in
from decklog.console.messages import Download
from decklog.console.visit import Picture, Visit, act, download, panel, picture
from decklog.domain.dates import spelt_out
from decklog.domain.errors import BadField, BadInput, NotFound
from decklog.domain.game import Game
from decklog.domain.log.lanes import PLAYER
from decklog.domain.notes import Note
from decklog.domain.play.notes import MOST_PHOTOGRAPHS, too_many_photographs
from decklog.domain.schema import conform
from decklog.importers.pictures import read_photograph
from decklog.projections.contents import Contents
from decklog.render.markdown_reader import as_html
from decklog.service import commands
from decklog.session.notes import NoteSubject, Photographs, edit_note, may_change, write_note
from decklog.story.instalments import Battle, Instalments
from decklog.story.journal import JournalPages, read_journal, writer_of
from decklog.story.reading import StorySource, teller_of

EVENINGS = 3
"""So many evenings are shown at first, and so many more each time that they are asked for."""


@panel
def page(visit: Visit) -> Markup:
    """Whatever needs the story to have been composed is left for later."""
    return visit.render("journal", today=date.today().isoformat(), most=MOST_PHOTOGRAPHS)


@panel
def subjects(visit: Visit) -> Markup:
    """The menus of what a new note may be about."""
    unit = visit.address["unit"]
    return visit.render(
        "note_subjects", units=_units(visit, ""), unit=unit, battles=_battles(visit)
    )


@panel
def evenings(visit: Visit) -> Markup:
    count = visit.address.number("evenings") or EVENINGS
    pages, editing = _read(visit, count + 1), visit.address.number("edit")
    own = {note.n for note in pages.notes if visit.may_write and may_change(visit.session, note)}
    form = next((_edit_form(visit, n) for n in pages.notes if n.n == editing and n.n in own), "")
    return visit.render(
        "evenings",
        evenings=pages.evenings[::-1][:count],
        earlier=count + EVENINGS if len(pages.evenings) > count else 0,
        subjects=pages.subjects,
        own=own,
        editing=editing if form else 0,
        form=form,
        day_of=lambda day: f"{date.fromisoformat(day):%A} {spelt_out(day)}",
        writer=lambda note: note.player or (writer_of(note) and visit.title_of(note.by)),
        prose=lambda text: Markup(as_html(text)),
    )


@picture
def photograph(visit: Visit) -> Picture:
    contents, n = _contents(visit), visit.address.number("photograph")
    note = _note(visit, visit.address.number("note"))
    if all(each.n != n for each in note.photographs):
        raise NotFound(f"Note {note.n} has no photograph {n}.")
    return Picture(contents.jpeg(n), "image/jpeg")


@act
def write(visit: Visit) -> Address:
    values = visit.values
    subject = NoteSubject(values["date"] or None, _entry(visit) or None, *_ties(visit))
    private = bool(values["private"])
    write_note(visit.session, values["text"], private, subject, _uploaded(visit), visit.key)
    day = "" if values["date"] in ("", date.today().isoformat()) else values["date"]
    visit.say(f"The note is in the journal{day and f', under {spelt_out(day)}'}.")
    return visit.address.but(words="", about="", day="")


@act
def edit(visit: Visit) -> Address:
    """A photograph whose caption has changed is taken out and put in again."""
    values, note = visit.values, _note(visit, conform(visit.values["note"], int))
    removed, again = [], []
    for each in note.photographs:
        caption = values.get(f"caption {each.n}", each.caption).strip()
        if values[f"remove {each.n}"]:
            removed.append(each.n)
        elif caption != each.caption:
            removed.append(each.n)
            again.append(commands.NewPhotograph(_contents(visit).jpeg(each.n), caption))
    unit, battle = _ties(visit)
    subject = NoteSubject(
        values["date"] or None,
        _entry(visit),
        None if unit == note.unit else unit,
        None if battle == _battle_of(visit, note) else battle,
    )
    added = (*again, *_uploaded(visit))
    edit_note(visit.session, note.n, values["text"], subject, added, removed, visit.key)
    return visit.address.but(edit="")


@act
def withdraw(visit: Visit) -> None:
    visit.submit(commands.WithdrawNote(conform(visit.values["note"], int)))
    visit.say("The note is withdrawn.")


@act
def save(visit: Visit) -> Download:
    """Saves every evening that fits the search, with its photographs."""
    pages = _read(visit, None, pictures=True)
    if any(note.private for note in pages.notes):
        visit.say("Before you share it: this page holds private notes.")
    return download(f"{visit.session.name} journal.html", pages.save)


def _read(visit: Visit, last: int | None, *, pictures: bool = False) -> JournalPages:
    session, address = visit.session, visit.address
    wanted = address["words"].strip(), address["about"] or None, address["day"] or None
    return read_journal(session.log, session.seat, *wanted, last, pictures=pictures)


def _edit_form(visit: Visit, note: Note) -> Markup:
    return visit.render(
        "note_editor",
        note=note,
        most=MOST_PHOTOGRAPHS,
        units=_units(visit, note.unit),
        battles=_battles(visit),
        battle=_battle_of(visit, note),
    )


def _contents(visit: Visit) -> Contents:
    return Contents(visit.session.log, visit.session.seat)


def _note(visit: Visit, n: int) -> Note:
    if note := _contents(visit).note(n) if 1 <= n <= visit.head else None:
        return note
    raise NotFound(f"The journal has no note {n}. It may have been withdrawn.")


def _units(visit: Visit, chosen: str) -> dict[str, str]:
    """Units on the map or in the order of battle. An open note cannot name a secret one."""

    def names(game: Game) -> set[str]:
        listed = teller_of(game.system).forces(game.state)
        return {unit.name for unit in units_in(game.scene())} | {unit.name for unit in listed}

    session = visit.session
    own = public = names(session.view().game.current)
    if session.side and session.view().secret_lanes:
        public = names(session.log.view(PLAYER).game.current)
    return {
        name: name if name in public or name == chosen else f"{name} (in a private note)"
        for name in sorted({*own, chosen} - {""})
    }


def _fought(visit: Visit) -> list[Battle]:
    return Instalments(StorySource(visit.session.log, visit.session.seat)).battles()


def _battles(visit: Visit) -> dict[str, str]:
    """Each goes by its title where it can, since a side may know of more battles than others do."""
    titles = [battle.title for battle in _fought(visit)]
    repeated = {title for title, count in Counter(titles).items() if count > 1}
    return {str(i) if title in repeated else title: title for i, title in enumerate(titles, 1)}


def _battle_of(visit: Visit, note: Note) -> str:
    named = zip(_battles(visit), _fought(visit), strict=True) if note.battle else ()
    return next((name for name, each in named if each.first <= note.battle <= each.last), "")


def _ties(visit: Visit) -> tuple[str, str]:
    return str(visit.values["unit"]), str(visit.values["battle"])


def _entry(visit: Visit) -> int:
    try:
        return conform(visit.values["entry"] or 0, int)
    except BadField:
        raise BadInput("Give the entry's number, as the log shows it.") from None


def _uploaded(visit: Visit) -> Photographs:
    files = visit.files.get("photographs", ())
    if len(files) > MOST_PHOTOGRAPHS:
        raise too_many_photographs()
    return tuple(
        commands.NewPhotograph(read_photograph(file.path), visit.values[f"photographs.{i}"] or "")
        for i, file in enumerate(files)
    )
