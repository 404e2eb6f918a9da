"""The timeline: a slider through the log, its steps, and marks for what mattered."""

import ipywidgets as w

from decklog.render.text import escaped
from decklog.session import what_if
from decklog.session.session import CampaignLike
from decklog.widgets.controls import Surface, Values, button, entry, fold, menu, row
from decklog.widgets.cursor import Cursor, Panel
from decklog.widgets.index import STEPS

_SIGNS = {"contact": "▲", "loss": "✕", "note": "✎", "dispute": "⚑", "correction": "↺"}
_SLOTS = 160
"""Marks that would fall in one of these across the slider are drawn once."""


class Timeline(Panel):
    def __init__(self, source: Cursor | CampaignLike) -> None:
        super().__init__(source)
        act, self._by, self._drawing = self.cursor.handler(self._act), "order", False
        self._marked: object = None
        self._slider = w.IntSlider(1, 1, 1, layout=w.Layout(width="auto", margin="0"))
        self._slider.observe(self._slid, "value")
        self._play = w.Play(
            max=10**9, interval=700, show_repeat=False, layout=w.Layout(flex="0 0 auto")
        )
        self._play.observe(lambda change: change["new"] and act("play", {}), "value")
        self._marks = Surface(act, height="16px", margin="0 80px 0 16px")
        steps = menu("step", "", {step: f"by {step}" for step in STEPS}, self._by, act="by")
        buttons = (
            ("first", "|◀", "The first entry"),
            ("back", "◀", "One step back"),
            ("on", "▶", "One step on"),
        )
        left = "".join(button(name, sign, title=title) for name, sign, title in buttons) + steps
        branch = f"{entry('name', 'Its name')}{button('branch', 'Start it', kind='main')}"
        right = button("now", "Now") + fold("Branch from here", f'<div class="pop">{branch}</div>')
        middle = w.VBox(
            [self._marks, self._slider], layout=w.Layout(flex="1 1 240px", overflow="hidden")
        )
        forms = [Surface(act, row(html), overflow="visible") for html in (left, right)]
        layout = w.Layout(flex_flow="row wrap", align_items="center", overflow="visible")
        self._show(w.HBox([forms[0], self._play, middle, forms[1]], layout=layout))

    def draw(self) -> None:
        cursor, self._drawing = self.cursor, True
        self._slider.max = cursor.head
        self._slider.value, self._drawing = cursor.n, False
        if (marked := (cursor.index, len(cursor.index.marks), cursor.head)) != self._marked:
            self._marked = marked
            shown = {(_SLOTS * n // cursor.head, kind): n for n, kind in cursor.index.marks}
            self._marks.html = "".join(self._mark(n, kind) for (_, kind), n in shown.items())

    def _mark(self, n: int, kind: str) -> str:
        left, title = 100 * (n - 1) / max(self.cursor.head - 1, 1), self.cursor.index.text(n)[:200]
        return (
            f'<a class="mark {kind}" data-act="go {n}" style="left:{left:.2f}%" '
            f'title="{n}. {escaped(title)}">{_SIGNS[kind]}</a>'
        )

    def _slid(self, change: dict[str, int]) -> None:
        if not self._drawing:
            self.cursor.n = change["new"]

    def _act(self, act: str, values: Values) -> None:
        cursor = self.cursor
        match act.split():
            case ["by"]:
                self._by = values["step"] if values["step"] in STEPS else self._by
            case ["back" | "on" | "play"]:
                cursor.go_to(
                    cursor.index.step(cursor.n, self._by, back=act == "back", head=cursor.head)
                )
                self._play.playing &= not cursor.is_now
            case ["go", n]:
                cursor.go_to(int(n))
            case ["branch"]:
                branch = what_if.branch(cursor.viewed, values["name"], cursor.n)
                where = " on this computer, in the default store" if cursor.own.backend.seat else ""
                cursor.message = f'"{branch.name}" is now among your campaigns{where}.'
            case _:
                cursor.go_to(1 if act == "first" else None)
