"""Checks a log in three parts: the chain, the dice, and the rules."""

from decklog.audit.auditor import audit
from decklog.audit.comparison import Comparison, compare
from decklog.audit.findings import Audit, Problem

__all__ = ["Audit", "Comparison", "Problem", "audit", "compare"]
