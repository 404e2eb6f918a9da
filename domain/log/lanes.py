"""Lanes say who may read an entry. A seat is a side, the umpire, or a player of no side."""

from collections.abc import Iterable

OPEN = "open"
UMPIRE = "umpire"
PLAYER = "player"
"""The seat of someone who has named no side. It reads the open lane alone."""

RESERVED = (OPEN, UMPIRE, PLAYER)

_NOTES = ".notes"


def lanes_for(sides: Iterable[str]) -> tuple[str, ...]:
    """Every lane that a campaign between these sides will ever have."""
    return (OPEN, *(lane for side in sides for lane in (side, notes_lane(side))), UMPIRE)


def notes_lane(seat: str) -> str:
    """Where a seat's private notes go."""
    return UMPIRE if seat == UMPIRE else seat + _NOTES


def holds_only_notes(lane: str) -> bool:
    """Such a lane has no bearing on the game, so no view folds it."""
    return lane.endswith(_NOTES)


def belongs_to(seat: str, lane: str) -> bool:
    """Whether the lane is one of the seat's own, which it reads without any opening."""
    return lane in (OPEN, seat) or seat == UMPIRE or lane == seat + _NOTES
