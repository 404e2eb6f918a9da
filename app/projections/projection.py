"""What all projections share: a fold of one seat's entries that goes on from where it stopped."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import StoreError
from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import OPEN
from decklog.projections.disclosed_log import DisclosedLog
from decklog.store.code_version import code_version
from decklog.store.projection_tables import ProjectionName, ProjectionTable, Unusable

S = TypeVar("S")
T = TypeVar("T")

BATCH = 5_000
"""There is a checkpoint at each multiple of this many entries, and one at the last entry."""
_CHECKPOINT = "checkpoint"
_OWN_CODE = (Path(__file__).parent, Path(__file__).parents[1] / "story")


class Checkpoint(Frozen, Generic[S]):
    """A projection's state after entry `n`, with what must still be so for that state to be right.

    `firsts` has the first entry of each secret lane that was sealed, and the first that was not.
    """

    state: S
    n: int = 0
    link: str = ""
    firsts: dict[tuple[str, bool], int] = {}
    revisions: tuple[int, ...] = ()


class Projection(ABC, Generic[S]):
    """One seat's projection of a log, as far as the entry `head`.

    A subclass folds entries into a small state, and into records that it files under their entries.
    When something later changes how an entry is to be read, the records after the last checkpoint
    before it are deleted and made again.
    """

    title: ClassVar[str]
    """What a progress bar calls it."""
    state_type: type[S]

    def __init__(self, log: DisclosedLog, seat: str, head: int | None = None) -> None:
        self.log, self.seat, self.head = log, seat, head or log.head()
        self._firsts: dict[tuple[str, bool], int] = {}

    @abstractmethod
    def advance(self, table: ProjectionTable, state: S, after: int, through: int) -> S:
        """Folds those entries, which it must read with `entries`."""

    def revisions(self, n: int) -> tuple[int, ...]:
        """Sums up whatever later entries have said, that changes the fold as far as entry `n`."""
        return ()

    @property
    def name(self) -> str:
        return f"{type(self).__name__}/{self.seat}"

    @cached_property
    def now(self) -> CampaignState:
        return self.log.view(self.seat, self.head)

    def entries(self, after: int, through: int) -> Iterator[Entry]:
        for entry in self.log.entries_for(self.seat, after, through):
            if entry.lane != OPEN and self.depends_on(entry.lane):
                self._firsts.setdefault((entry.lane, entry.is_sealed), entry.n)
            yield entry

    def depends_on(self, lane: str) -> bool:
        """Whether it would have to be made again if that lane were opened."""
        return True

    def read(self, query: Callable[[ProjectionTable, S], T], *, afresh: bool = False) -> T:
        """Catches up, and answers a query, which may raise `Unusable` if it finds damage.

        A table that cannot be used is made again, in the store or else in a temporary file.
        """
        log = self.log
        version = code_version(type(log.systems[log.listing.system]), *_OWN_CODE)
        name = ProjectionName(log.listing.stream, version, self.name)
        for open_table, emptied in (
            (log.database.projection_table, afresh),
            (log.database.projection_table, True),
            (log.temporary_tables.open, afresh),
            (log.temporary_tables.open, True),
        ):
            try:
                with open_table(name, afresh=emptied) as table:
                    return query(table, self._catch_up(table))
            except Unusable as fault:
                why = str(fault) or "it does not agree with the log"
        raise StoreError(f'The index of "{log.listing.name}" cannot be made: {why}.')

    def rebuild(self) -> None:
        self.read(lambda table, state: None, afresh=True)

    def _catch_up(self, table: ProjectionTable) -> S:
        table.check()
        done = self._last_good(table)
        while done.n < self.head:
            through = min(done.n - done.n % BATCH + BATCH, self.head)
            self._firsts = dict(done.firsts)
            state = self.advance(table, done.state, done.n, through)
            if done.n % BATCH:
                table.remove(_CHECKPOINT, done.n)
            link = self._entry(through).link
            done = Checkpoint(state, through, link, self._firsts, self.revisions(through))
            table.put(_CHECKPOINT, through, done)
            table.commit()
            if self.log.progress:
                self.log.progress(f"Indexing {self.title}", through, self.head)
        return done.state

    def _last_good(self, table: ProjectionTable) -> Checkpoint[S]:
        """Finds the latest checkpoint that still holds, and deletes all that came after it."""
        latest = partial(table.latest, _CHECKPOINT, Checkpoint[self.state_type])  # type: ignore[name-defined]
        found = newest = latest()
        if found and not self._is_of_this_log(found[0]):
            raise Unusable  # Even its early records may have been changed by the entries now gone.
        while found and not self._holds(found[0]):
            found = latest(found[0].n - 1)
        good = found[0] if found else Checkpoint(self.state_type())
        if found is not newest:
            table.cut(good.n)
        return good

    def _is_of_this_log(self, kept: Checkpoint[S]) -> bool:
        return any(entry.link == kept.link for entry in self.log.entries(kept.n - 1, kept.n))

    def _holds(self, kept: Checkpoint[S]) -> bool:
        return (
            kept.n <= self.head
            and kept.revisions == self.revisions(kept.n)
            and all(self._entry(n).is_sealed == sealed for (_, sealed), n in kept.firsts.items())
        )

    def _entry(self, n: int) -> Entry:
        for entry in self.log.entries_for(self.seat, n - 1, n):
            return entry
        raise self.log.missing(n)
