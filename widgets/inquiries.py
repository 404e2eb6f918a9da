"""The dispute sheet, the luck report and a forecast, each made when it is asked for."""

import ipywidgets as w

from decklog.domain.errors import BadInput
from decklog.handle.campaign import Campaign
from decklog.widgets.controls import button, entry, paper, row
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.surface import Surface, Values


class Inquiries(Part):
    def __init__(self, source: Cursor | Campaign) -> None:
        super().__init__(source)
        act = self.cursor.handler(self._act)
        self._page = Surface(act)
        self._progress = w.IntProgress(layout=w.Layout(display="none"))
        asks = button("explain", "Explain this entry") + button("luck", "Luck report")
        asks += button("forecast", "Forecast from here") + entry(
            "runs", "Games", 100, kind="number"
        )
        self.cursor.explain = self.explain
        self._show(w.VBox([Surface(act, row(asks)), self._progress, self._page]))

    def draw(self) -> None:
        """What it shows is about one entry, and stays until something else is asked for."""

    def explain(self, n: int) -> None:
        objection = entry("text", "", hint="What do you object to?") + button(
            f"dispute {n}", "Dispute it"
        )
        sheet = self.cursor.campaign.explain(n).document().fragment()
        self._present(sheet + row(objection, clears=True))

    def _act(self, act: str, values: Values) -> None:
        cursor = self.cursor
        match act.split():
            case ["explain"]:
                self.explain(cursor.n)
            case ["dispute", n]:
                cursor.seat.dispute(int(n), values["text"])
                cursor.go_to(None)
                self.explain(int(n))
            case ["luck"]:
                self._present(cursor.campaign.luck().document().fragment())
            case ["forecast"]:
                self._forecast(str(values["runs"]))
            case _:
                self._page.html = ""

    def _forecast(self, runs: str) -> None:
        if not (runs.isascii() and runs.isdigit()):
            raise BadInput("The number of games is a whole number, such as 100.")
        bar = self._progress
        bar.max, bar.value, bar.layout.display = int(runs[:9]), 0, None
        try:
            found = self.cursor.campaign.forecast(
                bar.max,
                at=self.cursor.n,
                progress=lambda stage, games, total: setattr(bar, "value", games),
            )
        finally:
            bar.layout.display = "none"
        self._present(found.document().fragment())

    def _present(self, page: str) -> None:
        self._page.html = paper(page)
