"""The turns of phrase that every story needs."""

from collections import Counter
from collections.abc import Iterable, Sequence

from decklog.domain.words import listed, plural_of, sentence

_UNITS = (
    *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "y": "ieth",
    "": "th",
}
_MOST_NAMES = 5


class Voice:
    """Takes the ways of saying a thing in turn, so that they vary, and alike every time."""

    def __init__(self, start: int = 0) -> None:
        """Voices with different starts begin with different ways."""
        self._start = start
        self._said: Counter[str] = Counter()

    def vary(self, topic: str, *ways: str) -> str:
        self._said[topic] += 1
        return ways[(self._start + self._said[topic] - 1) % len(ways)]


def number(value: int) -> str:
    """A number in words: `no`, `one`, `thirty-eight`, `1,200`."""
    if 20 <= value < 100:
        tens, units = divmod(value, 10)
        return _TENS[tens - 2] + (f"-{_UNITS[units]}" if units else "")
    return _UNITS[value] if 0 <= value < 20 else f"{value:,}"


def number_or_none(value: int) -> str:
    """A number in words that stands without its noun, so that 0 is `none`."""
    return number(value) if value else "none"


def some(value: int, singular: str, plural: str | None = None) -> str:
    """A number in words with its noun: `no hits`, `one hit`, `1,200 men`."""
    return f"{number(value)} {singular if value == 1 else plural or plural_of(singular)}"


def a_or_some(value: int, noun: str) -> str:
    """Like `some`, but with `a hit` for `one hit`."""
    return an(noun) if value == 1 else some(value, noun)


def all_of(value: int) -> str:
    return "both" if value == 2 else f"all {number(value)}"


def men(count: int) -> str:
    return some(count, "man")


def merchantmen(count: int) -> str:
    return some(count, "merchantman")


def tally(nouns: Iterable[str]) -> str:
    """`a sloop and two corvettes`, given a noun for each of them."""
    return listed(a_or_some(count, noun) for noun, count in Counter(nouns).items())


def an(noun: str) -> str:
    """`a sloop`, `an escort`, `a U-boat`, `an E-boat`, `an 8-inch gun`."""
    head = noun.replace("-", " ").replace(",", "").split(" ")[0]
    if head[:1].isdigit():
        vowel = head[0] == "8" or (head[:2] in ("11", "18") and len(head.split(".")[0]) % 3 == 2)
    elif head.isupper():
        vowel = head[0] in "AEFHILMNORSX"
    else:
        vowel = head[:1].lower() in "aeiou" and not head.lower().startswith(("one", "uni"))
    return f"{'an' if vowel else 'a'} {noun}"


def ordinal(value: int) -> str:
    """A place in order: `first`, `twenty-second`, `101st`."""
    if 1 <= value < 100:
        spelt = number(value)
        end = next(end for end in _ORDINAL_ENDINGS if spelt.endswith(end))
        return spelt.removesuffix(end) + _ORDINAL_ENDINGS[end]
    ending = "th" if 10 < value % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value:,}{ending}"


def during(first: int, last: int, noun: str) -> str:
    """`in the third turn`, `in the third and fourth turns`, `from the third turn to the sixth`."""
    if last <= first:
        return f"in the {ordinal(first)} {noun}"
    if last == first + 1:
        return f"in the {ordinal(first)} and {ordinal(last)} {plural_of(noun)}"
    return f"from the {ordinal(first)} {noun} to the {ordinal(last)}"


def times(value: int) -> str:
    """How often, in words: `once`, `twice`, `three times`."""
    return {1: "once", 2: "twice"}.get(value, f"{number(value)} times")


def agreeing(subjects: Sequence[object], singular: str, plural: str) -> str:
    """The singular or the plural word, such as `her` or `their`, to suit a number."""
    return singular if len(subjects) == 1 else plural


def were(subjects: Sequence[object]) -> str:
    return agreeing(subjects, "was", "were")


def named(names: Sequence[str], plural: str) -> str:
    """A few by name, and many by number: `Lion and Tiger`, or `seven ships`."""
    return listed(names) if len(names) <= _MOST_NAMES else f"{number(len(names))} {plural}"


def quoted(text: str) -> str:
    """Someone's own words, to end a sentence with."""
    return f"“{sentence(text.strip())}”"


def clauses(items: Iterable[object]) -> str:
    """A list that stays clear when its items have `and` or commas. False ones are left out."""
    parts = [str(item) for item in items if item]
    if len(parts) > 1 and any(" and " in part or ", " in part for part in parts):
        joint = "; " if len(parts) > 2 and any(", " in part for part in parts) else ", "
        return f"{joint.join(parts[:-1])}{joint}and {parts[-1]}"
    return listed(parts)
