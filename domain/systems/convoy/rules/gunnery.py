"""Guns and torpedoes: who may fire at whom, and whether the shots hit."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.open_table import turn_between
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.cards import RANKS, Draw, ranks_from
from decklog.domain.chance.dice import Handful, Roll
from decklog.domain.chance.table import Source
from decklog.domain.errors import Refused
from decklog.domain.log.events import CardDrawn
from decklog.domain.printouts import Clause, PrintedTable, house, ruling, scores, span
from decklog.domain.system import Name, OrderField, Rule, Telling
from decklog.domain.systems.convoy.model import Attack, ConvoyTable, Ship, State, Weapon, enemy_of
from decklog.domain.systems.convoy.rules import damage
from decklog.domain.systems.convoy.rules.damage import FIRER, TARGET, Effect
from decklog.domain.systems.convoy.rules.movement import inches
from decklog.domain.systems.convoy.scenario import Part, Type, Yards
from decklog.domain.words import listed, spoken

WHOLE_TABLE = 1_000_000
TORPEDO_RANGE = 4_000

# Published, in yards. House: a carrier shoots as a destroyer.
RANGES = {
    Type.BATTLESHIP: WHOLE_TABLE,
    Type.BATTLECRUISER: WHOLE_TABLE,
    Type.HEAVY_CRUISER: 10_000,
    Type.LIGHT_CRUISER: 8_000,
    Type.DESTROYER: 6_000,
    Type.FRIGATE: 4_000,
    Type.CARRIER: 6_000,
}


class Fall(StrEnum):
    UNDER = "under"
    HIT = "hit"
    OVER = "over"


def range_in_words(yards: int) -> str:
    """A range in yards, and in inches on the table."""
    return "any range" if yards >= WHOLE_TABLE else f"{yards:,} yd ({inches(yards)})"


RANGING_DIE = Roll("convoy.ranging", 1, 6, {1: Fall.UNDER, 3: Fall.HIT, 5: Fall.OVER})
RANGING = Rule(
    "Ranging",
    id=RANGING_DIE.rule,
    published=f"The ranging die: {', '.join(f'{scores(RANGING_DIE, f)} {f}' for f in Fall)}.",
    ruling="A ship throws for every turret, or as an option just once.",
    failures=(Fall.UNDER, Fall.OVER),
)


HITS_ON = ranks_from("8")
RUNS_DEEP = "runs deep"
TORPEDO = Rule(
    "A ship's torpedo",
    id="convoy.torpedo",
    published=f"It reaches {range_in_words(TORPEDO_RANGE)}, and hits on a card of {span(HITS_ON)}.",
    ruling="She must first hit with the ranging die. The same card gives the damage.",
    house="One salvo from each side of a ship in an action.",
    failures=(RUNS_DEEP,),
)


def gun_targets(ship: Ship, state: State) -> list[Ship]:
    """The enemy ships within her range, nearest first."""
    if not ship.working_turrets:
        return []
    enemies = state.on_table(enemy_of(ship.side))
    at, reach = ship.position, state.gun_range(ship)
    return sorted((e for e in enemies if at.range_to(e.position) <= reach), key=ship.range_to)


def torpedo_targets(ship: Ship, state: State) -> list[Ship]:
    """The enemy ships within reach of a salvo that she has left, nearest first."""
    if not ship.has_tubes:
        return []
    targets = (
        enemy
        for enemy in state.on_table(enemy_of(ship.side))
        if ship.range_to(enemy) <= TORPEDO_RANGE
        and tubes_facing(ship, enemy) not in ship.salvos_fired
    )
    return sorted(targets, key=ship.range_to)


def tubes_facing(ship: Ship, target: Ship) -> Weapon:
    turn = turn_between(ship.heading, ship.position.bearing_to(target.position))
    return Weapon.PORT_TUBES if turn < 0 else Weapon.STARBOARD_TUBES


def lay_guns(ship: Ship, target: Ship, state: State) -> Attack:
    shots = 1 if state.scenario.options.one_die_a_ship else ship.working_turrets
    return Attack(ship.name, target.name, Weapon.GUNS, shots, ship.range_to(target))


def lay_tubes(ship: Ship, target: Ship) -> Attack:
    return Attack(ship.name, target.name, tubes_facing(ship, target), 1, ship.range_to(target))


def exchange_fire(table: ConvoyTable) -> None:
    """Every attack is made at its declared strength, whatever has since hit the firer."""
    if attacks := table.state.fight.aims:
        table.declare(FireOpened(attacks))
        make_attacks(attacks, table)


def make_attacks(attacks: Sequence[Attack], table: ConvoyTable) -> None:
    for attack in attacks:
        if table.state[attack.target].afloat:
            with table.thrown_by(table.state[attack.firer].side):
                _fire(attack, table)


def _fire(attack: Attack, table: ConvoyTable) -> None:
    scored = hits(attack, table)
    if attack.weapon is Weapon.GUNS:
        for _ in range(scored):
            if table.state[attack.target].afloat:
                damage.take_hit(attack.target, attack.firer, table)
    elif scored:
        run_torpedo(TORPEDO.id, attack.target, attack.firer, table)


def hits(attack: Attack, table: ConvoyTable) -> int:
    """How many of its shots hit. An estimate takes the place of the dice."""
    if attack.estimate is not None:
        return attack.shots if well_judged(attack, table.state) else 0
    return table.roll(Handful(RANGING_DIE, attack.shots), ranging_on(attack)).count(Fall.HIT)


def ranging_on(attack: Attack) -> str:
    with_what = "" if attack.weapon is Weapon.GUNS else " with torpedoes"
    return f"{attack.firer} ranging on {attack.target}{with_what}"


def well_judged(attack: Attack, state: State) -> bool:
    return abs((attack.estimate or 0) - attack.yards) <= state.scenario.house.estimate_within


def run_torpedo(rule: str, target: str, by: str, table: ConvoyTable) -> Effect:
    parts = damage.parts_of(table.state[target], table.state)
    card = Draw.by_rank(rule, {r: parts[r] if r in HITS_ON else RUNS_DEEP for r in RANKS})
    part = table.draw(card, f"Torpedo from {by} at {target}", shuffle=True)
    return damage.suffer(target, part, by, table) if isinstance(part, Part) else Effect.MISS


class Aim(kit.GameOrder, tag="aim"):
    """Lay a ship's guns, or her torpedoes, on a target."""

    routine = True
    ship: Name
    target: Name
    torpedoes: bool = False
    estimate: Yards | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for ship in view.on_table(side):
            for tubes, targets in ((False, gun_targets), (True, torpedo_targets)):
                names = kit.names(targets(ship, view))
                candidate = cls.candidate(ship=ship.name, target=names, torpedoes=tubes)
                yield candidate.labelled("Aim torpedoes" if tubes else "Aim guns")

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("target", "Torpedo target" if self.torpedoes else "Gun target")
        if view.scenario.options.estimate_range:
            yield OrderField("estimate", "Estimated range", unit="yards")

    def check(self, view: State, side: str) -> Self:
        ship, target = view.own(self.ship, side), view.enemy(self.target, side)
        estimating = view.scenario.options.estimate_range
        if not ship.type.is_surface_ship:
            raise Refused(f"{ship.name} is not aimed: the dice pick her target.")
        if not target.type.is_surface_ship:
            raise Refused(f"{target.name} cannot be fired at. She is fought off when she attacks.")
        if self.estimate is not None and not estimating:
            raise Refused("In this campaign the dice find the range, so leave out the estimate.")
        if self.torpedoes:
            _check_tubes(ship, tubes_facing(ship, target))
        elif not ship.working_turrets:
            raise Refused(f"{ship.name} has no guns that can fire.")
        reach = TORPEDO_RANGE if self.torpedoes else view.gun_range(ship)
        if ship.range_to(target) > reach:
            yards = "too far" if estimating else f"{ship.range_to(target):,} yards"
            raise Refused(
                f"{target.name} is {yards} from {ship.name}, whose {self._weapons} reach {reach:,}."
            )
        return self.but(ship=ship.name, target=target.name)

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        ship, target = table.state[self.ship], table.state[self.target]
        attack = lay_tubes(ship, target) if self.torpedoes else lay_guns(ship, target, table.state)
        table.declare(Aimed((attack.but(estimate=self.estimate),)))

    def rehearse(self, side: str, table: ConvoyTable) -> None:
        before = table.state.fight.aims
        self.carry_out(side, table)
        make_attacks([aim for aim in table.state.fight.aims if aim not in before], table)

    def in_words(self) -> str:
        return f"aim the {self._weapons} of {self.ship} at {self.target}"

    @property
    def _weapons(self) -> str:
        return "torpedoes" if self.torpedoes else "guns"


