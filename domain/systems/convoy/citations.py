"""The rules that throw dice or turn cards, in the words that a dispute sheet gives."""

from decklog.domain.system import Rule

_CARD = "A torpedo hits on a card of 8 or higher, aces included."
_SAME_CARD = "That same card gives the damage."

RULES = {
    "convoy.contact": Rule(
        "Contact",
        published="Throw 2d6 in each square. A total no higher than its number meets the enemy.",
        ruling="All nine squares are thrown for, with at most one action in each.",
        failures=("contact",),
    ),
    "convoy.enemy": Rule(
        "The enemy",
        published="A d6 on the enemy chart says what the convoy has met.",
        house="A d6 gives the number of boats or aircraft, and a d3 that of any other plural. "
        "The enemy's bearing is diced for.",
    ),
    "convoy.ranging": Rule(
        "Ranging",
        published="The ranging die hits on 3 or 4. Lower falls short, and higher goes over.",
        ruling="Each working turret throws one. A ship's torpedoes must also hit with it.",
        failures=("under", "over"),
    ),
    "convoy.damage": Rule(
        "Damage",
        published="Each hit turns a card from a shuffled pack, whose rank says what is struck. "
        "A count is the pips of another card, a fire goes by the suit of the next, and a magazine "
        "blows up on two red cards.",
        ruling="Those further cards come from what is left of the pack.",
        failures=("black",),
    ),
    "convoy.fire": Rule(
        "Fighting a fire",
        published="A major fire silences her guns and halves her speed. After five moves of it "
        "she blows up.",
        ruling="Every fire turns a card at the end of each later move. Black puts it out, and a "
        "heart makes it major.",
        failures=("controllable", "major"),
    ),
    "convoy.torpedo": Rule("A ship's torpedo", _CARD, ruling=_SAME_CARD, failures=("runs deep",)),
    "convoy.uboat-torpedo": Rule(
        "A U-boat's torpedo",
        published=f"She picks her target by lot, and needs no ranging die. {_CARD}",
        ruling=f"Every ship afloat in the action is equally likely. {_SAME_CARD}",
        house="A boat attacks once a move, and only so many times in all.",
        failures=("runs deep",),
    ),
    "convoy.hunt": Rule(
        "Hunting a U-boat",
        published="An escort within 4,000 yards of the target finds her on 7 or more with 2d6, "
        "and then drives her off with a card of 7 or higher.",
        ruling="Each hunter tries once for each attack.",
        failures=("undetected", "missed"),
    ),
    "convoy.aircraft": Rule(
        "Aircraft",
        published="She picks her target by lot. AA guns drive her off on 7 or more with 2d6.",
        ruling="Only the target's own AA guns count, and not while she has no guns.",
        failures=("presses on",),
    ),
}
