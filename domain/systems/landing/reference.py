"""The landing rules that are in force, for one page."""

from collections.abc import Iterator

from decklog.domain.printouts import PrintedTable, Section, Steps, house
from decklog.domain.systems.landing import fighting
from decklog.domain.systems.landing.movement import CLOSE_TO_THE_WIND
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.systems.landing.state import SHIP_LENGTH, State, inches
from decklog.domain.words import counted, side_title


def sections(view: State) -> Iterator[Section]:
    for section in (_turn, _moving, _fighting, _victory):
        yield section(view)


def _turn(state: State) -> Section:
    first, second = map(side_title, state.scenario.sides)
    small_arms = "its muskets or its grenades" if state.scenario.gunpowder else "its missiles"
    return Section.of(
        "The move",
        f"Ships are {inches(SHIP_LENGTH)} inches long. Their soldiers fire, board and land.",
        house(f"{first} and then {second} take a turn:"),
        Steps(
            (
                f"In any order, a unit may move, fire cannon, use {small_arms}, and land men.",
                "Units that touch the enemy fight a melee.",
            )
        ),
    )


def _moving(state: State) -> Section:
    numbers = state.house
    rows = (
        ("A ship", numbers.ship_move),
        (f"A ship within {CLOSE_TO_THE_WIND}° of the wind’s eye", numbers.into_the_wind),
        ("Troops, unless they have cannon or have just landed", numbers.troop_move),
    )
    landed = counted(numbers.men_landed * numbers.men_to_a_figure, "man")
    return Section.of(
        "Moving and landing",
        house(f"A move is in a straight line. The wind is from {state.scenario.wind_from}°."),
        PrintedTable.of(("Unit", "Inches"), rows),
        house(f"A ship that touches the shore lands up to {landed} in a turn."),
    )


def _fighting(state: State) -> Section:
    numbers, figure = state.house, state.house.men_to_a_figure

    def men(figures: int) -> str:
        return counted(figures * figure, "man")

    def row(weapon: Weapon, die_for: str, needs: int, kills: object) -> tuple[object, ...]:
        name, reach = fighting.weapon_name(weapon, state), fighting.reach(weapon, state)
        return name.capitalize(), f"{inches(reach)}″", die_for, f"{needs}+", kills

    cannon = row(Weapon.CANNON, "a gun", numbers.cannon_hit, "d3" + f" × {figure}" * (figure > 1))
    muskets = row(Weapon.MUSKETS, men(numbers.men_to_a_musket_die), numbers.musket_kill, figure)
    grenades = row(
        Weapon.GRENADES, men(numbers.men_to_a_grenade_die), numbers.grenade_kill, 2 * figure
    )
    melee = ("Melee", "touch", men(numbers.men_to_a_melee_die), f"{numbers.melee_kill}+", figure)
    has_cannon = any(unit.cannon for unit in state.scenario.units)
    rows = (*[cannon] * has_cannon, muskets, *[grenades] * state.scenario.gunpowder, melee)
    holes = (
        f"A cannon hit also holes a ship. Hole {numbers.holes_to_sink} sinks her with all aboard."
    )
    return Section.of(
        "Fighting",
        house("Measure between the edges of bases. Every unit throws at least one d6."),
        PrintedTable.of(("Weapon", "Range", "A die for", "Hits on", "A hit kills"), rows),
        house(holes * has_cannon),
        house(
            "In a melee both throw at once, until one has less than half the other’s men, and "
            "yields. A ship that yields changes hands, with half of the winners as her crew."
        ),
    )


def _victory(state: State) -> Section:
    objective = state.scenario.objective
    return Section.of(
        "Victory",
        house(
            f"After move {state.house.moves}, the side with more men ashore within "
            f"{objective.radius}″ of the objective wins. The objective is: {objective.name}. A "
            "side with no men left loses at once."
        ),
    )
