"""What players can record: counters that come, move and go, and the turns. Nothing is forbidden."""

from itertools import count
from typing import Self

from decklog.domain import kit
from decklog.domain.chance.table import Table
from decklog.domain.errors import Refused
from decklog.domain.log.lanes import OPEN, PLAYER
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField, Telling, Weight
from decklog.domain.systems.journal.map import in_words, ring_round, square_at, squares
from decklog.domain.systems.journal.model import Counter, Remark, State
from decklog.domain.words import find_name, loosely, sentence


class CounterFact(kit.GameFact):
    """Something that has happened to a counter, which is given as it now is."""

    weight = Weight.NEWS
    counter: Counter

    def apply(self, state: State) -> State:
        return state.with_counter(self.counter)

    def where(self, state: State) -> str:
        return in_words(self.counter.at, state.scenario)


class CounterOrder(kit.GameOrder):
    """An order for a counter that is on the map. It is as secret as the counter is."""

    wording = "{kind} {counter}"
    routine = True
    counter: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(counter=kit.Legal(view.seen_by(side)))

    def check(self, view: State, side: str) -> Self:
        names = view.seen_as(self.counter, side) or view.seen_by(side)
        return self.but(counter=find_name(self.counter, names, "counter"))

    def meant(self, view: State, side: str) -> Counter:
        return view.seen_as(self.counter, side)[self.counter]

    def lane(self, view: State, side: str) -> str:
        return self.meant(view, side).lane

    def carry_out(self, side: str, table: Table[State]) -> None:
        fact = self.result(self.meant(table.state, side))
        table.declare(fact, lane=self.lane(table.state, side))

    def result(self, counter: Counter) -> CounterFact:
        raise NotImplementedError


def free_name(view: State, side: str) -> str:
    """The first of "Counter 1", "Counter 2" and so on that the side sees no counter with."""
    taken = set(map(loosely, view.seen_by(side)))
    return next(name for n in count(1) if loosely(name := f"Counter {n}") not in taken)


def _square_menu(name: str, label: str, view: State) -> OrderField:
    """The named places come first."""
    named = {place.at: in_words(place.at, view.scenario) for place in view.scenario.places}
    return OrderField(name, label, [*dict.fromkeys((*named, *squares(view.scenario)))], words=named)


class PlaceCounter(kit.GameOrder, tag="place"):
    """Put a new counter on a square, or at a named place."""

    label = "Place a counter"
    wording = "place {counter}"
    counter: Name
    at: Name
    hidden: bool = False

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(counter=free_name(view, side), at=kit.Legal(squares(view.scenario)))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("counter", "Its name", control="text")
        yield _square_menu("at", "Its square", view)
        if side != PLAYER:
            yield OrderField("hidden", "Hide it from the other sides")

    def outlook(self, view: State, side: str) -> Outlook:
        text = f"It goes on {in_words(self.at, view.scenario)}"
        secret = ", where only your side will see it" if self.hidden else ""
        return Outlook(f"{text}{secret}.", [ring_round(self.at, view.scenario)])

    def check(self, view: State, side: str) -> Self:
        if twin := view.name_like(self.counter, side):
            raise Refused(f'There is already a counter called "{twin}".')
        if self.hidden and side == PLAYER:
            raise Refused("This journal has no sides, so there is no one to hide it from.")
        return self.but(at=square_at(self.at, view.scenario))

    def lane(self, view: State, side: str) -> str:
        return side if self.hidden else OPEN

    def carry_out(self, side: str, table: Table[State]) -> None:
        counter = Counter(self.counter, self.at, "" if side == PLAYER else side, self.hidden)
        table.declare(Placed(counter), lane=counter.lane)


class Placed(CounterFact, tag="journal.placed"):
    def tell(self, before: State) -> str:
        how = ", hidden" if self.counter.hidden else ""
        return f"{self.counter.name} is placed at {self.where(before)}{how}."


