"""An ancient or medieval invasion, for two players who meet now and then.

The rules are Geoffry Kelker's and Jack Scruby's, from Donald Featherstone's Naval War Games. What
is marked "Ruling" or "House" in these files is Decklog's, and not theirs.
"""

from decklog.domain.systems.invasion.rulebook import Invasion

__all__ = ["Invasion"]
