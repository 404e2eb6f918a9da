"""The rules of the Portable Naval Wargame that are in force, for one page."""

from collections.abc import Iterator

from decklog.domain.stationery import (
    Lookup,
    Section,
    Steps,
    house,
    parent,
    ruling,
    scores,
    signed,
    span,
)
from decklog.domain.systems.portable import damage
from decklog.domain.systems.portable.gunnery import RANGES, Aim
from decklog.domain.systems.portable.scenario import Grade, Loss, PortableScenario
from decklog.domain.systems.portable.state import State
from decklog.domain.words import counted


def sections(view: State) -> Iterator[Section]:
    for section in (_turn, _hitting, _torpedoes, _damage, _sixes, _victory):
        yield section(view.scenario)


def _turn(scenario: PortableScenario) -> Section:
    return Section.of(
        "The turn",
        house("The sequence of play:"),
        Steps(
            (
                "Both sides fire, simultaneously.",
                "Each throws a d6 for the initiative. Throw ties again.",
                "The lower moves, and then the higher.",
            )
        ),
        "A hex costs a movement point, and so does each turn of 60°."
        + " Her first turn is free." * scenario.options.first_turn_free,
        house("One ship to a hex. Fire is all round, and ships and land block it."),
    )


def _hitting(scenario: PortableScenario) -> Section:
    def row(grade: Grade) -> tuple[object, ...]:
        reach = RANGES[grade]
        return grade.capitalize(), 1, span((2, reach - 1)), reach

    reach = RANGES[Grade.HEAVY]
    needs = (f"Hits on {span((Aim(hexes, reach).score, 6))}" for hexes in (1, 2, reach))
    again, destroyer = Aim(1, reach, Grade.HEAVY, True, True).modifiers.values()
    return Section.of(
        "Hitting",
        "A battery throws a d6 for every two guns. The table gives the range in hexes.",
        Lookup.of(("Guns", *needs), map(row, Grade)),
        f"{signed(again)} at the same target as last turn.",
        f"{signed(destroyer)} for medium or heavy guns at a destroyer.",
        ruling(
            "An odd gun has a die. A battery has one target, and its bonus for the same one needs "
            "no hit and does not build up. A shot that needs 7 cannot hit."
        ),
    )


def _torpedoes(scenario: PortableScenario) -> Section:
    numbers = scenario.house
    return Section.of(
        "Torpedoes",
        house(
            f"A ship has one attack, with a die for every {counted(numbers.tubes_a_die, 'tube')} "
            f"and a range of {numbers.torpedo_range}. It hits as a gun does. Its damage dice are "
            f"at {signed(numbers.torpedo_bonus)}, whatever the armour."
        ),
    )


def _damage(scenario: PortableScenario) -> Section:
    def row(gun: Grade) -> tuple[str, ...]:
        blows = (damage.modifiers(gun, 0, armour) for armour in Grade)
        return gun.capitalize(), *(signed(sum(blow.values())) for blow in blows)

    six = "any modified score of 6 or more" if scenario.options.modified_score else "a natural 6"
    return Section.of(
        "Damage",
        "Throw a d6 for each hit. Add the figure below, and any bonus that the gun has.",
        Lookup.of(
            ("Guns", *(f"{armour.capitalize()} armour" for armour in Grade)), map(row, Grade)
        ),
        f"A score of {damage.TELLS} or 5 costs a point of flotation. A six costs "
        f"{damage.Harm.SIX.points}, and is thrown again.",
        ruling(
            f"The modified die must reach {damage.TELLS}. Then {six} counts as a six, and "
            "anything else is one point. Sixes go on until she sinks."
        ),
    )


def _sixes(scenario: PortableScenario) -> Section:
    by_die = ", ".join(f"{scores(damage.CHANCE_CHOOSES, loss)} {loss}" for loss in Loss)
    return Section.of(
        "What a six costs",
        "In place of the flotation, her owner may give up a gun die or a hex of speed. Gun dice "
        "go through the calibres in rotation, heaviest first.",
        house(f"A d6 chooses for him: {by_die}." * scenario.options.die_chooses),
        ruling(
            "That replaces both points, and the extra die is still thrown. She can give up only "
            "what she has. The rotation carries on from turn to turn."
        ),
    )


def _victory(scenario: PortableScenario) -> Section:
    return Section.of(
        "Victory",
        parent("With no flotation she sinks. At her critical point she must break off."),
        ruling("She must then leave the map, or end further from the nearest enemy, if she can."),
        house(
            "A side with no ship above her critical point loses. After turn "
            f"{scenario.house.turns}, the side that has lost the smaller share of its flotation "
            "wins. The ships’ ratings on the charts are house figures too."
        ),
    )
