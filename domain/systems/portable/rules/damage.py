"""Damage: a die for each hit, and the owner's choice on a six."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Annotated, Any, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Source, Table, bare_table
from decklog.domain.frozen import Frozen
from decklog.domain.printouts import PrintedTable, house, ruling, signed
from decklog.domain.system import OrderField, Rule, Telling, Weight
from decklog.domain.systems.portable.model import SeaTable, Ship, State
from decklog.domain.systems.portable.scenario import Grade, Loss, Positive
from decklog.domain.words import listed

TELLS = 4
ALWAYS = "always "


class Harm(StrEnum):
    NONE = "no damage"
    ONE = "one point"
    SIX = "two points and another die"

    @property
    def points(self) -> int:
        return list(Harm).index(self)


DAMAGE = Rule(
    "Damage",
    id="portable.damage",
    published="Each hit throws a die, adding the gun's class and bonus and taking off the "
    f"armour's. A {TELLS} or 5 costs a point of flotation. A natural 6 costs {Harm.SIX.points}, "
    "or a gun die or a hex of speed if her owner prefers, and is thrown again. Gun dice go through "
    "the calibres in rotation, heaviest first.",
    ruling=f"The modified die must reach {TELLS}. A swap replaces both points, and the extra die "
    "is still thrown. She can give up only what she has. Throwing stops when she sinks.",
    failures=(Harm.NONE,),
)
SIX = Rule(
    "What a six costs",
    id="portable.six",
    house="As an option, a d6 chooses in place of the ship's owner.",
)
CHANCE_CHOOSES = Roll(SIX.id, 1, 6, {1: Loss.FLOTATION, 3: Loss.GUN, 5: Loss.SPEED})


def modifiers(gun: Grade, bonus: int, armour: Grade) -> dict[str, int]:
    return {f"{gun} guns on {armour} armour": gun.number - armour.number, "the calibre": bonus}


def die(blow: Mapping[str, int], *, by_score: bool = False) -> Roll[Harm] | None:
    """The damage die, or None if it cannot hurt. With `by_score`, a modified 6 is a six."""
    best = 6 + sum(blow.values())
    if best < TELLS:
        return None
    rows = {0: Harm.NONE, TELLS: Harm.ONE} | {6 if by_score else best: Harm.SIX}
    return Roll(DAMAGE.id, 1, 6, rows).modified(blow)


def harms(roll: Roll[Harm] | None, purpose: str, table: Table[Any]) -> Iterator[Harm]:
    """What one hit does, a die at a time. Sixes go on without limit, until the caller stops."""
    while roll and (harm := table.roll(roll, purpose)) is not Harm.NONE:
        yield harm
        if harm is not Harm.SIX:
            return


def take_hit(name: str, by: str, blow: Mapping[str, int], table: SeaTable) -> None:
    if not table.state[name].present:
        return
    roll = die(blow, by_score=table.state.scenario.options.modified_score)
    for harm in harms(roll, f"Damage to {name} from {by}", table):
        ship = table.state[name]
        match _choice(ship, table) if harm is Harm.SIX else Loss.FLOTATION:
            case Loss.FLOTATION:
                table.declare(Holed(name, min(harm.points, ship.flotation)))
            case Loss.GUN:
                place = next_battery(ship)
                following = (place + 1) % len(ship.batteries)
                table.declare(GunLost(name, ship.batteries[place].name, following))
            case Loss.SPEED:
                table.declare(Slowed(name))
        if not table.state[name].present:
            return


def losses_open_to(ship: Ship) -> list[Loss]:
    has = {Loss.FLOTATION: True, Loss.GUN: ship.armed, Loss.SPEED: ship.speed > 0}
    return [loss for loss in Loss if has[loss]]


def next_battery(ship: Ship) -> int:
    """The place of the battery that will lose the next gun die."""
    count = len(ship.batteries)
    places = ((ship.next_loss + step) % count for step in range(count))
    return next(place for place in places if ship.batteries[place].dice)


def _choice(ship: Ship, table: SeaTable) -> Loss:
    losses = losses_open_to(ship)
    if len(losses) == 1:
        return losses[0]
    if table.state.scenario.options.die_chooses:
        purpose = f"What {ship.name} loses to a six (house table)"
        thrown = table.roll_for(ship.side, CHANCE_CHOOSES, purpose)
        return thrown if thrown in losses else Loss.FLOTATION
    if ship.standing in losses:
        return ship.standing
    options = [*map(str, losses), *(ALWAYS + loss for loss in losses)]
    answer = table.choose(ship.side, _question(ship, losses), options)
    loss = Loss(answer.removeprefix(ALWAYS))
    if answer.startswith(ALWAYS):
        table.declare(StandingSet((ship.name,), loss))
    return loss


def _question(ship: Ship, losses: list[Loss]) -> str:
    costs = [f"2 of her {ship.flotation} flotation (critical at {ship.critical})"]
    if Loss.GUN in losses:
        costs.append(f"a die of her {ship.batteries[next_battery(ship)].name} guns")
    if Loss.SPEED in losses:
        costs.append(f"1 of her speed of {ship.speed}")
    return f"A six costs {ship.name} {', or '.join(costs)}"


class Habit(StrEnum):
    ASK = "ask"
    FLOTATION = "flotation"
    GUN = "gun"
    SPEED = "speed"


_HABITS = {
    Habit.ASK: "Ask me each time",
    Habit.FLOTATION: "Give up 2 flotation",
    Habit.GUN: "Give up a gun die",
    Habit.SPEED: "Give up a hex of speed",
}


class Standing(kit.GameOrder, tag="standing"):
    """Say what a ship, or the whole fleet, will give up to a six without being asked."""

    label = "Set a choice for sixes"
    wording = "a standing choice"
    routine = True
    lose: Habit
    ship: str = ""

    def form(self, view: State, side: str) -> kit.Form:
        ships = [view[self.ship]] if self.ship in view.ships else view.in_play(side)
        habits = {Habit(ship.standing or Habit.ASK) for ship in ships}
        now = habits.pop() if len(habits) == 1 else None
        yield OrderField("ship", "For", kit.names(view.in_play(side)), words={"": "Every ship"})
        yield OrderField("lose", "On a six", value=now, now="" if now else "mixed", words=_HABITS)

    def check(self, view: State, side: str) -> Self:
        return self.but(ship=self.ship and view.own(self.ship, side, even_if_out=True).name)

    def carry_out(self, side: str, table: SeaTable) -> None:
        ships = [self.ship] if self.ship else kit.names(table.state.units_of(side))
        table.declare(
            StandingSet(tuple(ships), None if self.lose is Habit.ASK else Loss(self.lose))
        )


class StandingSet(kit.GameFact, tag="portable.standing-set"):
    ships: tuple[str, ...]
    choice: Loss | None = None

    def apply(self, state: State) -> State:
        return state.with_units(*(state[name].but(standing=self.choice) for name in self.ships))

    def tell(self, before: State) -> str:
        what = "a gun die" if self.choice is Loss.GUN else self.choice
        habit = f"give up {what} to" if what else "ask at"
        return f"{listed(self.ships)} will {habit} each six."


class Damaged(kit.GameFact):
    ship: str

    def causes(self, it: PastEvent[State]) -> Causes:
        return Causes(_damage_die(it), (it.throw(SIX.id),))


class Holed(Damaged, tag="portable.holed"):
    points: int

    def apply(self, state: State) -> State:
        return state.updated(self.ship, flotation=state[self.ship].flotation - self.points)

    def tell(self, before: State) -> Telling:
        ship, by = before[self.ship], before.turn.shots[-1].salvo.ship
        left = ship.flotation - self.points
        if not left:
            return Telling(f"{ship.name} is sunk by {by}.", Weight.NEWS, mark="loss")
        if left <= ship.critical < ship.flotation:
            text = f"Hit by {by}, {ship.name} is down to {left} flotation, and must break off."
            return Telling(text, Weight.NEWS)
        return Telling(f"{ship.name} loses {self.points} flotation, leaving {left}.", Weight.RESULT)

    def causes(self, it: PastEvent[State]) -> Causes:
        """Her earlier holes count if this one sinks her, or makes her break off."""
        was, now, direct = it.before[self.ship], it.after[self.ship], super().causes(it)
        if now.flotation > 0 and now.breaking_off == was.breaking_off:
            return direct
        holes = it.building_up(lambda state: was.full_flotation - state[was.name].flotation)
        return direct.but(also=(*direct.also, *holes))


class GunLost(Damaged, tag="portable.gun-lost"):
    battery: str
    next_loss: int

    def apply(self, state: State) -> State:
        batteries = state[self.ship].batteries
        left = (b.but(dice=b.dice - 1) if b.name == self.battery else b for b in batteries)
        return state.updated(self.ship, batteries=tuple(left), next_loss=self.next_loss)

    def tell(self, before: State) -> Telling:
        guns, left = f"her {self.battery} guns", before[self.ship].battery(self.battery).dice - 1
        what = f"a die of {guns}, leaving {left}" if left else f"the last of {guns}"
        return Telling(f"{self.ship} loses {what}.", Weight.NEWS)


class Slowed(Damaged, tag="portable.slowed"):
    def apply(self, state: State) -> State:
        return state.updated(self.ship, speed=state[self.ship].speed - 1)

    def tell(self, before: State) -> Telling:
        speed = before[self.ship].speed - 1
        text = f"is slowed to {speed}" if speed else "is stopped"
        return Telling(f"{self.ship} {text}.", Weight.NEWS)


def _damage_die(it: PastEvent[State]) -> PastEvent[State] | None:
    return it.last(lambda each: each.is_throw(DAMAGE.id))


@kit.causes_of(SIX)
def _a_six(it: PastEvent[State]) -> Causes:
    return Causes(_damage_die(it))


class OneHit(Frozen):
    gun: Grade
    armour: Grade
    flotation: Positive
    bonus: Annotated[int, Meta(ge=-3, le=3)] = 0
    modified_score: bool = False


@kit.odds_of(DAMAGE.id, "The flotation lost to one hit, with no six swapped")
def _flotation_lost(hit: OneHit, source: Source) -> int:
    blow, lost = modifiers(hit.gun, hit.bonus, hit.armour), 0
    roll = die(blow, by_score=hit.modified_score)
    for harm in harms(roll, "Damage", bare_table(source)):
        if (lost := lost + harm.points) >= hit.flotation:
            return hit.flotation
    return lost


@kit.printed_with(DAMAGE)
def _guns_against_armour(view: State) -> kit.Passages:
    def row(gun: Grade) -> tuple[str, ...]:
        blows = (modifiers(gun, 0, armour) for armour in Grade)
        return gun.capitalize(), *(signed(sum(blow.values())) for blow in blows)

    armours = (f"{armour.capitalize()} armour" for armour in Grade)
    yield PrintedTable.of(("Guns", *armours), map(row, Grade))
    if view.scenario.options.modified_score:
        yield ruling("In this game, any modified score of 6 or more counts as a six.")


@kit.printed_with(SIX, when=lambda view: view.scenario.options.die_chooses)
def _chance_chooses(view: State) -> kit.Passages:
    yield house("Throw for each six:")
    yield kit.printed_table(CHANCE_CHOOSES, "Die", "She loses")
