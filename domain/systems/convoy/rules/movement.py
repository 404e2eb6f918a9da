"""Moving on the table, and leaving it."""

from collections.abc import Iterable
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from statistics import mode
from typing import Annotated, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import house
from decklog.domain.scene import Line
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.convoy.model import (
    KNOTS_TO_THE_INCH,
    YARDS_TO_THE_INCH,
    ConvoyTable,
    Ship,
    State,
    yards_at,
)
from decklog.domain.systems.convoy.rules.victory import with_points_for
from decklog.domain.systems.convoy.scenario import AXIS
from decklog.domain.words import counted, loosely

CONVOY = "convoy"
"""In `steer`, stands for every merchantman that has yet to move."""
TURN_STEP = 15
"""Turns are offered in steps of so many degrees."""

MOVEMENT = Rule(
    "Movement",
    id="convoy.movement",
    published=f"An inch is {YARDS_TO_THE_INCH} yards. Move an inch for {KNOTS_TO_THE_INCH} knots.",
)


class Run(Frozen):
    """One ship's place on the table, and how she came to it."""

    ship: str
    to: Point
    heading: int
    turning: int
    pace: int


def yet_to_move(side: str, state: State) -> list[Ship]:
    steered = state.fight.steered
    return [ship for ship in state.on_table(side) if ship.name not in steered and ship.best_pace]


def run_of(ship: Ship, turn: int, pace: int) -> Run:
    """Where she ends up, as far as her damage lets her obey."""
    turn = turn if ship.forced_turn is None else ship.forced_turn
    heading = (ship.heading + turn) % 360
    to = ship.position.moved(heading, min(pace, ship.best_pace))
    return Run(ship.name, to, heading, turn, pace)


def _move(moves: Iterable[Run], table: ConvoyTable) -> None:
    """House: a ship that leaves the table is out of the action."""
    if runs := tuple(moves):
        table.declare(Moved(runs))
    for run in runs:
        if not table.state.area.holds(run.to):
            table.declare(Withdrew(run.ship, Departure.LEFT_TABLE))


def placed(runs: Iterable[Run], state: State) -> State:
    """The state with each ship at the end of her run."""

    def after(run: Run) -> Ship:
        ship = state.ships[run.ship]
        return ship.but(
            wake=ship.at, at=run.to, heading=run.heading, turning=run.turning, pace=run.pace
        )

    return state.with_units(*map(after, runs))


class Steer(kit.GameOrder, tag="steer"):
    """Move one ship, or the convoy. A negative turn is to port; a course is a compass bearing."""

    routine = True
    ship: Name
    turn: int = 0
    course: Annotated[int, Meta(ge=0, le=360)] | None = None
    knots: Decimal | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        """Ships that cannot turn have an offer of their own, since they can still change speed."""
        movers = sorted(yet_to_move(side, view), key=lambda ship: ship.is_merchant)
        most = view.scenario.house.greatest_turn // TURN_STEP * TURN_STEP
        free = [ship.name for ship in movers if ship.forced_turn is None]
        yield cls.candidate(ship=[CONVOY, *free], turn=list(range(-most, most + 1, TURN_STEP)))
        yield cls.candidate(ship=[ship.name for ship in movers if ship.name not in free])

    def form(self, view: State, side: str) -> kit.Form:
        guide = self._ships(view, side)[0]
        if self.course is not None:
            yield OrderField("course", "Course", unit="degrees", now=f"{guide.heading:03}°")
        elif self.ship == CONVOY or guide.forced_turn is None:
            most = view.scenario.house.greatest_turn // TURN_STEP * TURN_STEP
            turns = sorted({*range(-most, most + 1, TURN_STEP), self.turn})
            words = {turn: turn_in_words(turn) if turn else "Straight on" for turn in turns}
            yield OrderField("turn", "Helm", turns, now=f"on {guide.heading:03}°", words=words)
        best = self._best_knots(view, side)
        usual = min(_knots(self._pace(view)), best) if self.knots is None else self.knots
        yield OrderField("knots", "Speed", unit=f"knots, up to {figure(best)}", value=figure(usual))

    def as_she_goes(self, view: State, side: str) -> Self:
        """The order with the speed that she is making now."""
        pace = mode(min(ship.pace, ship.best_pace) for ship in self._ships(view, side))
        return self.but(knots=Decimal(figure(min(_knots(pace), self._best_knots(view, side)))))

    def warning(self, view: State, side: str) -> str:
        gone = [run.ship for run in self._runs(view, side) if not view.area.holds(run.to)]
        who = gone[0] if len(gone) == 1 else counted(len(gone), "ship")
        return f"This takes {who} off the table, and out of the action. Go on?" if gone else ""

    def outlook(self, view: State, side: str) -> Outlook:
        runs = self._runs(view, side)
        heading, pace = mode((r.heading, min(r.pace, view[r.ship].best_pace)) for r in runs)
        who = "The convoy" if self.ship == CONVOY else self.ship
        return Outlook(
            f"{who}: course {heading:03}°, {figure(_knots(pace))} knots.",
            [Line((view[run.ship].position, run.to), "course") for run in runs],
        )

    def check(self, view: State, side: str) -> Self:
        if self.course is not None and self.turn:
            raise Refused("Give a turn or a course, but not both.")
        if self.knots is not None and self.knots < 0:
            raise Refused("Ships do not go astern: the speed must be 0 knots or more.")
        if loosely(self.ship) == CONVOY:
            order, turn = self.but(ship=CONVOY), self.turn
        else:
            ship = view.own(self.ship, side)
            turn = self.turn if self.course is None else turn_between(ship.heading, self.course)
            _check_helm(ship, turn, view)
            order = self.but(ship=ship.name)
        if not order._ships(view, side):
            raise Refused("You have no merchantman left to move.")
        if abs(turn) > (most := view.scenario.house.greatest_turn):
            raise Refused(
                f"A ship turns up to {most}° in a move, and this is {turn_in_words(turn)}."
            )
        if self.knots is not None:
            best = order._best_knots(view, side)
            if self.knots * 100 > round(best * 100):
                who = "The convoy" if order.ship == CONVOY else order.ship
                raise Refused(f"{who} can make only {figure(best)} knots.")
        return order

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        _move(self._runs(table.state, side), table)

    def in_words(self) -> str:
        helm = turn_in_words(self.turn) if self.turn else "straight on"
        helm = helm if self.course is None else f"on course {self.course:03}°"
        speed = "" if self.knots is None else f" at {figure(self.knots)} knots"
        return f"steer {'the convoy' if self.ship == CONVOY else self.ship} {helm}{speed}"

    def _runs(self, state: State, side: str) -> list[Run]:
        most, pace = state.scenario.house.greatest_turn, self._pace(state)

        def turn_of(ship: Ship) -> int:
            if self.course is None:
                return self.turn
            return max(-most, min(most, turn_between(ship.heading, self.course)))

        return [run_of(ship, turn_of(ship), pace) for ship in self._ships(state, side)]

    def _pace(self, state: State) -> int:
        if self.knots is not None:
            return yards_at(self.knots)
        return state.convoy_pace() if self.ship == CONVOY else yards_at(state[self.ship].knots)

    def _best_knots(self, state: State, side: str) -> Fraction:
        return max(ship.best_knots for ship in self._ships(state, side))

    def _ships(self, state: State, side: str) -> list[Ship]:
        if self.ship == CONVOY:
            return [ship for ship in yet_to_move(side, state) if ship.is_merchant]
        return [state[self.ship]]


