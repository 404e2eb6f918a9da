"""Where a visitor is in the console. It is the query of a page's URL."""

from typing import Self
from urllib.parse import parse_qsl, urlencode

from decklog.domain.errors import BadInput

_SEAT = ("server", "campaign", "seat")


class Address:
    """A campaign, a seat, a screen, and whatever else that needs. A missing part is blank."""

    def __init__(self, **parts: object) -> None:
        self._parts = {name: str(value) for name, value in parts.items() if value}

    @classmethod
    def parse(cls, query: str) -> Self:
        address = cls()
        address._parts = dict(parse_qsl(query.removeprefix("?")))
        return address

    def __getitem__(self, name: str) -> str:
        return self._parts.get(name, "")

    def number(self, name: str) -> int:
        """A part that is a whole number, or 0 if it is missing."""
        text = self[name] or "0"
        if not (text.isascii() and text.isdigit() and len(text) < 16):
            raise BadInput(f'In the address, {name} should be a number, and not "{text[:40]}".')
        return int(text)

    def but(self, **changes: object) -> "Address":
        """The same address with some parts changed. A blank takes a part away."""
        return Address.parse(urlencode({k: v for k, v in (self._parts | changes).items() if v}))

    def to(self, screen: str, **parts: object) -> "Address":
        """Another screen, for the same campaign and seat."""
        return Address(**{name: self[name] for name in _SEAT}).but(screen=screen, **parts)

    def __str__(self) -> str:
        return f"?{urlencode(self._parts)}"

    __repr__ = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Address) and self._parts == other._parts

    def __hash__(self) -> int:
        return hash(frozenset(self._parts.items()))
