"""Settles which control each field of an order's form is to have, and what it starts with."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from msgspec import inspect

from decklog.domain.offers import Control, Order, OrderField
from decklog.domain.words import capitalised, spoken

_PROSE = 1_000
"""Text that may be longer than this is given a box of several lines."""


def form_of(order: Order, asked: Iterable[OrderField]) -> list[OrderField]:
    record = inspect.type_info(type(order))
    assert isinstance(record, inspect.StructType)
    schema = {field.encode_name: field for field in record.fields}
    return [
        settled(field, schema[field.name], getattr(order, schema[field.name].name))
        if field.name in schema
        else settled(field)
        for field in asked
    ]


def settled(
    field: OrderField, schema: inspect.Field | None = None, value: Any = None
) -> OrderField:
    """The field with its `control`, its `value` as text, and `words` for every choice's text."""
    kind = schema.type if schema else inspect.StrType()
    is_optional = isinstance(kind, inspect.UnionType)
    kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
    value = value if field.value is None else field.value
    choices = field.choices or (list(kind.cls) if isinstance(kind, inspect.EnumType) else ())
    words = {typed(each): field.words.get(each) or _in_words(each) for each in choices}
    control = field.control or _control(kind, field, bool(words))
    if control == "tick" and is_optional and not field.control:
        control, words = "menu", {"True": "Yes", "False": "No"}
    if control == "menu":
        if schema and not schema.required and (is_optional or not schema.default):
            words = (
                words if typed(schema.default) in words else {"": field.words.get("", "—")} | words
            )
        if typed(value):
            words.setdefault(typed(value), _in_words(value))
    if isinstance(kind, inspect.IntType):
        least = kind.ge if field.least is None else field.least
        field = field.but(least=least, most=kind.le if field.most is None else field.most)
    if control == "ticks":
        return field.but(control=control, words=words, value=[*map(typed, value or ())])
    return field.but(
        control=control, words=words, value=bool(value) if control == "tick" else typed(value)
    )


def typed(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, list | tuple):
        return ",".join(map(typed, value))
    return "" if value is None else str(value.value if isinstance(value, Enum) else value)


def _in_words(choice: Any) -> str:
    if isinstance(choice, Enum):
        return capitalised(spoken(str(choice.value)))
    return str(choice) or "—"


def _control(kind: inspect.Type, field: OrderField, has_choices: bool) -> Control:
    match kind:
        case inspect.BoolType():
            return "tick"
        case inspect.VarTupleType() if field.choices and not isinstance(field.choices[0], tuple):
            return "ticks"
        case _ if has_choices:
            return "menu"
        case inspect.IntType() | inspect.DecimalType():
            return "number"
        case inspect.StrType(max_length=int(longest)) if longest > _PROSE:
            return "prose"
    return "text"
