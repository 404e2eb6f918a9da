"""The one spelling of an event that is hashed: RFC 8785.

Events hold no floats, no huge integers and no keys beyond ASCII. Within those limits sorted,
compact, unescaped JSON is canonical, and msgspec writes exactly that.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from decklog.domain.errors import BadInput

LARGEST_INTEGER = 2**53 - 1

_encode = msgspec.json.Encoder(order="sorted").encode


def canonical(value: object) -> bytes:
    """The canonical bytes of a record, or of plain JSON data."""
    try:
        data = msgspec.to_builtins(value)
        _check((data,))
        return _encode(data)
    except UnicodeEncodeError:
        raise BadInput("The text holds a character that is not valid Unicode.") from None


@lru_cache(maxsize=1)
def canonical_fields(text: bytes) -> Mapping[str, Any] | None:
    """The object that these bytes spell, unless they are not one or not its canonical spelling.

    The last is remembered, since an export's reader and then the audit ask about each event.
    """
    fields = msgspec.json.decode(text)
    _check((fields,))
    return fields if isinstance(fields, dict) and _encode(fields) == text else None


def _check(values: Iterable[Any]) -> None:
    for value in values:
        kind = type(value)
        if kind is str:
            continue
        if kind is int:
            if abs(value) > LARGEST_INTEGER:
                raise BadInput("An event cannot hold a whole number beyond 2^53.")
        elif kind is dict:
            for key in value:
                if not (isinstance(key, str) and key.isascii()):
                    raise BadInput(f"An event's keys must be ASCII text, and {key!r} is not.")
            _check(value.values())
        elif kind is list or kind is tuple:
            _check(value)
        elif kind is float:
            raise BadInput(f"An event cannot hold a floating-point number such as {value}.")
