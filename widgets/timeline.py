"""The timeline: a slider through the log, its steps, and marks for what mattered."""

import ipywidgets as w

from decklog.projections.search import Landmark, SearchIndex
from decklog.render.text import escaped
from decklog.session import what_if
from decklog.session.session import CampaignLike
from decklog.widgets.controls import Values, abreast, button, entry, fold, menu, row, stacked
from decklog.widgets.cursor import Cursor, Panel

STEPS = ("entry", "order", "turn", "battle")
_SIGNS = {"contact": "▲", "loss": "✕", "note": "✎", "dispute": "⚑", "correction": "↺"}
_SLOTS = 160
"""Marks that would fall in one of these across the slider are drawn once."""


class Timeline(Panel):
    def __init__(self, source: Cursor | CampaignLike) -> None:
        super().__init__(source)
        self._by, self._drawing = "order", False
        self._marked: object = None
        self._slider = w.IntSlider(1, 1, 1, layout={"width": "auto", "margin": "0"})
        self._slider.observe(self._slid, "value")
        self._play = w.Play(max=10**9, interval=700, show_repeat=False, layout={"flex": "0 0 auto"})
        self._play.observe(self._ticked, "value")
        self._marks = self._surface(height="16px", margin="0 80px 0 16px")
        steps = row(
            button("first", "|◀", title="The first entry"),
            button("back", "◀", title="One step back"),
            button("on", "▶", title="One step on"),
            menu("step", "", {step: f"by {step}" for step in STEPS}, self._by, act="by"),
        )
        branch = entry("name", "Its name") + button("branch", "Start it", kind="main")
        now = button("now", "Now") + fold("Branch from here", f'<div class="pop">{branch}</div>')
        left, right = (self._surface(form, overflow="visible") for form in (steps, row(now)))
        middle = stacked(self._marks, self._slider, flex="1 1 240px", overflow="hidden")
        parts = left, self._play, middle, right
        self._show(abreast(*parts, align_items="center", overflow="visible"))

    def draw(self) -> None:
        cursor, self._drawing = self.cursor, True
        self._slider.max = cursor.head
        self._slider.value, self._drawing = cursor.n, False
        if (marked := (cursor.index, cursor.index.marks, cursor.head)) != self._marked:
            self._marked = marked
            shown = {(_SLOTS * m.n // cursor.head, m.kind): m for m in cursor.index.marks}
            self._marks.html = "".join(map(self._mark, shown.values()))

    def _mark(self, mark: Landmark) -> str:
        n, kind, title = mark.n, mark.kind, mark.text
        left = 100 * (n - 1) / max(self.cursor.head - 1, 1)
        return (
            f'<a class="mark {kind}" data-act="go {n}" style="left:{left:.2f}%" '
            f'title="{n}. {escaped(title)}">{_SIGNS[kind]}</a>'
        )

    def _step(self, *, back: bool) -> int:
        cursor, session = self.cursor, self.cursor.viewed
        if self._by == "entry":
            return cursor.n - 1 if back else cursor.n + 1
        return SearchIndex(session.log, session.seat).step(cursor.n, self._by, back=back)

    def _ticked(self, change: dict[str, int]) -> None:
        if change["new"]:
            self._heard("play", {})

    def _slid(self, change: dict[str, int]) -> None:
        if not self._drawing:
            self.cursor.n = change["new"]

    def _act(self, act: str, values: Values) -> None:
        cursor = self.cursor
        match act.split():
            case ["by"]:
                self._by = values["step"] if values["step"] in STEPS else self._by
            case ["back" | "on" | "play"]:
                cursor.go_to(self._step(back=act == "back"))
                self._play.playing &= not cursor.is_now
            case ["go", n]:
                cursor.go_to(int(n))
            case ["branch"]:
                branch = what_if.branch(cursor.viewed, values["name"], cursor.n)
                where = " on this computer, in the default store" if cursor.own.backend.seat else ""
                cursor.message = f'"{branch.name}" is now among your campaigns{where}.'
            case _:
                cursor.go_to(1 if act == "first" else None)
