"""The dispute sheet, the luck report and a forecast, each made when it is asked for."""

import ipywidgets as w

from decklog.analysis.explain import explain
from decklog.analysis.explanation import Explanation
from decklog.analysis.luck_tests import luck_of
from decklog.domain.errors import BadInput, DecklogError
from decklog.domain.narration.throws import CHANCES
from decklog.service import commands
from decklog.session import orders, what_if
from decklog.session.session import CampaignLike
from decklog.widgets import dispute_actions
from decklog.widgets.controls import Values, button, entry, fold, paper, paragraphs, row
from decklog.widgets.cursor import Cursor, Panel


class Inquiries(Panel):
    def __init__(self, source: Cursor | CampaignLike) -> None:
        super().__init__(source)
        self._page, self._explained = self._surface(), 0
        self._progress = w.IntProgress(layout=w.Layout(display="none"))
        asks = button("explain", "Explain this entry") + button("luck", "Luck report")
        asks += button("forecast", "Forecast from here")
        asks += entry("runs", "Games", 100, kind="number")
        self.cursor.explain = self.explain
        self._show(w.VBox([self._surface(row(asks)), self._progress, self._page]))

    def explain(self, n: int, said: str = "", question: str = "") -> None:
        """Shows a dispute sheet, with `said` above its buttons, or a `question` in their place."""
        sheet = explain(self.cursor.viewed.log, self.cursor.viewed.seat, n)
        foot = said + (question or dispute_actions.choices(self.cursor.own, sheet))
        self._explained = n
        page = sheet.document().fragment() + _other_throws(sheet)
        self._page.html = paper(f'{page}<div class="foot">{foot}</div>')

    def _act(self, act: str, values: Values) -> None:
        viewed = self.cursor.viewed
        match act:
            case "explain":
                self.explain(self.cursor.n)
            case "luck":
                self._page.html = paper(luck_of(viewed.log, viewed.seat).document().fragment())
            case "forecast":
                self._forecast(str(values["runs"]))
            case "close":
                self._page.html = ""
            case _:
                try:
                    self._act_on_sheet(act, values)
                except DecklogError as error:  # The sheet hides the console's line for a refusal.
                    self.explain(self._explained, paragraphs(str(error), kind="refused"))

    def _act_on_sheet(self, act: str, values: Values) -> None:
        own = self.cursor.own
        match act.split():
            case ["explain", n]:
                self.explain(int(n))
            case ["keep"]:
                self.explain(self._explained)
            case ["dispute", n]:
                self._submit(commands.RaiseDispute(int(n), values["text"]))
            case ["uphold" | "dismiss" as verdict, n]:
                ruling = commands.RuleOnDispute(int(n), verdict == "uphold", values["text"])
                said = "The ruling is on the record. By itself it changes nothing in the game."
                self._submit(ruling, said)
            case ["retype", n, head] if int(head) == own.head:
                orders.retype(own, values["value"], int(n))
                self.cursor.go_to(None)
                self._page.html = ""
            case ["mend" | "retype", n, *_]:
                if not (value := values["value"].strip()):
                    raise BadInput("Type what it really showed.")
                question = dispute_actions.retype_question(own, int(n), value)
                self.explain(self._explained, question=question)

    def _submit(self, command: commands.Command, said: str = "") -> None:
        self.cursor.own.submit(command)
        self.cursor.go_to(None)
        self.explain(self._explained, paragraphs(said, kind="advice"))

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
        self._page.html = paper(found.document().fragment())


def _other_throws(sheet: Explanation) -> str:
    """A button for each throw that led to the entry, so that it can be questioned in its turn."""
    buttons = [
        button(f"explain {cause.n}", f"Entry {cause.n}", title=cause.text)
        for cause in sheet.chain
        if cause.kind in CHANCES
    ]
    return fold("Open the sheet of a throw that led to it", row(*buttons)) if buttons else ""
