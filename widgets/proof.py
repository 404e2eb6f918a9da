"""Proof for a friend: the audit in full, a receipt and an export, and the checking of theirs."""

import ipywidgets as w

from decklog.audit import Audit
from decklog.domain.errors import BadInput
from decklog.importers.files import uploaded
from decklog.session.exports import verify
from decklog.widgets.controls import (
    Displayable,
    Surface,
    Values,
    button,
    entry,
    paper,
    paragraphs,
    row,
    tick,
)
from decklog.widgets.cursor import Cursor, Panel
from decklog.widgets.files import download

_LIMIT = "A file of over 10 MB will not arrive here: check it with decklog verify."
"""Jupyter drops a larger message without a word."""
_RECEIPT = (
    "Send your friend a receipt after each evening's play. "
    "With it they can tell if anything up to now is later changed."
)
_EXPORT = (
    "An export is the whole log, in one file. Your friend checks it on Decklog's start page. "
    "Secrets that are still in play are sealed in it."
)


class ProofPanel(Panel):
    def __init__(self, cursor: Cursor) -> None:
        super().__init__(cursor)
        self._is_open = False
        self._show(self._surface())

    def open(self) -> None:
        self._is_open, self._unsealed = True, False
        self._receipt, self._file = "", ""
        self.cursor.index.audit_again()

    def draw(self) -> None:
        self.widget.html = paper(self._page()) if self._is_open else ""

    def _page(self) -> str:
        cursor, audit = self.cursor, self.cursor.index.audit
        refusal = cursor.message if cursor.refused else ""
        secrets = tick("unsealed", "Unseal the secrets that I can see", self._unsealed)
        return (
            f"<h2>Audit and proof</h2>{paragraphs(refusal, kind='refused')}"
            f"{findings(audit) if audit else paragraphs('The log is being audited.')}"
            f"<h3>A receipt</h3>{paragraphs(_RECEIPT)}{row(button('receipt', 'Make a receipt'))}"
            f"{paragraphs(self._receipt, kind='advice receipt')}"
            f"<h3>An export</h3>{paragraphs(_EXPORT)}"
            f"{row(button('export', 'Make an export'), secrets if cursor.own.side else '')}"
            f"{self._file}"
        )

    def _act(self, act: str, values: Values) -> None:
        own = self.cursor.own
        match act:
            case "receipt":
                self._receipt = str(own.backend.receipt())
            case "export":
                self._unsealed = bool(values.get("unsealed"))
                reader = own if self._unsealed else own.seen_by(None)
                self._file = download(f"{own.name}.jsonl", lambda to: reader.export(to).path)
            case _:
                self._is_open = False


def findings(audit: Audit) -> str:
    verdict = paragraphs(audit.verdict, kind="advice w2 good" if audit.ok else "refused")
    return verdict + paragraphs(*audit.details())


class ExportChecker(Displayable):
    """Audits a friend's export, and holds it to a receipt. Nothing is stored."""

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
        with self._said.showing_refusals():
            if not self.upload.value:
                raise BadInput("First choose the file that your friend exported.")
            file = self.upload.value[0]
            self._said.html = paragraphs(f"{file['name']} is being audited.", kind="faint")
            with uploaded(file["name"], file["content"]) as path:
                audit = verify(path, receipt or ())
            self._said.html = paragraphs(file["name"], kind="w2") + findings(audit)
