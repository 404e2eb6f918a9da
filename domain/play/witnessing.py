"""What the host asks of a witness's commitments and shares before it writes them down."""

from collections.abc import Callable

from decklog.domain.campaign import Campaign
from decklog.domain.errors import BadInput, OutOfDate, Refused
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import KeeperJoined, Share
from decklog.domain.log.shares import CHAIN_LENGTH, HOST, commitment_to, is_hex, witnessed_message
from decklog.domain.log.signatures import is_signed
from decklog.domain.words import loosely

MOST_WITNESSES = 8
LONGEST_NAME = 60


def check_name(name: str) -> None:
    if not (name.isprintable() and name == name.strip() and 1 <= len(name) <= LONGEST_NAME):
        raise BadInput(f"A person's name is one line, of from 1 to {LONGEST_NAME} characters.")
    if loosely(name) == HOST:
        raise BadInput(f'"{HOST}" is the name of the keeper that the store itself is.')


def check_join(campaign: Campaign, join: KeeperJoined, in_log: Callable[[list[str]], bool]) -> None:
    check_name(join.keeper)
    values = list(join.commitments.values())
    if set(join.commitments) != set(campaign.lanes) or len(join.nonce) > 64:
        raise BadInput("A witness commits to dice in every lane, and no other.")
    if not all(is_hex(value, 32) for value in (join.key, *values)):
        raise BadInput("A witness's key and commitments are each 32 bytes, in hexadecimal.")
    if len(set(values)) < len(values) or in_log(values):
        raise Refused("A witness joins with a fresh secret, and this one has been used.")
    if join.keeper not in campaign.witnesses and len(campaign.witnesses) >= MOST_WITNESSES:
        raise Refused(f"A campaign may have {MOST_WITNESSES} witnesses.")
    if campaign.finished:
        raise Refused("This campaign has ended, so there is nothing to witness.")


def check_share(campaign: Campaign, request: Entry, link: str, share: Share) -> None:
    """The campaign is waiting on `request`. The witness takes that to be the one with `link`."""
    witness = campaign.witnesses.get(share.keeper)
    if witness is None:
        raise Refused(f"{share.keeper} is not a witness of this campaign.")
    if link != request.link:
        raise OutOfDate("That share is for a request which is no longer open.")
    renews = (witness.spent.get(request.lane, 0) + 1) % CHAIN_LENGTH == 0
    well_formed = is_hex(share.share, 32) and is_hex(share.next, 32 * renews)
    if not (
        well_formed
        and commitment_to(bytes.fromhex(share.share)) == witness.commitments[request.lane]
        and is_hex(share.signature, 64)
        and is_signed(witness.key, witnessed_message(link, share), share.signature)
    ):
        raise Refused(f"That is not the share that {share.keeper} committed to, duly signed.")
