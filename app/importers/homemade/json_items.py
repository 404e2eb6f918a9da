"""Finds the records in a JSON file, which may hold one, a list of them, or one to a line."""

import re
from typing import Any, NamedTuple, TypeVar

import msgspec

from decklog.importers.homemade.drafts import FaultInFile

T = TypeVar("T")


class Item(NamedTuple):
    place: str
    fields: dict[str, Any]

    def place_of(self, part: str) -> str:
        return f"{self.place}, {part}" if self.place else part

    def shaped(self, shape: type[T]) -> T:
        try:
            return msgspec.convert(self.fields, shape, strict=False)
        except msgspec.ValidationError as fault:
            raise FaultInFile(
                self.place, f"this is not in the form that it should be: {fault}."
            ) from None


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*+(\{\s*+["}]|\[\s*+[]{"])', text))


def items_in(text: str) -> list[Item]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
    if lines[1:] and all(line.startswith("{") for _, line in lines[:2]):
        values = [(f"line {n}", _decoded(line, n)) for n, line in lines]
    elif isinstance(whole := _decoded(text, 1), list):
        values = [(f"item {n}", value) for n, value in enumerate(whole, start=1)]
    else:
        values = [("", whole)]
    items = [Item(place, value) for place, value in values if isinstance(value, dict)]
    if items and items[0].fields.keys() >= {"n", "lane", "link"}:
        raise FaultInFile(
            "", "this is the export of a campaign, and not a file of tables or cards."
        )
    return items or [Item("", {})]


def _decoded(text: str, first_line: int) -> object:
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise FaultInFile("", "its JSON is nested too deeply.") from None
    except msgspec.DecodeError as fault:
        byte = re.search(r" \(byte ([0-9]+)\)", str(fault))
        before = text.rstrip().encode()[: int(byte[1]) if byte else None]
        why = str(fault).removeprefix("JSON is malformed: ").removesuffix(byte[0] if byte else "")
        line = first_line + before.count(b"\n")
        raise FaultInFile(f"line {line}", f"this is not sound JSON ({why}).") from None
