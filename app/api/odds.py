"""Exact odds, by the name of a rule."""

from fractions import Fraction

from decklog.domain.chance.odds import exact_odds
from decklog.domain.errors import BadField, BadInput
from decklog.domain.schema import conform
from decklog.domain.system import OddsCase
from decklog.domain.words import find_name
from decklog.systems import installed

UNRESOLVED = "unresolved"


def cases() -> dict[str, OddsCase]:
    systems = installed()
    return {
        rule: case for name in systems.names() for rule, case in systems[name].odds_cases.items()
    }


def odds(rule: str, /, **given: object) -> dict[str, Fraction]:
    """The chance of each outcome of a rule, found by running it down every path."""
    known = cases()
    rule = find_name(rule, known, "rule with odds")
    try:
        inputs = conform(given, known[rule].given)
        found = exact_odds(lambda source: known[rule].procedure(inputs, source))
    except BadField as fault:
        raise BadInput(f"For {rule}, {fault}") from None
    chances = dict(sorted((str(outcome), chance) for outcome, chance in found.items()))
    return chances | {UNRESOLVED: found.unresolved} if found.unresolved else chances
