"""A convoy battle as a story: the screen, the search, each attack and hunt, and the reckoning."""

from decklog.domain.systems.approaches.story.teller import ApproachesTeller

__all__ = ["ApproachesTeller"]
