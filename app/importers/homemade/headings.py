"""Knows the headings that people give to the columns of a random table or of a list of cards."""

import re

from decklog.importers.homemade.ranges import dice_in, without_dice
from decklog.importers.tables import gist


def _any_of(words: str) -> tuple[str, ...]:
    return tuple(words.split(", "))


ROLL = _any_of(
    "roll, rolls, die, dice, die roll, dice roll, dr, throw, score, range, roll range, d, "
    "modified roll, modified die roll, roll result, die result, dice result, wurf, würfel, dé, dado"
)
LOW = _any_of("min, low, from, minimum, floor, start, roll min, min roll, range start")
HIGH = _any_of("max, high, to, maximum, ceiling, end, roll max, max roll, range end")
CHANCE = _any_of("chance, chances, %, percent, per cent, percentage, probability, prob, likelihood")
WEIGHT = (*CHANCE, "weight", "weights", "weighting", "frequency", "odds")
INDEX = _any_of("id, no, nr, n, num, number, index, card id, card no, card number, #")
RESULT = _any_of("result, results, outcome, entry, event, events, encounter, encounters, item")
CARD = _any_of("card name, cardname, card title, name, title, card, cards, event, event name")
TEXT = _any_of(
    "text, card text, effect, effects, description, desc, rules, rule, rules text, details, "
    "ability, meaning, summary, notes, note, remarks, comments"
)
COPIES = _any_of(
    "copies, count, qty, quantity, number of copies, no of copies, # of copies, card count, "
    "number of cards, how many, in deck, anzahl"
)
_ROSTER = _any_of("tons, tonnage, grt, knots, guns, armament, facing, hex, station, displacement")
_LONGEST = 40
_SUM = re.compile(r"(grand )?(totals?|sum)( cards)?:?( [0-9]+( cards)?)?", re.IGNORECASE)
_KNOWN = {*ROLL, *LOW, *HIGH, *WEIGHT, *INDEX, *RESULT, *CARD, *TEXT, *COPIES, "amount"}


def key(heading: str) -> str:
    """A heading as it is looked up: `chance`, for `Chance (%)`."""
    heading = heading[:100]
    return gist(re.sub(r"(?<=\w) ?\(?%\)?$|^% ?(?=\w)", "", heading)) or heading


def is_roll(heading: str) -> bool:
    """Whether it heads a column of totals, as `Roll`, `2d6` and `Roll (d20)` do."""
    if len(heading) > _LONGEST:
        return False
    if dice_in(heading):
        heading = without_dice(heading)
        return key(heading) in ("", "result", "total", *ROLL)
    return key(heading) in ROLL


def is_known(heading: str) -> bool:
    return len(heading) <= _LONGEST and key(heading) in _KNOWN


def score(cells: list[str]) -> int:
    """How many of the cells are known headings, or dice."""
    return sum(is_known(text) or is_roll(text) for text in cells if text)


def is_sum(text: str) -> bool:
    """Whether it opens a row that only adds up the others."""
    return bool(_SUM.fullmatch(text))


def are_a_roster(cells: list[str]) -> bool:
    keys = {*map(key, cells)}
    named = keys & {"name", "ship", "vessel", "unit"}
    return bool(named and (keys & {*_ROSTER} or {"side", "class"} <= keys))
