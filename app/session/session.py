"""One seat's session with one campaign, and the records that describe a campaign or a command."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import msgspec
from msgspec.structs import astuple

from decklog.analysis.doubts import Doubts
from decklog.audit import Audit, audit, audit_stretch
from decklog.domain.campaign import CampaignState
from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice, Parent
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.log.receipts import Receipt
from decklog.domain.narration.lines import LogLine
from decklog.domain.play import free
from decklog.domain.progress import Progress, tracked
from decklog.domain.words import find_name
from decklog.projections.contents import Contents
from decklog.projections.logbook import Logbook
from decklog.projections.luck import LuckProjection
from decklog.projections.search import SearchIndex
from decklog.service.commands import Command
from decklog.service.seat_tokens import Invited
from decklog.session.exports import AUDITING, parse_receipts
from decklog.session.moment import Moment, Pause
from decklog.store.files import write_file
from decklog.store.rows import CommandResult
from decklog.story.instalments import Instalments
from decklog.story.reading import StorySource
from decklog.story.story import Story, tell


class About(msgspec.Struct, frozen=True):
    """What never changes about a campaign."""

    id: str
    system: str
    title: str
    description: str
    credit: str
    sides: tuple[str, ...]
    dice: CampaignDice
    practice: bool
    parent: Parent | None = None
    has_automaton: bool = True


class Stored(NamedTuple):
    """A campaign, as a store lists it."""

    name: str
    system: str
    title: str
    head: int
    to_move: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    """The sides that it may be opened as. On a server the token decides, so there are none."""
    to_consent: tuple[str, ...] = ()
    finished: bool = False
    played: str = ""
    """The date, in UTC, of its last entry."""
    date: str = ""
    """The date in the game, as every side knows it. It is blank if the game is undated."""
    archived: bool = False


class Exported(NamedTuple):
    path: Path
    entries: int
    sealed: int


class Written(Frozen):
    """The entries from `n` to `head`, which a command added. If it added none, `lines` is empty."""

    n: int
    head: int
    finished: bool
    waiting: Pause | None
    lines: tuple[LogLine, ...]

    @classmethod
    def _of(cls, written: "Written") -> Self:
        """Returns the same entries as this kind of result."""
        return cls(*astuple(written))

    def __repr__(self) -> str:
        return "\n".join(line.text for line in self.lines if line.weight) or (
            self.lines[-1].text if self.lines else "Nothing happened."
        )


def dice_shown(rolled: Mapping[str, Any]) -> list[int]:
    """What each die shows, from the event in a throw's line."""
    labels = rolled.get("labels")
    return [labels[face - 1] if labels else face for face in rolled["faces"]]


class Rolled(Written):
    """A free roll. `n` is the entry of its first throw, and `faces` has what every die showed.

    It has no `total` while it awaits dice. `result` is the row's words, if it was on a table.
    """

    faces: tuple[int, ...] = ()
    total: int | None = None
    result: str | None = None

    @classmethod
    def _of(cls, written: Written) -> Self:
        rolled = super()._of(written)
        for line in rolled.lines:
            if (event := line.event) and line.kind == "dice.rolled":
                n = rolled.n if rolled.faces else line.n
                rolled = rolled.but(n=n, faces=(*rolled.faces, *dice_shown(event)))
                if event["rule"] == free.ROLL and "result" in event:
                    rolled = rolled.but(total=int(event["result"]))
            elif event and line.kind == "roll.read":
                first = event["parts"][0]
                result = event.get("text", "") if "table" in first else None
                rolled = rolled.but(total=first["total"], result=result)
        return rolled


class Drawn(Written):
    """Free cards. `n` and `card` are of the first. While it awaits physical cards it has none."""

    card: str | None = None
    cards: tuple[str, ...] = ()

    @classmethod
    def _of(cls, written: Written) -> Self:
        drawn = super()._of(written)
        turned = (line for line in drawn.lines if line.kind in ("card.drawn", "card.moved"))
        cards = {x.n: x.event["card"] for x in turned if x.event and "card" in x.event}
        for n, card in cards.items():
            return drawn.but(n=n, card=card, cards=tuple(cards.values()))
        return drawn


