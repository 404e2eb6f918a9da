"""Dreadnought-era actions on hexes.

The rules are a gunnery variant of Bob Cordery's Portable Naval Wargame. What is marked "Parent" is
from that game; "Ruling" and "House" are Decklog's.
"""

from decklog.domain.systems.portable.rulebook import Portable

__all__ = ["Portable"]
