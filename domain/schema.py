"""Turns what people type, or write in a file, into typed records.

msgspec would do the conversion, but it speaks to programmers and stops at a capital letter.
This module walks msgspec's description of a type, so that it can forgive case and hyphens,
suggest the key that was meant, and name the field that is wrong.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from decklog.domain.errors import BadField, Path
from decklog.domain.log.canonical import LARGEST_INTEGER
from decklog.domain.words import listed, match_name, suggestion

T = TypeVar("T")

_WHOLE = re.compile(r"[+-]?(\d{1,16}|[1-9]\d{0,2}(,\d{3}){1,4})(\.0{1,2})?", re.ASCII)
_DECIMAL = re.compile(r"[+-]?\d{1,9}([.,]\d{1,2})?", re.ASCII)
_TRUTH = dict.fromkeys(("true", "yes", "y", "on", "1", "x", "✓"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)

_describe: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def conform(value: object, kind: type[T]) -> T:
    """The value as a `kind`, or a `BadField` that says what is wrong and where."""
    return cast(T, _conform(value, _describe(kind), ()))


def plain(value: object) -> Any:
    """The value as JSON would give it back: dictionaries, lists, text and numbers."""
    return msgspec.json.decode(msgspec.json.encode(value))


def fields_of(kind: type[msgspec.Struct]) -> list[str]:
    """The keys that a person may give for this kind of record."""
    return [field.encode_name for field in msgspec.structs.fields(kind)]


def unknown_key(typed: str, keys: Collection[str], path: Path) -> BadField:
    """The error for a key that does not exist. It suggests the nearest, or else lists them all."""
    every = f" The keys are {listed(keys)}." if keys else " None is needed here."
    return BadField(path, f'"{typed[:60]}" is not a known key.{suggestion(typed, keys) or every}')


def _conform(value: object, kind: inspect.Type, path: Path) -> object:
    match kind:
        case inspect.StructType():
            return _record(value, kind, path)
        case inspect.StrType():
            return _text(value, kind, path)
        case inspect.IntType():
            return _whole_number(value, kind, path)
        case inspect.UnionType(types=(inner, inspect.NoneType())):
            return None if value is None else _conform(value, inner, path)
        case inspect.VarTupleType():
            return _several(value, kind, path)
        case inspect.DictType():
            return {
                _conform(key, kind.key_type, path): _conform(item, kind.value_type, (*path, key))
                for key, item in _table(value, path).items()
            }
        case inspect.EnumType():
            return _member(value, kind.cls, path)
        case inspect.DecimalType():
            return _decimal(value, path)
        case inspect.BoolType():
            return _truth(value, path)
        case inspect.AnyType():
            return value
    raise TypeError(f"{kind} is not supported in a scenario or an order")


def _record(value: object, kind: inspect.StructType, path: Path) -> object:
    if isinstance(value, kind.cls):
        return value
    fields = {field.encode_name: field for field in kind.fields}
    given: dict[str, object] = {}
    for typed, item in _table(value, path).items():
        key = match_name(typed, fields)
        if key is None:
            raise unknown_key(typed, fields, path)
        if fields[key].name in given:
            raise BadField((*path, key), "this is given twice.")
        given[fields[key].name] = _conform(item, fields[key].type, (*path, key))
    for key, field in fields.items():
        if field.required and field.name not in given:
            raise BadField((*path, key), "this is needed, but was not given.")
    return kind.cls(**given)


def _table(value: object, path: Path) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise _unexpected("a table of keys and values", value, path)
    return {str(key): item for key, item in value.items()}


def _several(value: object, kind: inspect.VarTupleType, path: Path) -> tuple[object, ...]:
    if isinstance(value, str) and not isinstance(
        kind.item_type, inspect.StructType | inspect.DictType
    ):
        bare = re.sub(r"[\"']", "", value[1:-1]) if re.fullmatch(r"\[.*\]", value) else value
        value = [item for item in bare.split(",") if item.strip()]
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise _unexpected("a list", value, path)
    if len(value) < (kind.min_length or 0):
        raise BadField(path, f"this needs at least {kind.min_length}, but has {len(value)}.")
    if kind.max_length is not None and len(value) > kind.max_length:
        raise BadField(path, f"this may have at most {kind.max_length}, but has {len(value)}.")
    return tuple(_conform(item, kind.item_type, (*path, i)) for i, item in enumerate(value))


def _member(value: object, kind: type[Enum], path: Path) -> Enum:
    names = [member.value for member in kind]
    name = match_name(str(value), names)
    if name is None:
        raise _unexpected(listed(names, "or"), value, path)
    return kind(name)


def _whole_number(value: object, kind: inspect.IntType, path: Path) -> int:
    number = value if type(value) is int else _typed_number(value, path)
    least = -LARGEST_INTEGER if kind.ge is None else kind.ge
    most = LARGEST_INTEGER if kind.le is None else kind.le
    if not least <= number <= most:
        raise _unexpected(f"a number from {least:,} to {most:,}", value, path)
    return number


def _typed_number(value: object, path: Path) -> int:
    text = re.sub(r"(?<=\d)\s(?=\d{3})", ",", str(value).strip())
    if not _WHOLE.fullmatch(text):
        raise _unexpected("a whole number", value, path)
    return int(text.replace(",", "").partition(".")[0])


def _decimal(value: object, path: Path) -> Decimal:
    text = str(value).strip()
    if not _DECIMAL.fullmatch(text):
        raise _unexpected("a number, with at most two decimal places", value, path)
    number = Decimal(text.replace(",", "."))
    return Decimal(int(number)) if number == int(number) else number.normalize()


def _truth(value: object, path: Path) -> bool:
    truth = _TRUTH.get(str(value).strip().lower())
    if truth is None:
        raise _unexpected("true or false", value, path)
    return truth


def _text(value: object, kind: inspect.StrType, path: Path) -> str:
    """Takes a number or a date as text too, since TOML reads an unquoted one as such."""
    if isinstance(value, bool) or not (isinstance(value, str | int) or hasattr(value, "year")):
        raise _unexpected("text", value, path)
    text = str(value).strip()
    if kind.min_length and not text:
        raise BadField(path, "this cannot be blank.")
    if kind.max_length is not None and len(text) > kind.max_length:
        raise BadField(path, f"this is longer than {kind.max_length:,} characters.")
    return text


def _unexpected(wanted: str, value: object, path: Path) -> BadField:
    if isinstance(value, Mapping):
        found = "a table"
    elif isinstance(value, list | tuple):
        found = "a list"
    else:
        found = f'"{str(value)[:60]}"'
    return BadField(path, f"expected {wanted}, but found {found}.")
