"""A convoy campaign as a story: a part for each voyage, and a chapter for each action."""

from decklog.domain.systems.convoy.display.story.teller import ConvoyTeller

__all__ = ["ConvoyTeller"]
