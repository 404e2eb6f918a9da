"""Snapshots of a campaign's views: a cache that may be thrown away at any time."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

import msgspec

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import DecklogError
from decklog.domain.game import Game
from decklog.domain.system import System, Systems
from decklog.store.application import Database
from decklog.store.code_version import code_version
from decklog.store.faults import Conflict
from decklog.store.rows import CampaignListing, DamagedRow, Snapshot, StreamRow

INTERVAL = 200
_EVERYONE = "*"


class Snapshots:
    """One campaign's snapshots, filed by seat and by the version of the code that made them."""

    def __init__(
        self, database: Database, listing: CampaignListing, edition: int, systems: Systems
    ) -> None:
        self._database = database
        self._campaign = f"{listing.stream}/"
        self._prefix = f"{listing.stream}/{edition}/{code_version(type(systems[listing.system]))}/"
        self._systems = systems

    def save(self, view: CampaignState, seat: str) -> None:
        stream, packed = self._prefix + (seat if view.secret_lanes else _EVERYONE), pack(view)
        snapshot = Snapshot(packed, _seal(stream, view.head, packed))
        with suppress(Conflict, DecklogError):
            self._database.save_snapshot(StreamRow(stream, view.head, snapshot))
            if view.head == INTERVAL:  # The first of a new set, which supersedes every other.
                self._database.clear_snapshots(self._campaign, sparing=self._prefix)

    def latest(
        self, seat: str, through: int, fits: Callable[[CampaignState], bool]
    ) -> CampaignState | None:
        """Returns a seat's last good snapshot up to an entry, and deletes bad ones on the way."""
        for stream in (self._prefix + seat, self._prefix + _EVERYONE):
            limit = through
            while found := self._last(stream, limit):
                n, view = found
                if view and fits(view):
                    return view
                with suppress(DecklogError):
                    self._database.discard_snapshot(stream, n)
                limit = n - 1
        return None

    def _last(self, stream: str, through: int) -> tuple[int, CampaignState | None] | None:
        """Returns the last snapshot's entry number, and its view unless it is damaged."""
        try:
            row = self._database.last_snapshot(stream, through)
        except DamagedRow as damaged:
            return damaged.number, None
        except DecklogError:
            return None
        if row is None:
            return None
        n, kept = row.originator_version, row.value
        if isinstance(kept, Snapshot) and kept.seal == _seal(stream, n, kept.packed):
            with suppress(zlib.error, msgspec.MsgspecError):
                return n, unpack(kept.packed, self._systems)
        return n, None


def pack(view: CampaignState) -> bytes:
    def by_name(value: object) -> str:
        return value.name if isinstance(value, System) else ""

    return zlib.compress(msgspec.json.encode(view, enc_hook=by_name))


def unpack(packed: bytes, systems: Systems) -> CampaignState:
    def by_name(kind: type, name: str) -> object:
        return systems if kind is Systems else systems[name]

    def typed(game: Game) -> Game:
        state = msgspec.convert(game.state, game.system.state_type)
        return game.but(state=state, battle=game.battle and typed(game.battle))

    view = msgspec.json.decode(zlib.decompress(packed), type=CampaignState, dec_hook=by_name)
    return view.but(game=typed(view.game))


def _seal(stream: str, n: int, packed: bytes) -> str:
    return sha256(f"{stream}/{n}/".encode() + packed).hexdigest()
