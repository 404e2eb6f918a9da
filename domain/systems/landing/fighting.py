"""`landing.cannon`, `landing.muskets`, `landing.grenades` and `landing.melee`.

House: all of the numbers. An odd few men throw no die, but every unit throws at least one.
"""

from decklog.domain.chance.dice import Handful, Roll, Total
from decklog.domain.systems.landing.facts import Fired, Fought, Yielded
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.systems.landing.state import INCH, LandingTable, State, Unit

HIT = "hit"
SMALL_ARMS = (Weapon.MUSKETS, Weapon.GRENADES)


def reach(weapon: Weapon, state: State) -> int:
    house = state.house
    ranges = (house.cannon_range, house.musket_range, house.grenade_range)
    return dict(zip(Weapon, ranges, strict=True))[weapon] * INCH


def weapons_ready(unit: Unit, state: State) -> list[Weapon]:
    """In one turn a unit may fire its cannon, and either its muskets or its grenades."""
    ready = [Weapon.CANNON] if unit.cannon and Weapon.CANNON not in unit.done else []
    if not any(weapon in unit.done for weapon in SMALL_ARMS):
        ready += [Weapon.GRENADES] * state.scenario.gunpowder + [Weapon.MUSKETS]
    return ready


def targets(unit: Unit, weapon: Weapon, state: State) -> list[Unit]:
    most = reach(weapon, state)
    return [enemy for enemy in state.of(state.enemy_of(unit.side)) if unit.range_to(enemy) <= most]


def fire(name: str, at: str, weapon: Weapon, table: LandingTable) -> None:
    state, house = table.state, table.state.house
    firer, target = state[name], state[at]
    rule, purpose = f"landing.{weapon}", f"{name}, with {weapon_name(weapon, state)}, at {at}"
    match weapon:
        case Weapon.CANNON:
            hits = _hits(rule, firer.cannon, house.cannon_hit, purpose, table)
            dead = table.roll(Total(rule, hits, 3), f"Men killed in {at}") if hits else 0
            target = target.but(holes=target.holes + hits * target.ship)
        case Weapon.MUSKETS:
            dice = _dice(firer, house.men_to_a_musket_die, state)
            dead = _hits(rule, dice, house.musket_kill, purpose, table)
        case Weapon.GRENADES:
            dice = _dice(firer, house.men_to_a_grenade_die, state)
            dead = 2 * _hits(rule, dice, house.grenade_kill, purpose, table)
    target = _losing(target, dead, state)
    if target.holes >= house.holes_to_sink:
        target = target.but(sunk=True, men=0)
    table.declare(Fired(firer.but(done=(*firer.done, weapon.value)), target, weapon))


def weapon_name(weapon: Weapon, state: State) -> str:
    return weapon.value if state.scenario.gunpowder or weapon is Weapon.CANNON else "missiles"


def fight_melees(side: str, table: LandingTable) -> None:
    """Each of the side's units fights the enemies that it touches, one after another.

    House: a ship that has changed hands is out of the fight for the rest of the turn.
    """
    at_first = {unit.name: unit.side for unit in table.state.units}

    def fighters(of: str) -> list[Unit]:
        return [unit for unit in table.state.of(of) if at_first[unit.name] == of]

    while pair := _touching(fighters(side), fighters(table.state.enemy_of(side))):
        _melee(*pair, table)


def _touching(ours: list[Unit], theirs: list[Unit]) -> tuple[Unit, Unit] | None:
    return next(((a, b) for a in ours for b in theirs if not a.range_to(b)), None)


def _melee(attacker: Unit, defender: Unit, table: LandingTable) -> None:
    """Both strike at once, until one has less than half the other's men and yields."""
    state, house = table.state, table.state.house

    def blows(by: Unit, at: Unit) -> int:
        dice = _dice(by, house.men_to_a_melee_die, state)
        purpose = f"{by.name} in melee with {at.name}"
        with table.thrown_by(by.side):
            return _hits("landing.melee", dice, house.melee_kill, purpose, table)

    while 0 < max(attacker.men, defender.men) <= 2 * min(attacker.men, defender.men):
        dealt, taken = blows(attacker, defender), blows(defender, attacker)
        attacker, defender = _losing(attacker, taken, state), _losing(defender, dealt, state)
        table.declare(Fought(attacker, defender))
    loser, winner = sorted((attacker, defender), key=lambda unit: unit.men)
    if loser.ship and winner.men:
        crew = winner.men // 2
        table.declare(
            Yielded(winner.but(men=winner.men - crew), loser.but(side=winner.side, men=crew))
        )
    elif loser.men:
        table.declare(Yielded(winner, loser.but(men=0)))


def _dice(unit: Unit, men_to_a_die: int, state: State) -> int:
    return max(unit.men // (men_to_a_die * state.house.men_to_a_figure), 1)


def _hits(rule: str, dice: int, needs: int, purpose: str, table: LandingTable) -> int:
    return table.roll(Handful(Roll(rule, 1, 6, {1: "miss", needs: HIT}), dice), purpose).count(HIT)


def _losing(unit: Unit, figures: int, state: State) -> Unit:
    return unit.but(men=max(unit.men - figures * state.house.men_to_a_figure, 0))
