"""The folder that a run works in, and the long campaigns that its benchmarks share."""

import secrets
from pathlib import Path

from benchmarks import fleet
from decklog.domain.play.referee import Environment, Referee
from decklog.projections.logbook import Logbook
from decklog.store.application import Database
from decklog.store.rows import StreamRow
from decklog.store.snapshots import INTERVAL

_MOVES_A_COMMIT = 2_000
_WORLD = Environment("2000-01-01T00:00:00Z", "2000-01-01", secrets.token_bytes)


class Missing(Exception):
    """A program that a benchmark needs is not installed."""


class Bench:
    def __init__(self, folder: Path, shrink: int) -> None:
        self.folder = folder
        self._shrink = shrink

    def size(self, full: int) -> int:
        return max(full // self._shrink, 1)

    def store_of(self, entries: int) -> Path:
        """A fleet campaign with fair dice. It is made once, and ends midway between snapshots."""
        path = self.folder / f"{entries}.db"
        if not path.exists():
            with fleet.store_at(path) as store:
                fleet.begin(store)
            database = Database(path)
            (listing,) = database.listings()
            _lengthen(Logbook(database, listing, fleet.SYSTEMS), entries + INTERVAL // 2)
            database.close()
        return path


def _lengthen(log: Logbook, entries: int) -> None:
    """Adds the entries and snapshots that play would leave, with many orders to a commit."""
    stream = log.listing.stream
    while (moves := (entries - log.head()) // fleet.ENTRIES_A_MOVE) > 0:
        views = log.loader.views()
        assert views.whole.host is not None
        keeper = log.database.keys.keeper(stream, views.whole.id, views.whole.host.nonce)
        referee = Referee(views, keeper, _WORLD)
        for move in range(min(moves, _MOVES_A_COMMIT)):
            referee.give(fleet.GUNNER, {"kind": "fire", "target": move % fleet.SHIPS}, None)
        log.database.save(*(StreamRow(stream, entry.n, entry) for entry in referee.entries))
        log.loader.views(log.head())
