"""A dreadnought action as a story: a chapter for each phase of the fight."""

from decklog.domain.systems.portable.display.story.teller import PortableTeller

__all__ = ["PortableTeller"]
