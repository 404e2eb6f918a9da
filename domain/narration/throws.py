"""The kinds of entry that a throw writes, and the rules that call for one."""

from decklog.domain.play import free
from decklog.domain.play.free import WHIM
from decklog.domain.system import Rule, Systems

CHANCES = ("dice.rolled", "card.drawn")
ROUTINE = ("order.paused", "order.resumed", "answer.given", "chance.requested")
"""The entries round a throw or a choice that tell a player nothing."""

_FREE = "No rule called for this. A player asked for it, and said first what it was for."
_CORE_RULES = {
    free.ROLL: Rule("A free roll", house=_FREE),
    free.DRAW: Rule("A free card", house=_FREE),
    free.TABLE: Rule("A roll on a player's table", house=_FREE),
    free.DECK: Rule("A card from a player's deck", house=_FREE),
    WHIM.rule: Rule(
        "The automaton's decision",
        house="Where the automaton needs chance, it takes one fair roll of its own.",
    ),
}


def is_padding(rule: str) -> bool:
    """Whether a throw only makes up the number of hidden ones, and so means nothing to a player."""
    return rule.endswith(".padding")


def rule_named(name: str, systems: Systems) -> Rule | None:
    system = name.partition(".")[0]
    known = systems[system].rules if system in systems.names() else {}
    return _CORE_RULES.get(name) or known.get(name)
