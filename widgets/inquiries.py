"""The dispute sheet, the luck report and a forecast, each made when it is asked for."""

import ipywidgets as w

from decklog.analysis.explanation import Explanation
from decklog.analysis.rolls import CHANCES
from decklog.api.campaign import Campaign
from decklog.domain.errors import BadInput, DecklogError
from decklog.widgets import redress
from decklog.widgets.controls import button, entry, fold, paper, paragraphs, row
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.surface import Surface, Values


class Inquiries(Part):
    def __init__(self, source: Cursor | Campaign) -> None:
        super().__init__(source)
        act = self.cursor.handler(self._act)
        self._page = Surface(self.cursor.handler(self._act_on_page))
        self._explained = 0
        self._progress = w.IntProgress(layout=w.Layout(display="none"))
        asks = button("explain", "Explain this entry") + button("luck", "Luck report")
        asks += button("forecast", "Forecast from here") + entry(
            "runs", "Games", 100, kind="number"
        )
        self.cursor.explain = self.explain
        self._show(w.VBox([Surface(act, row(asks)), self._progress, self._page]))

    def draw(self) -> None:
        """What it shows is about one entry, and stays until something else is asked for."""

    def explain(self, n: int, said: str = "", question: str = "") -> None:
        """`said` goes above the sheet's buttons, and a `question` in their place."""
        sheet = self.cursor.campaign.explain(n)
        foot = said + (question or redress.choices(self.cursor.seat, sheet))
        self._explained = n
        page = sheet.document().fragment() + _other_throws(sheet)
        self._present(f'{page}<div class="foot">{foot}</div>')

    def _act_on_page(self, act: str, values: Values) -> None:
        """The page hides the console's own line for a refusal, so it shows that itself."""
        if act == "close":
            self._page.html = ""
            return
        try:
            self._redress(act, values)
        except DecklogError as error:
            self.explain(self._explained, paragraphs(str(error), kind="refused"))

    def _redress(self, act: str, values: Values) -> None:
        seat, said = self.cursor.seat, ""
        match act.split():
            case ["explain", n]:
                self.explain(int(n))
                return
            case ["dispute", n]:
                seat.dispute(int(n), values["text"])
            case ["uphold" | "dismiss" as verdict, n]:
                seat.ruling(int(n), values["text"], upheld=verdict == "uphold")
                said = "The ruling is on the record. By itself it changes nothing in the game."
            case ["retype", n, head] if int(head) == seat.head:
                seat.retype(values["value"], entry=int(n))
                self.cursor.go_to(None)
                self._page.html = ""
                return
            case ["mend" | "retype", n, *_]:
                if not (value := values["value"].strip()):
                    raise BadInput("Type what it really showed.")
                self.explain(self._explained, question=redress.retype_question(seat, int(n), value))
                return
        if act != "keep":
            self.cursor.go_to(None)
        self.explain(self._explained, paragraphs(said, kind="advice"))

    def _act(self, act: str, values: Values) -> None:
        cursor = self.cursor
        match act.split():
            case ["explain"]:
                self.explain(cursor.n)
            case ["luck"]:
                self._present(cursor.campaign.luck().document().fragment())
            case ["forecast"]:
                self._forecast(str(values["runs"]))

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


def _other_throws(sheet: Explanation) -> str:
    """A button for each throw that led to the entry, so that it can be questioned in its turn."""
    buttons = [
        button(f"explain {cause.n}", f"Entry {cause.n}", title=cause.text)
        for cause in sheet.chain
        if cause.kind in CHANCES
    ]
    return fold("Open the sheet of a throw that led to it", row(*buttons)) if buttons else ""
