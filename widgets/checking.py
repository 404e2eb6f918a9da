"""Audits a friend's export, and holds it to a receipt. Nothing is stored."""

import ipywidgets as w

from decklog.api.store import verify
from decklog.domain.errors import BadInput, DecklogError
from decklog.widgets.controls import button, entry, paragraphs, row
from decklog.widgets.proof import findings
from decklog.widgets.shown import Shown
from decklog.widgets.surface import Surface, Values
from decklog.widgets.uploads import uploaded

_LIMIT = "A file of over 10 MB will not arrive here: check it with decklog verify."
"""Jupyter drops a larger message without a word."""


class Checking(Shown):
    def __init__(self) -> None:
        self.upload = w.FileUpload(icon="", layout=w.Layout(flex="0 0 auto"))
        self.upload.add_class("decklog-export")
        self.upload.observe(lambda _: self._chosen(), "value")
        self._said = Surface()
        receipt = entry("receipt", "Receipt", hint="If you were sent one, paste it here")
        form = Surface(self._check, row(receipt, button("check", "Check")), flex="1 1 0")
        line = w.HBox([self.upload, form], layout=w.Layout(align_items="center"))
        self.widget = w.VBox([line, Surface(html=paragraphs(_LIMIT, kind="faint")), self._said])

    def _chosen(self) -> None:
        chosen = (f"{file['name']} is chosen. Now press Check." for file in self.upload.value)
        self._said.html = paragraphs(*chosen, kind="faint")

    def _check(self, act: str, values: Values) -> None:
        receipt = values["receipt"].strip()
        try:
            if not self.upload.value:
                raise BadInput("First choose the file that your friend exported.")
            file = self.upload.value[0]
            self._said.html = paragraphs(f"{file['name']} is being audited.", kind="faint")
            with uploaded(file["name"], file["content"]) as path:
                audit = verify(path, receipt or ())
            self._said.html = paragraphs(file["name"], kind="w2") + findings(audit)
        except DecklogError as error:
            self._said.html = paragraphs(str(error), kind="refused")