class MoveCounter(CounterOrder, tag="move"):
    """Move a counter."""

    to: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        counters, places = kit.Legal(view.seen_by(side)), kit.Legal(squares(view.scenario))
        yield cls.candidate(counter=counters, to=places)

    def form(self, view: State, side: str) -> kit.Form:
        yield _square_menu("to", "To", view)

    def check(self, view: State, side: str) -> Self:
        return super().check(view, side).but(to=square_at(self.to, view.scenario))

    def result(self, counter: Counter) -> CounterFact:
        return Moved(counter.but(at=self.to), counter.at)


class Moved(CounterFact, tag="journal.moved"):
    start: str

    def tell(self, before: State) -> str:
        way = f"from {in_words(self.start, before.scenario)} to {self.where(before)}"
        return f"{self.counter.name} moves {way}."


class MarkCounter(CounterOrder, tag="mark"):
    """Write on a counter: its strength, say, or its damage."""

    label = "Write on it"
    text: Remark = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(counter=kit.Legal(view.seen_by(side)), text="damaged")

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("text", "Remarks")

    def result(self, counter: Counter) -> CounterFact:
        return Marked(counter.but(remarks=self.text))


class Marked(CounterFact, tag="journal.marked"):
    def tell(self, before: State) -> str:
        name, mark = self.counter.name, self.counter.remarks
        return f"{name} is marked “{mark}”." if mark else f"The mark on {name} is rubbed out."


class RevealCounter(CounterOrder, tag="reveal"):
    """Show one of your hidden counters to everyone."""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(counter=kit.Legal(n for n, c in view.seen_by(side).items() if c.hidden))

    def check(self, view: State, side: str) -> Self:
        order = super().check(view, side)
        if not order.meant(view, side).hidden:
            raise Refused(f"{order.counter} is not hidden.")
        return order

    def lane(self, view: State, side: str) -> str:
        return OPEN

    def result(self, counter: Counter) -> CounterFact:
        return Revealed(counter.but(hidden=False))


class Revealed(CounterFact, tag="journal.revealed"):
    def tell(self, before: State) -> Telling:
        text = f"{self.counter.name} is revealed at {self.where(before)}."
        return Telling(text, Weight.NEWS, mark="contact")


class RemoveCounter(CounterOrder, tag="remove"):
    """Take a counter off the map."""

    label = "Take off the map"

    def result(self, counter: Counter) -> CounterFact:
        return Removed(counter)


class Removed(CounterFact, tag="journal.removed"):
    def apply(self, state: State) -> State:
        return state.without(self.counter)

    def tell(self, before: State) -> Telling:
        text = f"{self.counter.name} is removed from {self.where(before)}."
        return Telling(text, Weight.NEWS, mark="loss")


class NextTurn(kit.GameOrder, tag="turn"):
    """Begin the next turn, with a title if you like."""

    wording = "begin the next turn"
    routine = True
    title: Remark = ""

    def carry_out(self, side: str, table: Table[State]) -> None:
        table.declare(TurnBegun(table.state.turn + 1, self.title))


class TurnBegun(kit.Update, tag="journal.turn-begun"):
    turn: int
    heading: str = ""

    def tell(self, before: State) -> str:
        return sentence(self.apply(before).title)


class End(kit.GameOrder, tag="end"):
    """End the campaign for good, and open its secrets."""

    wording = "end the campaign"
    routine = True
    result: Remark = ""

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("result", "How it ended, if you wish to say")

    def warning(self, view: State, side: str) -> str:
        return "End the campaign for good, and open its secrets?"

    def carry_out(self, side: str, table: Table[State]) -> None:
        table.declare(Ended(self.result))


class Ended(kit.Update, tag="journal.ended"):
    result: str

    def tell(self, before: State) -> Telling:
        text = f"The campaign ends: {self.result}" if self.result else "The campaign ends"
        return Telling(sentence(text), Weight.NEWS)
