"""Limits on the values in a state, declared with its types and checked after a correction.

A field is written as `dice: Annotated[int, between(0, 1_000)]`. Unlike a `msgspec.Meta`, such a
limit is not checked when a log is read, so a campaign that is already outside it still opens.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

from decklog.domain import overrides
from decklog.domain.chance.notation import MOST_DICE
from decklog.domain.overrides import Node, Path
from decklog.domain.words import listed, suggestion

T = TypeVar("T")

LARGEST = 10**12
"""No number may be further from zero. That leaves the rules room to add to it, within a log."""

_MOST_LISTED = 8


class Limit(NamedTuple):
    """Given a value and the whole state, `objection` ends a sentence that starts with its key.

    A form is drawn from its `span`, or from the `choices` that it finds in the state.
    """

    objection: Callable[[Any, Any], str | None]
    span: tuple[int, int] | None = None
    choices: Callable[[Any], Iterable[str]] | None = None


def between(least: int, most: int) -> Limit:
    """For a number, or for each of the numbers that make up a place."""

    def objection(value: int | Decimal | tuple[int, ...], state: object) -> str | None:
        for number in value if isinstance(value, tuple) else (value,):
            if not least <= number <= most:
                return f"must be from {least:,} to {most:,}, not {number:,}."
        return None

    return Limit(objection, span=(least, most))


def one_of(what: str, choices: Callable[[Any], Iterable[str]], *, blank: bool = False) -> Limit:
    """The value names one of the `choices` in the state. `what` is, for example, "a side"."""

    def objection(value: str, state: object) -> str | None:
        names = list(choices(state))
        if value in names or (blank and not value):
            return None
        if 0 < len(names) <= _MOST_LISTED:
            return f'must be {what} ({listed(names, "or")}), not "{value}".'
        return f'must be {what}, not "{value}".{suggestion(value, names)}'

    return Limit(objection, choices=(lambda state: ("", *choices(state))) if blank else choices)


def distinct(name_of: Callable[[Any], str]) -> Limit:
    """No two things in a list have the same name."""

    def objection(items: Iterable[object], state: object) -> str | None:
        twice = [name for name, count in Counter(map(name_of, items)).items() if count > 1]
        return f"has {listed(twice)} more than once." if twice else None

    return Limit(objection)


def filed_by(field: str) -> Limit:
    """Each key of a dictionary is the same as this field of its record."""

    def objection(records: dict[str, object], state: object) -> str | None:
        for key, record in records.items():
            if (name := getattr(record, field)) != key:
                return f'has a record under "{key}" whose {field} is "{name}". They must agree.'
        return None

    return Limit(objection)


Dice = Annotated[int, between(0, MOST_DICE)]
SomeDice = Annotated[int, between(1, MOST_DICE)]
Count = Annotated[int, between(0, 1_000_000)]
_ANY_NUMBER = between(-LARGEST, LARGEST)


def outside_limits(state: Any) -> Iterator[str]:
    """A sentence for each value that is outside its limits. The scenario has its own checks."""
    for key, node in overrides.root(state).children().items():
        if key != "scenario":
            yield from _outside(node, (key,), state)


def _outside(node: Node, path: Path, state: object) -> Iterator[str]:
    if node.value is None:
        return
    limits = list(marks_on(node.kind, Limit))
    if not limits and isinstance(node.value, int):
        limits = [_ANY_NUMBER]
    for limit in limits:
        if why := limit.objection(node.value, state):
            yield f"{overrides.key_for(path)} {why}"
    children = node.children()
    for label, child in children.items():
        yield from _outside(child, (*path, label), state)
    if isinstance(node.value, tuple) and not children:
        kind, *_ = get_args(overrides.bare(node.kind)) or (Any,)
        for item in node.value:
            yield from _outside(Node(item, kind), path, state)


def marks_on(kind: Any, mark: type[T]) -> Iterator[T]:
    """The annotations of that class on a type, or on the type that it makes optional."""
    if isinstance(kind, type):
        return
    if get_origin(kind) is Annotated:
        yield from (each for each in kind.__metadata__ if isinstance(each, mark))
        yield from marks_on(get_args(kind)[0], mark)
    elif type(None) in get_args(kind):
        for each in get_args(kind):
            yield from marks_on(each, mark)
