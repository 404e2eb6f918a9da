"""The handle on one campaign."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from decklog.api.auditing import AUDITING
from decklog.api.journal import Day, Journalling
from decklog.api.results import Drawn, Rolled, Written
from decklog.api.seat import as_typed, checked_dice, spoken_answer
from decklog.api.settling import Settling
from decklog.api.sharing import Sharing
from decklog.api.stationery import Wanted, print_game
from decklog.api.supposing import Supposing
from decklog.audit import Audit, audit
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import DiceMode
from decklog.domain.log.lanes import PLAYER
from decklog.domain.log.receipts import Receipt
from decklog.domain.progress import Progress, tracked
from decklog.domain.system import Order
from decklog.domain.words import find_name
from decklog.service import commands
from decklog.store.files import write_file


class Campaign(Journalling, Settling, Sharing, Supposing):
    """A stored campaign, seen from one seat. It is always up to date with the store.

    Where a method takes them, `key` makes it safe to send again, and `expect` refuses it unless
    the log is still at that entry. `dice="table"` asks for physical dice and cards for one order,
    and `dice="fair"` has Decklog throw them.
    """

    # Playing

    def order(
        self,
        order: Order | Mapping[str, Any] | str,
        /,
        *,
        dice: DiceMode | None = None,
        key: str | None = None,
        expect: int | None = None,
        **fields: Any,
    ) -> Written:
        """Gives an order: a typed object, or a kind with keywords. The automaton then replies."""
        return self._submit(
            commands.GiveOrder(as_typed(order, fields), checked_dice(dice)), key, expect
        )

    def answer(self, *value: object, key: str | None = None, expect: int | None = None) -> Written:
        """Answers a pause: with a throw's faces, a card, a choice, or `fair`."""
        return self._submit(commands.GiveAnswer(spoken_answer(value)), key, expect)

    def play(
        self, orders: int | None = None, side: str | None = None, *, dice: DiceMode | None = None
    ) -> Written:
        """The automaton plays that side, or every side, for so many orders or to the end.

        With a side's token it plays only that side. Each order is committed by itself.
        It stops at a pause that it cannot answer.
        """
        if orders is not None and orders < 0:
            raise BadInput(f"The automaton cannot give {orders} orders.")
        command = commands.PlayAutomaton(self._playable(side), checked_dice(dice))
        first = self.head + 1
        for _ in count() if orders is None else range(orders):
            deed = self._desk.submit(self._seat, command)
            if deed.last < deed.first:
                break
        return self._written(first, self.head)

    def roll(
        self,
        notation: str,
        purpose: str,
        *,
        secret: bool = False,
        dice: DiceMode | None = None,
        key: str | None = None,
    ) -> Rolled:
        """A free roll, such as `2d6+1`, `4d6kh3` or `d%`."""
        typed = {"kind": "roll", "dice": notation, "purpose": purpose, "secret": secret}
        return Rolled._of(self.order(typed, dice=dice, key=key))

    def draw(
        self,
        purpose: str,
        *,
        shuffle: bool = False,
        secret: bool = False,
        dice: DiceMode | None = None,
        key: str | None = None,
    ) -> Drawn:
        """A free card, from the cards left unless `shuffle`."""
        typed = {"kind": "draw", "purpose": purpose, "shuffle": shuffle, "secret": secret}
        return Drawn._of(self.order(typed, dice=dice, key=key))

    def take_over(self) -> Written:
        """Makes this store the host of an imported campaign, or of one whose key is lost."""
        return self._submit(commands.TakeOver(), None, None)

    # Proving and publishing

    def verify(
        self, receipts: Iterable[str] | str = (), *, progress: Progress | None = None
    ) -> Audit:
        """Audits the log as this seat can read it."""
        read = partial(self._tracked, AUDITING, progress)
        return audit(read, self._log.systems, parsed(receipts))

    def receipt(self) -> str:
        """One line for someone else to keep. It proves any later change to the log so far."""
        return str(self._desk.receipt())

    def export(self, path: str | Path, *, progress: Progress | None = None) -> Path:
        """Writes the log as JSON Lines, with the lanes that this seat may not read sealed."""
        lines = (entry.line() + b"\n" for entry in self._tracked("Writing", progress))
        return write_file(path, lines, keep_old=True)

    def table(self) -> Any:
        """The log as a pandas table: a row for each entry, and a column for each field."""
        import pandas

        rows = ({**(line.event or {}), **msgspec.structs.asdict(line)} for line in self.log())
        return pandas.DataFrame(rows).drop(columns="event").set_index("n")

    def report(
        self,
        path: str | Path,
        *,
        battle: str | int | None = None,
        since: Day | None = None,
        until: Day | None = None,
        brief: bool = False,
        hindsight: bool | None = None,
        private: bool = True,
        templates: str | Path | None = None,
    ) -> Path:
        """Writes the after-action report, as `.html`, `.pdf`, `.md`, `.bbcode` or `.csv`.

        It covers the whole campaign, one `battle`, or the play between two dates.
        """
        from decklog.reports import gathering, publishing

        wanted = gathering.ReportOptions(
            battle=battle,
            since=since,
            until=until,
            brief=brief,
            hindsight=hindsight,
            private=private,
        )
        return publishing.publish(self, self._log, path, wanted, templates)

    def sheets(
        self,
        path: str | Path,
        *,
        blank: bool = False,
        at: int | None = None,
        only: str | None = None,
        paper: str = "a4",
    ) -> Path:
        """Writes a PDF for the table: the `charts`, and a page of the `rules` in force."""
        view, wanted = self._log.view(self._seat, at), Wanted(blank, only, paper)
        is_open = self.side is None or self.finished
        public = view if is_open else self._log.view(PLAYER, view.head)
        when = f"entry {view.head} of {self.name}"
        return print_game(view.game, public.game, self._seat, when, path, wanted)

    def __repr__(self) -> str:
        return f"<Campaign {self.name!r} at entry {self.head}: {self.at().situation}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The console, with a still picture for wherever widgets cannot run."""
        from decklog.widgets import Console

        return {
            **Console(self)._repr_mimebundle_(**options),
            "text/html": self.at()._repr_html_(),
            "text/plain": repr(self),
        }

    def _tracked(self, stage: str, progress: Progress | None) -> Iterable[Entry]:
        head = self.head
        return tracked(self._log.entries_for(self._seat, 0, head), stage, head, progress)

    def _playable(self, side: str | None) -> tuple[str, ...]:
        sides = self.about.sides
        if side is None and self._desk.player and self.side in sides:
            side = self.side
        if side is None:
            return sides or (PLAYER,)
        if not sides:
            raise Refused("This campaign has no sides.")
        return (find_name(side, sides, "side"),)


def parsed(receipts: Iterable[str] | str) -> list[Receipt]:
    return [Receipt.parse(text) for text in ([receipts] if isinstance(receipts, str) else receipts)]