def _check_tubes(ship: Ship, tubes: Weapon) -> None:
    if not ship.has_tubes:
        raise Refused(f"{ship.name} has no torpedo tubes that can fire.")
    if tubes in ship.salvos_fired:
        raise Refused(f"{ship.name} has already fired her {spoken(tubes)} in this action.")


class OpenFire(kit.GameOrder, tag="fire"):
    """Finish aiming. Guns that you have not aimed fire at the nearest enemy, unless you hold."""

    ends_step = True
    hold: bool = False

    def form(self, view: State, side: str) -> kit.Form:
        if at_will(side, view):
            yield OrderField("hold", "Hold the guns that are not aimed")

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        if not self.hold and (attacks := at_will(side, table.state)):
            table.declare(Aimed(attacks))

    def in_words(self) -> str:
        return "fire only what is aimed" if self.hold else "fire"


def at_will(side: str, state: State) -> tuple[Attack, ...]:
    """An attack on the nearest enemy by each ship whose guns have not been aimed."""
    aimed = {attack.firer for attack in state.fight.aims if attack.weapon is Weapon.GUNS}
    return tuple(
        lay_guns(ship, targets[0], state)
        for ship in state.on_table(side)
        if ship.name not in aimed and (targets := gun_targets(ship, state))
    )


