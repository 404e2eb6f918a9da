"""Snapshots of a campaign's views: a cache that may be thrown away at any time."""

import inspect
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from decklog.domain.campaign import Campaign
from decklog.domain.errors import DecklogError
from decklog.domain.game import Game
from decklog.domain.system import AnySystem, System, Systems
from decklog.store.database import Conflict, Streams
from decklog.store.rows import Row, Snapshot

INTERVAL = 200
_EVERYONE = "*"


class Snapshots:
    """They are filed by view and by the code that folded them, so a new release makes its own."""

    def __init__(self, rows: Streams, stream: str, systems: Systems, system: AnySystem) -> None:
        self._rows = rows
        self._prefix = f"{stream}/{_code_version(type(system))}"
        self._systems = systems

    def save(self, view: Campaign, seat: str) -> None:
        stream = f"{self._prefix}/{seat if view.secret_lanes else _EVERYONE}"
        with suppress(Conflict, DecklogError):
            self._rows.append([Row(stream, view.head, Snapshot(pack(view)))])

    def latest(self, seat: str, through: int) -> Iterator[Campaign]:
        """The seat's snapshots up to an entry, latest first, without any that cannot be read."""
        for view in (seat, _EVERYONE):
            limit = through
            with suppress(DecklogError):
                while row := self._rows.last(f"{self._prefix}/{view}", limit):
                    with suppress(zlib.error, msgspec.MsgspecError):
                        yield unpack(row.value.packed, self._systems)
                    limit = row.originator_version - 1


def pack(view: Campaign) -> bytes:
    def by_name(value: object) -> str:
        return value.name if isinstance(value, System) else ""

    return zlib.compress(msgspec.json.encode(view, enc_hook=by_name))


def unpack(packed: bytes, systems: Systems) -> Campaign:
    def by_name(kind: type, name: str) -> object:
        return systems if kind is Systems else systems[name]

    def typed(game: Game) -> Game:
        state = msgspec.convert(game.state, game.system.state_type)
        return game.but(state=state, battle=game.battle and typed(game.battle))

    view = msgspec.json.decode(zlib.decompress(packed), type=Campaign, dec_hook=by_name)
    return view.but(game=typed(view.game))


@cache
def _code_version(system: type) -> str:
    """A hash of the domain's source, and of the system's if it comes from another package."""
    files = {*Path(inspect.getfile(Campaign)).parent.rglob("*.py")}
    files |= {*Path(inspect.getfile(system)).parent.glob("*.py")}
    return sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]
