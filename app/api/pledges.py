"""A witness's own record of the requests that it has signed, and what became of each in the log."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Literal, NamedTuple

from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import SignedRequest
from decklog.domain.log.lanes import PLAYER
from decklog.service.logbook import Logbook
from decklog.store.application import Conflict, Database
from decklog.store.files import user_folder
from decklog.store.rows import Pledge, StreamRow, WitnessName

Fate = Literal["kept", "open", "cancelled", "lost", "unused"]

_WATCHED = (
    "keeper.joined",
    "keeper.left",
    "order.resumed",
    "chance.requested",
    "dice.rolled",
    "card.drawn",
    "campaign.rewound",
)


class Wasted(NamedTuple):
    """A request that took a witness's share, and for which the log has no throw."""

    request: SignedRequest
    name: str
    fate: Fate


class Pledges:
    """Those made on this computer for one campaign, under any name."""

    def __init__(self, log: Logbook, seat: str) -> None:
        self._log, self._seat = log, seat
        self._campaign = log.view(PLAYER, 1).id
        self._database = Database(user_folder() / "witness.db")
        self._names = f"{self.stream('')}/names"

    def stream(self, name: str) -> str:
        # Not by the campaign's first link: a host that rebuilt the log would then start afresh.
        return sha256(f"{self._campaign}/{name}".encode()).hexdigest()

    def last(self, name: str) -> tuple[int, Pledge | None]:
        """How many have been made under that name, and the latest of them."""
        row = self._database.record.last(self.stream(name))
        return (row.originator_version, row.value) if row else (0, None)

    def add(self, name: str, number: int, pledge: Pledge) -> bool:
        """Puts it on disk, unless another process that is the same witness has got in first."""
        if name not in self._known_names():
            self._database.record.extend(self._names, WitnessName(name))
        with suppress(Conflict):
            self._database.record.append([StreamRow(self.stream(name), number, pledge)])
            return True
        return False

    def unreported(self, head: int) -> list[Wasted]:
        """The wasted shares that no join in the log has told of."""
        entries = self._log.entries_for(self._seat, 0, head)
        joins = [read_event(e) for e in entries if heading(e).kind == "keeper.joined"]
        # Release 0.1.0 kept no list of names, but the log has most of them.
        names, reported = self._known_names(), set[SignedRequest]()
        for join in joins:
            assert isinstance(join, events.KeeperJoined)
            names.add(join.keeper)
            reported.update(join.abandoned)
        wasted = (each for name in sorted(names) for each in self._wasted(name, head))
        return [each for each in wasted if each.request not in reported]

    def fate(self, name: str, pledge: Pledge, head: int, share: events.Share | None = None) -> Fate:
        """What the log did with a request. Given the `share`, it looks for that very one."""
        if not pledge.n:
            return "kept"
        entries = self._log.entries_for(self._seat, pledge.n - 1, head)
        if next((entry.link for entry in entries), None) != pledge.link:
            return "lost"
        for entry in (entry for entry in entries if heading(entry).kind in _WATCHED):
            match read_event(entry):
                case events.KeeperJoined() | events.KeeperLeft():
                    return "cancelled"
                case events.DiceRolled(shares=shares) | events.CardDrawn(shares=shares):
                    used = share in shares if share else any(s.keeper == name for s in shares)
                    return "kept" if used else "unused"
                case events.OrderResumed():
                    if self._is_sealed_after(entry):
                        return "kept"  # Until the lane is opened, that is only the host's word.
                case _:
                    return "unused"
        return "open"

    def _wasted(self, name: str, head: int) -> Iterator[Wasted]:
        for row in self._database.record.read(self.stream(name)):
            if (fate := self.fate(name, row.value, head)) not in ("kept", "open"):
                yield Wasted(SignedRequest(row.value.n, row.value.link), name, fate)

    def _is_sealed_after(self, entry: Entry) -> bool:
        return any(e.is_sealed for e in self._log.entries_for(self._seat, entry.n, entry.n + 1))

    def _known_names(self) -> set[str]:
        return {row.value.name for row in self._database.record.read(self._names)}
