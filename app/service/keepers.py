"""The keepers of a campaign's fair dice: the host, and any witnesses who add their shares."""

import secrets
from contextlib import suppress

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import OutOfDate, Refused, StoreError
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import KeeperJoined, KeeperLeft, Share
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.log.receipts import Receipt
from decklog.domain.log.shares import Keeper
from decklog.domain.play import witnessing
from decklog.domain.play.referee import Referee
from decklog.domain.words import find_name
from decklog.projections.logbook import Logbook
from decklog.service import commands
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.keys import KeyFile
from decklog.store.rows import CampaignListing, StreamRow

_BY_POST = "To send an order to its host, put --post FILE before the command."


def first_keeper(database: Database, campaign: str, seed: str | None) -> Keeper:
    """Returns the host's dice for a new campaign, and makes the key file if the store is new."""
    if seed is not None:
        return Keeper.for_practice(seed)
    keys = database.keys
    if not keys.exists() and (keyed := [each for each in database.listings() if each.keyed]):
        raise StoreError(_lost_key(keys, keyed[0]))
    keys.create()
    return keys.keeper(campaign, campaign, _nonce())


class HostKeeper:
    """The host's part in one campaign's fair dice, which derives from the store's key file."""

    def __init__(self, log: Logbook) -> None:
        self._log, self._keys = log, log.database.keys
        self._derived: tuple[object, Keeper | None] = None, None

    def current(self, whole: CampaignState) -> Keeper:
        """Returns the keeper that the log is committed to, or says why this store lacks it."""
        self._check_whole(whole)
        listing = self._log.listing
        if whole.seed is not None:
            return Keeper.for_practice(whole.seed)
        if keeper := self._own_keeper(whole):
            return keeper
        if listing.keyed:
            raise StoreError(_lost_key(self._keys, listing))
        raise Refused(
            f'The dice of "{listing.name}" are kept by the store that it came from. {_BY_POST} '
            "Or, to become its host, with fresh dice and no more imports from the old one, run: "
            f'decklog take-over "{listing.name}"'
        )

    def renewed(self, whole: CampaignState) -> Keeper:
        """Returns a keeper with fresh dice, with which this store can take the campaign over."""
        self._check_whole(whole)
        if whole.seed is not None:
            raise Refused("A practice campaign's dice come from its seed, so it plays anywhere.")
        self._keys.create()
        return self._keys.keeper(self._log.listing.stream, whole.id, _nonce())

    def keeps_dice(self) -> bool:
        """Says whether the key file is the one that the campaign's fair dice come from."""
        return self._keys.secret() is not None and bool(self._own_keeper(self._log.view(UMPIRE)))

    def receipt(self, n: int | None = None) -> Receipt:
        """Signs for the log as it is at an entry, or now."""
        now = self._log.loader.views().whole
        link = now.link if n is None else next(self._log.entries(n - 1, n)).link
        return Receipt.issue(self.current(now), now.id, n or now.head, link)

    def _check_whole(self, whole: CampaignState) -> None:
        if whole.sealed_lanes:
            raise Refused(
                f'"{self._log.listing.name}" is one side\'s copy, with other lanes sealed, '
                f"so it can be read but not played or signed for. {_BY_POST}"
            )

    def _own_keeper(self, whole: CampaignState) -> Keeper | None:
        sources = whole.host, self._keys.stamp()
        if self._derived[0] != sources:
            self._derived = sources, self._derive_keeper(whole)
        return self._derived[1]

    def _derive_keeper(self, whole: CampaignState) -> Keeper | None:
        if not (whole.host and self._keys.exists()):
            return None
        keeper = self._keys.keeper(self._log.listing.stream, whole.id, whole.host.nonce)
        return keeper if keeper.made(whole.host) else None


def _lost_key(keys: KeyFile, listing: CampaignListing) -> str:
    fault = "is not the one that holds" if keys.exists() else "is missing, and it holds"
    return (
        f'The key file {keys.path} {fault} the dice of "{listing.name}". Put that file back, '
        "restore a backup, which has it, or "
        f'go on with fresh dice by running: decklog take-over "{listing.name}"'
    )


def _nonce() -> str:
    return secrets.token_hex(16)


# Witnesses


def open_request(log: Logbook, whole: CampaignState) -> witnessing.Request | None:
    """Returns the request for shares that the campaign waits on, if any."""
    if not (whole.waiting and (n := whole.waiting.request)):
        return None
    entry = next(log.entries(n - 1, n))
    signers = whole.waiting.afresh or tuple(share.keeper for share in _held(entry, log))
    return witnessing.Request(entry, signers)


def carry_out(command: commands.WitnessCommand, referee: Referee, log: Logbook) -> None:
    """Lets a witness join or leave, or takes a share and throws once all have come."""
    whole = referee.views.whole
    request = open_request(log, whole)
    match command:
        case commands.JoinAsWitness():
            join = KeeperJoined(command.keeper, command.key, command.commitments)
            join = join.but(abandoned=command.abandoned, runs_in=command.runs_in)
            witnessing.check_join(whole, join, lambda values: _any_in(log, values))
            referee.change_keepers(join, request)
        case commands.RemoveWitness():
            name = find_name(command.keeper, whole.witnesses, "witness")
            referee.change_keepers(KeeperLeft(name), request)
        case commands.GiveShare():
            if request is None or (whole.waiting and whole.waiting.afresh):
                raise OutOfDate("No request is open.")
            witnessing.check_share(whole, request.entry, command.request, command.share)
            if shares := _add_share(command.share, request.entry, whole, log):
                referee.deliver(request.entry, shares)


def _add_share(
    share: Share, request: Entry, whole: CampaignState, log: Logbook
) -> list[Share] | None:
    """Returns all the shares if this is the last. Until then they wait in the store."""
    if len(whole.witnesses) == 1:
        return [share]
    number = sorted(whole.witnesses).index(share.keeper) + 1
    with suppress(Conflict):
        log.database.save(StreamRow(_stream(request, log), number, share))
    held = _held(request, log)
    return held if len(held) == len(whole.witnesses) else None


def _held(request: Entry, log: Logbook) -> list[Share]:
    return [row.value for row in log.database.read(_stream(request, log))]


def _stream(request: Entry, log: Logbook) -> str:
    return f"{log.listing.stream}/shares/{request.link}"


def _any_in(log: Logbook, values: list[str]) -> bool:
    wanted = [value.encode() for value in values]
    events = (bytes(entry.event) for entry in log.entries())
    return any(value in event for event in events for value in wanted)
