"""Gunnery: who may fire at what, at what strength, and the splitting and combining of fire."""

from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from itertools import combinations
from typing import Self

from msgspec import field

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Hex, HexArc, obstruction
from decklog.domain.errors import Refused
from decklog.domain.printouts import PrintedTable
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.ca.model import Aim, Berth, SeaTable, Ship, State
from decklog.domain.systems.ca.rules import combat, night
from decklog.domain.systems.ca.scenario import Effect, Type
from decklog.domain.systems.ca.tables import COMBINED, caption
from decklog.domain.words import listed

MAY_SPLIT = (Type.CA, Type.BC, Type.BB)

GUNNERY = Rule(
    "Gunnery",
    id="ca.gunnery",
    published="A line along the side of her bow or stern hex is broadside. Dead in the water, she "
    f"has no bow or stern. A {listed(MAY_SPLIT, 'or')} may split her fire between two targets, "
    "unless both lines cross the same bow or stern hex. A split is not halved again for facing.",
    ruling="All fire is declared before any throw.",
    house="Land blocks all fire.",
)


def strength(ship: Ship, target: Hex, state: State, *, split: bool = False) -> Decimal:
    """What her guns bring against a ship in that hex, after every halving."""
    profile, berth = state.profile(ship), state.berths[ship.name]
    arc = berth.arc_of(target)
    halvings = (
        split or bool(arc and arc.end_on),
        berth.at.range_to(target) > profile.performance.normal,
        bool(ship.suffering(Effect.HALF_GUNS)),
    )
    return Decimal(ship.worn(profile.counter.gunnery)) / (1 << halvings.count(True))


def silenced(ship: Ship, state: State, effect: Effect) -> str | None:
    """Why a freak hit, or the PT boat, keeps her guns or her tubes from firing."""
    if ship.name == state.turn.startled:
        return f"{ship.name} is evading the PT boat, and fires nothing."
    if ship.suffering(effect):
        causes = listed(freak.name for freak in ship.freaks if effect in freak.effects)
        weapon = "her guns" if effect is Effect.NO_GUNS else "torpedoes"
        return f"{ship.name} cannot fire {weapon} in this player-turn: {causes}."
    return None


def objection(ship: Ship, target: Berth, state: State) -> str | None:
    """Why she cannot fire at that ship, if there is a reason."""
    profile, at = state.profile(ship), state.berths[ship.name].at
    if why := silenced(ship, state, Effect.NO_GUNS):
        return why
    if not ship.worn(profile.counter.gunnery):
        return f"{ship.name} has no gunnery strength."
    if (distance := at.range_to(target.at)) > (reach := profile.performance.extended):
        return f"{target.ship} is {distance} hexes from {ship.name}, whose guns reach {reach}."
    shore = state.scenario.sea.shore
    if shore and (passage := obstruction(at, target.at, shore)):
        line = f"the line to {target.at} {passage}"
        return f"{ship.name} cannot fire at {target.ship}: {line}, on land."
    return None


def targets(ship: Ship, state: State) -> list[Berth]:
    return [b for b in state.in_sight(ship.side).values() if not objection(ship, b, state)]


def splits(ship: Ship, state: State) -> Iterator[tuple[str, str]]:
    """Each pair of ships between which she may split her fire."""
    pairs = combinations((berth.ship for berth in targets(ship, state)), 2)
    return (pair for pair in pairs if not objection_to_aim(Aim(ship.name, pair), state))


def objection_to_aim(aim: Aim, state: State) -> str | None:
    """Why she cannot make this declaration, given those of her side's other ships."""
    ship = state[aim.ship]
    berths = [state.chart(ship.side)[name] for name in aim.targets]
    faults = (objection(ship, berth, state) for berth in berths)
    return (
        next(filter(None, faults), None)
        or (_objection_to_split(ship, *berths, state=state) if berths[1:] else None)
        or _objection_to_combining(aim, state)
    )


def _objection_to_split(ship: Ship, *pair: Berth, state: State) -> str | None:
    berth, kind = state.berths[ship.name], state.profile(ship).counter.type
    first, second = (berth.arc_of(target.at) for target in pair)
    if kind not in MAY_SPLIT:
        why = f"only a {listed(MAY_SPLIT, 'or')} may, and she is a {kind}"
    elif pair[0] == pair[1]:
        why = "that needs two different targets"
    elif ship.suffering(Effect.NO_SIGNALS):
        why = "her signals are out"
    elif first and first.end_on and first is second:
        lines = f"the lines to {pair[0].at} and {pair[1].at}"
        why = f"{lines} both pass through {end_hex(berth, first)}"
    else:
        return None
    return f"{ship.name} cannot split her fire: {why}."


def _objection_to_combining(aim: Aim, state: State) -> str | None:
    for other in state.aims:
        shared = [name for name in aim.targets if name in other.targets and other.ship != aim.ship]
        for name in (aim.ship, other.ship) if shared else ():
            if state[name].suffering(Effect.NO_SIGNALS):
                return (
                    f"{other.ship} is firing at {shared[0]}, so {aim.ship} would have to combine "
                    f"with her, and the signals of {name} are out."
                )
    return None


