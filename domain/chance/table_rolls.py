"""A roll on a player's table, with the dice and the other tables that its row's words call for."""

import re
from collections.abc import Iterator

from decklog.domain.chance import notation
from decklog.domain.chance.formula import Roller
from decklog.domain.chance.random_tables import row_for, words_of
from decklog.domain.chance.shelf import Shelf
from decklog.domain.log.events import RollPart
from decklog.domain.log.homemade import RandomRow, RandomTable
from decklog.domain.words import loosely, shortened

MOST_PARTS = 100
"""One roll follows so many dice and tables in its rows. Any more are left as they are written."""

_LONGEST_RESULT = 200
_DICE = r"[0-9]{0,4}(?:d[0-9]{1,7}|[dD]%|[dD]Av)|[0-9]{1,4}D[0-9]{1,7}"
_CAPITAL_DIE = r"D(?:[3468]|10|12|20|100)"
_MORE = rf" ?[-+x×*] ?(?:{_DICE}|{_CAPITAL_DIE}|[0-9]{{1,9}}(?:,[0-9]{{3}})*)"
_WORDS = r"[^.,;:!?()[]"
_SUFFIX = re.compile(r" (table|chart)$", re.IGNORECASE)
_ITSELF = re.compile(r"this|same", re.IGNORECASE)
_CALL = re.compile(
    rf"""\[\[(?P<marked>[^][]{{1,100}})\]\]
    | (?i:\broll\ on\ (?:the\ )?
      (?P<named>{_WORDS}{{1,100}}?\ (?:table|chart)\b
              | (?:(?!d[0-9]){_WORDS}){{1,100}}(?!{_WORDS})))
    | (?P<instruction>\\|\b(?i:roll|rolls|rolling|throw|throws|on|at|to|hex|square)\ (?:an?\ )?)?
      (?<![\w./])
      (?P<dice>(?-x:(?:{_DICE}|{_CAPITAL_DIE}(?= [a-z]| ?[-+x×*] ?[0-9]))(?:{_MORE})*))(?!\w)""",
    re.VERBOSE,
)
"""Finds `[[weather]]`, `roll on the weather table` and `2d6 raiders`.

It passes over an instruction such as `roll 2d6 for each ship`, and a result such as `D2`.
"""


class TableRoll:
    """One order's roll. `parts` grows by one for each table and each lot of dice that it throws."""

    def __init__(self, shelf: Shelf, roller: Roller, purpose: str) -> None:
        self._shelf, self._roller, self._purpose = shelf, roller, purpose
        self.parts: list[RollPart] = []

    def on(self, table: RandomTable, modifier: int = 0, column: str = "") -> str:
        """Rolls on the table, and gives its row's words with their own results in place."""

        def words(total: int) -> str:
            return words_of(table, row_for(table, total), column)

        formula = notation.modified(table.dice, modifier)
        purpose = f"{self._purpose} ({table.name})" if self.parts else self._purpose
        thrown = self._roller.roll(formula, purpose, lambda n: shortened(words(n), _LONGEST_RESULT))
        entry = self._shelf.tables[loosely(table.name)].n
        self.parts.append(RollPart(table.dice, *thrown, modifier, table.name, entry, column))
        row = row_for(table, thrown.total)
        calls = {call[0] for call in _calls_in(row)}  # Joining cells must make no new one.
        return _CALL.sub(
            lambda call: self._answer(call, table) if call[0] in calls else call[0],
            words(thrown.total),
        )

    def _answer(self, call: re.Match[str], caller: RandomTable) -> str:
        if len(self.parts) >= MOST_PARTS:
            return call[0]
        if dice := _dice_in(call):
            thrown = self._roller.roll(notation.parse(dice).formula, f"{self._purpose} ({dice})")
            self.parts.append(RollPart(dice, *thrown))
            return str(thrown.total)
        if table := _table_in(call, caller, self._shelf):
            result = self.on(table)
            return result if call["marked"] else f"{call[0].rstrip()} ({result.removesuffix('.')})"
        return call["marked"] or call[0].removeprefix("\\")


def dice_within(table: RandomTable) -> list[str]:
    """The dice in its rows' words that will be thrown."""
    return list(dict.fromkeys(filter(None, map(_dice_in, _calls(table)))))


def missing_tables(table: RandomTable, shelf: Shelf) -> list[str]:
    """The names of the tables that it plainly calls for, and that are not on the shelf."""
    names = (
        call["marked"] or _SUFFIX.sub("", call["named"])
        for call in _calls(table)
        if (call["marked"] and not _dice_in(call)) or _SUFFIX.search(call["named"] or "")
    )
    return [n for n in dict.fromkeys(names) if not (_named(n, shelf) or _ITSELF.fullmatch(n))]


def loop_through(start: RandomTable, shelf: Shelf) -> list[str]:
    """The names of tables by which one on the shelf comes to call itself, if it does."""
    routes, seen = [(start, [start.name])], set[str]()
    for table, route in routes:
        for called in filter(None, (_table_in(call, table, shelf) for call in _calls(table))):
            if called.name == start.name:
                return [*route, start.name]
            if called.name not in seen:
                seen.add(called.name)
                routes.append((called, [*route, called.name]))
    return []


def _calls(table: RandomTable) -> Iterator[re.Match[str]]:
    return (call for row in table.rows for call in _calls_in(row))


def _calls_in(row: RandomRow) -> Iterator[re.Match[str]]:
    return (call for text in row.cells or (row.text,) for call in _CALL.finditer(text))


def _dice_in(call: re.Match[str]) -> str:
    dice = call["marked"] or (not call["instruction"] and (call["dice"] or "").replace(",", ""))
    return dice if dice and notation.is_dice(dice) else ""


def _table_in(call: re.Match[str], caller: RandomTable, shelf: Shelf) -> RandomTable | None:
    """A row that says in words to roll on its own table leaves that to the player."""
    if call["marked"]:
        return shelf.table(call["marked"])
    table = _named(call["named"] or "", shelf)
    return table if table and table.name != caller.name else None


def _named(words: str, shelf: Shelf) -> RandomTable | None:
    """The table of that name, with or without the word `table` after it."""
    bare = _SUFFIX.sub("", words)
    return shelf.table(words) or shelf.table(bare) or shelf.table(f"{bare} table")
