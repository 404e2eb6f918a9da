"""Embarking, crossing the sea, landing, and sending for reinforcements."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.boards.land import miles
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll, Total
from decklog.domain.chance.table import Source, Table, bare_table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import Clause, PrintedTable, scores
from decklog.domain.scene import Line
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, InvasionTable, Phase, State
from decklog.domain.systems.invasion.rules import columns, forms, marching, meetings, victory
from decklog.domain.systems.invasion.scenario import INVADER, SIDES
from decklog.domain.systems.invasion.troops import Troops
from decklog.domain.words import counted, listed

NOT_YET, COMING = "not yet", "they arrive"
REINFORCEMENT_DIE = Roll("invasion.reinforcement", 1, 6, {1: NOT_YET, 4: COMING})

ARRIVAL = Rule(
    "The crossing",
    id="invasion.arrival",
    published="Garrisons that sail are marked absent. Throw a d6, and then that many d6. Their sum "
    f"is the ships that arrive. The invader chooses who lands from them. "
    f"A ship has {t.SHIP_LOAD} places.",
    ruling="Loads are pooled, and the ships are rounded up.",
)
REINFORCEMENT = Rule(
    "Reinforcements",
    id=REINFORCEMENT_DIE.rule,
    published=f"After the battle, troops still at sea come on {scores(REINFORCEMENT_DIE, COMING)} "
    "with a d6, and cross as before.",
    ruling="There is one throw at each meeting, after any battles. They may use a new beach.",
    failures=(NOT_YET,),
)


class Embark(kit.GameOrder, tag="embark"):
    """Send a garrison to sea, or some of its troops."""

    wording = "embark from {garrison}"
    garrison: Name
    troops: str = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(garrison=[force.name for force in view.of(side)])

    def form(self, view: State, side: str) -> kit.Form:
        return forms.boxes("Troops to send", view[side, self.garrison].troops, self.troops)

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        return forms.filled(view[side, self.garrison].troops, values)

    def outlook(self, view: State, side: str) -> Outlook:
        at_sea = t.total([view.now.at_sea, t.read(self.troops, view.arms)])
        return Outlook(f"That makes a fleet of {_ships(at_sea, view)}.")

    def check(self, view: State, side: str) -> Self:
        garrison = view.own(self.garrison, side)
        if not garrison.garrison:
            raise Refused(f"{garrison.name} has already landed.")
        troops = t.taken_from(garrison.troops, self.troops, view.arms, f"are in {garrison.name}")
        if not troops:
            raise Refused("Someone must embark.")
        return self.but(garrison=garrison.name, troops=t.in_words(troops))

    def carry_out(self, side: str, table: InvasionTable) -> None:
        state = table.state
        garrison, troops = state[side, self.garrison], t.read(self.troops, state.arms)
        fleet = t.ships_for(t.total([state.now.at_sea, troops]), state.arms)
        table.declare(Embarked(troops, garrison.but(troops=t.less(garrison.troops, troops)), fleet))


def _ships(troops: Troops, state: State) -> str:
    return f"{counted(t.ships_for(troops, state.arms), 'ship')}, with {t.men_in_words(troops)}"


def opposition(beach: str, state: State) -> str:
    """Says who would oppose a landing there."""
    near = state.enemies_near(Force(INVADER, "", {}, state.at(beach)))
    if not near:
        return "No one is near enough to oppose the landing."
    garrisons = listed(f"{force.name} ({t.men_in_words(force.troops)})" for force in near)
    return f"The landing will be opposed by {garrisons}."


class Embarked(kit.GameFact, tag="invasion.embarked"):
    """`garrison` is what is left of it, and `fleet` is the ships now at sea."""

    troops: Troops
    garrison: Force
    fleet: int

    def apply(self, state: State) -> State:
        return state.with_units(self.garrison).then(at_sea=t.total([state.now.at_sea, self.troops]))

    def tell(self, before: State) -> Telling:
        return Telling(
            f"{self.garrison.name} sends {t.in_words(self.troops)} to sea, which makes a fleet "
            f"of {counted(self.fleet, 'ship')}.",
            Weight.NEWS,
        )


class Sail(kit.GameOrder, tag="sail"):
    """Name the beach, and then throw for the ships that arrive."""

    label = "Set sail"
    wording = "sail for {beach}"
    beach: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(beach=kit.Legal(view.scenario.beaches))

    def outlook(self, view: State, side: str) -> Outlook:
        """It draws the march that would follow, from the beach to the capital."""
        army = Force(side, "", view.now.at_sea, view.at(self.beach))
        route = columns.route_for(army, [view.scenario.capital], view)
        days = counted(columns.days_for(army, route, view), "day")
        text = (
            f"{opposition(self.beach, view)} From {self.beach}, {view.scenario.capital} is "
            f"{miles(route.length)} miles, or {days}. "
            f"The dice say how many arrive, of {_ships(army.troops, view)}."
        )
        points = (army.position.at, *(step.to for step in route.steps))
        return Outlook(text, [Line(points, "course", SIDES.index(side))] if points[1:] else [])

    def check(self, view: State, side: str) -> Self:
        if not view.now.at_sea:
            raise Refused("No one has embarked.")
        beach, beaches = view.town(self.beach), view.scenario.beaches
        if beach not in beaches:
            at = view.at(beach).at
            nearest = min(beaches, key=lambda other: at.range_to(view.at(other).at))
            raise Refused(f"A fleet cannot land at {beach}. The nearest beach is {nearest}.")
        return self.but(beach=beach)

    def carry_out(self, side: str, table: InvasionTable) -> None:
        """The beach is named before any die is thrown."""
        table.declare(BeachNamed(self.beach))
        fleet = t.ships_for(table.state.now.at_sea, table.state.arms)
        table.declare(FleetArrived(ships_arriving(fleet, table), fleet))


def ships_arriving(fleet: int, table: Table[Any]) -> int:
    dice = table.roll(Total(ARRIVAL.id, 1, 6), "How many dice to throw for the fleet")
    return min(fleet, table.roll(Total(ARRIVAL.id, dice, 6), f"Ships that arrive, of {fleet}"))


@kit.causes_of(ARRIVAL)
def _the_first_die(it: PastEvent[State]) -> Causes:
    """The fleet's first die says how many dice its second throw has."""
    return Causes(it.throw(ARRIVAL.id))


