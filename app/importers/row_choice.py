"""Chooses the rows of a long list by what is in their cells, as `--where COLUMN=VALUE` asks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from decklog.domain.errors import BadInput, NotFound
from decklog.domain.words import counted, listed, loosely, suggestion
from decklog.importers.cells import LONG_LIST, UNSAVED, Rows, quoted, tidy, unsaved_formula
from decklog.importers.sheets import MOST_TITLE_ROWS, HeadedSheet, HeadingScore
from decklog.importers.ship_terms import usual_class

Where = Mapping[str, str | int | Sequence[str | int]]
"""For each column, the value that a row must have, or a list of those that it may have."""

_MOST_LISTED = 20


@dataclass
class _Condition:
    """What one column of one sheet must hold."""

    index: int
    wanted: set[str]
    seen: dict[str, bool] = field(default_factory=dict)
    """Each text that has been met in the column, and whether it is wanted."""

    def holds(self, texts: list[str]) -> bool:
        text = texts[self.index] if self.index < len(texts) else ""
        if text not in self.seen:
            self.seen[text] = loosely(tidy(text)) in self.wanted
        return self.seen[text]


class RowChoice:
    """`find` gives the index of a column, from the name that was typed and a row of headings."""

    def __init__(
        self,
        path: Path,
        where: Where,
        score: HeadingScore,
        find: Callable[[str, list[str]], int | None],
    ) -> None:
        self._path, self._score, self._find = path, score, find
        self._where = {
            column: [str(each) for each in ([given] if isinstance(given, str | int) else given)]
            for column, given in where.items()
        }
        self._conditions: dict[str, list[dict[str, _Condition]]] = {}
        self._rows_read = self._cells_read = 0

    def sieve(self, sheet: str, rows: Rows) -> Iterator[tuple[int, list[str]]]:
        """Yields a sheet's rows down to its headings, and then those that are chosen."""
        rest = self._counted(rows)
        opening = list(islice(rest, MOST_TITLE_ROWS + 1))
        scores = [self._score([tidy(text) for text in texts]) for _, texts in opening]
        if not any(scores):
            yield from opening
            return
        top = scores.index(max(scores))
        headings = [tidy(text) for text in opening[top][1]]
        conditions = {
            column: _Condition(index, {loosely(tidy(value)) for value in values})
            for column, values in self._where.items()
            if (index := self._find(column, headings)) is not None
        }
        self._conditions.setdefault(sheet, []).append(conditions)
        yield from opening[: top + 1]
        if len(conditions) == len(self._where):
            body = chain(opening[top + 1 :], rest)
            yield from self._chosen(sheet, body, list(conditions.values()), len(headings))

    def _counted(self, rows: Rows) -> Iterator[tuple[int, list[str]]]:
        for n, texts in rows:
            self._rows_read += 1
            self._cells_read += len(texts)
            if self._rows_read > LONG_LIST.rows or self._cells_read > LONG_LIST.cells:
                LONG_LIST.check(self._path, self._rows_read, 0, self._cells_read)
            yield n, texts

    def _chosen(
        self, sheet: str, rows: Rows, conditions: list[_Condition], width: int
    ) -> Iterator[tuple[int, list[str]]]:
        section = None
        for n, texts in rows:
            met = [condition.holds(texts) for condition in conditions]
            if UNSAVED in texts:
                for index in (c.index for c in conditions if texts[c.index :][:1] == [UNSAVED]):
                    raise unsaved_formula(self._path, sheet, n, index)
            if all(met) or (any(texts[width:]) and _might_have_slipped(texts, conditions)):
                if section:
                    yield section
                section = None
                yield n, texts
            elif texts.count("") == len(texts) - 1 and usual_class("".join(texts).strip(": ")):
                section = n, texts  # A row such as `Tankers` gives its class to those below.

    def check(self, sheets: list[HeadedSheet]) -> str:
        """Refuses a choice that these sheets could not meet, or else says what was chosen."""
        every = [each for headed in sheets for each in self._conditions[headed.sheet.name]]
        for column in self._where:
            if not any(column in each for each in every):
                headings = [text for headed in sheets for text in headed.headings if text]
                raise NotFound(
                    f'{self._path} has no column "{column[:60]}" to choose rows by. '
                    f"Its headings are {quoted(headings, _MOST_LISTED)}."
                )
        for column, values in self._where.items():
            conditions = [each[column] for each in every if column in each]
            met = {loosely(tidy(t)) for c in conditions for t, is_met in c.seen.items() if is_met}
            for value in values:
                if loosely(tidy(value)) not in met:
                    raise self._no_such_value(column, value, conditions)
        terms = " and ".join(
            f"{column} is {listed((value or 'blank' for value in values), 'or')}"
            for column, values in self._where.items()
        )
        if not any(headed.sheet.rows[headed.top + 1 :] for headed in sheets):
            raise NotFound(f"{self._path} has no row in which {terms}.")
        return f"Only the rows in which {terms} are read."

    def _no_such_value(self, column: str, value: str, conditions: list[_Condition]) -> BadInput:
        found = list(dict.fromkeys(filter(None, (tidy(t) for c in conditions for t in c.seen))))
        there = f"{counted(len(found), 'value')}: {quoted(found, _MOST_LISTED)}"
        hint = suggestion(value[:100], found[:5_000]) if len(found) > _MOST_LISTED else ""
        return NotFound(
            f'{self._path} has no row whose {column} is "{value[:60]}". '
            f"That column has {there if found else 'nothing in it'}.{hint}"
        )


def _might_have_slipped(texts: list[str], conditions: list[_Condition]) -> bool:
    """Says whether a row with too many cells would be chosen, were a stray comma not in it."""
    return all(any(loosely(t) in c.wanted for t in texts[c.index :] if t) for c in conditions)
