"""Reads the totals of a table's rows, such as `2-4` or `12+`, and finds the dice that they suit."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from math import lcm

from decklog.domain.chance import notation
from decklog.domain.chance.distribution import TooManyToCount, chances_of
from decklog.domain.chance.formula import bounds
from decklog.domain.chance.random_tables import totals_of
from decklog.domain.log.homemade import RandomRow
from decklog.importers.cells import few

Span = tuple[int | None, int | None]

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−－~～", "-"))
_N = r"[-+]?[0-9]{1,9}"
_LESS = r"(?:or|and|&) (?:less|lower|fewer|under|below)"
_MORE = r"(?:or|and|&) (?:more|higher|greater|over|above|up|better)"
_FORMS = {
    "between": rf"({_N}) ?(?:-|to|through|\.\.\.?|…) ?({_N})",
    "most": rf"(?:<=|=<|≤|up to|at most) ?({_N})|({_N}) ?(?:{_LESS}|-|≥)",
    "least": rf"(?:>=|=>|≥|at least) ?({_N})|({_N}) ?(?:{_MORE}|\+|≤)",
    "under": rf"(?:<|under|below|less than) ?({_N})",
    "over": rf"(?:>|over|above|more than) ?({_N})",
    "just": rf"({_N})(?:\.0+)?",
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _FORMS.items()}
_LONGEST = 60
_NEXT = re.compile(r" ?(?:, ?or|[,/;&]|\bor\b|\band\b) ?(?=[-+]?[0-9])")
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?:[0-9]{{1,4}}([-/.])[0-9]{{1,2}}\1[0-9]{{2,4}}"
    rf"|[0-9]{{1,2}}[-/. ]{{1,2}}{_MONTH}(?:[-/ ][0-9]{{2,4}})?"
    rf"|{_MONTH}[-/ ][0-9]{{1,4}}(?:,? [0-9]{{4}})?)(?:[ t]0?0:00(?::00)?)?",
    re.IGNORECASE,
)
_POOL = r"[0-9]{0,3}[dw](?:[0-9]{1,7}|%|f|av)"
_DICE = re.compile(
    rf"(?<![\w%])(?:{_POOL}|[0-9]d)(?: ?[-+−*x×] ?(?:{_POOL}|[0-9]{{1,3}}(?![-\w]))){{0,5}}(?!\w)",
    re.IGNORECASE,
)
_LIKE_DICE = re.compile(r"[-+(0-9 ]*+[dw](?:[0-9%{]|f$|av)[^#]*$", re.IGNORECASE)
_WEIGHT = re.compile(r"[x×]?([0-9]{1,7}(?:[.,][0-9]{1,15})?|\.[0-9]{1,15}) ?[%x×]?")
_SHARE = re.compile(r"([0-9]{1,4}) ?(?:/|in) ?([1-9][0-9]{0,3})")
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}$")
_FINEST = 10_000
_USUAL = ("d6", "2d6", "d10", "3d6", "d20", "d100")
_SUMS = (*(f"{n}d{sides}" for sides in (6, 10, 4, 8, 12, 20) for n in (2, 3, 4)), "4dF", "d6-d6")


def spans_in(text: str) -> list[Span]:
    """The totals that a cell gives, or none if it has anything else. `2, 12` gives two spans."""
    if len(text) > _LONGEST or not re.search("[0-9]", text):
        return []
    text = text.translate(_DASHES).lower().replace(",000", "000").removeprefix('="')
    text = text.strip("'\"()[] ").rstrip(".:*†%").replace("%", "")
    spans: list[Span] = []
    for part in _NEXT.split(text if text.startswith("-") else text.replace("--", "-")):
        if (span := _span(part)) is None:
            return []
        if spans and spans[-1][1] is not None and spans[-1][1] + 1 == span[0]:
            span = spans.pop()[0], span[1]
        spans.append(span)
    return spans


def _span(text: str) -> Span | None:
    for form, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(text):
            written = [*filter(None, found.groups())]
            low, high = int(written[0]), int(written[-1])
            if form == "between" and low > 0 and written[1].strip("0") == "":
                high = 10 ** max(len(written[1]), len(str(low)))
            return {
                "most": (None, high),
                "least": (low, None),
                "under": (None, high - 1),
                "over": (low + 1, None),
            }.get(form, (low, high))
    return None


def is_date(text: str) -> bool:
    """Whether it is what a spreadsheet makes of a range, such as `02-Apr` for `2-4`."""
    return bool(_DATE.fullmatch(text))


def has_totals(text: str) -> bool:
    return bool(spans_in(text)) or is_date(text)


def dice_in(text: str) -> str:
    """The dice in a heading or a title, as they are written there."""
    whole = text.removeprefix("dice:").strip()
    if len(whole) <= _LONGEST and _LIKE_DICE.match(whole) and notation.is_dice(whole):
        return whole
    return next(filter(notation.is_dice, _DICE.findall(text[:1_000])), "")


def without_dice(title: str) -> str:
    """`Weather`, for `Weather (2d6)` or `2d6 Weather`."""
    if dice := dice_in(title):
        around = rf"(?i)[(\[]?(?:\b(?:roll|throw|dice:) ?(?:an? )?)?{re.escape(dice)}[)\]]?"
        title = " ".join(re.sub(around, " ", title, count=1).split()).removeprefix("for ")
    return title.strip(" :-–—,.")


def weight_in(text: str) -> Fraction | None:
    """Reads `3`, `12.5%`, `1/6` or `1 in 6`, but not `1,500`, which could be read two ways."""
    if share := _SHARE.fullmatch(text):
        return Fraction(int(share[1]), int(share[2]))
    found = None if _TWO_WAYS.match(text) else _WEIGHT.fullmatch(text)
    return Fraction(found[1].replace(",", ".")) if found else None


def shared_out(weights: Sequence[Fraction]) -> list[Span]:
    """A run of totals for each weight, counting from 1. Fractions are scaled to whole numbers."""
    scale = 1
    for weight in weights:
        scale = min(lcm(scale, weight.limit_denominator(_FINEST).denominator), _FINEST)
    whole = [max(round(weight * scale), 1) for weight in weights]
    return [(end - n + 1, end) for n, end in zip(whole, accumulate(whole), strict=True)]


def one_die(sides: int, prefix: str = "d") -> str:
    """A fair roll from 1 to `sides`. A `d66` or `d666` would be read as digits, so is avoided."""
    if sides == 1:
        return "d{1,1}"
    return f"(d{2 * sides}+1)/2" if sides in (66, 666) else f"{prefix}{sides}"


def ends_of(rows: Sequence[RandomRow]) -> list[int]:
    return sorted(end for row in rows for end in (row.low, row.high) if end is not None)


def likely_dice(rows: Sequence[RandomRow]) -> str:
    """The dice that the rows seem to be for, or nothing if no usual dice suit them."""
    ends = ends_of(rows)
    low, high = ends[0], ends[-1]
    for dice in ("d66", "d666"):
        if (low, high) == reach(dice) and not {*"".join(map(str, ends))} - {*"123456"}:
            return dice
    is_open = any(None in (row.low, row.high) for row in rows)
    if low == 1 and (not is_open or high in (4, 6, 8, 10, 12, 20, 100)):
        return one_die(high)
    exact = (dice for dice in _SUMS if reach(dice) == (low, high))
    wider = (dice for dice in _USUAL if is_open and suits(dice, rows))
    return next(exact, "") or next(wider, "")


def reach(dice: str) -> tuple[int, int]:
    return bounds(notation.parse(dice).formula)


def suits(dice: str, rows: Sequence[RandomRow]) -> bool:
    """Whether the dice can give every row, and nothing that is off the table."""
    return covers(rows, dice) and not any(_out_of_reach(rows, dice))


def covers(rows: Sequence[RandomRow], dice: str) -> bool:
    """Whether the rows run from the dice's lowest total to their highest."""
    least, most = reach(dice)
    return any(row.low is None or row.low <= least for row in rows) and any(
        row.high is None or row.high >= most for row in rows
    )


def notes_on_reach(rows: Sequence[RandomRow], dice: str) -> list[str]:
    beyond = few(map(totals_of, _out_of_reach(rows, dice)))
    return [f"On {dice}, it takes a modifier to reach {beyond}."] if beyond else []


def _out_of_reach(rows: Sequence[RandomRow], dice: str) -> Iterator[RandomRow]:
    least, most = reach(dice)
    for row in rows:
        if (row.low is not None and row.low > most) or (row.high is not None and row.high < least):
            yield row


def totals_on(dice: str) -> list[int]:
    """Every total that the dice can give, or none if there are too many to count."""
    with suppress(TooManyToCount):
        return [*chances_of(notation.parse(dice).formula)]
    return []
