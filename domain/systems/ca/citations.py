"""The rules that throw dice, in the words that a dispute sheet gives."""

from decklog.domain.system import Rule

_TABLE = "Unless the throw says that it is the players' own, the table is Decklog's."

RULES = {
    "ca.attack": Rule(
        "An attack",
        published="A d6 is read under the odds of strength to defence, rounded for the defender. "
        "Gunnery is halved through the bow or stern, or for a split. Ships that combine add 2 to "
        "the die. Every torpedo hit is a P.",
        parent="Extended range halves gunnery.",
        ruling="Ships with one target must combine. Torpedo attacks never do.",
        house=_TABLE,
        failures=("none",),
    ),
    "ca.freak-hit": Rule(
        "A freak hit",
        published="When a counted W lands on anything but a DD, a throw of 1 brings another on "
        "the freak table. Its effect lasts her next player-turn.",
        house=_TABLE,
        failures=("nothing",),
    ),
    "ca.damage-control": Rule(
        "Damage control",
        published="In her own player-turn, each ship with P hits throws a die. A 6 removes one.",
        failures=("no repair",),
    ),
    "ca.submarine": Rule(
        "The submarine's target",
        published="She fires at the largest enemy within 4 hexes that she can hurt.",
        ruling="Largest is by defence, then nearness, then a die.",
    ),
}
