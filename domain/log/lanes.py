"""Lanes say who may read an entry. A seat is a side, the umpire, or a player of no side."""

import re
from collections.abc import Sequence

from decklog.domain.errors import BadField, Path
from decklog.domain.words import listed, side_title

OPEN = "open"
UMPIRE = "umpire"
PLAYER = "player"
"""The seat of someone who has named no side. It reads the open lane alone."""

RESERVED = (OPEN, UMPIRE, PLAYER)

_NOTES = ".notes"
_BATTLE = ".battle"


def lanes_for(sides: Sequence[str], *, battles: bool) -> tuple[str, ...]:
    """Every lane that a campaign between these sides will ever have."""
    own = (lane for seat in (*sides, UMPIRE) for lane in (seat, notes_lane(seat)))
    return (OPEN, *own, *(map(battle_lane, sides) if battles else ()))


def side_name(name: str, path: Path) -> str:
    """Turns a side's name into one that can also name its lane, or refuses it."""
    side = name.lower().replace(" ", "-")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", side):
        raise BadField(path, f'"{name}" must be plain letters, digits and hyphens.')
    if side in RESERVED:
        raise BadField(path, f"no side may be called {listed(RESERVED, 'or')}.")
    return side


def notes_lane(seat: str) -> str:
    """Where a seat's private notes go."""
    return seat + _NOTES


def battle_lane(side: str) -> str:
    """Where a side's secrets go during a battle, so that they can be opened when it ends."""
    return side + _BATTLE


def is_for_battles(lane: str) -> bool:
    return lane.endswith(_BATTLE)


def owner_of(lane: str) -> str:
    """The seat whose lane it is. The open lane belongs to the player of no side."""
    return PLAYER if lane == OPEN else lane.removesuffix(_NOTES).removesuffix(_BATTLE)


def holds_only_notes(lane: str) -> bool:
    """Whether a lane is for private notes. These have no bearing on any view of the game."""
    return lane.endswith(_NOTES)


def belongs_to(seat: str, lane: str) -> bool:
    """Whether the lane is one of the seat's own, which it reads without any opening."""
    return lane in (OPEN, seat) or seat == UMPIRE or owner_of(lane) == seat


def seat_title(seat: str) -> str:
    """A seat's name as it is written at the start of a sentence."""
    return f"The {seat}" if seat in (PLAYER, UMPIRE) else side_title(seat)
