"""Compares record sheets, which say what has changed in the players' own terms."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from decklog.domain.game import Game


class Difference(NamedTuple):
    of: str
    what: str
    before: str
    after: str


Cells = dict[tuple[str, str], str]


def cells(view: Game) -> Cells:
    """Each by the first cell of its row, and its column."""
    game = view.current
    return {
        (row[0], column): cell
        for sheet in game.system.sheets(game.state)
        for row in sheet.rows
        for column, cell in zip(sheet.columns[1:], row[1:], strict=True)
    }


def differences(before: Cells, after: Cells) -> Iterator[Difference]:
    for key, cell in after.items():
        if cell != before.get(key, ""):
            yield Difference(*key, before.get(key) or "—", cell or "—")


def changes(steps: Iterable[tuple[Game, Game]]) -> tuple[Difference, ...]:
    """What some steps changed between them, leaving out whatever else happened in the gaps.

    Each step is the game just before it and just after it.
    """
    found: dict[tuple[str, str], Difference] = {}
    for before, after in steps:
        for each in differences(cells(before), cells(after)):
            first = found.get((each.of, each.what), each)
            found[each.of, each.what] = each._replace(before=first.before)
    return tuple(each for each in found.values() if each.before != each.after)
