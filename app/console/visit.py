"""What a presenter is given, and how presenters are declared and found.

A module in `screens` has *panels*, which return HTML, *acts*, which do what a button asks, and
*pictures*. Each is known by its module and name, as in `journal.save`. A screen is a panel `page`.
An act returns the address to go to, or a file to save, or else the visitor stays where he is.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from re import sub
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from markupsafe import Markup

from decklog.console import templating
from decklog.console.address import Address
from decklog.console.messages import Again, Download, Files, MapView, Request, Upload, Values
from decklog.console.workspace import Handle, Workspace
from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.scene import by_colour
from decklog.service.commands import Command
from decklog.service.seat_tokens import SPECTATOR
from decklog.session.moment import Moment
from decklog.session.session import Session, Written


class Visit:
    """One request. An act and the screen after it each have their own, so neither sees old play."""

    def __init__(
        self,
        workspace: Workspace,
        request: Request,
        address: Address,
        files: Files,
        handle: Handle | None,
    ) -> None:
        self.workspace, self.request, self.address, self.files = workspace, request, address, files
        self._handle = handle
        self.notices: list[str] = []
        self.dialog = ""
        """HTML for an act to show over the screen, such as the verdict of a check."""
        self.again: Again | None = None
        self.map: MapView | None = None

    @property
    def in_campaign(self) -> bool:
        return self._handle is not None

    @cached_property
    def session(self) -> Session:
        """The seat's own, which is all that a presenter may read a campaign through."""
        if self._handle is None:
            raise NotFound("This address names no campaign.")
        key = self._handle.backend, self.address["seat"]
        session: Session = self.cache.get(key) or self.workspace.seated(*key)
        self.cache[key] = session
        return session

    @property
    def cache(self) -> dict[Any, Any]:
        """It is shared by the campaign's seats, so a key must name its seat."""
        return self._handle.cache if self._handle else {}

    @cached_property
    def head(self) -> int:
        return self.session.head

    @cached_property
    def n(self) -> int:
        """The entry on show."""
        return min(self.address.number("n") or self.head, self.head)

    @cached_property
    def view(self) -> CampaignState:
        return self.session.view(self.n)

    @cached_property
    def moment(self) -> Moment:
        return Moment(self.view)

    @property
    def may_write(self) -> bool:
        """A spectator may not, nor may a token's holder who is looking from another's seat."""
        token = self.session.backend.seat
        return self.may_umpire or (token != SPECTATOR and token == self.session.seat)

    @property
    def may_umpire(self) -> bool:
        """The store's own user may, from any seat, and so may the holder of an umpire's token."""
        return self.session.backend.seat in ("", UMPIRE)

    @property
    def values(self) -> Values:
        """What came with the act. A field that was not sent is blank."""
        return _Blanks(self.request.values)

    def chosen(self, field: str, what: str) -> Upload:
        """The file that came in a field. If none did, the visitor is asked for `what`."""
        if not self.files.get(field):
            raise BadInput(f"First choose {what}.")
        return self.files[field][0]

    def draft(self, form: str) -> Values:
        """What is now in a form that has `data-live`."""
        return self.request.drafts.get(form, {})

    @property
    def key(self) -> str | None:
        return self.request.key or None

    def expect(self) -> int:
        """The entry for a command to expect, so that it answers only what the player was asked.

        Entries that changed nothing of the game for this seat, such as a note, do not count.
        """
        seen = self.request.seen
        if not 0 < seen < self.head:
            return seen or self.head
        then, now = self.session.view(seen), self.session.view(self.head)
        is_same = (then.game, then.waiting, then.proposal) == (now.game, now.waiting, now.proposal)
        return self.head if is_same else seen

    def submit(self, command: Command, expect: int | None = None) -> Written:
        return self.session.submit(command, self.key, expect)

    def say(self, notice: str) -> None:
        self.notices.append(notice)

    def title_of(self, seat: str) -> str:
        return self.view.game.title_of(seat)

    def colour_of(self, seat: str) -> str:
        """The class that gives a seat's colour."""
        colour = by_colour(self.view.sides).get(seat)
        return "side-none" if colour is None else f"side-{colour % 8}"

    def render(self, template: str, /, **context: object) -> Markup:
        return templating.render(template, visit=self, address=self.address, **context)


class _Blanks(dict[str, Any]):
    def __missing__(self, name: str) -> str:
        return ""


class Picture(NamedTuple):
    contents: bytes
    media_type: str


F = TypeVar("F", bound=Callable[[Visit], object])

_declared: dict[tuple[str, str], Any] = {}


def _declaring(role: str) -> Callable[[F], F]:
    def declare(function: F) -> F:
        _declared[role, f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
        return function

    return declare


panel, act, picture = _declaring("panel"), _declaring("act"), _declaring("picture")


def presenter(role: str, name: str) -> Any:
    """Finds a panel, an act or a picture. Its module is loaded only now, for a quick start."""
    module = f"decklog.console.screens.{name.partition('.')[0]}"
    if (role, name) not in _declared and name.partition(".")[0].isidentifier():
        with suppress(ModuleNotFoundError):
            import_module(module)
    if (role, name) not in _declared:
        raise NotFound(f'The console has no {role} called "{name[:40]}".')
    return _declared[role, name]


def download(name: str, write: Callable[[Path], object]) -> Download:
    """What `write` puts at the path that it is given. Several files make a zip."""
    stem, _, suffix = sub(r"[^\w.-]+", "-", name)[-80:].rpartition(".")
    stem = stem.strip(".-") or "campaign"
    with TemporaryDirectory() as folder, TemporaryDirectory() as spare:
        write(Path(folder, f"{_safe_on_windows(stem)}.{suffix}"))
        file, *others = (path for path in Path(folder).rglob("*") if path.is_file())
        if others:
            file = Path(shutil.make_archive(f"{spare}/{_safe_on_windows(stem)}", "zip", folder))
        return Download(file.name, file.read_bytes())


def _safe_on_windows(stem: str) -> str:
    """Windows keeps some names for its devices."""
    return sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", stem)
