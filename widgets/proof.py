"""The audit in full, with an export and a receipt for someone else to check."""

from decklog.api.campaign import Campaign
from decklog.audit import Audit
from decklog.widgets.controls import button, paper, paragraphs, row, tick
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.downloads import download
from decklog.widgets.surface import Surface, Values

_RECEIPT = (
    "Send your friend a receipt after each evening's play. "
    "With it they can tell if anything up to now is later changed."
)
_EXPORT = (
    "An export is the whole log, in one file. Your friend checks it on Decklog's start page. "
    "Secrets that are still in play are sealed in it."
)


class Proof(Part):
    def __init__(self, source: Cursor | Campaign) -> None:
        super().__init__(source)
        self._is_open, self._unsealed = False, False
        self._receipt, self._file = "", ""
        self._show(Surface(self.cursor.handler(self._act)))

    def open(self) -> None:
        self._is_open, self._unsealed = True, False
        self._receipt, self._file = "", ""
        self.cursor.index.audit_again()

    def draw(self) -> None:
        self.widget.html = paper(self._page()) if self._is_open else ""

    def _page(self) -> str:
        cursor, audit = self.cursor, self.cursor.index.audit
        secrets = tick("unsealed", "Unseal the secrets that I can see", self._unsealed)
        return (
            f"<h2>Audit and proof</h2>{paragraphs(cursor.message * cursor.refused, kind='refused')}"
            f"{findings(audit) if audit else paragraphs('The log is being audited.')}"
            f"<h3>A receipt</h3>{paragraphs(_RECEIPT)}{row(button('receipt', 'Make a receipt'))}"
            f"{paragraphs(self._receipt, kind='advice receipt')}"
            f"<h3>An export</h3>{paragraphs(_EXPORT)}"
            f"{row(button('export', 'Make an export'), secrets * bool(cursor.seat.side))}"
            f"{self._file}"
        )

    def _act(self, act: str, values: Values) -> None:
        seat = self.cursor.seat
        match act:
            case "receipt":
                self._receipt = seat.receipt()
            case "export":
                self._unsealed = bool(values.get("unsealed"))
                reader = seat if self._unsealed else seat.seen_by(None)
                self._file = download(f"{seat.name}.jsonl", reader.export)
            case _:
                self._is_open = False


def findings(audit: Audit) -> str:
    verdict = paragraphs(audit.verdict, kind="advice w2 good" if audit.ok else "refused")
    return verdict + paragraphs(*audit.details())
