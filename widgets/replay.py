"""Replays a campaign: the map, a slider to any entry, and the log in words beside it."""

from collections.abc import Callable, Iterator

import ipywidgets as w

from decklog.domain.errors import DecklogError
from decklog.domain.system import Weight
from decklog.handle.campaign import Campaign
from decklog.widgets import panels
from decklog.widgets.board import BoardMap
from decklog.widgets.shown import Shown

LINES_SHOWN = 60
_PAGE = 200


class Replay(Shown):
    """`n` is the entry on show. Set it to move the slider."""

    def __init__(self, campaign: Campaign, n: int | None = None) -> None:
        self._campaign = campaign
        about = campaign.about
        self._title = about.title + " (practice)" * about.practice
        self._map = BoardMap()
        self._heading, self._caption, self._sheets = w.HTML(), w.HTML(), w.HTML()
        self._log = w.HTML(layout=w.Layout(flex="2 1 260px", min_width="0"))
        self._slider = w.IntSlider(
            campaign.at(n).n, 1, campaign.head, description="Entry", layout=w.Layout(flex="1")
        )
        self._slider.observe(lambda _: self._draw(), "value")
        self.widget = self._laid_out()
        self._draw()

    @property
    def n(self) -> int:
        return int(self._slider.value)

    @n.setter
    def n(self, n: int) -> None:
        self._slider.max = self._campaign.head
        self._slider.value = min(max(n, 1), self._slider.max)

    def next_event(self) -> None:
        """Goes on to the next piece of news, or to the end."""
        head = self._campaign.head
        ahead = self._campaign.log(self.n + 1, head) if self.n < head else ()
        self.n = next((line.n for line in ahead if line.weight is Weight.NEWS), head)

    def previous_event(self) -> None:
        self.n = next(self._news_before(self.n), 1)

    def _news_before(self, n: int) -> Iterator[int]:
        for last in range(n - 1, 0, -_PAGE):
            page = list(self._campaign.log(max(1, last - _PAGE + 1), last))
            yield from (line.n for line in reversed(page) if line.weight is Weight.NEWS)

    def _draw(self) -> None:
        try:
            moment = self._campaign.at(self.n)
            lines = list(self._campaign.log(max(1, moment.n - LINES_SHOWN + 1), moment.n))
        except DecklogError as error:
            # A notebook hides what a callback raises.
            self._heading.value = panels.message(str(error))
            return
        scene = moment.scene
        self._map.show(scene)
        self._heading.value = panels.heading(self._title, moment)
        self._caption.value = panels.caption(moment, scene.key)
        self._log.value = panels.log(lines)
        self._sheets.value = panels.sheets(moment)

    def _laid_out(self) -> w.Widget:
        def go_to(n: Callable[[], int]) -> Callable[[], None]:
            return lambda: setattr(self, "n", n())

        controls = (
            _button("fast-backward", "The first entry", go_to(lambda: 1)),
            _button("backward", "The previous event", self.previous_event),
            _button("step-backward", "One entry back", go_to(lambda: self.n - 1)),
            _button("step-forward", "One entry on", go_to(lambda: self.n + 1)),
            _button("forward", "The next event", self.next_event),
            _button("fast-forward", "The latest entry", go_to(lambda: self._campaign.head)),
            self._slider,
            _button("expand", "Fit the map to the play", self._map.fit),
        )
        board = w.Box([self._map.widget], layout=w.Layout(flex="3 1 420px", min_width="0"))
        return w.VBox(
            [
                panels.styles(),
                self._heading,
                w.HBox(controls),
                w.HBox([board, self._log], layout=w.Layout(flex_flow="row wrap")),
                self._caption,
                w.Accordion([self._sheets], titles=("Record sheets",)),
            ]
        )


def _button(icon: str, tooltip: str, act: Callable[[], None]) -> w.Button:
    button = w.Button(icon=icon, tooltip=tooltip, layout=w.Layout(width="40px", flex="0 0 auto"))
    button.on_click(lambda _: act())
    return button
