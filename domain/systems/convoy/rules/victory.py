"""Losses, and who has won: by the ships that get home, and by points."""

from decklog.domain import kit
from decklog.domain.printouts import Clause, house, unless_changed
from decklog.domain.system import Rule, Score, Telling, Weight
from decklog.domain.systems.convoy.model import ConvoyTable, Fate, Ship, State, enemy_of, side_name
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Type
from decklog.domain.words import commas, counted

TONS_TO_THE_POINT = 1_000

# Published. House: the carrier and the U-boat.
POINTS = {
    Type.AIRCRAFT: 1,
    Type.FRIGATE: 2,
    Type.DESTROYER: 3,
    Type.LIGHT_CRUISER: 4,
    Type.HEAVY_CRUISER: 5,
    Type.BATTLECRUISER: 6,
    Type.BATTLESHIP: 7,
    Type.CARRIER: 7,
    Type.U_BOAT: 0,
}

VICTORY = Rule(
    "Victory",
    id="convoy.victory",
    published="The convoy wins if over half its merchantmen get home. Or count points: 1 for each "
    f"{TONS_TO_THE_POINT:,} merchant tons sunk, and more for an aircraft driven off, or a warship "
    "sunk or disabled.",
    ruling="Disabled is stopped for good, or weaponless, when an action ends. She scores once.",
)


def worth(ship: Ship, state: State) -> int:
    """The points that her enemy would score for her now, apart from tonnage."""
    return 0 if ship.scored or ship.is_merchant else state.scenario.points.get(ship.rating, 0)


def loss(ship: Ship, fate: Fate, state: State) -> "Lost":
    return Lost(ship.name, fate, ship.tons if ship.is_merchant else 0, worth(ship, state))


def lose(name: str, fate: Fate, table: ConvoyTable) -> None:
    table.declare(loss(table.state[name], fate, table.state))


def score_the_disabled(table: ConvoyTable) -> None:
    """A ship that is stopped for good has by now sunk or been abandoned, and so has scored."""
    for ship in table.state.ships.values():
        if ship.is_disarmed and not ship.is_merchant and not ship.scored:
            table.declare(Disabled(ship.name, worth(ship, table.state)))


def with_points_for(ship: Ship, points: int, state: State) -> State:
    """The state with the ship as given, and the points added to her enemy's score."""
    tally = state.tally
    if ship.side == AXIS:
        tally = tally.but(allies_points=tally.allies_points + points)
    else:
        tally = tally.but(axis_points=tally.axis_points + points)
    return state.with_units(ship).but(tally=tally)


def points(state: State) -> dict[str, int]:
    """Ruling: tonnage is totalled, then rounded down."""
    tally = state.tally
    tonnage = tally.tons_sunk // TONS_TO_THE_POINT
    return {ALLIES: tally.allies_points, AXIS: tally.axis_points + tonnage}


def ships_home(state: State) -> tuple[int, int]:
    """The merchantmen that have got home, and those that set out, in the finished voyages.

    When the survivors sail on there is only one convoy, and it must come through every voyage.
    """
    results = state.results
    if results and state.scenario.options.survivors_sail_on:
        return results[-1].home, results[0].sailed
    return sum(result.home for result in results), sum(result.sailed for result in results)


def winner(state: State) -> str:
    home, sailed = ships_home(state)
    return ALLIES if 2 * home > sailed else AXIS


def score(view: State) -> Score:
    home, sailed = ships_home(view)
    at_sea = view.voyage.sailed - len(view.merchants()) if view.voyage else 0
    losses = {"merchantmen lost": sailed - home + at_sea, "tons sunk": view.tally.tons_sunk}
    return Score((_by_ships(view), _by_points(view)), view.winner, losses)


def _by_ships(state: State) -> str:
    home, sailed = ships_home(state)
    if state.winner:
        verdict = "the Allies win" if state.winner == ALLIES else "the Axis wins"
        return f"By ships, {verdict}: {home} of {sailed} merchantmen got home."
    parts = [f"{home} of {sailed} merchantmen home"] if state.results else []
    if state.voyage:
        parts.append(f"{len(state.merchants())} of {state.voyage.sailed} afloat on this voyage")
    so_far = ", and ".join(parts) or "the convoy has yet to sail"
    return f"By ships: {so_far}. The Allies need more than half to get home."


def _by_points(state: State) -> str:
    allies, axis = points(state)[ALLIES], points(state)[AXIS]
    totals = f"Allies {allies}, Axis {axis}, with {counted(state.tally.tons_sunk, 'ton')} sunk"
    if not state.winner:
        return f"By points: {totals}."
    verdict = "the Allies win" if allies > axis else "the Axis wins" if axis > allies else "a draw"
    return f"By points, {verdict}: {totals}."


class Lost(kit.GameFact, tag="convoy.lost"):
    ship: str
    fate: Fate
    tons: int = 0
    points: int = 0

    def apply(self, state: State) -> State:
        state = state.but(tally=state.tally.but(tons_sunk=state.tally.tons_sunk + self.tons))
        ship = state[self.ship].but(fate=self.fate, scored=True)
        return with_points_for(ship, self.points, state)

    def tell(self, before: State) -> Telling:
        ends = {Fate.BLOWN_UP: "blows up", Fate.ABANDONED: "is abandoned"}
        usual = "is shot down" if before[self.ship].type is Type.AIRCRAFT else "sinks"
        return _casualty(self, ends.get(self.fate, usual), before).but(mark="loss")


class Disabled(kit.GameFact, tag="convoy.disabled"):
    ship: str
    points: int

    def apply(self, state: State) -> State:
        return with_points_for(state[self.ship].but(scored=True), self.points, state)

    def tell(self, before: State) -> Telling:
        return _casualty(self, "is disabled, with no gun or tube left", before)


def _casualty(fact: Lost | Disabled, end: str, before: State) -> Telling:
    ship = before[fact.ship]
    scored = f": {counted(fact.points, 'point')} to {side_name(enemy_of(ship.side))}"
    cargo = next((s.cargo for s in before.scenario.ships if s.name == ship.name), "")
    tons = f" ({ship.tons:,} tons{cargo and f'; {cargo}'})" if ship.is_merchant else ""
    return Telling(f"{ship.name}{tons} {end}{scored if fact.points else ''}.", Weight.NEWS)


class CampaignEnded(kit.Update, tag="convoy.ended"):
    winner: str


@kit.printed_with(VICTORY)
def _points_by_class(view: State) -> kit.Passages:
    points, ours = view.scenario.points, (Type.CARRIER, Type.U_BOAT)
    published = commas(f"{kind.singular} {points[kind]}" for kind in POINTS if kind not in ours)
    yield unless_changed(Clause(f"Points: {published}."), points, POINTS)
    yield house(commas(f"{kind.heading} {points[kind]}" for kind in ours) + ".")
