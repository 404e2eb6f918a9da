"""English for messages and narration, and the matching of names as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any, Literal

from decklog.domain.errors import BadField, BadInput, NotFound, Path

_SHORT_LIST = 8
_LONGEST_NAME = 100
_PIECE = re.compile(r".{1,500}(?![^\x00-\x7f])|.{500}", re.DOTALL)
"""A piece of text. Where it can, it ends before an ASCII character, to keep accents in place."""
_WORD = re.compile(r"[\u3041-\u9fff](?<=\w)|[^\W_\u3041-\u9fff]+")
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"’": "'"}
)
"""Plain forms of the letters that Unicode does not take apart into a letter and an accent."""
_APOSTROPHES = re.compile("[’‘ʼʻʾʿ´′]")
_PLURALS = {
    "aircraft": "aircraft",
    "company": "companies",
    "die": "dice",
    "echo": "echoes",
    "hex": "hexes",
    "man": "men",
    "merchantman": "merchantmen",
    "miss": "misses",
    "pass": "passes",
    "salvo": "salvoes",
    "torpedo": "torpedoes",
}


def plural_of(noun: str) -> str:
    """The plural of a noun: `ships`, `men`, `torpedo dice`."""
    lead, space, last = noun.rpartition(" ")
    return lead + space + _PLURALS.get(last, f"{last}s")


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """A number in figures with its noun: `1 ship`, `2 ships`, `1,200 ships`."""
    return f"{number:,} {singular if number == 1 else plural or plural_of(singular)}"


def turns_around(turn: int, span: int, limit: int) -> str:
    """The run of so many turns that this one falls in, cut short at the game's `limit`."""
    first = max(turn - 1, 0) // span * span + 1
    last = min(first + span - 1, limit)
    return f"turns {first} to {last}" if last > first else f"turn {first}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """Joins things as English does: `A`, `A and B`, `A, B and C`."""
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def commas(parts: Iterable[object]) -> str:
    """Joins the parts that are not blank or false: `damaged, on fire`."""
    return ", ".join(str(part) for part in parts if part)


def capitalised(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """The text with a capital and a full stop, and otherwise as it was."""
    return capitalised(text) + ("" if text.endswith((".", "?", "!")) else ".")


def spoken(identifier: str) -> str:
    """An identifier as words: `heavy cruiser`, for `heavy-cruiser` or `heavy_cruiser`."""
    return identifier.replace("-", " ").replace("_", " ")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Normalises Unicode piece by piece, since a long run of accents takes quadratic time."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))


def shortened(text: str, longest: int) -> str:
    """The text on one line, cut after a whole word if it has more than `longest` characters."""
    line = " ".join(text.split())
    if len(line) <= longest:
        return line
    return (line[:longest].rpartition(" ")[0] or line[: longest - 1]) + "…"


def loosely(name: str) -> str:
    """A name without the case, spacing, hyphens and curled apostrophes that vary as people type.

    A table's row finds the table that it calls by this, so a change may alter a recorded roll.
    """
    return identity(_APOSTROPHES.sub("'", name))


def identity(name: str) -> str:
    """What two names must not share: a name without its case, spacing and hyphens.

    Rules refuse and choose names by this, so logs would fail their audit if it grew looser.
    """
    return " ".join(spoken(normalised("NFKC", name)).casefold().split())


def has_words(text: str, words: str) -> bool:
    """Whether each of the words is in the text, whatever the case and accents of either."""
    plain = _unaccented(text)
    return all(word in plain for word in _unaccented(words).split())


def words_in(text: str) -> list[str]:
    """The words and numbers in a text, without case or accents, for a search.

    Chinese and Japanese put no spaces between words, so each of their characters counts as one.
    """
    return _WORD.findall(_unaccented(text))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = normalised("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest name or else the whole list."""
    by_spelling = {loosely(name): name for name in names}
    if close := difflib.get_close_matches(loosely(typed), by_spelling, n=1, cutoff=0.7):
        return f' Did you mean "{by_spelling[close[0]]}"?'
    if 0 < len(by_spelling) <= _SHORT_LIST:
        return f" Try {listed(by_spelling.values(), 'or')}."
    return ""


def match_name(typed: str, names: Iterable[str]) -> str | None:
    """The name that was meant, if there is one."""
    candidates = list(names)
    if typed in candidates:
        return typed
    spelling = loosely(typed)
    alike = [name for name in candidates if loosely(name) == spelling]
    return twin_of(typed, alike) or next(iter(alike), None)


def twin_of(new: str, names: Iterable[str]) -> str | None:
    """The name that a new one could not be told from, if there is one."""
    spelling = identity(new)
    return next((name for name in names if identity(name) == spelling), None)


def find_name(typed: str, names: Iterable[str], what: str) -> str:
    """The name that was meant, or an error that says `what` was being looked for."""
    candidates = list(names)
    found = match_name(typed, candidates)
    if found is None:
        typed = typed[:_LONGEST_NAME]
        raise NotFound(f'There is no {what} called "{typed}".{suggestion(typed, candidates)}')
    return found


def field_name(typed: str, names: Iterable[str], what: str, path: Path) -> str:
    """Like `find_name`, for a name that was given in the field at `path`."""
    try:
        return find_name(typed, names, what)
    except NotFound as fault:
        raise BadField(path, "t" + str(fault)[1:]) from None


def choices(words: Iterable[str]) -> dict[str, list[str]]:
    """Reads words of the form COLUMN=VALUE, in which a column may come more than once."""
    values: dict[str, list[str]] = {}
    for word in words:
        column, equals, value = word.partition("=")
        if not (column.strip() and equals):
            raise BadInput(f'"{word[:60]}" is not COLUMN=VALUE, as in "Convoy=HX 84".')
        values.setdefault(column.strip(), []).append(value.strip())
    return values


def automaton_sides(typed: Iterable[str], sides: Collection[str]) -> tuple[str, ...]:
    """The sides that a scenario's `automaton` names, each once."""
    return tuple(dict.fromkeys(field_name(side, sides, "side", ("automaton",)) for side in typed))


def sides_spelt(records: Iterable[Any], sides: Collection[str], *path: str) -> tuple[Any, ...]:
    """The scenario's list at `path`, with each record's `side` checked and spelt properly."""
    return tuple(
        record.but(side=field_name(record.side, sides, "side", (*path, i, "side")))
        for i, record in enumerate(records)
    )


def repeats(names: Iterable[str], taken: Iterable[str] = ()) -> list[int]:
    """The place of each name that could be typed like an earlier one, or like one `taken`."""
    seen, places = set(map(identity, taken)), []
    for i, name in enumerate(map(identity, names)):
        if name in seen:
            places.append(i)
        seen.add(name)
    return places


def check_unique(names: Iterable[str], what: str, path: Path) -> None:
    """Refuses a list of records in which two names could be typed alike."""
    names = list(names)
    for i in repeats(names):
        raise BadField((*path, i, "name"), f'there is already a {what} called "{names[i]}".')


def side_title(side: str) -> str:
    """`British` for `british`, and `USN` for `usn`: a short name with no vowel is initials."""
    initials = len(side) <= 4 and not {*side[1:]} & {*"aeiouy"}
    return side.upper() if initials else spoken(side).title()
