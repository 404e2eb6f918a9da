"""What the host asks of a witness's commitments and shares before it writes them down."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from decklog.domain.campaign import CampaignState
from decklog.domain.chance.cards import PACK
from decklog.domain.errors import BadInput, OutOfDate, Refused
from decklog.domain.log import events
from decklog.domain.log.canonical import LARGEST_INTEGER
from decklog.domain.log.entries import Entry, read_event
from decklog.domain.log.events import ChanceRequested, Share
from decklog.domain.log.shares import (
    HOST,
    commitment_to,
    fair_card,
    fair_faces,
    is_hex,
    is_signed,
    witnessed_message,
)
from decklog.domain.words import loosely

MOST_WITNESSES = 8
LONGEST_NAME = 60
MOST_ABANDONED = 5_000
"""The most requests that a witness may report as it joins. With more, it joins again."""


class Request(NamedTuple):
    """The request that a campaign is waiting on, and the witnesses whose shares it has taken."""

    entry: Entry
    signers: tuple[str, ...]


class Delivery(NamedTuple):
    """A request, with every witness's share for it."""

    entry: Entry
    shares: tuple[Share, ...]

    @property
    def request(self) -> ChanceRequested:
        request = read_event(self.entry)
        assert isinstance(request, ChanceRequested)
        return request.but(time="")


def as_requested(
    request: ChanceRequested, shares: tuple[Share, ...], left: Sequence[str]
) -> events.Chance:
    """The bare throw or card that answers a request. `left` is what is in the lane's pack."""
    rule, purpose, cause = request.rule, request.purpose, request.cause
    if request.count:
        faces = fair_faces(shares, request.count, request.sides)
        return events.DiceRolled(rule, purpose, request.sides, faces, "fair", shares, cause=cause)
    card = fair_card(shares, PACK if request.shuffled else left)
    return events.CardDrawn(rule, purpose, request.shuffled, card, "fair", shares, cause=cause)


def check_name(name: str) -> None:
    if not (name.isprintable() and name == name.strip() and 1 <= len(name) <= LONGEST_NAME):
        raise BadInput(f"A person's name is one line, of from 1 to {LONGEST_NAME} characters.")
    if loosely(name) == HOST:
        raise BadInput(f'"{HOST}" is the name of the keeper that the store itself is.')


def check_join(
    campaign: CampaignState, join: events.KeeperJoined, in_log: Callable[[list[str]], bool]
) -> None:
    check_name(join.keeper)
    values = list(join.commitments.values())
    if set(join.commitments) != set(campaign.lanes) or len(join.nonce) > 64:
        raise BadInput("A witness commits to dice in every lane, and no other.")
    if not all(is_hex(value, 32) for value in (join.key, *values)):
        raise BadInput("A witness's key and commitments are each 32 bytes, in hexadecimal.")
    if len(join.abandoned) > MOST_ABANDONED or not all(
        1 <= request.n <= LARGEST_INTEGER and is_hex(request.link, 32) for request in join.abandoned
    ):
        raise BadInput(
            f"A witness may report {MOST_ABANDONED:,} abandoned requests at once, "
            "each by the number and the link of its entry."
        )
    if len(set(values)) < len(values) or in_log(values):
        raise Refused("A witness joins with a fresh secret, and this one has been used.")
    if join.keeper not in campaign.witnesses and len(campaign.witnesses) >= MOST_WITNESSES:
        raise Refused(f"A campaign may have {MOST_WITNESSES} witnesses.")
    if campaign.finished:
        raise Refused("This campaign has ended, so there is nothing to witness.")


def check_share(campaign: CampaignState, request: Entry, link: str, share: Share) -> None:
    """Refuses a share that is not the witness's next, signed for the open `request`'s `link`."""
    witness = campaign.witnesses.get(share.keeper)
    if witness is None:
        raise Refused(f"{share.keeper} is not a witness of this campaign.")
    if link != request.link:
        raise OutOfDate("That share is for a request which is no longer open.")
    renews = witness.names_next_chain(request.lane)
    well_formed = is_hex(share.share, 32) and is_hex(share.next, 32 * renews)
    if not (
        well_formed
        and commitment_to(bytes.fromhex(share.share)) == witness.commitments[request.lane]
        and is_hex(share.signature, 64)
        and is_signed(witness.key, witnessed_message(link, share), share.signature)
    ):
        raise Refused(f"That is not the share that {share.keeper} committed to, duly signed.")
