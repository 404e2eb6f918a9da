"""Turns the values of a scenario or a state into the fields of a form, in words and with units."""

from collections.abc import Iterable
from decimal import Decimal
from enum import Enum
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec

from decklog.domain import overrides
from decklog.domain.game import Game
from decklog.domain.invariants import Limit, marks_on
from decklog.domain.narration.labels import label_of, side_in_words, wording_of
from decklog.domain.offers import OrderField
from decklog.domain.overrides import Node, Path, bare
from decklog.domain.wording import Wording
from decklog.domain.words import capitalised, spoken

_MOST_CHOICES = 2_000
_UNGROUPED = "The game"


class Setting(NamedTuple):
    """One value, and the field that asks for it. The field is named by the value's key."""

    path: Path
    node: Node
    field: OrderField

    def meant_by(self, typed: object) -> object:
        """What to send for what was typed. A blank means none, where a value may be none."""
        may_be_none = _is_optional(self.node.kind) or type(self.node.value) is tuple
        return "none" if may_be_none and isinstance(typed, str) and not typed.strip() else typed


def options_of(game: Game, *, before_play: bool = False) -> list[Setting]:
    """The options and house rules, but not the tables. Some can be chosen only `before_play`."""
    amendable, found = game.system.amendable, list[Setting]()
    for key, node in overrides.root(game.terms).children().items():
        if key == "automaton" or not (key in amendable or (before_play and wording_of(node))):
            continue
        if is_single(node):
            found.append(setting(game, (key,), node, _UNGROUPED))
        elif isinstance(node.value, msgspec.Struct):
            singles = (each for each in node.children().items() if is_single(each[1]))
            found += (setting(game, (key, k), n, label_of(key, node)) for k, n in singles)
    return sorted(found, key=lambda each: (len(each.path), each.path[0] != "options"))


def is_single(node: Node) -> bool:
    """Whether it is one value, or a list of plain ones, and so not a record or a table."""
    kind, wording = bare(node.kind), wording_of(node)
    if wording and wording.names:
        return True
    if get_origin(kind) is tuple:
        kind = bare(get_args(kind)[0])
    is_record = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    return not (is_record or get_origin(kind) is dict or node.children())


def setting(game: Game, path: Path, node: Node, group: str = "", unit: str = "") -> Setting:
    """`unit` is for a value that has none of its own, such as one in a table of ranges."""
    wording, kind, value = wording_of(node), bare(node.kind), node.value
    field = OrderField(
        overrides.key_for(path),
        label_of(path[-1], node),
        unit=wording.unit if wording else unit,
        group=group,
        value=as_text(value),
        control="text",
    )
    if wording and wording.names and kind is not str:
        words = {"": "Leave it as it is"} | {name: name for name in wording.names(game.state)}
        field = field.but(control="menu", choices=list(words), words=words, value="")
    elif kind is bool and value is not None:
        field = field.but(control="tick", value=value)
    elif words := _choices(game, node.kind, value):
        field = field.but(control="menu", choices=list(words), words=words)
    elif kind in (int, Decimal):
        spans: list[tuple[Any, Any]]
        spans = [(meta.ge, meta.le) for meta in marks_on(node.kind, msgspec.Meta)]
        spans += [limit.span for limit in marks_on(node.kind, Limit) if limit.span]
        least, most = spans[0] if spans else (None, None)
        if value is not None:  # A value that is already outside must not hold up the whole form.
            least = None if least is None or value < least else least
            most = None if most is None or value > most else most
        field = field.but(control="number", least=least, most=most)
    return Setting(path, node, field)


def as_text(value: Any) -> str:
    """A value in full, written so that it would be read back the same."""
    if value is None or value == ():
        return ""
    if isinstance(value, tuple) and not any(isinstance(item, tuple) for item in value):
        is_plain = all(isinstance(item, int | str) and "," not in str(item) for item in value)
        if is_plain and not hasattr(value, "named"):
            return ", ".join(map(str, value))
    if hasattr(value, "named") or isinstance(value, str | int | Decimal):
        return overrides.shown(value)
    return msgspec.json.encode(value).decode()


def _choices(game: Game, annotation: Any, value: Any) -> dict[str, str]:
    """The words for each value that it may take, if it is one of a few."""
    kind, words = bare(annotation), dict[str, str]()
    if kind is bool:
        words = {"true": "Yes", "false": "No"}
    elif isinstance(kind, type) and issubclass(kind, Enum):
        words = {str(each.value): capitalised(spoken(str(each.value))) for each in kind}
    elif get_origin(kind) is Literal:
        words = {each: capitalised(spoken(each)) for each in get_args(kind)}
    for wording in marks_on(annotation, Wording):
        if wording.names:
            words = {"": "None"} | {n: capitalised(spoken(n)) for n in wording.names(game.state)}
    for limit in marks_on(annotation, Limit):
        if limit.choices and len(names := list(limit.choices(game.state))) <= _MOST_CHOICES:
            words = {name: side_in_words(game, name) or "None" for name in names}
    if words and value is not None:
        words.setdefault(as_text(value), as_text(value))
    return {"": "None"} | words if words and _is_optional(annotation) else words


def _is_optional(kind: Any) -> bool:
    return NoneType in get_args(get_args(kind)[0] if get_origin(kind) is Annotated else kind)


def in_labels(message: str, settings: Iterable[Setting]) -> str:
    """Calls each value by its label, where a message has its key. A key of one word is left."""
    for each in sorted(settings, key=lambda each: -len(each.field.name)):
        if each.path[1:]:
            message = message.replace(each.field.name, f"“{each.field.label}”")
    return message
