"""In a campaign whose dice are fair only, each typed one must have had every player's consent."""

from decklog.audit.findings import Fault
from decklog.domain.campaign import Campaign
from decklog.domain.log import events
from decklog.domain.play import own_dice


class FairOnlyCheck:
    def __init__(self) -> None:
        self._allowed: set[int] = set()
        """The orders that may have typed dice."""

    def check(self, n: int, event: events.Event | None, before: Campaign) -> None:
        """A secret throw that is typed in shows in the open lane, as a pause."""
        match event:
            case events.OrderGiven() if own_dice.has_consent(before, event):
                self._allowed.add(n)
            case events.CampaignRewound() if event.mistyped and event.to + 1 in self._allowed:
                self._allowed.add(n + 1)  # The same order is given again, to mend a die.
            case (
                events.OrderPaused(wants="dice" | "card")
                | events.DiceRolled(source="table")
                | events.CardDrawn(source="table")
            ) if event.cause not in self._allowed:
                raise Fault("The dice are fair only, and not every side agreed to a typed one.")
