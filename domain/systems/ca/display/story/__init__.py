"""A Pacific surface action as a story: a chapter for each phase of the fight."""

from decklog.domain.systems.ca.display.story.action import CaTeller

__all__ = ["CaTeller"]
