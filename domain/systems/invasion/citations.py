"""The rules that throw dice, in the words that a dispute sheet gives."""

from decklog.domain.system import Rule

RULES = {
    "invasion.arrival": Rule(
        "The crossing",
        published="A d6 says how many d6 to throw, and their sum is the ships that arrive.",
        ruling="Loads are pooled and rounded up.",
    ),
    "invasion.reinforcement": Rule(
        "Reinforcements",
        published="Troops that are still at sea come after a battle, on a throw of 4 to 6.",
        ruling="There is one throw at each meeting, after any battles.",
        failures=("not yet",),
    ),
    "invasion.forced-march": Rule(
        "A forced march",
        house="It keeps full speed on the slow day, and loses a d6 per cent of each troop type.",
    ),
    "invasion.battle": Rule(
        "A quick battle",
        house="Each side multiplies its troops' worth by 2d6 + 3, and the higher score wins.",
    ),
}