class Fleet(Frozen):
    ships: Annotated[int, Meta(ge=1, le=100_000)]


@kit.odds_of(ARRIVAL.id, "How many of a fleet arrive")
def _arrival(given: Fleet, source: Source) -> int:
    return ships_arriving(given.ships, bare_table(source))


@kit.printed_with(ARRIVAL)
def _loads(view: State) -> kit.Passages:
    if any(k not in t.ARMS or arm.load != t.ARMS[k].load for k, arm in view.arms.items()):
        yield Clause("The loads are the players’.", "changed")
    rows = ((t.title(kind), arm.load, t.SHIP_LOAD // arm.load) for kind, arm in view.arms.items())
    yield PrintedTable.of(("Troops", "Places a man", "Men a ship"), rows)


class BeachNamed(kit.TurnUpdate, tag="invasion.beach-named"):
    wording = "The fleet steers for {beach}."
    weight = Weight.NEWS
    beach: str


class FleetArrived(kit.GameFact, tag="invasion.fleet-arrived"):
    decided_by = (ARRIVAL,)
    ships: int
    fleet: int

    def apply(self, state: State) -> State:
        return state.then(stage=Phase.ARRIVAL, ships_arrived=self.ships)

    def tell(self, before: State) -> Telling:
        arrive = counted(self.ships, "ship arrives", "ships arrive")
        return Telling(f"Of a fleet of {self.fleet}, {arrive}.", Weight.NEWS)


def room_ashore(state: State) -> int:
    return state.now.ships_arrived * t.SHIP_LOAD


def fair_share(state: State) -> Troops:
    """As many as the ships hold, in the proportions in which they sailed."""
    at_sea, room = state.now.at_sea, room_ashore(state)
    load = max(t.load_of(at_sea, state.arms), room)
    share = {kind: number * room // load for kind, number in at_sea.items()}
    for kind in sorted(share, key=lambda kind: (-state.arms[kind].load, kind)):
        spare = (room - t.load_of(share, state.arms)) // state.arms[kind].load
        share[kind] = min(at_sea[kind], share[kind] + spare)
    return t.total([share])


class Disembark(kit.GameOrder, tag="land"):
    """Choose who lands. By default the ships are filled with a share of each type."""

    label = "Land troops"
    troops: str = ""
    name: str = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(troops=t.in_words(fair_share(view)))

    def form(self, view: State, side: str) -> kit.Form:
        chosen = self.troops or t.in_words(fair_share(view))
        yield from forms.boxes("Troops to land", view.now.at_sea, chosen)
        yield OrderField("name", "Name of their column, if you wish")

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        return forms.filled(view.now.at_sea, values)

    def outlook(self, view: State, side: str) -> Outlook:
        troops = t.read(self.troops, view.arms)
        return Outlook(
            f"They fill {t.load_of(troops, view.arms):,} of the {room_ashore(view):,} places, "
            f"leaving {t.men_in_words(t.less(view.now.at_sea, troops))} at sea. "
            f"{opposition(view.now.beach, view)}"
        )

    def check(self, view: State, side: str) -> Self:
        troops = fair_share(view)
        if self.troops:
            troops = t.taken_from(view.now.at_sea, self.troops, view.arms, "are at sea")
        if (load := t.load_of(troops, view.arms)) > room_ashore(view):
            raise Refused(
                f"Those troops take the room of {load} infantry, or "
                f"{counted(t.ships_for(troops, view.arms), 'ship')}. Only {view.now.ships_arrived} "
                f"arrived, with room for {room_ashore(view)}."
            )
        return self.but(
            troops=t.in_words(troops), name=columns.new_name(self.name, "Army", side, view)
        )

    def carry_out(self, side: str, table: InvasionTable) -> None:
        """The landing is opposed if any of the enemy are within contact range of the beach."""
        state = table.state
        column = Force(side, self.name, t.read(self.troops, state.arms), state.at(state.now.beach))
        table.declare(Landed(column))
        for enemy in table.state.enemies_near(column) if column.troops else ():
            table.declare(marching.ContactMade((column.key, enemy.key)))
        if battle := marching.next_battle(table.state):
            table.declare(meetings.BattleJoined(battle.but(on_the_beach=True)))
        else:
            victory.see_who_holds_the_capital(table)
            meetings.go_on(table)


class Landed(kit.GameFact, tag="invasion.landed"):
    column: Force

    def apply(self, state: State) -> State:
        at_sea = t.less(state.now.at_sea, self.column.troops)
        return state.with_units(self.column).then(at_sea=at_sea, ships_arrived=0)

    def tell(self, before: State) -> Telling:
        column = self.column
        text = f"{column.name} lands at {before.now.beach}: {t.in_words(column.troops)}."
        return Telling(text if column.troops else "No one lands.", Weight.NEWS, mark="contact")


class Reinforce(kit.GameOrder, tag="reinforce"):
    """Throw for the troops at sea."""

    label = "Throw for reinforcements"

    def check(self, view: State, side: str) -> None:
        if not view.now.at_sea:
            raise Refused("There are no troops at sea. Embark a garrison first, or adjourn.")

    def carry_out(self, side: str, table: InvasionTable) -> None:
        coming = table.roll(REINFORCEMENT_DIE, "Reinforcements") == COMING
        table.declare(ReinforcementsSought(coming))
        if not coming:
            meetings.adjourn(table)


class ReinforcementsSought(kit.GameFact, tag="invasion.reinforcements-sought"):
    decided_by = (REINFORCEMENT,)
    coming: bool

    def apply(self, state: State) -> State:
        return state.then(thrown=True, stage=Phase.BEACH if self.coming else state.now.stage)

    def tell(self, before: State) -> Telling:
        text = "Reinforcements are coming." if self.coming else "No reinforcements come."
        return Telling(text, Weight.NEWS)


@kit.causes_of(meetings.Adjourned)
def _no_reinforcements(it: PastEvent[State]) -> Causes:
    return Causes(it.last(lambda each: each.is_a(ReinforcementsSought)))
