"""The rules that throw dice, in the words that a dispute sheet gives."""

from decklog.domain.system import Rule

_SCRUBY = "The soldiers aboard fire, throw grenades, board and land. No numbers survive."


def _rule(title: str, house: str, published: str = _SCRUBY) -> Rule:
    return Rule(title, published, house=house, failures=("miss",))


RULES = {
    "landing.cannon": _rule("Cannon", "A die for each gun. A hit kills d3, and holes a ship.", ""),
    "landing.muskets": _rule("Muskets", "A die for every few men. Each hit kills one."),
    "landing.grenades": _rule("Grenades", "A die for every few men. Each hit kills two."),
    "landing.melee": _rule(
        "A melee",
        "Both throw a die for every few men, and each hit kills one, until one side has less "
        "than half the other's men.",
    ),
}
