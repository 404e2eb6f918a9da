"""What every part of the handle on a campaign stands on: its log, its host, and one seat."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self, get_args

import msgspec

from decklog.api.moment import Moment, Pause
from decklog.api.results import Written
from decklog.domain.errors import BadInput
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice, DiceMode, Parent
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.narration.lines import Line
from decklog.domain.play import orders
from decklog.domain.schema import plain
from decklog.domain.system import Offer, Order
from decklog.domain.words import find_name, listed
from decklog.service import commands
from decklog.service.backend import Backend, LocalBackend
from decklog.service.logbook import Logbook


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


class Seat:
    def __init__(
        self, logbook: Logbook, side: str | None = None, desk: Backend | None = None
    ) -> None:
        self._log = logbook
        self._desk = desk or LocalBackend(logbook)
        self._seat = PLAYER
        if side is not None:
            self._seat = find_name(side, (*self.about.sides, UMPIRE), "side")

    @property
    def name(self) -> str:
        return self._log.listing.name

    @property
    def side(self) -> str | None:
        return None if self._seat == PLAYER else self._seat

    @cached_property
    def about(self) -> About:
        c = self._log.view(PLAYER, 1)
        terms = (c.title, c.description, c.credit, c.sides, c.dice, c.seed is not None, c.parent)
        return About(c.id, c.game.system.name, *terms, c.game.system.has_automaton)

    def seen_by(self, side: str | None) -> Self:
        """The same campaign from another seat."""
        return type(self)(self._log, side, self._desk)

    def alongside(self) -> Self:
        """The same seat, for another thread."""
        return type(self)(self._log.fresh(), self.side, self._desk.alongside())

    def wait(self, after: int, timeout: float) -> None:
        """Until the log has gone past that entry, or for so many seconds."""
        self._log.wait(after, timeout)

    @property
    def head(self) -> int:
        """The last entry's number."""
        return self._log.head()

    @property
    def finished(self) -> bool:
        return self.at().finished

    @property
    def waiting(self) -> Pause | None:
        return self.at().waiting

    def at(self, n: int | None = None) -> Moment:
        """The campaign just after entry `n`, or as it is now."""
        return Moment(self._log.view(self._seat, n))

    def log(self, first: int = 1, last: int | None = None) -> Iterator[Line]:
        """The entries from `first` to `last`, in words."""
        return self._log.lines(
            self._seat, self._log.entry_number(first), self._log.entry_number(last)
        )

    def entries(self) -> Iterator[Entry]:
        """As they would be exported."""
        return self._log.entries_for(self._seat, 0, self.head)

    def sealed(self) -> int:
        """How many entries this seat may not read."""
        return sum(entry.is_sealed for entry in self.entries())

    def orders(self) -> list[Offer]:
        """The orders that are legal now. Free rolls, draws and notes are not listed."""
        view = self._log.view(self._seat)
        seat = orders.acting_seat(view, self._seat)
        return orders.offers(self._log.view(seat, view.head), seat)

    def _submit(self, command: commands.Command, key: str | None, expect: int | None) -> Written:
        deed = self._desk.submit(self._seat, command, key, expect)
        return self._written(deed.first, deed.last)

    def _written(self, first: int, last: int) -> Written:
        lines, view = self._log.outcome(self._seat, first, last)
        after = Moment(view)
        return Written(min(first, last), last, after.finished, after.waiting, tuple(lines))


def as_typed(order: Order | Mapping[str, Any] | str, fields: Mapping[str, Any]) -> dict[str, Any]:
    typed = {"kind": order} if isinstance(order, str) else order
    return (plain(typed) if isinstance(typed, Order) else dict(typed)) | dict(fields)


def spoken_answer(value: Iterable[object]) -> str:
    parts = (
        item for part in value for item in (part if isinstance(part, list | tuple) else [part])
    )
    return " ".join(map(str, parts))


def checked_dice(dice: DiceMode | None) -> DiceMode | None:
    """For one order."""
    _check_among(dice, get_args(DiceMode))
    return dice


def campaign_dice(dice: CampaignDice | None, usual: CampaignDice = "fair") -> CampaignDice:
    _check_among(dice, get_args(CampaignDice))
    return dice or usual


def _check_among(dice: str | None, kinds: tuple[str, ...]) -> None:
    if dice not in (None, *kinds):
        raise BadInput(f'The dice are {listed(kinds, "or")}, not "{dice}".')
