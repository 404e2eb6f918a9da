"""The journal: the evenings, latest first, under the form in which notes are written."""

import ipywidgets as w

from decklog.api.campaign import Campaign
from decklog.domain.notes import Note
from decklog.render import html, markdown_reader
from decklog.render.text import escaped
from decklog.story.journal import Evening
from decklog.story.journal import Journal as Pages
from decklog.widgets.composer import Composer
from decklog.widgets.controls import button, entry, fold, paragraphs, row
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.surface import Surface, Values

EVENINGS_SHOWN = 3
_PREVIEW = 640
"""The longest side of a photograph on show, in pixels."""


class Journal(Part):
    """As a `drawer` it lies over the console, and reads nothing until it is opened."""

    def __init__(self, source: Cursor | Campaign, *, drawer: bool = False) -> None:
        super().__init__(source)
        act = self.cursor.handler(self._act)
        self._words, self._shown = "", EVENINGS_SHOWN
        self._notes: dict[int, Note] = {}
        self._made_for: object = None
        self.composer = Composer(self.cursor, self._forget)
        self._evenings = Surface(act, flex="1 0 auto")
        title = f"{button('shut', 'Close', kind='close') * drawer}<h3>Journal</h3>"
        search = row(entry("words", "", hint="Search the notes"), button("search-notes", "Search"))
        head, finder = (Surface(act, each, flex="0 0 auto") for each in (title, search))
        box = w.VBox([head, self.composer.widget, finder, self._evenings])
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
        self.composer.draw()
        wanted = (cursor.campaign, cursor.index.last_note, self._words, self._shown)
        if wanted != self._made_for:
            pages = cursor.campaign.journal(self._words)
            self._made_for, self._notes = wanted, {note.n: note for note in pages.notes}
            latest = pages.evenings[::-1][: self._shown]
            body = "".join(self._evening(pages, evening) for evening in latest)
            more = button("earlier", "Earlier evenings") * (len(pages.evenings) > len(latest))
            nothing = paragraphs("No note has those words.")
            self._evenings.html = f'<div class="evenings">{body or nothing}{more}</div>'

    def _forget(self) -> None:
        self._made_for = None

    def _evening(self, pages: Pages, evening: Evening) -> str:
        notes = "".join(self._note(note, pages.byline(note)) for note in evening.notes)
        so_far = paragraphs(" ".join(evening.so_far), kind="so-far")
        return f"<h4>{escaped(evening.title)}</h4>{so_far}{notes}"

    def _note(self, note: Note, byline: str) -> str:
        figures = "".join(
            f"<figure>{html.photograph(each.jpeg, each.caption, longest=_PREVIEW)}"
            f"<figcaption>{escaped(each.caption)}</figcaption></figure>"
            for each in note.photographs
        )
        controls = button(f"visit {note.entry}", f"Go to entry {note.entry}") * bool(note.entry)
        if self.cursor.seat.may_change(note):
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
                self.composer.begin(self._notes[int(n)])
                self.composer.text.focus()
            case ["withdraw", n]:
                self.cursor.seat.withdraw_note(int(n))
                self._forget()
            case ["shut"]:
                self.widget.layout.display = "none"
