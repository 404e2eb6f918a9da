"""The base class of every value in the domain."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Self, TypeVar, dataclass_transform

import msgspec

T = TypeVar("T")
R = TypeVar("R")


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Frozen(msgspec.Struct, frozen=True):
    """An immutable record that converts to and from JSON."""

    if TYPE_CHECKING:

        def but(self, **changes: Any) -> Self:
            """A copy with some fields changed."""

    else:
        but = msgspec.Struct.__replace__  # Nothing is called more often, and this is in C.


def remembering_last(work: Callable[[T], R]) -> Callable[[T], R]:
    """Caches a function's last result, for arguments such as maps that are too large to hash."""
    last: list[tuple[T, R]] = []

    @wraps(work)
    def remembered(value: T) -> R:
        known = next(iter(last), None)
        result = known[1] if known and (known[0] is value or known[0] == value) else work(value)
        last[:] = [(value, result)]
        return result

    return remembered
