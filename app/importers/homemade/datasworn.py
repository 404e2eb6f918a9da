"""Reads oracles in Datasworn's JSON, and in that of Dataforged, which came before it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec

from decklog.domain.chance import notation
from decklog.domain.chance.random_tables import LONGEST_TEXT
from decklog.domain.frozen import Frozen
from decklog.domain.log.homemade import RandomTable
from decklog.domain.words import loosely
from decklog.importers.files import DEEPEST
from decklog.importers.homemade import ranges
from decklog.importers.homemade.calls import Calls
from decklog.importers.homemade.drafts import (
    AsRead,
    Draft,
    FaultInFile,
    as_name,
    check_row_count,
    told_apart,
)
from decklog.importers.homemade.grids import row_of
from decklog.importers.homemade.json_items import Item
from decklog.importers.homemade.markup import markdown_words

_LINK = re.compile(r"\[([^][]*+)\]\((?:id:|datasworn:)?([^()]*+)\)")
_EMBEDDED = re.compile(r"\{\{[^{}]*+\}\}")


class _Range(Frozen):
    min: int | None = None
    max: int | None = None


class _FurtherRoll(Frozen):
    oracle: str | None = None
    number_of_rolls: int = 1
    auto: bool = False


class _Row(_Range):
    roll: _Range | int | None = None
    text: str | None = None
    result: str | None = None
    text2: str | None = None
    text3: str | None = None
    template: object = None
    oracle_rolls: list[_FurtherRoll] | None = None


class _Oracle(Frozen):
    rows: list[_Row]
    dice: str = "1d100"
    column_labels: dict[str, str] = {}


class _OldRow(Frozen, rename="pascal"):
    floor: int | None = None
    ceiling: int | None = None
    result: str = ""
    summary: str | None = None
    oracle_rolls: list[str] = msgspec.field(default_factory=list, name="Oracle rolls")


class _OldOracle(Frozen, rename="pascal"):
    table: list[_OldRow]


class _Found(NamedTuple):
    """An oracle, with the names of the collections that it is in and then its own."""

    item: Item
    names: tuple[str, ...]

    @property
    def id(self) -> str:
        return str(next(filter(None, map(self.item.fields.get, ("_id", "id", "$id"))), ""))

    @property
    def is_column(self) -> bool:
        """A column's name, such as `Likely`, means little without that of its collection."""
        return str(self.item.fields.get("oracle_type")).startswith("column")

    def title(self, depth: int) -> str:
        return as_name(" ".join(dict.fromkeys(self.names[-depth:])))


def tables_in(items: list[Item]) -> Iterator[Draft[RandomTable]]:
    found = [each for item in items for each in _oracles(item.fields, item.place, (), 0)]
    names = _names(found)
    known = {each.id: name for each, name in zip(found, told_apart(names), strict=True) if each.id}
    calls = Calls()
    for each, name in zip(found, names, strict=True):
        read = partial(_table, each.item, known.get(each.id, name), known, calls)
        yield Draft(name, each.item.place, read)


def _oracles(value: Any, place: str, names: tuple[str, ...], depth: int) -> Iterator[_Found]:
    """Looks everywhere, since moves and assets have oracles of their own."""
    if depth > DEEPEST or not isinstance(value, dict | list):
        return
    if isinstance(value, dict):
        if isinstance(name := value.get("name") or value.get("Name"), str):
            names = (*names, as_name(name.removesuffix(" Oracles")))
        if _has_rows(value, "rows", {"min", "roll"}) or _has_rows(value, "Table", {"Floor"}):
            yield _Found(Item(place, value), names)
    for key, part in value.items() if isinstance(value, dict) else enumerate(value, start=1):
        if key not in ("rows", "Table"):
            yield from _oracles(part, f"{place}/{str(key)[:60]}".lstrip("/"), names, depth + 1)


def _has_rows(fields: dict[str, Any], key: str, marks: set[str]) -> bool:
    rows = fields.get(key)
    return isinstance(rows, list) and any(isinstance(r, dict) and marks & r.keys() for r in rows)


def _names(found: list[_Found]) -> list[str]:
    """Each takes as many of its collections' names as set it apart: `Desert World Feature`."""
    names = [each.title(2 if each.is_column else 1) for each in found]
    for depth in range(2, 5):
        uses = Counter(map(loosely, names))
        names = [
            each.title(depth) if uses[loosely(name)] > 1 else name
            for each, name in zip(found, names, strict=True)
        ]
    return names


def _table(item: Item, name: str, known: dict[str, str], calls: Calls) -> AsRead[RandomTable]:
    oracle = item.shaped(_Oracle) if "rows" in item.fields else _updated(item.shaped(_OldOracle))
    check_row_count(item.place, len(oracle.rows))
    keys = ["text", *(k for k in ("text2", "text3") if any(getattr(r, k) for r in oracle.rows))]
    labels = {"text": "Result", "text2": "Details", "text3": "Notes"} | oracle.column_labels
    columns = told_apart([as_name(labels[key]) or "Result" for key in keys]) if keys[1:] else []
    rows, places, notes = [], [], []
    for n, row in enumerate(oracle.rows, start=1):
        place = item.place_of(f"row {n}")
        roll = _Range(row.roll, row.roll) if isinstance(row.roll, int) else row.roll or row
        if roll.min is None and roll.max is None:
            notes = ["Rows that cannot be rolled are left out."]
            continue
        texts = [row.text or row.result or "", *(getattr(row, key) or "" for key in keys[1:])]
        if any(len(text) > LONGEST_TEXT for text in texts):
            raise FaultInFile(place, f"a row may have {LONGEST_TEXT:,} characters.")
        further = {
            each.oracle: " and ".join([call] * min(each.number_of_rolls, 10))
            for each in row.oracle_rolls or ()
            if each.oracle in known and (call := calls.call(name, known[each.oracle]))
        }
        rows.append(row_of((roll.min, roll.max), columns, _cells(row, texts, further)))
        places.append(place)
    if not rows:
        raise FaultInFile(item.place, "there are no results to roll for.")
    if notation.is_dice(oracle.dice):
        notes += ranges.notes_on_reach(rows, oracle.dice)
    return AsRead(RandomTable("", oracle.dice, tuple(rows), tuple(columns)), places, notes)


def _cells(row: _Row, texts: list[str], further: dict[str, str]) -> list[str]:
    """A call follows the link to its oracle, or else the text. It replaces a mere placeholder."""
    is_template = row.template or any(each.auto for each in row.oracle_rolls or ())

    def linked(link: re.Match[str]) -> str:
        call = further.pop(link[2], "")
        return f"{link[1]} ({call})" if call and not is_template else call or link[1]

    plain = (_LINK.sub(linked, _EMBEDDED.sub("", text)).replace("⏵", "") for text in texts)
    cells = [*map(markdown_words, plain)]
    if further:
        cells[0] += f" ({'; '.join(further.values())})"
    return cells


def _updated(old: _OldOracle) -> _Oracle:
    rows = [
        _Row(
            row.floor,
            row.ceiling,
            text=row.result,
            text2=row.summary,
            oracle_rolls=[*map(_FurtherRoll, row.oracle_rolls)],
        )
        for row in old.table
    ]
    return _Oracle(rows)
