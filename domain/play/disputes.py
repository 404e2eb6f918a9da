"""A dispute is raised on an entry, and ends with a ruling. Play goes on meanwhile."""

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import Refused
from decklog.domain.log.events import DisputeRaised, DisputeRuled
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.play.corrections import has_authority
from decklog.domain.play.referee import check_text
from decklog.domain.words import listed


def meant_by(campaign: CampaignState, n: int) -> int:
    """A dispute is known by its own entry, or by the disputed one if it is the only one open."""
    over_it = [dispute.n for dispute in campaign.disputes if dispute.entry == n]
    is_its_own = any(dispute.n == n for dispute in campaign.disputes)
    return over_it[0] if len(over_it) == 1 and not is_its_own else n


def check(campaign: CampaignState, event: DisputeRaised | DisputeRuled) -> None:
    """Refuses a dispute or a ruling that may not be made. A side rules only against itself."""
    check_text(event.text, "dispute" if isinstance(event, DisputeRaised) else "ruling")
    authority = has_authority(campaign, event.by)
    if event.by == PLAYER and not authority:
        raise Refused(f"Say who you are: --as {listed((*campaign.players, UMPIRE), 'or')}.")
    if isinstance(event, DisputeRaised):
        if not 1 <= event.entry <= campaign.head:
            raise Refused(f"There is no entry {event.entry}: the last is {campaign.head}.")
        return
    dispute = next((each for each in campaign.disputes if each.n == event.dispute), None)
    if dispute is None:
        others = listed(each.n for each in campaign.disputes)
        hint = f" Those that are open were raised at: {others}." if others else ""
        raise Refused(f"No open dispute was raised at entry {event.dispute}.{hint}")
    if not authority and event.upheld == (event.by == dispute.by):
        raise Refused(
            f"A side may rule only against itself: {dispute.by} may dismiss this dispute, and "
            "another may uphold it. The umpire may do either."
        )
