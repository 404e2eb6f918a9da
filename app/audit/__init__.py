"""Checks a log in three parts: the chain, the dice, and the rules."""

from decklog.audit.auditor import audit, audit_stretch
from decklog.audit.comparison import Comparison, compare
from decklog.audit.findings import Audit, Problem

__all__ = ["Audit", "Comparison", "Problem", "audit", "audit_stretch", "compare"]
