"""The rules that throw dice, in the words that a dispute sheet gives."""

from decklog.domain.system import Rule
from decklog.domain.systems.portable.damage import Harm

RULES = {
    "portable.hit": Rule(
        "Hitting",
        published="A die for every two guns hits on 4 or more at an adjacent ship, on 6 at the "
        "limit of its range, and otherwise on 5. Add 1 for the same target as last turn. Medium "
        "and heavy guns take 1 off against a destroyer.",
        ruling="An odd gun has a die. The +1 belongs to the battery, and does not build up.",
        house="Torpedoes hit as a gun does.",
        failures=("miss",),
    ),
    "portable.damage": Rule(
        "Damage",
        published="Each hit throws a die, adding the gun's class and bonus and taking off the "
        "armour's. A 4 or 5 costs a point of flotation. A natural 6 costs two, or a gun die or a "
        "hex of speed if her owner prefers, and is thrown again.",
        ruling="The modified die must reach 4. Throwing stops when she sinks.",
        house="A torpedo has a fixed bonus, whatever the armour.",
        failures=(Harm.NONE,),
    ),
    "portable.six": Rule(
        "What a six costs", house="As an option, a d6 chooses in place of the ship's owner."
    ),
    "portable.initiative": Rule(
        "Initiative",
        house="Each side throws a d6, and the higher moves last. Ties are thrown again.",
    ),
}
