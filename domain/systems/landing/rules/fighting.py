"""Cannon, muskets, grenades and the melee."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Self

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Handful, Roll, Total
from decklog.domain.errors import Refused
from decklog.domain.log.events import Event, StateCorrected
from decklog.domain.printouts import PrintedTable, house
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.landing.model import INCH, LandingTable, State, Unit, inches
from decklog.domain.systems.landing.rules.setting_up import PositionTaken
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.words import counted

HIT, MISS = "hit", "miss"
SMALL_ARMS = (Weapon.MUSKETS, Weapon.GRENADES)

FIGHTING = Rule(
    "Fighting",
    id="landing.fighting",
    house="An odd few men throw no die, but every unit throws at least one d6.",
)
CANNON = Rule(
    "Cannon",
    id="landing.cannon",
    house="A die for each gun. A hit kills d3 figures, and also holes a ship.",
    failures=(MISS,),
)
MUSKETS = Rule(
    "Muskets",
    id="landing.muskets",
    published="The soldiers fire. No numbers survive.",
    house="A die for every few men. Each hit kills one figure.",
    failures=(MISS,),
)
GRENADES = Rule(
    "Grenades",
    id="landing.grenades",
    published="The soldiers throw grenades. No numbers survive.",
    house="A die for every few men. Each hit kills two figures.",
    failures=(MISS,),
)
MELEE = Rule(
    "A melee",
    id="landing.melee",
    published="The soldiers board. No numbers survive.",
    house="Both throw at once, with a die for every few men, and each hit kills one figure, until "
    "one has less than half the other’s men, and yields. A ship that yields changes hands, with "
    "half of the winners as her crew, and fights no more in that turn.",
    failures=(MISS,),
)


def reach(weapon: Weapon, state: State) -> int:
    ranges = (state.house.cannon_range, state.house.musket_range, state.house.grenade_range)
    return dict(zip(Weapon, ranges, strict=True))[weapon] * INCH


def weapons_ready(unit: Unit, state: State) -> list[Weapon]:
    """In one turn a unit may fire its cannon, and either its muskets or its grenades."""
    ready = [Weapon.CANNON] if unit.cannon and Weapon.CANNON not in unit.done else []
    if not any(weapon in unit.done for weapon in SMALL_ARMS):
        ready += [Weapon.GRENADES, Weapon.MUSKETS] if state.scenario.gunpowder else [Weapon.MUSKETS]
    return ready


def targets(unit: Unit, weapon: Weapon, state: State) -> list[Unit]:
    most = reach(weapon, state)
    return [enemy for enemy in state.enemies(unit.side) if unit.range_to(enemy) <= most]


def weapon_name(weapon: Weapon, state: State) -> str:
    return weapon.value if state.scenario.gunpowder or weapon is Weapon.CANNON else "missiles"


class Fire(kit.GameOrder, tag="fire"):
    """Fire cannon or muskets, or throw grenades."""

    wording = "fire {unit} at {target}"
    unit: Name
    target: Name
    weapon: Weapon | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for unit in view.in_play(side):
            for weapon in weapons_ready(unit, view):
                near = kit.Legal(kit.names(targets(unit, weapon, view)))
                candidate = cls.candidate(unit=unit.name, target=near, weapon=weapon)
                verb = "Throw" if weapon is Weapon.GRENADES else "Fire"
                yield candidate.labelled(f"{verb} {weapon_name(weapon, view)}")

    def form(self, view: State, side: str) -> kit.Form:
        """Each weapon has an offer of its own, so only the target is asked for."""
        yield OrderField("target")

    def check(self, view: State, side: str) -> Self:
        target, unit = view.enemy(self.target, side), view.own(self.unit, side)
        ready = [weapon for weapon in weapons_ready(unit, view) if self.weapon in (None, weapon)]
        if not ready:
            raise Refused(f"{unit.name} has no {self.weapon or 'weapon'} left to use in this turn.")
        far = unit.range_to(target)
        for weapon in ready:
            if far <= reach(weapon, view):
                return self.but(unit=unit.name, target=target.name, weapon=weapon)
        most = max(reach(weapon, view) for weapon in ready)
        raise Refused(
            f"{target.name} is {inches(far)} inches away, and the range is {inches(most)}."
        )

    def carry_out(self, side: str, table: LandingTable) -> None:
        assert self.weapon, "the check has filled it in"
        fire(self.unit, self.target, self.weapon, table)


def fire(name: str, at: str, weapon: Weapon, table: LandingTable) -> None:
    state, numbers = table.state, table.state.house
    firer, target = state[name], state[at]
    purpose = f"{name}, with {weapon_name(weapon, state)}, at {at}"
    match weapon:
        case Weapon.CANNON:
            hits = _hits(CANNON, firer.cannon, numbers.cannon_hit, purpose, table)
            dead = table.roll(Total(CANNON.id, hits, 3), f"Men killed in {at}") if hits else 0
            if target.ship:
                target = target.but(holes=target.holes + hits)
        case Weapon.MUSKETS:
            dice = _dice(firer, numbers.men_to_a_musket_die, state)
            dead = _hits(MUSKETS, dice, numbers.musket_kill, purpose, table)
        case Weapon.GRENADES:
            dice = _dice(firer, numbers.men_to_a_grenade_die, state)
            dead = 2 * _hits(GRENADES, dice, numbers.grenade_kill, purpose, table)
    target = _losing(target, dead, state)
    if target.holes >= numbers.holes_to_sink:
        target = target.but(sunk=True, men=0)
    table.declare(Fired(firer.but(done=(*firer.done, weapon.value)), target, weapon))


def fight_melees(side: str, table: LandingTable) -> None:
    """Each of the side's units fights the enemies that it touches, one after another.

    House: a ship that has changed hands is out of the fight for the rest of the turn.
    """
    at_first = {unit.name: unit.side for unit in table.state.units}

    def fighters(of: str) -> list[Unit]:
        return [unit for unit in table.state.in_play(of) if at_first[unit.name] == of]

    while pair := _touching(fighters(side), fighters(table.state.enemy_of(side))):
        _melee(*pair, table)


def _touching(ours: list[Unit], theirs: list[Unit]) -> tuple[Unit, Unit] | None:
    return next(((a, b) for a in ours for b in theirs if not a.range_to(b)), None)


def _melee(attacker: Unit, defender: Unit, table: LandingTable) -> None:
    """Both strike at once, until one has less than half the other's men and yields."""
    state, numbers = table.state, table.state.house

    def blows(by: Unit, at: Unit) -> int:
        dice = _dice(by, numbers.men_to_a_melee_die, state)
        purpose = f"{by.name} in melee with {at.name}"
        with table.thrown_by(by.side):
            return _hits(MELEE, dice, numbers.melee_kill, purpose, table)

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


