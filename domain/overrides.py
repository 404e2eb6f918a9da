"""Finds, reads and replaces one value deep inside a state or a scenario.

A path goes by keys and by names, such as `ships, Lion, flotation`, and never by a place in a list
of named things. So it means the same in every seat's view.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec

from decklog.domain.errors import BadField, BadInput, NotFound
from decklog.domain.log.events import Change
from decklog.domain.schema import conform, plain
from decklog.domain.words import identity, listed, loosely, suggestion

Path = tuple[str, ...]

_NAMES = ("name", "ship", "vessel", "letter", "type")
_LONGEST_SHOWN = 80


class Node(NamedTuple):
    """A value, with the annotation that says what else it might be."""

    value: Any
    kind: Any

    def children(self) -> dict[str, "Node"]:
        value = self.value
        if isinstance(value, msgspec.Struct):
            return {
                f.encode_name: Node(getattr(value, f.name), f.type) for f in _fields(type(value))
            }
        if isinstance(value, dict):
            of = get_args(bare(self.kind))
            return {str(key): Node(item, of[1] if of else Any) for key, item in value.items()}
        if type(value) is tuple and all(isinstance(item, msgspec.Struct | dict) for item in value):
            of = get_args(bare(self.kind))
            return {
                label: Node(item, of[0]) for label, item in zip(_labels(value), value, strict=True)
            }
        return {}

    def at(self, path: Path) -> "Node | None":
        if not path:
            return self
        child = self.children().get(path[0])
        return child.at(path[1:]) if child else None

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Node"]]:
        for label, child in self.children().items():
            yield (*path, label), child
            yield from child.walk((*path, label))


def root(value: msgspec.Struct) -> Node:
    return Node(value, type(value))


def key_for(path: Path) -> str:
    return ".".join(path)


def keys_of(changes: Iterable[Change]) -> str:
    """What the changes are to, in words: `ships.Lion.at and turn`."""
    return listed(key_for(change.path) for change in changes)


def find(typed: str, nodes: Mapping[Path, Node]) -> Path:
    """The path that a key stands for. Any but the last step may be left out, as in `Lion.speed`.

    If the same thing is in several lists, such as a ship and a sighting of her, the first is meant.
    """
    words = _words([typed])
    ending_so = (path for path in nodes if _words(path[-1:])[-1] == words[-1])
    fits = [path for path in ending_so if _is_short_for(words, _words(path))]
    spelt = set(_words([typed], identity))
    fits = [path for path in fits if spelt <= set(_words(path, identity))] or fits
    exact = [path for path in fits if _words(path) == words]
    shortest = exact or [path for path in fits if len(path) == min(map(len, fits))]
    if len({path[1:] or path for path in shortest}) > 1:
        some = listed(map(key_for, shortest[:4]), "or")
        raise BadInput(f'"{typed}" could be {some}{", among others" if shortest[4:] else ""}.')
    if not shortest:
        keys = (key_for(path[-2:]) for path in nodes)
        raise NotFound(f'There is nothing here called "{typed}".{suggestion(typed, keys)}')
    return shortest[0]


def read(typed: object, node: Node, path: Path) -> Any:
    """What a player has typed for this value, as plain data. `none` removes a thing from a list."""
    kind, text = bare(node.kind), typed.strip() if isinstance(typed, str) else ""
    if typed is None or text.lower() == "none":
        if is_removable(node, path) or kind is not _unannotated(node.kind):
            return None
        typed = () if type(node.value) is tuple else typed
    try:
        if text.startswith(("{", "[")):
            typed = json.loads(text, parse_float=str)
        elif text and hasattr(kind, "_fields"):
            named = getattr(kind, "named", None)
            typed = named(text) if named else [int(n) for n in re.findall(r"(?<!\d)-?\d+", text)]
        return plain(_typed(typed, node.kind))
    except BadField as fault:
        raise BadField((key_for(path), *fault.path), fault.why) from None
    except (ValueError, RecursionError, BadInput) as fault:
        why = (
            fault
            if isinstance(fault, BadInput)
            else f'expected a value like "{shown(node.value)}".'
        )
        raise BadField((key_for(path),), str(why)) from None


def is_removable(node: Node, path: Path) -> bool:
    """Whether it is a record in a list, from which `none` would take it."""
    in_a_list = path[-1].isdecimal() or path[-1] in _labels((node.value,))
    return isinstance(node.value, msgspec.Struct) and in_a_list


def _typed(value: object, kind: Any) -> object:
    """Converts with `conform`, which is more forgiving, unless that does not know the type."""
    try:
        return conform(value, kind)
    except TypeError:
        return msgspec.convert(value, kind, strict=False)


def applied(value: Any, path: Path, after: Any, kind: Any = None) -> Any:
    """The value with plain data put at the path.

    A list or a dictionary that lacks only the last step gains it. Any other path that the value
    lacks leaves it as it was.
    """
    node = Node(value, kind or type(value))
    children = node.children()
    if not path:
        return _as_logged(after, kind)
    if (child := children.get(path[0])) is None:
        return value if path[1:] or after is None else _with_item(node, path[0], after)
    place = list(children).index(path[0])
    removed = after is None and not path[1:] and not isinstance(value, msgspec.Struct)
    new = [] if removed else [applied(child.value, path[1:], after, child.kind)]
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.replace(value, **{_fields(type(value))[place].name: new[0]})
    if isinstance(value, dict):
        items = list(value.items())
        return dict(
            [*items[:place], *((items[place][0], item) for item in new), *items[place + 1 :]]
        )
    return (*value[:place], *new, *value[place + 1 :])


def _as_logged(data: Any, kind: Any) -> Any:
    """Converts data with its keys sorted, as in the log, so that play and replay agree."""
    return msgspec.convert(msgspec.to_builtins(data, order="sorted"), kind)


def _with_item(node: Node, label: str, item: Any) -> Any:
    if isinstance(node.value, dict):
        return node.value | _as_logged({label: item}, bare(node.kind))
    if _is_by_name(node):
        return node.value + _as_logged([item], bare(node.kind))
    return node.value


def changed(value: Any, changes: Iterable[Change]) -> Any:
    for change in changes:
        value = applied(value, change.path, change.after)
    return value


def fits(change: Change, value: Any) -> bool:
    """Whether the value has the change's `before` at its path, or has room for what it adds."""
    node = root(value).at(change.path)
    if node is None:
        return change.before is None and root(value).at(change.path[:-1]) is not None
    return bool(plain(node.value) == change.before)


