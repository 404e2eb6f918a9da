"""The rules that throw dice, in the words that a dispute sheet gives."""

from decklog.domain.system import Rule
from decklog.domain.systems.approaches.damage import SPLINTERS

RULES = {
    "approaches.visibility": Rule(
        "Visibility",
        published="Each turn, a d6 is taken from the scenario's visibility to give the range at "
        "which cards, surfaced submarines and the smallest boats are spotted.",
    ),
    "approaches.initiative": Rule(
        "Initiative",
        published="The winner of the initiative makes the first activation.",
        ruling="Each side throws a d6, and ties are thrown again.",
    ),
    "approaches.straddle": Rule(
        "Gunfire",
        published="A gun straddles on 4 or more within half range, and otherwise on 5. Add 1 for "
        "a slow target. Take 1 for each vessel at speed 6 or evading, and for a deck gun. A shot "
        "that needs 7 needs two sixes running.",
        failures=("miss",),
    ),
    "approaches.damage": Rule(
        "Damage",
        published="A d6 plus attack, less a d6 plus defence: 1 to 3 damages her, 4 or 5 wrecks "
        "her, and 6 sinks her. Each larger gun, ASDIC and thrower is then lost on 5 or more if "
        "she is Damaged, and on 4 or more if Wrecked.",
        ruling="Those losses are thrown for once in each state.",
        house="Most attack and defence values are Decklog's.",
        failures=(SPLINTERS, "still works"),
    ),
    "approaches.torpedo": Rule(
        "A torpedo",
        published="It hits if a d6 reaches the distance from its launch, plus 1 against bow or "
        "stern, 1 from periscope depth and 2 against an evading ship. A 1 misses and a 6 hits.",
        ruling="It runs on after a miss, can hit friends, and takes stacked ships in random order.",
        failures=("miss",),
    ),
    "approaches.sonar": Rule(
        "ASDIC",
        published="Within 3 squares, and not astern, a 4 or more settles what is under a card, or "
        "takes a marker from a boat with more than two.",
        ruling="Any working ASDIC may search, in place of firing.",
        failures=("no echo",),
    ),
    "approaches.depth-charge": Rule(
        "Depth charges",
        published="Throw a die for each of the boat's markers, and take the highest. On a 2 she "
        "surfaces, and on a 3 her crew breaks.",
        ruling="A 1 sinks her. That line is cut off in the published text.",
        failures=("nothing",),
    ),
}