def _hits(rule: Rule, dice: int, needs: int, purpose: str, table: LandingTable) -> int:
    return table.roll(Handful(Roll(rule.id, 1, 6, {1: MISS, needs: HIT}), dice), purpose).count(HIT)


def _losing(unit: Unit, figures: int, state: State) -> Unit:
    return unit.but(men=max(unit.men - figures * state.house.men_to_a_figure, 0))


class Fired(kit.GameFact, tag="landing.fired"):
    firer: Unit
    target: Unit
    weapon: Weapon

    def apply(self, state: State) -> State:
        shots = (*state.shots, (self.firer.at, self.target.at))
        return state.with_units(self.firer, self.target).but(shots=shots)

    def tell(self, before: State) -> Telling | str:
        target, weapon = self.target, weapon_name(self.weapon, before)
        end = "and she sinks" if target.sunk else f"leaving {target.men or 'none'}"
        harm = f"{_dead(target, before)} lost, {end}"
        if holes := target.holes - before[target.name].holes:
            harm = f"{counted(holes, 'hole')}, {harm}"
        elif target == before[target.name]:
            harm = "no effect"
        text = f"{self.firer.name} uses {weapon} on {target.name}: {harm}."
        return text if target.men else Telling(text, Weight.NEWS, mark="loss")

    def causes(self, it: PastEvent[State]) -> Causes:
        if self.target.sunk:
            holes = it.building_up(lambda state: state[self.target.name].holes)
            return Causes(_to_hit(it), tuple(map(_to_hit, holes)))
        return Causes(it.throw(), _if_destroyed(it, self.target))


class Fought(kit.UnitUpdate, tag="landing.fought"):
    """One round of a melee."""

    attacker: Unit
    defender: Unit

    def tell(self, before: State) -> Telling:
        ours, theirs = self.attacker, self.defender
        return Telling(
            f"Hand to hand, {ours.name} loses {_dead(ours, before)} "
            f"and {theirs.name} {_dead(theirs, before)}.",
            Weight.RESULT if ours.men and theirs.men else Weight.NEWS,
        )

    def causes(self, it: PastEvent[State]) -> Causes:
        pair = self.defender, self.attacker
        worst = min(pair, key=lambda unit: (unit.men > 0, unit.men - it.before[unit.name].men))
        earlier = (*_if_destroyed(it, self.attacker), *_if_destroyed(it, self.defender))
        return Causes(_blow_at(worst.name, it), (*it.throws(), *earlier))