def _knots(pace: int) -> Fraction:
    return Fraction(pace * KNOTS_TO_THE_INCH, YARDS_TO_THE_INCH)


def _check_helm(ship: Ship, turn: int, state: State) -> None:
    if not ship.type.is_surface_ship:
        raise Refused(f"{ship.name} is not steered: the dice pick her target.")
    if ship.name in state.fight.steered:
        raise Refused(f"{ship.name} has already moved.")
    if not ship.best_pace:
        raise Refused(f"{ship.name} is stopped.")
    if turn and ship.forced_turn not in (None, turn):
        cause = "conning tower is out" if ship.damage.rudder is None else "rudder is jammed"
        raise Refused(f"{ship.name} cannot be steered: her {cause}.")


class Move(kit.GameOrder, tag="move"):
    """Finish moving. Ships that you have not steered hold their course and speed."""

    ends_step = True
    wording = "finish moving"

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        _move((run_of(ship, 0, ship.pace) for ship in yet_to_move(side, table.state)), table)


class Moved(kit.GameFact, tag="convoy.moved"):
    runs: tuple[Run, ...]

    def apply(self, state: State) -> State:
        steered = (*state.fight.steered, *(run.ship for run in self.runs))
        return placed(self.runs, state).with_action(steered=steered, shooting=())

    def tell(self, before: State) -> Telling:
        if len(self.runs) != 1:
            return Telling(f"{counted(len(self.runs), 'ship')} steam on.")
        run = self.runs[0]
        yards = round(before[run.ship].position.range_to(run.to), -1)
        text = f"{run.ship} runs {yards:,} yards on {run.heading:03}°"
        ship = before[run.ship].but(at=run.to)
        if (enemy := before.nearest_enemy(ship)) and not before.scenario.options.estimate_range:
            text += f", to {ship.range_to(enemy):,} yards from {enemy.name}"
        return Telling(f"{text}.", Weight.RESULT)


class Departure(StrEnum):
    LEFT_TABLE = "left-table"
    DRIVEN_OFF = "driven-off"
    SPENT = "spent"


class Withdrew(kit.GameFact, tag="convoy.withdrew"):
    ship: str
    why: Departure
    points: int = 0
    by: str = ""

    def apply(self, state: State) -> State:
        return with_points_for(state[self.ship].but(withdrawn=True), self.points, state)

    def tell(self, before: State) -> Telling:
        name = self.ship
        if self.why is Departure.DRIVEN_OFF:
            text = f"{self.by} drives off {name}." if self.by else f"{name} is driven off."
            return Telling(text, Weight.NEWS)
        if self.why is Departure.SPENT:
            return Telling(f"{name} turns for home.", Weight.RESULT)
        if before[name].side == AXIS:
            return Telling(f"{name} leaves the action.", Weight.NEWS)
        return Telling(f"{name} gets clear of the action.", Weight.RESULT)


def figure(number: Fraction | Decimal) -> str:
    """A number to two decimal places at most, as in `9` or `6.75`."""
    return f"{Decimal(round(number * 100)) / 100:f}"


def inches(yards: int) -> str:
    return f"{figure(Fraction(yards, YARDS_TO_THE_INCH))}″"


def turn_in_words(turn: int) -> str:
    return f"{abs(turn)}° to {'port' if turn < 0 else 'starboard'}"


@kit.printed_with(MOVEMENT)
def _table_and_turning(view: State) -> kit.Passages:
    numbers = view.scenario.house
    yield house(
        f"The table is {inches(numbers.table_width)} by {inches(numbers.table_depth)}. Turn "
        f"first, up to {numbers.greatest_turn}°, and then run straight."
    )
