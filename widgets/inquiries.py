"""The dispute sheet, the luck report and a forecast, each made when it is asked for."""

import ipywidgets as w

from decklog.analysis.explain import explain
from decklog.analysis.explanation import Explanation
from decklog.analysis.luck_tests import luck_of
from decklog.analysis.rolls import CHANCES
from decklog.domain.errors import BadInput, DecklogError
from decklog.service import commands
from decklog.session import orders, what_if
from decklog.session.session import CampaignLike
from decklog.widgets import dispute_actions
from decklog.widgets.controls import Surface, Values, button, entry, fold, paper, paragraphs, row
from decklog.widgets.cursor import Cursor, Panel


class Inquiries(Panel):
    def __init__(self, source: Cursor | CampaignLike) -> None:
        super().__init__(source)
        act = self.cursor.handler(self._act)
        self._page = Surface(self.cursor.handler(self._act_on_page))
        self._explained = 0
        self._progress = w.IntProgress(layout=w.Layout(display="none"))
        asks = button("explain", "Explain this entry") + button("luck", "Luck report")
        asks += button("forecast", "Forecast from here")
        asks += entry("runs", "Games", 100, kind="number")
        self.cursor.explain = self.explain
        self._show(w.VBox([Surface(act, row(asks)), self._progress, self._page]))

    def draw(self) -> None:
        """Does nothing: a page stays as it is until something else is asked for."""

    def explain(self, n: int, said: str = "", question: str = "") -> None:
        """Shows a dispute sheet, with `said` above its buttons, or a `question` in their place."""
        sheet = explain(self.cursor.viewed.log, self.cursor.viewed.seat, n)
        foot = said + (question or dispute_actions.choices(self.cursor.own, sheet))
        self._explained = n
        page = sheet.document().fragment() + _other_throws(sheet)
        self._present(f'{page}<div class="foot">{foot}</div>')

    def _act_on_page(self, act: str, values: Values) -> None:
        """The page hides the console's own line for a refusal, so it shows that itself."""
        if act == "close":
            self._page.html = ""
            return
        try:
            self._act_on_sheet(act, values)
        except DecklogError as error:
            self.explain(self._explained, paragraphs(str(error), kind="refused"))

    def _act_on_sheet(self, act: str, values: Values) -> None:
        own, said = self.cursor.own, ""
        match act.split():
            case ["explain", n]:
                self.explain(int(n))
                return
            case ["dispute", n]:
                own.submit(commands.RaiseDispute(int(n), values["text"]))
            case ["uphold" | "dismiss" as verdict, n]:
                own.submit(commands.RuleOnDispute(int(n), verdict == "uphold", values["text"]))
                said = "The ruling is on the record. By itself it changes nothing in the game."
            case ["retype", n, head] if int(head) == own.head:
                orders.retype(own, values["value"], int(n))
                self.cursor.go_to(None)
                self._page.html = ""
                return
            case ["mend" | "retype", n, *_]:
                if not (value := values["value"].strip()):
                    raise BadInput("Type what it really showed.")
                self.explain(
                    self._explained, question=dispute_actions.retype_question(own, int(n), value)
                )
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
                self._present(luck_of(cursor.viewed.log, cursor.viewed.seat).document().fragment())
            case ["forecast"]:
                self._forecast(str(values["runs"]))

    def _forecast(self, runs: str) -> None:
        if not (runs.isascii() and runs.isdigit()):
            raise BadInput("The number of games is a whole number, such as 100.")
        bar = self._progress
        bar.max, bar.value, bar.layout.display = int(runs[:9]), 0, None
        try:
            found = what_if.forecast_from(
                self.cursor.viewed,
                self.cursor.n,
                bar.max,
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