class Yielded(kit.UnitUpdate, tag="landing.yielded"):
    """If the loser is a ship, she now has the winner's side and a prize crew."""

    winner: Unit
    loser: Unit

    def tell(self, before: State) -> Telling:
        text = f"{self.loser.name} yields to {self.winner.name}"
        if taken := before[self.loser.name].men:
            text += f" with {counted(taken, 'man')}"
        if self.loser.men:
            text += f", and changes hands with a prize crew of {self.loser.men}"
        return Telling(f"{text}.", Weight.NEWS, mark="loss")

    def causes(self, it: PastEvent[State]) -> Causes:
        pair = in_melee(self)
        melee = takewhile(lambda e: e.is_throw() or in_melee(e.event) == pair, it.in_order())
        rounds = [each for each in melee if each.is_a(Fought)]
        also = (*rounds, *_casualties(it, self.loser.name))
        if rounds:
            return Causes(_blow_at(self.loser.name, rounds[0]), also)
        why = "No throw decided this: it had less than half its enemy's men, and yielded at once."
        return Causes(also=also, why=why)


def _dead(unit: Unit, before: State) -> str:
    return counted(before[unit.name].men - unit.men, "man")


@kit.causes_of(CANNON)
def _the_hits(it: PastEvent[State]) -> Causes:
    """The cannon's second throw counts the men whom its hits have killed."""
    return Causes(it.throw())


def in_melee(event: Event) -> set[str]:
    """The two units in a round of melee or a surrender. For any other event it is empty."""
    match event:
        case Fought(attacker=one, defender=other) | Yielded(winner=one, loser=other):
            return {one.name, other.name}
    return set()


def _to_hit(it: PastEvent[State]) -> PastEvent[State]:
    """The first throw of a shot. An override or a position, which has none, stands for itself."""
    return (it.throws() or [it])[-1]


def _blow_at(name: str, fought: PastEvent[State]) -> PastEvent[State] | None:
    """In each round the attacker throws first, and then the defender."""
    last = fought.throw()
    is_attacker = isinstance(fought.event, Fought) and fought.event.attacker.name == name
    return last if is_attacker else last and last.throw()


def _if_destroyed(it: PastEvent[State], unit: Unit) -> tuple[PastEvent[State] | None, ...]:
    return () if unit.men else tuple(_casualties(it, unit.name))


def _casualties(it: PastEvent[State], name: str) -> Iterator[PastEvent[State] | None]:
    """The fire and the blows that have cost a unit men, since it last changed hands."""
    for each in it.changes(lambda state: state[name].men):
        match each.event:
            case Fought():
                yield _blow_at(name, each)
            case Fired() | PositionTaken() | StateCorrected():
                yield each
            case Yielded(loser=loser) if loser.name == name:
                return


def _has_cannon(view: State) -> bool:
    return any(unit.cannon for unit in view.scenario.units)


@kit.printed_with(FIGHTING)
def _weapons(view: State) -> kit.Passages:
    numbers, figure = view.house, view.house.men_to_a_figure

    def men(figures: int) -> str:
        return counted(figures * figure, "man")

    def row(weapon: Weapon, die_for: str, needs: int, kills: object) -> tuple[object, ...]:
        name = weapon_name(weapon, view).capitalize()
        return name, f"{inches(reach(weapon, view))}″", die_for, f"{needs}+", kills

    rows = []
    if _has_cannon(view):
        kills = f"d3 × {figure}" if figure > 1 else "d3"
        rows.append(row(Weapon.CANNON, "a gun", numbers.cannon_hit, kills))
    rows.append(row(Weapon.MUSKETS, men(numbers.men_to_a_musket_die), numbers.musket_kill, figure))
    if view.scenario.gunpowder:
        throwers = men(numbers.men_to_a_grenade_die)
        rows.append(row(Weapon.GRENADES, throwers, numbers.grenade_kill, 2 * figure))
    rows.append(
        ("Melee", "touch", men(numbers.men_to_a_melee_die), f"{numbers.melee_kill}+", figure)
    )
    yield house(f"Measure between the edges of bases. A figure is {men(1)}.")
    yield PrintedTable.of(("Weapon", "Range", "A die for", "Hits on", "A hit kills"), rows)


@kit.printed_with(CANNON, when=_has_cannon)
def _holes(view: State) -> kit.Passages:
    yield house(f"A ship sinks with all aboard at {counted(view.house.holes_to_sink, 'hole')}.")


@kit.printed_with(MUSKETS)
def _missiles(view: State) -> kit.Passages:
    if not view.scenario.gunpowder:
        yield house("Missiles count as muskets, and there are no grenades.")


_only_with_gunpowder = kit.printed_only(GRENADES, lambda view: view.scenario.gunpowder)