class Aimed(kit.GameFact, tag="convoy.aimed"):
    attacks: tuple[Attack, ...]

    def apply(self, state: State) -> State:
        laid = {(each.firer, each.weapon): each for each in (*state.fight.aims, *self.attacks)}
        return state.with_action(aims=tuple(laid.values()))

    def tell(self, before: State) -> Telling:
        laid = (f"{a.firer} lays her {spoken(a.weapon)} on {a.target}" for a in self.attacks)
        return Telling("; ".join(laid) + ".")

    def causes(self, it: PastEvent[State]) -> Causes:
        if any(attack.estimate is None for attack in self.attacks):
            return Causes()
        return Causes(why="No die decided whether she hit: the range was estimated.")


class FireOpened(kit.GameFact, tag="convoy.fire-opened"):
    """Freezes every firer and her strength, which makes the fire simultaneous."""

    attacks: tuple[Attack, ...]

    def apply(self, state: State) -> State:
        for attack in self.attacks:
            if attack.weapon is not Weapon.GUNS:
                fired = (*state[attack.firer].salvos_fired, attack.weapon)
                state = state.updated(attack.firer, salvos_fired=fired)
        return state.with_action(aims=(), shooting=self.attacks)

    def tell(self, before: State) -> str:
        shots = ".\n".join(_attack_in_words(attack, before) for attack in self.attacks)
        return f"Fire opens in move {before.fight.move}.\n{shots}."


def _attack_in_words(attack: Attack, state: State) -> str:
    verb = "fires on" if attack.weapon is Weapon.GUNS else "launches torpedoes at"
    guess = ""
    if attack.estimate is not None:
        verdict = "near enough" if well_judged(attack, state) else "a miss"
        guess = f". The estimate of {attack.estimate:,} is {verdict}"
    return f"{attack.firer} {verb} {attack.target} at {attack.yards:,} yards{guess}"


@kit.causes_of(RANGING, TORPEDO, damage.DAMAGE)
def _the_attack(it: PastEvent[State]) -> Causes:
    """A ranging die follows from the aiming, and a hit's card from the die that hit."""
    if isinstance(it.event, CardDrawn) and not it.event.shuffled:
        # A count, a suit or a colour is turned because of the card before it.
        return Causes(it.throw())
    opened = it.last(lambda each: each.is_a(FireOpened))
    if opened and isinstance(opened.event, FireOpened):
        since = list(it.earlier(opened.n))
        cards_before = sum(each.purpose == it.purpose for each in since)
        for attack in opened.event.attacks:
            dice = next((each for each in since if each.purpose == ranging_on(attack)), None)
            if it.purpose == ranging_on(attack):
                return Causes(_aiming(opened, attack))
            if attack.weapon is not Weapon.GUNS:
                if it.purpose == f"Torpedo from {attack.firer} at {attack.target}":
                    return Causes(dice or _aiming(opened, attack))
            elif it.purpose == f"Damage to {attack.target}":
                # Her cards are turned in the order of the hits on her.
                cards_before -= _hits_scored(attack, dice, it.before)
                if cards_before < 0:
                    return Causes(dice or _aiming(opened, attack))
    # An aircraft runs in, is fired at, bombs and hits, with nothing in between.
    return Causes(it.previous())


def _hits_scored(attack: Attack, dice: PastEvent[State] | None, state: State) -> int:
    if dice:
        return dice.result.split(", ").count(Fall.HIT)
    return attack.shots if well_judged(attack, state) else 0


def _aiming(opened: PastEvent[State], attack: Attack) -> PastEvent[State] | None:
    return opened.setting(lambda state: state.action is not None and attack in state.action.aims)


@kit.odds_of("convoy.shot", "One turret's shot at an undamaged ship")
def _one_shot(given: damage.Target, source: Source) -> Effect:
    table = damage.table_for_odds(given, source)
    hit = hits(Attack(FIRER, TARGET, Weapon.GUNS, shots=1, yards=0), table)
    return damage.take_hit(TARGET, FIRER, table) if hit else Effect.MISS


@kit.printed_with(RANGING)
def _ranges(view: State) -> kit.Passages:
    scenario = view.scenario
    if scenario.options.estimate_range:
        yield "A player may estimate the range instead."
        yield house(f"An estimate hits within {scenario.house.estimate_within:,} yards.")
    if scenario.ranges != RANGES:
        yield Clause("The ranges are the players’.", "changed")
    rows = ((k.heading, range_in_words(scenario.ranges[k])) for k in Type if k in scenario.ranges)
    yield PrintedTable.of(("Class", "Guns reach"), rows)
    ratings = ((kind, fit.rated_as) for kind, fit in scenario.classes.items())
    rated = listed(f"{kind.singular} as {rating.singular}" for kind, rating in ratings if rating)
    yield house(f"The carrier’s row, and each class’s usual speed and weapons. Rate {rated}.")
    each = "ship" if scenario.options.one_die_a_ship else "working turret"
    yield ruling(f"In this game, one die for each {each}.")
