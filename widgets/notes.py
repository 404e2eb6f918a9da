"""The journal panel, and the form in which a note is written or edited."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import ipywidgets as w

from decklog.domain.errors import DecklogError
from decklog.domain.notes import Note
from decklog.domain.play import notes
from decklog.importers.files import uploaded
from decklog.importers.pictures import read_photograph
from decklog.render import html, markdown_reader
from decklog.render.text import escaped, printable
from decklog.service import commands
from decklog.session.notes import NoteSubject, edit_note, may_change, write_note
from decklog.session.session import CampaignLike
from decklog.story.journal import Evening, JournalPages, read_journal
from decklog.widgets.chart import units_in
from decklog.widgets.controls import Surface, Values, abreast, button, entry, fold, paragraphs, row
from decklog.widgets.cursor import Cursor, Panel

EVENINGS_SHOWN = 3
_PREVIEW = 640
"""The longest side of a photograph on show, in pixels."""
_PICTURES = ".jpg,.jpeg,.png,.webp,.gif,.bmp,.tif,.tiff,.avif,.heic,.heif"


@dataclass
class AttachedPhotograph:
    """A photograph in the form. It has an entry `n` if the note holds it already."""

    jpeg: bytes
    caption: str = ""
    n: int = 0


class NoteForm:
    """Its fields are ipywidgets, so that nothing typed is lost when the console redraws."""

    def __init__(self, cursor: Cursor, saved: Callable[[], None]) -> None:
        self._cursor, self._saved = cursor, saved
        self._editing: Note | None = None
        self._attached: list[AttachedPhotograph] = []
        snug = {"indent": False, "layout": {"width": "auto"}}
        self.text = w.Textarea(placeholder="What happened?", rows=4, layout={"width": "auto"})
        self.date = w.DatePicker(layout={"width": "9.5em"})
        self.unit = w.Dropdown(options=[("About no unit", "")], layout={"width": "13em"})
        self.tied = w.Checkbox(**snug)
        self.private = w.Checkbox(description="Private", **snug)
        self.upload = w.FileUpload(
            description="Add photographs", accept=_PICTURES, multiple=True, icon=""
        )
        self.upload.add_class("decklog-upload")
        self.upload.observe(lambda _: self._uploaded(), "value")
        self._photographs, self._buttons = Surface(self._act), Surface(self._act)
        options = abreast(self.date, self.unit, self.tied, self.private, self.upload)
        parts = [self.text, options, self._photographs, self._buttons]
        self.widget = w.VBox(parts, layout={"flex": "0 0 auto"})
        self.widget.add_class("decklog-composer")
        self._today = date.today()
        self.begin(None)

    def begin(self, note: Note | None) -> None:
        """Empties the form, or fills it with a note that is to be edited."""
        self._editing = note
        held = note.photographs if note else ()
        self._attached = [AttachedPhotograph(each.jpeg, each.caption, each.n) for each in held]
        self.draw()
        self.text.value, self.unit.value = (note.text, note.unit) if note else ("", "")
        self.date.value = date.fromisoformat(note.date) if note else date.today()
        self.tied.value = bool(note and note.entry)
        self.private.value, self.private.disabled = bool(note and note.private), bool(note)
        self.private.layout.display = None if self._cursor.own.side else "none"
        self._draw_photographs()
        self._draw_buttons()

    def select(self, unit: str) -> None:
        """Ties the note to a unit that is on the map, or with a blank to none."""
        self.draw()
        self.unit.value = unit

    def draw(self) -> None:
        if self._today != date.today():  # The console has been left open overnight.
            stale, self._today = self._today, date.today()
            if self.date.value == stale and not self._editing:
                self.date.value = self._today
        self.tied.description = f"About entry {self._entry()}"
        chosen, on_map = self.unit.value, units_in(self._cursor.moment.scene)
        own = self._editing.unit if self._editing else ""
        names = sorted({own, chosen, *(unit.name for unit in on_map)})
        units = ((f"About {printable(name)}", name) for name in names if name)
        if (options := (("About no unit", ""), *units)) != tuple(self.unit.options):
            self.unit.options = options
            self.unit.value = chosen

    def _entry(self) -> int:
        return (self._editing and self._editing.entry) or self._cursor.n

    def _act(self, act: str, values: Values) -> None:
        match act.split():
            case ["caption", i]:
                self._attached[int(i)].caption = values["caption"]
            case ["detach", i]:
                del self._attached[int(i)]
                self._draw_photographs()
            case ["save"]:
                self._try(self._save)
            case _:
                self.begin(None)

    def _try(self, work: Callable[[], None]) -> None:
        """Does the work, and shows any refusal beside the form, which keeps what is in it."""
        with self._cursor.acting(quietly=True):
            self._draw_buttons()
            try:
                work()
            except DecklogError as refusal:
                self._draw_buttons(str(refusal))

    def _uploaded(self) -> None:
        if files := self.upload.value:
            self.upload.value = ()
            self._try(lambda: self._attach([(file["name"], file["content"]) for file in files]))

    def _attach(self, files: list[tuple[str, bytes]]) -> None:
        if len(self._attached) + len(files) > notes.MOST_PHOTOGRAPHS:
            raise notes.too_many_photographs()
        self._attached += [AttachedPhotograph(_redrawn(name, content)) for name, content in files]
        self._draw_photographs()

    def _save(self) -> None:
        own, note = self._cursor.own, self._editing
        held = {each.n: each.caption for each in note.photographs} if note else {}
        kept = {each.n for each in self._attached if held.get(each.n) == each.caption}
        new = tuple(
            commands.NewPhotograph(each.jpeg, each.caption)
            for each in self._attached
            if each.n not in kept
        )
        text, day, unit = self.text.value, self.date.value, self.unit.value
        entry = self._entry() if self.tied.value else None
        if note:
            subject = NoteSubject(day, entry or 0, None if unit == note.unit else unit)
            edit_note(own, note.n, text, subject, new, remove=sorted(held.keys() - kept))
        else:
            write_note(own, text, self.private.value, NoteSubject(day, entry, unit), new)
        if self._cursor.is_now:
            self._cursor.go_to(None)
        self.begin(None)
        self._saved()

    def _draw_photographs(self) -> None:
        self._photographs.html = "".join(
            row(
                html.photograph(each.jpeg, "", longest=96),
                f'<input type="text" name="caption" placeholder="Caption" '
                f'value="{escaped(each.caption)}" data-change="caption {i}">',
                f'<a data-act="detach {i}">Remove</a>',
            )
            for i, each in enumerate(self._attached)
        )

    def _draw_buttons(self, refusal: str = "") -> None:
        label = f"Save note {self._editing.n}" if self._editing else "Add to the journal"
        buttons = button("save", label, kind="main") + button("cancel", "Cancel")
        self._buttons.html = paragraphs(refusal, kind="refused") + buttons


def _redrawn(name: str, content: bytes) -> bytes:
    with uploaded(name, content) as path:
        return read_photograph(path)


class Journal(Panel):
    """The evenings, latest first, under the form for a note.

    As a `drawer` it lies over the console, and reads nothing until it is opened.
    """

    def __init__(self, source: Cursor | CampaignLike, *, drawer: bool = False) -> None:
        super().__init__(source)
        self._words, self._shown = "", EVENINGS_SHOWN
        self._notes: dict[int, Note] = {}
        self._made_for: object = None
        self.form = NoteForm(self.cursor, self._forget)
        self._evenings = self._surface(flex="1 0 auto")
        title = f"{button('shut', 'Close', kind='close') if drawer else ''}<h3>Journal</h3>"
        search = row(entry("words", "", hint="Search the notes"), button("search-notes", "Search"))
        head, finder = (self._surface(each, flex="0 0 auto") for each in (title, search))
        box = w.VBox([head, self.form.widget, finder, self._evenings])
        if drawer:
            box.add_class("decklog-drawer")
            box.layout.display = "none"
        self._show(box)

    @property
    def is_open(self) -> bool:
        return bool(self.widget.layout.display != "none")

    def open(self) -> None:
        self.widget.layout.display = None
        self._forget()

    def draw(self) -> None:
        cursor = self.cursor
        if not self.is_open:
            return
        self.form.draw()
        wanted = (cursor.viewed, cursor.index.last_note, self._words, self._shown)
        if wanted != self._made_for:
            log, seat = cursor.viewed.log, cursor.viewed.seat
            pages = read_journal(log, seat, self._words, last=self._shown + 1)
            self._made_for, self._notes = wanted, {note.n: note for note in pages.notes}
            latest = pages.evenings[::-1][: self._shown]
            body = "".join(self._evening(pages, evening) for evening in latest)
            if len(pages.evenings) > len(latest):
                body += button("earlier", "Earlier evenings")
            nothing = paragraphs("No note has those words.")
            self._evenings.html = f'<div class="evenings">{body or nothing}</div>'

    def _forget(self) -> None:
        self._made_for = None

    def _evening(self, pages: JournalPages, evening: Evening) -> str:
        notes = "".join(self._note(note, pages.byline(note)) for note in evening.notes)
        so_far = paragraphs(" ".join(evening.so_far), kind="so-far")
        return f"<h4>{escaped(evening.title)}</h4>{so_far}{notes}"

    def _note(self, note: Note, byline: str) -> str:
        figures = "".join(
            f"<figure>{html.photograph(each.jpeg, each.caption, longest=_PREVIEW)}"
            f"<figcaption>{escaped(each.caption)}</figcaption></figure>"
            for each in note.photographs
        )
        controls = button(f"visit {note.entry}", f"Go to entry {note.entry}") if note.entry else ""
        if may_change(self.cursor.own, note):
            sure = button(f"withdraw {note.n}", "Yes, withdraw it")
            warning = paragraphs("It will leave the journal and the reports, but stay in the log.")
            controls += button(f"edit {note.n}", "Edit") + fold("Withdraw", warning + sure)
        return (
            f"<article>{paragraphs(byline, kind='faint')}"
            f'<div class="prose">{markdown_reader.as_html(note.text)}</div>{figures}'
            f'<div class="row">{controls}</div></article>'
        )

    def _act(self, act: str, values: Values) -> None:
        match act.split():
            case ["search-notes"]:
                self._words, self._shown = values["words"].strip(), EVENINGS_SHOWN
            case ["earlier"]:
                self._shown += EVENINGS_SHOWN
            case ["visit", n]:
                self.cursor.go_to(int(n))
            case ["edit", n]:
                self.form.begin(self._notes[int(n)])
                self.form.text.focus()
            case ["withdraw", n]:
                self.cursor.own.submit(commands.WithdrawNote(int(n)))
                self._forget()
            case ["shut"]:
                self.widget.layout.display = "none"
