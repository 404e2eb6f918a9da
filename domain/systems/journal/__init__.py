"""A record of a game that Decklog has no rules for: a map, counters, and free rolls and notes."""

from decklog.domain.systems.journal.rulebook import Journal

__all__ = ["Journal"]
