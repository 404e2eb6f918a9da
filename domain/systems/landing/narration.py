"""A landing in words."""

from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.landing import facts, orders
from decklog.domain.systems.landing.fighting import weapon_name
from decklog.domain.systems.landing.state import State, Unit, place
from decklog.domain.systems.landing.victory import score
from decklog.domain.words import counted, side_title


def situation(view: State) -> str:
    if view.over:
        return "The action is over."
    return f"Move {view.move} of {view.house.moves}: the {side_title(view.side)} side's turn."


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
        return counted(before[unit.name].men - unit.men, "man")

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
            return Telling(
                f"{fact.joiner} joins {unit.name}: {counted(unit.men, 'man')}.", Weight.RESULT
            )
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
            taken = f" with {counted(before[loser.name].men, 'man')}" * bool(before[loser.name].men)
            text = f"{loser.name} yields to {winner.name}{taken}{prize}."
            return Telling(text, Weight.NEWS)
        case facts.TurnBegun():
            return Telling(situation(before.but(move=fact.move, side=fact.side)))
        case facts.Ended():
            return Telling(score(before.but(over=True, winner=fact.winner)).lines[0], Weight.NEWS)
    return Telling("The action is taken up part-way.", Weight.RESULT)
