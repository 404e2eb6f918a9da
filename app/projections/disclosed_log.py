"""A stored log with its secrets kept: each seat's view, and the entries that it may read."""

from collections.abc import Iterator

from decklog.domain.campaign import CampaignState
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to, owner_of
from decklog.domain.progress import Progress
from decklog.domain.system import Systems
from decklog.store.application import Database
from decklog.store.projection_tables import TemporaryTables
from decklog.store.rows import CampaignListing
from decklog.store.stored_log import StoredLog
from decklog.store.views import ViewLoader


class DisclosedLog(StoredLog):
    """What every projection is built from. Its caches are for one thread."""

    def __init__(self, database: Database, listing: CampaignListing, systems: Systems) -> None:
        super().__init__(database, listing)
        self.systems = systems
        self.loader = ViewLoader(self, systems)
        self.temporary_tables = TemporaryTables()
        self.progress: Progress | None = None
        """Is told how far a projection has got, whenever one has to catch up."""

    def view(self, seat: str, at: int | None = None) -> CampaignState:
        """Returns the campaign as a seat knows it after an entry, or now."""
        return self.loader.view(seat, at)

    def recalled(self, seat: str, n: int) -> CampaignState:
        """Returns the view that a rewind goes back to."""
        return self.loader.recalled(seat, n)

    def entries_for(self, seat: str, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        """Yields the entries, and seals those that the seat may not read."""
        now: CampaignState | None = None
        for entry in self.entries(after, through):
            if not belongs_to(seat, entry.lane):
                now = now or self.view(seat, self.stored_head())
                entry = entry if now.discloses(entry, seat) else entry.sealed()
            yield entry

    def knows_all(self, seat: str, n: int) -> bool:
        """Says whether the seat may read all the play up to an entry, and this store has it."""
        now = self.view(seat)
        unopened = (lane for lane in self.view(seat, n).secret_lanes if now.opened.get(lane, 0) < n)
        return all(belongs_to(seat, lane) and lane not in now.sealed_lanes for lane in unopened)

    def best_informed(self) -> str:
        """Returns the seat that can read most here: the umpire, or the side whose copy it is."""
        now = self.view(UMPIRE)
        if not now.sealed_lanes:
            return UMPIRE
        owners = (owner_of(lane) for lane in now.secret_lanes if lane not in now.sealed_lanes)
        return next((owner for owner in owners if owner in now.sides), PLAYER)
