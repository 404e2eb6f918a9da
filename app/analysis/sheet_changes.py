"""Compares record sheets, which say what has changed in the players' own terms."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from decklog.domain.chance.random_tables import totals_of
from decklog.domain.chance.shelf import Shelf
from decklog.domain.game import Game
from decklog.domain.words import commas, counted


class Difference(NamedTuple):
    of: str
    what: str
    before: str
    after: str


Cells = dict[tuple[str, str], str]


def cells(view: Game) -> Cells:
    """Every cell of the record sheets, by the name of its row and its column.

    A row is named by its first cell. If that is only its side, the second names it.
    """
    game, found = view.current, {}
    for sheet in game.system.sheets(game.state):
        naming = 2 if sheet.columns[0] == "Side" and sheet.columns[2:] else 1
        for row in sheet.rows:
            name = f"{row[1]} ({row[0]})" if naming == 2 else row[0]
            for column, cell in zip(sheet.columns[naming:], row[naming:], strict=True):
                found[name, column] = cell
    return found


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
        was, now = cells(before), cells(after)
        struck_off = {key: "" for key in was if key not in now}
        for each in differences(was, now | struck_off):
            first = found.get((each.of, each.what), each)
            found[each.of, each.what] = each._replace(before=first.before)
    return tuple(each for each in found.values() if each.before != each.after)


def shelf_changes(before: Shelf, after: Shelf, name: str) -> tuple[Difference, ...]:
    """How the player's table or deck of that name differs, row by row or card by card."""
    old, new = _written_on(before, name), _written_on(after, name)
    rows = (Difference(name, key, old.get(key, ""), new.get(key, "")) for key in old | new)
    return tuple(row for row in rows if row.before != row.after)


def _written_on(shelf: Shelf, name: str) -> dict[str, str]:
    written = {}
    if table := shelf.table(name):
        written = {"The dice": table.dice} | {totals_of(row): row.text for row in table.rows}
    for card in deck.cards if (deck := shelf.deck(name)) else ():
        written[card.name] = commas((counted(card.copies, "copy", "copies"), card.text))
    return written
