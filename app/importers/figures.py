"""Numbers as people write them: `10,042`, `10.042`, `10 042`, `9,5 kn`."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple, NoReturn

from decklog.importers.tables import Row, Table


class Figure(NamedTuple):
    """What a column of numbers holds. `units` is a pattern for what may follow one."""

    whole: bool = False
    units: str = ""


_UNKNOWN = re.compile(r"[-–—?]+|n/?a|unknown|n\.a\.", re.IGNORECASE)
_NUMBER = re.compile(r"([-+−]?[0-9.,][0-9.,'’ ]{0,24}?)\s*([^0-9.,'’ ].*)?")
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_WITH_MARK = {
    ".": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([, '’]\d{3})+|(?=\.\d))(\.\d+)?"),
    ",": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([. '’]\d{3})+|(?=,\d))(,\d+)?"),
}


def read_figures(table: Table, figures: Mapping[str, Figure]) -> None:
    """Rewrites these columns as plain decimals. A cell that is no number is left as it is."""
    cells = []
    for row in table.rows:
        for key in [key for key in figures if key in row.fields]:
            if _UNKNOWN.fullmatch(row.fields[key]):
                del row.fields[key]
            elif digits := _digits(row.fields[key], figures[key]):
                cells.append((row, key, digits))
    shown = {marks[0] for *_, digits in cells if len(marks := _possible_marks(digits)) == 1}
    usual = shown.pop() if len(shown) == 1 else "," if table.separator == ";" and not shown else ""
    settled: dict[str, str] = {}
    for row, key, digits in cells:
        mark = _possible_marks(digits)[0]
        if two_ways := _TWO_WAYS.fullmatch(digits):
            mark = _decimal_mark(two_ways[1], usual, figures[key]) or _refuse(table, row, key)
        number = Decimal(re.sub(rf"[^-0-9{mark}]", "", digits).replace(",", "."))
        row.fields[key] = f"{number.normalize():f}"
        if two_ways and usual == ",":
            settled.setdefault(key, f'"{digits}" is read as {row.fields[key]}')
    table.assumed += (
        f"The file seems to use decimal commas. Under {key}, {how}, and others likewise."
        for key, how in settled.items()
    )


def _digits(text: str, figure: Figure) -> str:
    parts = _NUMBER.fullmatch(text)
    if not parts or (parts[2] and not re.fullmatch(rf"({figure.units})\.?", parts[2].lower())):
        return ""
    digits = parts[1].replace("−", "-")
    return digits if _possible_marks(digits) else ""


def _possible_marks(digits: str) -> list[str]:
    return [mark for mark, form in _WITH_MARK.items() if form.fullmatch(digits)]


def _decimal_mark(written: str, usual: str, figure: Figure) -> str:
    """For a number such as `1,065`, or nothing if the rest of the file does not settle it."""
    if figure.whole:
        return "." if written == "," else "," if usual == "," else ""
    return usual or ("." if written == "." else "")


def _refuse(table: Table, row: Row, key: str) -> NoReturn:
    text = row.fields[key]
    raise table.fault(
        row,
        key,
        f'"{text}" could be read two ways. If the mark only sets off the thousands, write '
        f"{re.sub('[.,]', '', text, count=1)}. If not, round it to two decimal places or fewer.",
    )
