"""What a screen calls a value of a scenario or a state."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Wording(NamedTuple):
    """A field is written as `moves: Annotated[int, Wording("Length of an action", "moves")]`.

    It is no part of what is stored. On a record of several values, the `label` is their heading.
    A scenario's value that has one is offered before play, even if it cannot be amended.
    """

    label: str
    unit: str = ""
    names: Callable[[Any], Iterable[str]] | None = None
    """Given the state, a menu's names. For a record, the rule set's `overridden` reads them."""
    applies: Callable[[Any, Any], object] = lambda state, record: True
    """Given the state and the record that it is in, whether it is shown or folded away."""


def seldom(label: str, unit: str = "") -> Wording:
    """For a value that the rules keep for themselves, and that a player will rarely want."""
    return Wording(label, unit, applies=lambda state, record: False)


UNSHOWN = Wording("")
"""For a value that no form should offer, such as one that is kept only for drawing the map."""
