"""Combined operations: ships, boats' crews and troops on a table with a shore.

Only the opening of Jack Scruby's 1806 lake action survives, in Donald Featherstone's Naval War
Games. The table, the ships and what their soldiers can do are his. Every number is Decklog's.
"""

from decklog.domain.systems.landing.rulebook import Landing

__all__ = ["Landing"]
