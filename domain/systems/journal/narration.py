"""Journal facts and orders in words."""

from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.journal import model
from decklog.domain.systems.journal.map import in_words
from decklog.domain.words import listed, sentence


def turn_title(turn: int, heading: str) -> str:
    return f"Turn {turn}: {heading}" if heading else f"Turn {turn}"


def order_in_words(order: Order) -> str:
    if isinstance(order, model.PlaceCounter | model.CounterOrder):
        return f"{order.kind} {order.counter}"
    return "begin the next turn" if isinstance(order, model.NextTurn) else "end the campaign"


def tell(before: model.State, fact: Fact) -> Telling:
    def where(square: str) -> str:
        return in_words(square, before.scenario)

    match fact:
        case model.PositionTaken(counters=()):
            return Telling("No counter is set out here.")
        case model.PositionTaken():
            placed = (f"{c.name}{' hidden' * c.hidden} at {where(c.at)}" for c in fact.counters)
            text = f"The map starts with {listed(placed)}."
        case model.Placed(counter=counter):
            text = f"{counter.name} is placed at {where(counter.at)}{', hidden' * counter.hidden}."
        case model.Moved(counter=counter):
            text = f"{counter.name} moves from {where(fact.start)} to {where(counter.at)}."
        case model.Marked(counter=counter) if counter.remarks:
            text = f"{counter.name} is marked “{counter.remarks}”."
        case model.Marked(counter=counter):
            text = f"The mark on {counter.name} is rubbed out."
        case model.Revealed(counter=counter):
            text = f"{counter.name} is revealed at {where(counter.at)}."
        case model.Removed(counter=counter):
            text = f"{counter.name} is removed from {where(counter.at)}."
        case model.TurnBegun():
            return Telling(sentence(turn_title(fact.turn, fact.heading)))
        case model.Ended(result=result):
            text = sentence(f"The campaign ends: {result}" if result else "The campaign ends")
        case _:
            raise TypeError(f"{fact.kind} is not a journal fact")
    return Telling(text, Weight.NEWS)
