"""A convoy battle on a square grid, with attackers hidden under sea cards.

The rules are "Western Approaches", amendments to Panzer Eight's WW2 Coastal Wargame Rules. What is
marked "Parent" is from those; "Ruling" and "House" are Decklog's.
"""

from decklog.domain.systems.approaches.rulebook import Approaches

__all__ = ["Approaches"]