class Backend(Protocol):
    """Where a session sends all that is not a read: the `Host` itself, a server, or a file."""

    player: str
    """The name on the token, if there is one."""
    seat: str
    """The seat of the token, if there is one."""

    @property
    def log(self) -> Logbook: ...

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> CommandResult: ...

    def receipt(self) -> Receipt: ...

    def alongside(self) -> "Backend":
        """Returns a backend for the same campaign with caches of its own, for another thread."""

    def invite(self, seat: str, player: str | None) -> str: ...

    def seats(self) -> list[Invited]: ...

    def revoke(self, which: str) -> list[Invited]: ...

    def set_webhook(self, url: str | None) -> None: ...


class Session:
    """Reads a campaign's log as one seat may, and sends that seat's commands to a backend."""

    def __init__(self, backend: Backend, side: str | None = None) -> None:
        self.backend, self.log = backend, backend.log
        self.seat = self._seat_of(side)

    @property
    def name(self) -> str:
        return self.log.listing.name

    @property
    def side(self) -> str | None:
        return None if self.seat == PLAYER else self.seat

    @property
    def head(self) -> int:
        return self.log.head()

    @cached_property
    def about(self) -> About:
        c = self.log.view(PLAYER, 1)
        terms = (c.title, c.description, c.credit, c.sides, c.dice, c.seed is not None, c.parent)
        return About(c.id, c.game.system.name, *terms, c.game.system.has_automaton)

    def seen_by(self, side: str | None) -> "Session":
        other = copy(self)  # It keeps what has been read of entry 1.
        other.seat = self._seat_of(side)
        return other

    def _seat_of(self, side: str | None) -> str:
        return PLAYER if side is None else find_name(side, (*self.about.sides, UMPIRE), "side")

    def alongside(self) -> "Session":
        """The same seat with caches of its own, for another thread."""
        return Session(self.backend.alongside(), self.side)

    def view(self, n: int | None = None) -> CampaignState:
        """All that this seat knew just after entry `n`, or knows now."""
        return self.log.view(self.seat, n)

    def at(self, n: int | None = None) -> Moment:
        return Moment(self.view(n))

    def lines(self, first: int = 1, last: int | None = None) -> Iterator[LogLine]:
        return self.log.lines(self.seat, self.log.entry_number(first), self.log.entry_number(last))

    def entries(self, stage: str = "", progress: Progress | None = None) -> Iterator[Entry]:
        head = self.head
        return tracked(self.log.entries_for(self.seat, 0, head), stage, head, progress)

    def story(self, *, hindsight: bool | None = None, last: int | None = None) -> Story:
        return tell(StorySource(self.log, self.seat, hindsight=hindsight), last)

    def reindex(self) -> None:
        """Makes each of this seat's projections again, from entry 1."""
        Contents(self.log, self.seat).rebuild()
        SearchIndex(self.log, self.seat).rebuild()
        LuckProjection(self.log, self.seat).rebuild()
        Doubts(self.log, self.seat).rebuild()
        Instalments(StorySource(self.log, self.seat)).rebuild()

    def verify(self, receipts: Iterable[str] | str = (), progress: Progress | None = None) -> Audit:
        read = partial(self.entries, AUDITING, progress)
        return audit(read, self.log.systems, parse_receipts(receipts))

    def verify_stretch(self, first: int, last: int) -> Audit:
        """Audits the whole orders that include those entries, however long the log is."""
        return audit_stretch(self.log, self.seat, first, last)

    def export(self, path: str | Path, progress: Progress | None = None) -> Exported:
        counts = Counter[bool]()

        def lines() -> Iterator[bytes]:
            for entry in self.entries("Writing", progress):
                counts[entry.is_sealed] += 1
                yield entry.line() + b"\n"

        return Exported(write_file(path, lines(), keep_old=True), counts.total(), counts[True])

    def submit(
        self, command: Command, key: str | None = None, expect: int | None = None
    ) -> Written:
        result = self.backend.submit(self.seat, command, key, expect)
        return self.written(result.first, result.last)

    def written(self, first: int, last: int) -> Written:
        """Describes the entries that a command has added."""
        lines, view = self.log.outcome(self.seat, first, last)
        after = Moment(view)
        return Written(min(first, last), last, after.finished, after.waiting, tuple(lines))

    @property
    def _session(self) -> Self:
        """A session is its own session, so that it is `CampaignLike`."""
        return self


@runtime_checkable
class CampaignLike(Protocol):
    """A session, or the public `Campaign` that wraps one."""

    @property
    def _session(self) -> Session: ...


def session_of(campaign: CampaignLike) -> Session:
    """The session behind a campaign, for code within Decklog that is handed the public one."""
    return campaign._session
