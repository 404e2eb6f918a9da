"""The host's side of witnessing: it takes each witness's share, and throws when it has them all."""

from contextlib import suppress

from decklog.domain.campaign import Campaign
from decklog.domain.errors import OutOfDate
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import KeeperJoined, KeeperLeft, Share
from decklog.domain.play import witnessing
from decklog.domain.play.referee import Referee
from decklog.domain.words import find_name
from decklog.service import commands
from decklog.service.logbook import Logbook
from decklog.store.application import Conflict
from decklog.store.rows import StreamRow


def open_request(log: Logbook, whole: Campaign) -> witnessing.Request | None:
    if not (whole.waiting and (n := whole.waiting.request)):
        return None
    entry = next(log.entries(n - 1, n))
    signers = whole.waiting.afresh or tuple(share.keeper for share in _held(entry, log))
    return witnessing.Request(entry, signers)


def hear(command: commands.WitnessCommand, referee: Referee, log: Logbook) -> None:
    whole = referee.views.whole
    request = open_request(log, whole)
    match command:
        case commands.JoinAsWitness():
            join = KeeperJoined(command.keeper, command.key, command.commitments)
            join = join.but(abandoned=command.abandoned)
            witnessing.check_join(whole, join, lambda values: _any_in(log, values))
            referee.change_keepers(join, request)
        case commands.RemoveWitness():
            name = find_name(command.keeper, whole.witnesses, "witness")
            referee.change_keepers(KeeperLeft(name), request)
        case commands.GiveShare():
            if request is None or (whole.waiting and whole.waiting.afresh):
                raise OutOfDate("No request is open.")
            witnessing.check_share(whole, request.entry, command.request, command.share)
            if shares := _with(command.share, request.entry, whole, log):
                referee.deliver(request.entry, shares)


def _with(share: Share, request: Entry, whole: Campaign, log: Logbook) -> list[Share] | None:
    """Every witness's, if this is the last. Until then they wait in the store, for any process."""
    if len(whole.witnesses) == 1:
        return [share]
    number = sorted(whole.witnesses).index(share.keeper) + 1
    with suppress(Conflict):
        log.database.record.append([StreamRow(_stream(request, log), number, share)])
    held = _held(request, log)
    return held if len(held) == len(whole.witnesses) else None


def _held(request: Entry, log: Logbook) -> list[Share]:
    return [row.value for row in log.database.record.read(_stream(request, log))]


def _stream(request: Entry, log: Logbook) -> str:
    return f"{log.listing.stream}/shares/{request.link}"


def _any_in(log: Logbook, values: list[str]) -> bool:
    wanted = [value.encode() for value in values]
    events = (bytes(entry.event) for entry in log.entries())
    return any(value in event for event in events for value in wanted)
