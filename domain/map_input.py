"""What a system adds for someone who plays with a mouse. None of it is a rule, or is recorded."""

from collections.abc import Iterable
from typing import Any

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Shape


class MapInput:
    """Points are in the units of the system's scene, and `unit` is a name in it, or blank."""

    def ruler(self, view: Any) -> tuple[int, str] | None:
        """A length to draw as the map's scale, and what it is."""
        return None

    def reach(self, view: Any, side: str, unit: str) -> Iterable[Shape]:
        """Where it may go now, or how far it can fire."""
        return ()

    def pointed(self, view: Any, side: str, unit: str, at: Point) -> Any:
        """The order that a click there would mean, or None. It has yet to be checked."""
        return None

    def placed(self, scenario: Any, unit: str, at: Point) -> Any:
        """The scenario with that unit starting there, or None if its units cannot be placed."""
        return None
