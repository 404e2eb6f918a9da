"""The one spelling of an event that is hashed: RFC 8785.

Events hold no floats, no huge integers and no keys beyond ASCII. Within those limits sorted,
compact, unescaped JSON is canonical, and msgspec writes exactly that.
"""

import msgspec

from decklog.domain.errors import BadInput

LARGEST_INTEGER = 2**53 - 1

_encode = msgspec.json.Encoder(order="sorted").encode


def canonical(value: object) -> bytes:
    """The canonical bytes of a record, or of plain JSON data."""
    try:
        data = msgspec.to_builtins(value)
        _check(data)
        return _encode(data)
    except UnicodeEncodeError:
        raise BadInput("The text holds a character that is not valid Unicode.") from None


def _check(data: object) -> None:
    if isinstance(data, str):
        return
    if isinstance(data, dict):
        for key, value in data.items():
            if not (isinstance(key, str) and key.isascii()):
                raise BadInput(f"An event's keys must be ASCII text, and {key!r} is not.")
            _check(value)
    elif isinstance(data, list | tuple):
        for value in data:
            _check(value)
    elif isinstance(data, float):
        raise BadInput(f"An event cannot hold a floating-point number such as {data}.")
    elif isinstance(data, int) and abs(data) > LARGEST_INTEGER:
        raise BadInput("An event cannot hold a whole number beyond 2^53.")