def differences_by_name(before: Any, after: Any) -> tuple[Change, ...]:
    """Changes that turn one state into the other, apart from the order of named things.

    Those are added and taken out one at a time, which leaves alone any others that a view holds.
    """

    def between(old: Node | None, new: Node | None, path: Path) -> Iterator[Change]:
        if old is None or new is None:
            yield Change(path, old and plain(old.value), new and plain(new.value))
        elif old.value != new.value and _is_by_name(old) and _is_by_name(new):
            olds, news = old.children(), new.children()
            for label in olds | news:
                yield from between(olds.get(label), news.get(label), (*path, label))
        elif old.value != new.value:
            yield Change(path, plain(old.value), plain(new.value))

    return tuple(between(root(before), root(after), ()))


def _is_by_name(node: Node) -> bool:
    """Whether each of its parts has a key or a name of its own."""
    if type(node.value) is tuple:
        return _names(node.value) is not None
    return isinstance(node.value, msgspec.Struct | dict)


def differences(before: Node, after: Node, path: Path = ()) -> Iterator[Change]:
    """The smallest changes that turn one into the other."""
    if before.value != after.value:
        old, new = before.children(), after.children()
        if old and (list(old) == list(new) or (isinstance(after.value, dict) and {*old} == {*new})):
            for label in old:
                yield from differences(old[label], new[label], (*path, label))
        else:
            yield Change(path, plain(before.value), plain(after.value))


def is_a_name(path: Path, top: Node) -> bool:
    """Whether the path leads to a thing's name, by which the rest of the state refers to it."""
    owner = top.at(path[:-1])
    return path[-1] in _NAMES[:-1] and owner is not None and hasattr(owner.value, path[-1])


def shown(value: object) -> str:
    if value is None or value == ():
        return "none"
    if isinstance(value, bool):
        return str(value).lower()
    if hasattr(value, "named") or isinstance(value, str | int | Decimal):
        return str(value)
    if isinstance(value, tuple) and not isinstance(value[0], msgspec.Struct | dict | tuple):
        return ",".join(map(shown, value))
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _labels(items: tuple[Any, ...]) -> list[str]:
    """The key of each item: its side and name, or its number if those are not all different."""
    return _names(items) or [str(n) for n in range(1, len(items) + 1)]


def _names(items: tuple[Any, ...]) -> list[str] | None:
    def label(item: object) -> str:
        name = next((str(getattr(item, key)) for key in _NAMES if hasattr(item, key)), "")
        return ".".join(filter(None, (getattr(item, "side", ""), name)))

    labels = list(map(label, items))
    return labels if all(labels) and len(set(labels)) == len(labels) else None


def _words(path: list[str] | Path, spelling: Callable[[str], str] = loosely) -> list[str]:
    return [spelling(word) for step in path for word in step.split(".")]


def _is_short_for(words: list[str], whole: list[str]) -> bool:
    rest = iter(whole[:-1])
    return all(word in rest for word in words[:-1])


def _unannotated(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def bare(kind: Any) -> Any:
    """A type annotation without its constraints, and without `| None`."""
    kind = _unannotated(kind)
    if get_origin(kind) in (Union, UnionType):
        return bare(next(each for each in get_args(kind) if each is not NoneType))
    return kind


_fields = cache(msgspec.structs.fields)
