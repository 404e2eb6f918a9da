"""The host's side of witnessing: it takes each witness's share, and throws when it has them all."""

from contextlib import suppress

from decklog.domain.campaign import Campaign
from decklog.domain.errors import OutOfDate
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import KeeperJoined, KeeperLeft, Share
from decklog.domain.play import witnessing
from decklog.domain.play.referee import Referee
from decklog.domain.words import find_name
from decklog.store import commands
from decklog.store.database import Conflict
from decklog.store.logbook import Logbook
from decklog.store.rows import Row


def open_request(log: Logbook, whole: Campaign) -> Entry | None:
    n = whole.waiting.request if whole.waiting else 0
    return next(log.entries(n - 1, n)) if n else None


def hear(command: commands.Witnessing, referee: Referee, log: Logbook) -> None:
    whole = referee.views.whole
    request = open_request(log, whole)
    match command:
        case commands.Join():
            join = KeeperJoined(command.keeper, command.key, command.commitments)
            witnessing.check_join(whole, join, lambda values: _any_in(log, values))
            referee.change_keepers(join, request)
        case commands.Leave():
            name = find_name(command.keeper, whole.witnesses, "witness")
            referee.change_keepers(KeeperLeft(name), request)
        case commands.GiveShare():
            if request is None:
                raise OutOfDate("No request is open.")
            witnessing.check_share(whole, request, command.request, command.share)
            if shares := _with(command.share, request, whole, log):
                referee.deliver(request, shares)


def _with(share: Share, request: Entry, whole: Campaign, log: Logbook) -> list[Share] | None:
    """Every witness's, if this is the last. Until then they wait in the store, for any process."""
    if len(whole.witnesses) == 1:
        return [share]
    stream, names = f"{log.listing.stream}/shares/{request.link}", sorted(whole.witnesses)
    with suppress(Conflict):
        log.database.record.append([Row(stream, names.index(share.keeper) + 1, share)])
    held: list[Share] = [row.value for row in log.database.record.read(stream)]
    return held if len(held) == len(names) else None


def _any_in(log: Logbook, values: list[str]) -> bool:
    wanted = [value.encode() for value in values]
    events = (bytes(entry.event) for entry in log.entries())
    return any(value in event for event in events for value in wanted)
