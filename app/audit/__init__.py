"""Checks a log in three parts: the chain, the dice, and the rules."""

from decklog.audit.auditor import audit
from decklog.audit.findings import Audit, Problem

__all__ = ["Audit", "Problem", "audit"]
