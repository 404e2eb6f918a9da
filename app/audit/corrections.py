"""Checks that each correction and ruling was made by someone who could, and was what it says."""

from decklog.audit.findings import Fault
from decklog.domain import overrides
from decklog.domain.campaign import Campaign
from decklog.domain.errors import DecklogError
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import Correction
from decklog.domain.log.lanes import OPEN, PLAYER
from decklog.domain.play import changes, corrections, disputes
from decklog.domain.play.views import Views
from decklog.domain.schema import plain

Proceeding = (
    events.Corrected
    | events.CorrectionProposed
    | events.CorrectionAgreed
    | events.CorrectionDeclined
    | events.DisputeRaised
    | events.DisputeRuled
)


class CorrectionsCheck:
    """It keeps the views at the `targets` of the log's rewinds, and at no other entry."""

    def __init__(self, targets: frozenset[int]) -> None:
        self._targets = targets
        self._past: dict[int, Views] = {}
        self._recent: list[int] = []
        self._part_way: set[int] = set()

    def view_at(self, seat: str, n: int) -> Campaign:
        return self._past[n][seat]

    def note(self, views: Views, event: events.Event | None) -> None:
        """To be called after each entry is folded."""
        if not self._targets:
            return
        if isinstance(event, events.OrderGiven | events.Corrected):
            self._recent.clear()
        elif event and event.cause:
            self._part_way.update(n for n in self._recent if event.cause <= n)
        if (n := views.whole.head) in self._targets:
            self._past[n] = views
            self._recent.append(n)

    def check(self, entry: Entry, event: Proceeding, views: Views) -> None:
        whole = views.whole
        if event.by not in views.seats() or event.cause:
            raise Fault("It does not come from any seat in this game.")
        if entry.lane != OPEN and not isinstance(event, events.StateCorrected):
            raise Fault("It must be in the open lane.")
        match event:
            case events.DisputeRaised() | events.DisputeRuled():
                try:
                    disputes.check(whole, event)
                except DecklogError as refusal:
                    raise Fault(str(refusal)) from None
            case events.CorrectionAgreed() | events.CorrectionDeclined() if not whole.proposal:
                raise Fault("No correction was waiting for consent.")
            case events.CampaignRewound(to=to):
                if to not in self._past or to in self._part_way or self._past[to].whole.waiting:
                    raise Fault(f"Entry {to} is not an earlier point between orders.")
                _check_authority(whole, event.by, Correction("", to, event.mistyped))
            case events.StateCorrected():
                reader = views[PLAYER if entry.lane == OPEN else entry.lane]
                _check_before(whole, all(changes.knows(reader, change) for change in event.changes))
                _check_authority(whole, event.by, Correction("", state=event.changes))
            case events.RulesAmended():
                terms = overrides.root(whole.game.current.terms)
                nodes = ((terms.at(change.path), change.before) for change in event.changes)
                _check_before(whole, all(node and plain(node.value) == was for node, was in nodes))
                _check_authority(whole, event.by, Correction("", rules=event.changes))


def _check_before(whole: Campaign, agrees: bool) -> None:
    if whole.waiting:
        raise Fault("It changes the game in the middle of an order.")
    if not agrees:
        raise Fault("What it gives as the value before is not what the log had.")


def _check_authority(whole: Campaign, by: str, made: Correction) -> None:
    asked = whole.proposal and whole.proposal.correction.but(reason="", value="")
    if not (
        corrections.has_authority(whole, by) or (corrections.is_agreed(whole) and asked == made)
    ):
        raise Fault("It has neither the umpire's word nor the consent of every player.")
