"""The Portable Naval Wargame on paper: a card for each ship, and the rules in force."""

from collections.abc import Iterator

from decklog.domain.stationery import (
    Chart,
    Group,
    Lookup,
    Section,
    Stationery,
    Steps,
    Track,
    house,
    parent,
    ruling,
    scores,
    signed,
    span,
)
from decklog.domain.system import AnySystem
from decklog.domain.systems.portable import damage, preparation
from decklog.domain.systems.portable.gunnery import RANGES, Aim
from decklog.domain.systems.portable.scenario import Grade, Loss, PortableScenario
from decklog.domain.systems.portable.state import Battery, Ship, State
from decklog.domain.words import counted, side_title

_KEY = "Under a box is what she has left once it is crossed. At a heavy box she must break off."


class PortableStationery(Stationery):
    credit = "Unmarked rules are from a gunnery variant of Bob Cordery’s Portable Naval Wargame."

    def charts(self, system: AnySystem, view: State) -> Iterator[Group]:
        built = preparation.fleets(view.scenario)
        for side in view.scenario.sides:
            charts = [_chart(view.ships.get(s.name, s), s) for s in built if s.side == side]
            yield Group(side_title(side), charts, _KEY)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        for section in (_turn, _hitting, _torpedoes, _damage, _sixes, _victory):
            yield section(view.scenario)


def _chart(ship: Ship, as_built: Ship) -> Chart:
    def rating(battery: Battery) -> str:
        bonus = f" {signed(battery.bonus)}" * bool(battery.bonus)
        return f"{battery.name}: {battery.grade}{bonus}, range {RANGES[battery.grade]}"

    full = {battery.name: battery.dice for battery in as_built.batteries}
    tracks = (
        Track.countdown("Flotation", ship.full_flotation, ship.flotation, grave_from=ship.critical),
        Track.countdown("Speed", as_built.speed, ship.speed),
        *(Track.countdown(f"{b.name} dice", full.get(b.name, 0), b.dice) for b in ship.batteries),
        Track.of("Torpedoes", [""] * bool(as_built.torpedo_dice), not ship.torpedo_dice),
    )
    torpedo_dice = ship.torpedo_dice or as_built.torpedo_dice
    particulars = (
        *["Destroyer"] * ship.destroyer,
        f"{ship.armour.capitalize()} armour",
        f"flotation {ship.full_flotation}",
        f"speed {as_built.speed}",
        *map(rating, ship.batteries),
        *[counted(torpedo_dice, "torpedo die", "torpedo dice")] * bool(torpedo_dice),
    )
    armed = ship.present and any(battery.dice for battery in ship.batteries)
    blanks = {
        "Hex": f"{ship.at} {ship.facing}" * ship.present,
        "Last target": ", ".join(dict.fromkeys(b.target for b in ship.batteries if b.target)),
    }
    if ship.batteries[1:]:
        blanks["Next gun to go"] = ship.batteries[damage.next_battery(ship)].name if armed else ""
    fate = "sunk" if ship.flotation <= 0 else "gone" * ship.gone
    return Chart(ship.name, particulars, tracks, blanks=blanks, fate=fate)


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
