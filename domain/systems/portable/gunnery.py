"""`portable.hit`: guns and torpedoes, as far as the number of hits."""

from collections.abc import Iterator

from decklog.domain.boards.hex_grid import Hex, obstruction
from decklog.domain.chance.dice import Handful, Roll
from decklog.domain.frozen import Frozen
from decklog.domain.systems.portable import damage
from decklog.domain.systems.portable.facts import Fired
from decklog.domain.systems.portable.scenario import Grade
from decklog.domain.systems.portable.state import TORPEDOES, Salvo, SeaTable, Ship, Shot, State

RULE = "portable.hit"
HIT, MISS = "hit", "miss"
RANGES = {Grade.LIGHT: 4, Grade.MEDIUM: 6, Grade.HEAVY: 8}


class Aim(Frozen):
    """All that bears on the chance of a hit. A torpedo has no `gun`."""

    distance: int
    reach: int
    gun: Grade | None = None
    same_target: bool = False
    destroyer: bool = False

    @property
    def score(self) -> int:
        return 4 if self.distance == 1 else 6 if self.distance == self.reach else 5

    @property
    def modifiers(self) -> dict[str, int]:
        big = self.gun in (Grade.MEDIUM, Grade.HEAVY)
        return {
            "the same target as last turn": int(self.same_target),
            f"{self.gun} guns at a destroyer": -(big and self.destroyer),
        }

    @property
    def needs(self) -> int:
        """The lowest face that hits. Ruling: a shot that needs 7 cannot."""
        return 7 if self.distance > self.reach else self.score - sum(self.modifiers.values())

    def die(self) -> Roll[str]:
        return Roll(RULE, 1, 6, {1: MISS, self.score: HIT}).modified(self.modifiers)


def reach(salvo: Salvo, state: State) -> int:
    if salvo.weapon == TORPEDOES:
        return state.scenario.house.torpedo_range
    return RANGES[state[salvo.ship].battery(salvo.weapon).grade]


def aim(salvo: Salvo, target: Ship, state: State) -> Aim:
    """Ruling: the +1 belongs to the battery, needs fire and not a hit, and does not build up."""
    firer = state[salvo.ship]
    distance = firer.at.range_to(target.at)
    if salvo.weapon == TORPEDOES:
        return Aim(distance, reach(salvo, state))
    battery = firer.battery(salvo.weapon)
    same = (battery.target, battery.fired) == (target.name, state.turn.number - 1)
    return Aim(distance, reach(salvo, state), battery.grade, same, target.destroyer)


def blow(salvo: Salvo, target: Ship, state: State) -> dict[str, int]:
    """The modifiers to its damage dice."""
    if salvo.weapon == TORPEDOES:
        return {"a torpedo (house)": state.scenario.house.torpedo_bonus}
    battery = state[salvo.ship].battery(salvo.weapon)
    return damage.modifiers(battery.grade, battery.bonus, target.armour)


def objection(salvo: Salvo, target: Ship, state: State) -> str | None:
    """Why it cannot fire at her, if so. House: fire is all round, and ships and land block."""
    firer, shot = state[salvo.ship], aim(salvo, target, state)
    if shot.distance > shot.reach:
        return (
            f"{target.name} is {shot.distance} hexes from {firer.name}, "
            f"whose {weapon_name(salvo)} reach {shot.reach}."
        )
    if passage := obstruction(firer.at, target.at, _obstacles(state)):
        return f"{firer.name} cannot fire at {target.name}: the line to {target.at} {passage}."
    return None


def _obstacles(state: State) -> set[Hex]:
    return state.occupied() | state.scenario.sea.shore


def weapon_name(salvo: Salvo) -> str:
    return salvo.weapon if salvo.weapon == TORPEDOES else f"{salvo.weapon} guns"


def possible(side: str, state: State) -> Iterator[Shot]:
    """Every shot that the side could take now."""
    enemies, obstacles = state.enemies(side), _obstacles(state)
    for salvo in state.turn.ready:
        firer = state[salvo.ship]
        if firer.side == side:
            most = reach(salvo, state)
            for enemy in enemies:
                in_range = firer.at.range_to(enemy.at) <= most
                if in_range and not obstruction(firer.at, enemy.at, obstacles):
                    yield Shot(salvo, enemy.name)


def repeats(side: str, state: State) -> list[Shot]:
    return [s for s in possible(side, state) if aim(s.salvo, state[s.target], state).same_target]


def fire(shots: list[Shot], table: SeaTable) -> None:
    """A battery whose target has already sunk keeps its fire."""
    for shot in shots:
        state = table.state
        salvo, target = shot.salvo, state[shot.target]
        if target.present:
            aimed, by = aim(salvo, target, state), f"the {weapon_name(salvo)} of {salvo.ship}"
            purpose = f"Fire from {by} at {target.name}, range {aimed.distance}"
            dice = table.roll(Handful(aimed.die(), salvo.dice), purpose) if aimed.needs < 7 else ()
            table.declare(Fired(shot, dice.count(HIT)))
            for _ in range(dice.count(HIT)):
                damage.take_hit(target.name, by, blow(salvo, target, state), table)
