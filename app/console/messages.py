"""What the console's script asks of its host, and what it is told."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from decklog.domain.frozen import Frozen
from decklog.service.seat_tokens import SPECTATOR
from decklog.store.rows import SeatToken

LARGEST_UPLOAD = 1_000_000_000
"""The most bytes that the files of one request may come to."""

HEARTBEAT = 2
"""An open page hears from its host at least once in so many seconds."""

Values = dict[str, Any]
"""A form's fields. Each is text, a tick's truth, or a list for a name that ends in `[]`."""


class MapOnShow(Frozen):
    """The board that the script has: its size in its own units and on the screen, and its key."""

    width: int = 0
    height: int = 0
    pixels: int = 0
    board: str = ""


class Request(Frozen):
    """Asks for the screen at an address, or one `panel` of it, after doing any `act`.

    `seen` is the entry that the player was looking at, and `key` makes the act safe to send again.
    `drafts` has what is now in each form that the screen is drawn from.
    """

    address: str = ""
    panel: str = ""
    act: str = ""
    values: Values = {}
    key: str = ""
    seen: int = 0
    drafts: dict[str, Values] = {}
    map: MapOnShow = MapOnShow()


class Upload(NamedTuple):
    """A file that came with a request. It is deleted when that has been answered."""

    name: str
    path: Path


Files = Mapping[str, Sequence[Upload]]
"""The uploads of each of a form's fields."""


class Download(NamedTuple):
    """A file for the browser to save."""

    name: str
    contents: bytes


class Again(Frozen):
    """Has the script repeat an act with these values, after a pause, until it is stopped.

    `text` says what is going on, and `stop` is the words on the button that ends it.
    """

    text: str
    values: Values = {}
    seconds: float = 0
    stop: str = "Stop"


class MapView(Frozen):
    """A map. Its pictures are left out until the script has said how large it is on the screen.

    `frame` is the part to open on, or on a small screen the `action`. `wanted` is what to show of
    the selection. Each is its west, south, east and north. `unit_length` is that of a usual unit.

    `picture` is the board, unless the script has the one with that key already. `parts` are the
    pieces of SVG that lie over it, and a click on it does the act `click`.
    """

    width: int
    height: int
    frame: tuple[float, ...]
    action: tuple[float, ...]
    wanted: tuple[float, ...]
    unit_length: float = 0
    own: tuple[float, ...] = ()
    """Where the units of the visitor's own side are."""
    pixels: int = 0
    board: str = ""
    picture: str = ""
    parts: Sequence[str] = ()
    click: str = ""
    selected: str = ""
    ready: Sequence[str] = ()
    targets: Sequence[str] = ()


class Reply(Frozen):
    """A screen or a panel, as it is at entry `head` or before, and what came of any act.

    With a `refusal` nothing was done. If the store is `unreachable`, there is no `html` either.
    """

    address: str
    html: str = ""
    title: str = ""
    head: int = 0
    map: MapView | None = None
    notice: str = ""
    refusal: str = ""
    dialog: str = ""
    again: Again | None = None
    unreachable: bool = False


class Beat(Frozen):
    """A campaign's last entry, and the players who are at a page of it.

    A page asks for its screen again when either has changed. With no campaign, `head` is 0.
    """

    head: int = 0
    here: tuple[str, ...] = ()

    @classmethod
    def of(cls, head: int, present: Iterable[SeatToken]) -> "Beat":
        return cls(head, tuple(sorted({who.player for who in present if who.seat != SPECTATOR})))
