"""Guns and torpedoes, as far as the number of hits."""

from collections.abc import Iterator
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Hex, obstruction
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Handful, Roll
from decklog.domain.chance.table import Source, bare_table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Modifier
from decklog.domain.printouts import PrintedTable, house, signed, span
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.portable.model import TORPEDOES, Salvo, SeaTable, Ship, Shot, State
from decklog.domain.systems.portable.rules import damage
from decklog.domain.systems.portable.scenario import Grade, Positive
from decklog.domain.words import counted, find_name, match_name

HIT, MISS = "hit", "miss"
CLOSE, USUAL, EXTREME = 4, 5, 6
RANGES = {Grade.LIGHT: 4, Grade.MEDIUM: 6, Grade.HEAVY: 8}

HITTING = Rule(
    "Hitting",
    id="portable.hit",
    published=f"A die for every two guns hits on {CLOSE} or more at an adjacent ship, on {EXTREME} "
    f"at the limit of its range, and otherwise on {USUAL}. Add 1 for the same target as last turn. "
    "Medium and heavy guns take 1 off against a destroyer.",
    ruling="An odd gun has a die. A battery has one target a turn. Its bonus for the same one "
    "needs no hit, and does not build up. A shot that needs 7 cannot hit.",
    house="Fire is all round, and ships and land block it. Torpedoes hit as a gun does.",
    failures=(MISS,),
)


class Aim(Frozen):
    """All that bears on the chance of a hit. A torpedo has no `gun`."""

    distance: int
    reach: int
    gun: Grade | None = None
    same_target: bool = False
    destroyer: bool = False
    gunnery: Modifier | None = None

    @property
    def score(self) -> int:
        return CLOSE if self.distance == 1 else EXTREME if self.distance == self.reach else USUAL

    @property
    def modifiers(self) -> dict[str, int]:
        big = self.gun in (Grade.MEDIUM, Grade.HEAVY)
        return {
            "the same target as last turn": 1 if self.same_target else 0,
            f"{self.gun} guns at a destroyer": -1 if big and self.destroyer else 0,
        } | ({self.gunnery.name: self.gunnery.value} if self.gunnery else {})

    @property
    def needs(self) -> int:
        """The lowest face that hits. It is 7 or more if none does."""
        return 7 if self.distance > self.reach else self.score - sum(self.modifiers.values())

    def die(self) -> Roll[str]:
        return Roll(HITTING.id, 1, 6, {1: MISS, self.score: HIT}).modified(self.modifiers)


def salvoes_of(ship: Ship) -> list[Salvo]:
    """Her batteries and her torpedoes, so far as they have dice left."""
    weapons = [*((b.name, b.dice) for b in ship.batteries), (TORPEDOES, ship.torpedo_dice)]
    return [Salvo(ship.name, weapon, dice) for weapon, dice in weapons if dice]


def reach(salvo: Salvo, state: State) -> int:
    if salvo.weapon == TORPEDOES:
        return state.scenario.house.torpedo_range
    return RANGES[state[salvo.ship].battery(salvo.weapon).grade]


def aim(salvo: Salvo, target: Ship, state: State) -> Aim:
    firer = state[salvo.ship]
    distance = firer.at.range_to(target.at)
    if salvo.weapon == TORPEDOES:
        return Aim(distance, reach(salvo, state))
    battery = firer.battery(salvo.weapon)
    same = (battery.target, battery.fired) == (target.name, state.turn.number - 1)
    return Aim(distance, reach(salvo, state), battery.grade, same, target.destroyer, firer.gunnery)


def blow(salvo: Salvo, target: Ship, state: State) -> dict[str, int]:
    """The modifiers to the salvo's damage dice."""
    if salvo.weapon == TORPEDOES:
        return {"a torpedo (house)": state.scenario.house.torpedo_bonus}
    battery = state[salvo.ship].battery(salvo.weapon)
    return damage.modifiers(battery.grade, battery.bonus, target.armour)


def objection(salvo: Salvo, target: Ship, state: State) -> str | None:
    """Why the salvo cannot be fired at her, if there is a reason."""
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


def can_hurt(shot: Shot, state: State) -> bool:
    salvo, target = shot.salvo, state[shot.target]
    return aim(salvo, target, state).needs < 7 and bool(damage.die(blow(salvo, target, state)))


def fire(shots: list[Shot], table: SeaTable) -> None:
    """Throws for each shot and its damage. One whose target has already sunk is not fired."""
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


class Attack(kit.GameOrder):
    ship: Name
    target: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for ship in view.units_of(side):
            yield cls.candidate(ship=ship.name, target=kit.names(view.enemies(side)))

    def check(self, view: State, side: str) -> Self:
        """Fire is simultaneous, so a ship that has sunk in this turn may still fire."""
        ship = view.own(self.ship, side, even_if_out=True)
        if ship.name not in view.turn.engaged:
            raise Refused(f"{ship.name} {ship.why_out or 'has no guns ready in this turn'}.")
        order = self.but(ship=ship.name, target=view.enemy(self.target, side).name)
        order.shots(view)
        return order

    def carry_out(self, side: str, table: SeaTable) -> None:
        fire(self.shots(table.state), table)

    def salvoes(self, state: State) -> list[Salvo]:
        """The salvoes that the order names, if still ready. It raises `Refused` if none is."""
        raise NotImplementedError

    def shots(self, state: State) -> list[Shot]:
        objections = {s: objection(s, state[self.target], state) for s in self.salvoes(state)}
        if all(objections.values()):
            raise Refused(next(iter(objections.values())))
        return [Shot(salvo, self.target) for salvo, why in objections.items() if not why]


