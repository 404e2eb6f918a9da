"""A landing in words, in a picture and on a record sheet."""

from decklog.domain import scene as s
from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Score, Telling, Weight
from decklog.domain.systems.landing import facts, orders
from decklog.domain.systems.landing.fighting import weapon_name
from decklog.domain.systems.landing.state import INCH, SHIP_LENGTH, State, Unit, place, set_out
from decklog.domain.systems.landing.wording import objective
from decklog.domain.words import counted, side_title

_FOOT = 12 * INCH


def situation(state: State) -> str:
    if state.over:
        return "The action is over."
    return f"Move {state.move} of {state.house.moves}: the {side_title(state.side)} side's turn."


def score(state: State) -> Score:
    name = objective(state)
    counts = ", ".join(
        f"{side_title(side)} {state.at_the_objective(side)}" for side in state.scenario.sides
    )
    start = set_out(state.scenario)
    losses = {
        f"{side} men lost": start.men(side) - state.men(side) for side in state.scenario.sides
    }
    if not state.over:
        line = f"Men at {name}: {counts}. The side with more there at the end wins."
        return Score((line,), None, losses)
    verdict = f"The {side_title(state.winner)} side wins." if state.winner else "It is a draw."
    return Score((f"{verdict} Men at {name}: {counts}.",), state.winner or "draw", losses)


def order_in_words(order: Order) -> str:
    match order:
        case orders.Move():
            return f"move {order.unit}"
        case orders.Fire():
            return f"fire {order.unit} at {order.target}"
        case orders.PutAshore():
            return f"land men from {order.unit}"
        case orders.Join():
            return f"join {order.unit} to {order.into}"
    return "end the turn"


def tell(before: State, fact: Fact) -> Telling:
    def dead(unit: Unit) -> str:
        return _men(before[unit.name].men - unit.men)

    match fact:
        case facts.Moved(unit=unit):
            return Telling(
                f"{unit.name} {'sails' if unit.ship else 'marches'} to {place(unit.at)}."
            )
        case facts.Landed():
            first = all(unit.ship for unit in before.of(fact.ship.side))
            text = f"{fact.ship.name} lands {dead(fact.ship)}."
            return Telling(text, Weight.NEWS if first else Weight.RESULT)
        case facts.Joined(unit=unit):
            return Telling(f"{fact.joiner} joins {unit.name}: {_men(unit.men)}.", Weight.RESULT)
        case facts.Fired(target=target):
            holes = target.holes - before[target.name].holes
            end = "and she sinks" if target.sunk else f"leaving {target.men or 'none'}"
            harm = f"{counted(holes, 'hole')}, " * bool(holes) + f"{dead(target)} lost, {end}"
            harm = "no effect" if target == before[target.name] else harm
            weapon = weapon_name(fact.weapon, before)
            text = f"{fact.firer.name} uses {weapon} on {target.name}: {harm}."
            return Telling(text, Weight.RESULT if target.men else Weight.NEWS)
        case facts.Fought(attacker=ours, defender=theirs):
            text = f"Hand to hand, {ours.name} loses {dead(ours)} and {theirs.name} {dead(theirs)}."
            return Telling(text, Weight.RESULT if ours.men and theirs.men else Weight.NEWS)
        case facts.Yielded(winner=winner, loser=loser):
            prize = f", and changes hands with a prize crew of {loser.men}" * bool(loser.men)
            taken = f" with {_men(before[loser.name].men)}" * bool(before[loser.name].men)
            text = f"{loser.name} yields to {winner.name}{taken}{prize}."
            return Telling(text, Weight.NEWS)
        case facts.TurnBegun():
            return Telling(situation(before.but(move=fact.move, side=fact.side)))
        case facts.Ended():
            return Telling(score(before.but(over=True, winner=fact.winner)).lines[0], Weight.NEWS)
    return Telling("The action is taken up part-way.", Weight.RESULT)


def scene(state: State) -> s.Scene:
    (width, depth), objective = state.area, state.scenario.objective
    ring = tuple(
        state.goal.moved(bearing, objective.radius * INCH) for bearing in range(0, 360, 10)
    )
    board: tuple[s.Shape, ...] = (
        s.Region(((Point(0, 0), Point(width, 0), Point(width, depth), Point(0, depth)),), "land"),
        s.Region((state.water.corners,), "water"),
        *(s.Line((Point(x, 0), Point(x, depth)), "grid") for x in range(_FOOT, width, _FOOT)),
        *(s.Line((Point(0, y), Point(width, y)), "grid") for y in range(_FOOT, depth, _FOOT)),
        s.Region((ring,), "objective"),
        s.Text(state.goal.moved(0, (objective.radius + 2) * INCH), objective.name),
    )
    units: tuple[s.Shape, ...] = (
        *(s.Line(shot, "gunfire") for shot in state.shots),
        *(_shape(u, state) for u in state.units),
    )
    focus = s.around([*ring, *(unit.at for unit in state.units if unit.men)])
    first, second = state.scenario.sides
    key = f"Each square is a foot. Blue is {side_title(first)}, and red {side_title(second)}. "
    key += f"The wind is from {state.scenario.wind_from:03}°."
    return s.Scene(width, depth, board, units, focus, key)


def sheet(state: State) -> s.Sheet:
    def row(u: Unit) -> tuple[str, ...]:
        kind = "wreck" if u.sunk else "ship" if u.ship else "battery" if u.cannon else "troops"
        counts = (str(u.men), str(u.cannon or ""), str(u.holes or ""))
        return u.side, u.name, kind, *counts, place(u.at), ", ".join(dict.fromkeys(u.done))

    columns = ("Side", "Name", "Is", "Men", "Cannon", "Holes", "Inches east, north", "This turn")
    return s.Sheet("Units", columns, tuple(sorted(map(row, state.units))))


def _shape(unit: Unit, state: State) -> s.Unit:
    side, label = (
        state.scenario.sides.index(unit.side),
        f"{unit.name} ({unit.men})" * bool(unit.men),
    )
    if not unit.ship:
        return s.Unit(
            unit.at, 2 * INCH, "garrison" if unit.cannon else "counter", side, unit.name, label
        )
    hurt: s.Condition = (
        "lost" if unit.sunk else "damaged" if unit.holes or not unit.men else "sound"
    )
    return s.Unit(unit.at, SHIP_LENGTH, "capital-ship", side, unit.name, label, unit.heading, hurt)


def _men(number: int) -> str:
    return counted(number, "man", "men")
