"""The form in which a note is written or edited.

Its fields are the notebook's own, so that nothing typed is lost when the console redraws.
"""

import tempfile
from collections.abc import Callable
from datetime import date
from pathlib import Path

import ipywidgets as w

from decklog.domain.errors import DecklogError
from decklog.domain.notes import Note
from decklog.domain.play import noting
from decklog.importers.pictures import read_photograph
from decklog.render import html
from decklog.render.text import escaped, printable
from decklog.widgets.board import units_in
from decklog.widgets.controls import button, paragraphs, row
from decklog.widgets.cursor import Cursor
from decklog.widgets.surface import Surface, Values
from decklog.widgets.uploads import uploaded

_PICTURES = ".jpg,.jpeg,.png,.webp,.gif,.bmp,.tif,.tiff,.avif"
"""Asked for these, an iPhone converts its photographs as it sends them."""


class Attached:
    """A photograph in the form. It has an entry `n` if the note holds it already."""

    def __init__(self, jpeg: bytes, caption: str = "", n: int = 0) -> None:
        self.jpeg, self.caption, self.n = jpeg, caption, n


class Composer:
    def __init__(self, cursor: Cursor, saved: Callable[[], None]) -> None:
        self._cursor, self._saved = cursor, saved
        self._editing: Note | None = None
        self._attached: list[Attached] = []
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
        options = [self.date, self.unit, self.tied, self.private, self.upload]
        self.widget = w.VBox(
            [
                self.text,
                w.HBox(options, layout={"flex_flow": "row wrap"}),
                self._photographs,
                self._buttons,
            ],
            layout={"flex": "0 0 auto"},
        )
        self.widget.add_class("decklog-composer")
        self._today = date.today()
        self.begin(None)

    def begin(self, note: Note | None) -> None:
        """Empties the form, or fills it with a note that is to be edited."""
        self._editing = note
        held = note.photographs if note else ()
        self._attached = [Attached(each.jpeg, each.caption, each.n) for each in held]
        self.draw()
        self.text.value, self.unit.value = (note.text, note.unit) if note else ("", "")
        self.date.value = date.fromisoformat(note.date) if note else date.today()
        self.tied.value = bool(note and note.entry)
        self.private.value, self.private.disabled = bool(note and note.private), bool(note)
        self.private.layout.display = None if self._cursor.seat.side else "none"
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
        """A refusal is shown beside the form, which keeps what is in it."""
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
        if len(self._attached) + len(files) > noting.MOST_PHOTOGRAPHS:
            raise noting.too_many_photographs()
        self._attached += [Attached(_redrawn(name, content)) for name, content in files]
        self._draw_photographs()

    def _save(self) -> None:
        seat, note = self._cursor.seat, self._editing
        held = {each.n: each.caption for each in note.photographs} if note else {}
        kept = {each.n for each in self._attached if held.get(each.n) == each.caption}
        new = (each for each in self._attached if each.n not in kept)
        text, day, unit = self.text.value, self.date.value, self.unit.value
        entry = self._entry() if self.tied.value else None
        with tempfile.TemporaryDirectory() as folder:
            photos = {}
            for i, each in enumerate(new):
                (path := Path(folder) / str(i)).write_bytes(each.jpeg)
                photos[path] = each.caption
            if note:
                seat.edit_note(
                    note.n,
                    text,
                    date=day,
                    entry=entry or 0,
                    unit=None if unit == note.unit else unit,
                    photos=photos,
                    remove_photos=sorted(held.keys() - kept),
                )
            else:
                private = self.private.value
                seat.note(text, private=private, date=day, entry=entry, unit=unit, photos=photos)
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