class Fire(Attack, tag="fire"):
    """Fire every battery that reaches, or the one that is named."""

    label = "Fire guns"
    battery: str = ""

    def form(self, view: State, side: str) -> kit.Form:
        target, ready = view[self.target], self.but(battery="").salvoes(view)
        words = {
            salvo.weapon: f"{salvo.weapon}: {counted(salvo.dice, 'die')} needing "
            f"{aim(salvo, target, view).needs}"
            for salvo in ready
            if not objection(salvo, target, view)
        }
        if len(words) > 1:
            yield OrderField("battery", "Guns", list(words), words={"": "All that reach"} | words)

    def check(self, view: State, side: str) -> Self:
        name = self.battery
        if name:
            names = [b.name for b in view.own(self.ship, side, even_if_out=True).batteries]
            inches = name.rstrip('"')
            name = match_name(f"{inches}-inch", names) or find_name(name, names, "battery")
        return Attack.check(self.but(battery=name), view, side)

    def salvoes(self, state: State) -> list[Salvo]:
        guns = (s for s in state.turn.ready if s.ship == self.ship and s.weapon != TORPEDOES)
        if ready := [salvo for salvo in guns if self.battery in ("", salvo.weapon)]:
            return ready
        what = f"{self.battery} guns".strip()
        raise Refused(f"{self.ship} has no {what} left to fire in this turn.")

    def in_words(self) -> str:
        guns = f" her {self.battery} guns" if self.battery else ""
        return f"{self.ship} to fire{guns} at {self.target}"


class Torpedo(Attack, tag="torpedo"):
    """Make her one torpedo attack."""

    label = "Fire torpedoes"
    wording = "{ship} to fire torpedoes at {target}"

    def salvoes(self, state: State) -> list[Salvo]:
        if ready := [s for s in state.turn.ready if (s.ship, s.weapon) == (self.ship, TORPEDOES)]:
            return ready
        raise Refused(f"{self.ship} has no torpedoes left to fire.")


class Again(kit.GameOrder, tag="again"):
    """Every battery that can fires at the same target as last turn."""

    label = "Fire at the same targets"
    wording = "fire again"

    def check(self, view: State, side: str) -> None:
        if not repeats(side, view):
            raise Refused("No battery can fire at the same target as last turn.")

    def carry_out(self, side: str, table: SeaTable) -> None:
        fire(repeats(side, table.state), table)


class Fired(kit.GameFact, tag="portable.fired"):
    decided_by = (HITTING,)
    shot: Shot
    hits: int

    def apply(self, state: State) -> State:
        salvo, turn = self.shot.salvo, state.turn
        ready = tuple(each for each in turn.ready if each != salvo)
        state = state.then(ready=ready, shots=(*turn.shots, self.shot))
        if salvo.weapon == TORPEDOES:
            return state.updated(salvo.ship, torpedo_dice=0)
        batteries = (
            b.but(target=self.shot.target, fired=turn.number) if b.name == salvo.weapon else b
            for b in state[salvo.ship].batteries
        )
        return state.updated(salvo.ship, batteries=tuple(batteries))

    def tell(self, before: State) -> Telling:
        salvo, target = self.shot.salvo, before[self.shot.target]
        aimed = aim(salvo, target, before)
        result = counted(self.hits, "hit") if self.hits else "no hit"
        if aimed.needs > 6:
            result += f", as it needs {'an' if aimed.needs == 8 else 'a'} {aimed.needs}"
        elif self.hits and not damage.die(blow(salvo, target, before)):
            result += ", which cannot hurt her"
        have_fired = [s.name for s in before.every_unit() if any(b.fired for b in s.batteries)]
        opening = salvo.ship not in have_fired
        verb = "opens fire with" if opening and salvo.weapon != TORPEDOES else "fires"
        return Telling(
            f"{salvo.ship} {verb} her {weapon_name(salvo)} at {target.name}, "
            f"range {aimed.distance}: {result}.",
            Weight.NEWS if opening or salvo.weapon == TORPEDOES else Weight.RESULT,
            mark="" if have_fired else "contact",
        )


@kit.causes_of(damage.DAMAGE)
def _a_hit_or_a_six(it: PastEvent[State]) -> Causes:
    """A six earns another damage die. Any other is for a hit of its own."""
    last = it.last(lambda each: each.is_a(Fired) or each.is_throw(damage.DAMAGE.id))
    is_extra = last is not None and last.result == damage.Harm.SIX
    return Causes(last if is_extra else it.last(lambda each: each.is_a(Fired)))


class OneShot(Frozen):
    gun: Grade
    distance: Positive
    same_target: bool = False
    destroyer: bool = False


@kit.odds_of(HITTING.id, "One gun die")
def _one_die(shot: OneShot, source: Source) -> str:
    aimed = Aim(shot.distance, RANGES[shot.gun], shot.gun, shot.same_target, shot.destroyer)
    return bare_table(source).roll(aimed.die(), "A shot") if aimed.needs < 7 else MISS


@kit.printed_with(HITTING)
def _ranges_and_torpedoes(view: State) -> kit.Passages:
    needs = (f"Hits on {span((score, 6))}" for score in (CLOSE, USUAL, EXTREME))
    rows = ((gun.capitalize(), 1, span((2, most - 1)), most) for gun, most in RANGES.items())
    yield "The table gives the range in hexes."
    yield PrintedTable.of(("Guns", *needs), rows)
    numbers = view.scenario.house
    yield house(
        f"A ship has one torpedo attack, with a die for every "
        f"{counted(numbers.tubes_a_die, 'tube')} and a range of {numbers.torpedo_range}. Its "
        f"damage dice are at {signed(numbers.torpedo_bonus)}, whatever the armour."
    )