def end_hex(berth: Berth, arc: HexArc) -> str:
    """Names the hex just ahead of her, or just astern."""
    return f"her {arc} hex, {berth.at.ahead(berth.facing, 1 if arc is HexArc.BOW else -1)}"


def attacks(aims: Iterable[Aim], state: State) -> dict[str, dict[str, Decimal]]:
    """For each target, the strength that each ship brings against her."""
    shares: dict[str, dict[str, Decimal]] = {}
    for aim in aims:
        ship = state[aim.ship]
        for name in aim.targets:
            at = state.chart(ship.side)[name].at
            share = strength(ship, at, state, split=len(aim.targets) > 1)
            shares.setdefault(name, {})[ship.name] = share
    return shares


def resolve(table: SeaTable, only: Collection[str] = ()) -> None:
    """Throws for every declared attack, or `only` for those on some ships.

    House: combined fire has the modifier, if any, of the ship that brings the most to it.
    """
    for target, shares in attacks(table.state.aims, table.state).items():
        if target in only or not only:
            total = sum(shares.values(), Decimal())
            own = table.state[max(shares, key=shares.__getitem__)].gunnery
            combat.attack(tuple(shares), target, total, table, torpedo=False, gunnery=own)


class Attack(kit.GameOrder):
    """What the orders for guns and for torpedoes share: a ship, and one target or two."""

    ship: Name
    target: Name
    second: str = field(name="and", default="")

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, self.second) if self.second else (self.target,)

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for ship in view.in_play(side):
            yield cls.candidate(ship=ship.name, target=list(view.in_sight(side)))

    def check(self, view: State, side: str) -> Self:
        return self.but(
            ship=view.own(self.ship, side).name,
            target=view.spotted_enemy(self.target, side).name,
            second=self.second and view.spotted_enemy(self.second, side).name,
        )


class Fire(Attack, night.SecretAtNight, tag="fire"):
    """Declare her target, or two to split her fire. The dice are thrown when the phase ends."""

    label = "Declare fire"
    routine = True

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        declared = {aim.ship for aim in view.aims}
        return (c for c in super().candidates(view, side) if c.values["ship"] not in declared)

    def form(self, view: State, side: str) -> kit.Form:
        if names := sorted({name for pair in splits(view[self.ship], view) for name in pair}):
            yield OrderField("and", "Split her fire with", names)

    def check(self, view: State, side: str) -> Self:
        order = super().check(view, side)
        if why := objection_to_aim(Aim(order.ship, order.targets), view):
            raise Refused(why)
        return order

    def carry_out(self, side: str, table: SeaTable) -> None:
        table.declare(Aimed(Aim(self.ship, self.targets)), lane=self.lane(table.state, side))

    def rehearse(self, side: str, table: SeaTable) -> None:
        self.carry_out(side, table)
        resolve(table, only=self.targets)

    def in_words(self) -> str:
        return f"{self.ship} to fire at {listed(self.targets)}"


class Hold(night.SecretAtNight, tag="hold"):
    """Take back her declared fire."""

    label = "Hold fire"
    wording = "{ship} to hold"
    ship: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(ship=[aim.ship for aim in reversed(view.aims)])

    def check(self, view: State, side: str) -> Self:
        name = view.own(self.ship, side).name
        if all(aim.ship != name for aim in view.aims):
            raise Refused(f"{name} has declared no fire.")
        return self.but(ship=name)

    def carry_out(self, side: str, table: SeaTable) -> None:
        table.declare(Aimed(Aim(self.ship, ())), lane=self.lane(table.state, side))


class Aimed(kit.GameFact, tag="ca.aimed"):
    """A ship declares her fire. With no targets, she holds it."""

    aim: Aim

    def apply(self, state: State) -> State:
        others = tuple(other for other in state.aims if other.ship != self.aim.ship)
        return state.but(aims=(*others, self.aim) if self.aim.targets else others)

    def tell(self, before: State) -> str:
        ship, after = self.aim.ship, self.apply(before)
        declared, parts = attacks(after.aims, after), []
        for name in self.aim.targets:
            shares = declared[name]
            total = sum(shares.values(), Decimal())
            odds = (
                after.results.column(total, after.defence(name)) or f"below {after.results.least}"
            )
            if len(shares) > 1:
                odds = f"{combat.shown(total)} in all, +{COMBINED} to the die, {odds}"
            parts.append(f"{combat.shown(shares[ship])} on {name} ({odds})")
        what = f"fire {listed(parts)}" if parts else "hold her fire"
        return f"{ship} will {what}."


@kit.printed_with(GUNNERY)
def _speeds_and_ranges(view: State) -> kit.Passages:
    types = ((row.type, row.speed, row.normal, row.extended) for row in view.scenario.tables.types)
    headings, *rows = zip(("Type", "Top speed", "Normal", "Extended"), *types, strict=True)
    yield caption("types", "Speeds and ranges, in hexes.", view.scenario)
    yield PrintedTable.of(headings, rows)
