"""The disputes in a log, each with its ruling."""

from decklog.domain.campaign import CampaignState
from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import read_event
from decklog.domain.log.events import DisputeRaised, DisputeRuled
from decklog.domain.narration.corrections import party
from decklog.domain.words import sentence
from decklog.projections.logbook import Logbook


class Dispute(Frozen):
    """Raised at entry `n`. `upheld` is None until the entry `ruled`."""

    n: int
    by: str
    entry: int
    text: str
    upheld: bool | None = None
    ruled: int | None = None
    ruled_by: str = ""
    ruling: str = ""

    def __str__(self) -> str:
        raised = f"At entry {self.n}, {party(self.by)} disputed entry {self.entry}: "
        raised += sentence(self.text)
        if self.upheld is None:
            return f"{raised} There is no ruling yet."
        verdict = "upheld" if self.upheld else "dismissed"
        return f"{raised} It was {verdict} by {party(self.ruled_by)}: {sentence(self.ruling)}"


def disputes_in(log: Logbook, view: CampaignState) -> list[Dispute]:
    found: dict[int, Dispute] = {}
    for entry in (next(log.entries(n - 1, n)) for n in view.hearings):
        match read_event(entry):
            case DisputeRaised(by=by, entry=about, text=text):
                found[entry.n] = Dispute(entry.n, by, about, text)
            case DisputeRuled(by=by, dispute=n, upheld=upheld, text=text) if n in found:
                found[n] = found[n].but(upheld=upheld, ruled=entry.n, ruled_by=by, ruling=text)
    return list(found.values())
