"""The map at the entry on show, with its scale and key."""

from collections.abc import Callable

import ipywidgets as w

from decklog.api.campaign import Campaign
from decklog.domain.scene import Shape
from decklog.domain.words import side_title
from decklog.render import svg
from decklog.render.text import escaped
from decklog.widgets.board import BoardMap
from decklog.widgets.controls import button, fold
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.surface import Surface


class Chart(Part):
    """`marks` gives any shapes to draw under the units, such as those of an order being made."""

    def __init__(
        self, source: Cursor | Campaign, marks: Callable[[], tuple[Shape, ...]] = tuple
    ) -> None:
        super().__init__(source)
        self.board, self._marks = BoardMap(), marks
        self._key = Surface(lambda act, values: self.board.fit())
        self._shown: object = None
        self.board.widget.observe(lambda _: self._draw_key(), "zoom")
        self._show(
            w.VBox([self.board.widget, self._key], layout=w.Layout(flex="3 1 420px", min_width="0"))
        )

    def draw(self) -> None:
        moment, marks = self.cursor.moment, self._marks()
        if (shown := (self.cursor.campaign, moment.n, marks)) != self._shown:
            self._shown = shown
            self.board.show(moment.scene.but(units=(*marks, *moment.scene.units)))
            self._draw_key()

    def _draw_key(self) -> None:
        moment, scale = self.cursor.moment, ""
        if moment._ruler:
            length, label = moment._ruler
            width = length * self.board.scale
            scale = f'<span class="ruler" style="width:{width:.0f}px">{escaped(label)}</span>'
        sides = (
            f"{svg.specimen(i)} {escaped(side_title(side))}"
            for i, side in enumerate(moment._sides_by_colour)
        )
        self._key.html = (
            f'<div class="row key">{scale}{" ".join(sides)}{button("fit", "Fit the map")}'
            f"{fold('Key', escaped(moment.scene.key))}</div>"
        )
