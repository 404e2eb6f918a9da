"""A solo convoy campaign: a chart of tracks produces actions, which are fought on an open table.

The rules are from Lone Warrior 111 (Solo Wargamers Association, 1995), after Arthur Taylor and
Paul Hague. What is marked "Ruling" or "House" in these files is Decklog's, and not theirs.
"""

from decklog.domain.systems.convoy.rulebook import Convoy

__all__ = ["Convoy"]
