"""Pacific surface actions on hexes.

The rules are "Refitting CA", by Karl Wiegers and David Bieksza, in MOVES 30, for SPI's "CA". What
is marked "Parent" is from that game; "Ruling" and "House" are Decklog's.
"""

from decklog.domain.systems.ca.rulebook import Ca

__all__ = ["Ca"]
