"""Everything that can be asked of a campaign which adds entries to it."""

from typing import Any

from decklog.domain.frozen import Frozen
from decklog.domain.log.events import DiceMode


class Give(Frozen, tag="give"):
    order: dict[str, Any]
    dice: DiceMode | None = None


class Answer(Frozen, tag="answer"):
    text: str


class Note(Frozen, tag="note"):
    text: str
    private: bool = False


class Play(Frozen, tag="play"):
    """One order from the automaton, for one of the seats."""

    seats: tuple[str, ...]
    dice: DiceMode | None = None


class TakeOver(Frozen, tag="take-over"):
    """This store becomes the campaign's host, and commits to fresh dice."""


Command = Give | Answer | Note | Play | TakeOver
