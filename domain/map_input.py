"""What a system adds for someone who plays with a mouse. None of it is a rule, or is recorded."""

from collections.abc import Iterable
from typing import Any

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Shape


class MapInput:
    """Points are in the units of the system's scene, and `unit` is a name in it, or blank."""

    def reach(self, view: Any, side: str, unit: str) -> Iterable[Shape]:
        """Where it may go now, or how far it can fire."""
        return ()

    def pointed(self, view: Any, side: str, unit: str, at: Point) -> Any:
        """The order that a click there would mean, or None. It has yet to be checked."""
        return None

    def starting_place(self, scenario: Any, at: Point) -> Any:
        """The `at` of a unit on the roster that is put there, or None if none can be placed."""
        return None
