"""The landing as a story."""

from decklog.domain.systems.landing.story.teller import LandingTeller

__all__ = ["LandingTeller"]
