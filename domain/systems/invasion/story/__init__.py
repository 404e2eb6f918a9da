"""The invasion as a story."""

from decklog.domain.systems.invasion.story.teller import InvasionTeller

__all__ = ["InvasionTeller"]
