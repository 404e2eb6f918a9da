"""Sea cards: laying them, hiding the attackers under them, and moving them."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Annotated, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, heading_of, step
from decklog.domain.errors import Refused
from decklog.domain.system import Name, Offer, OrderField, Rule, Telling
from decklog.domain.systems.approaches.model import (
    LETTERS,
    Card,
    Hidden,
    Phase,
    SeaTable,
    State,
    read_direction,
    read_square,
    square_name,
)
from decklog.domain.systems.approaches.scenario import AXIS
from decklog.domain.words import counted, find_name, listed

CLEAR_OF_THE_CONVOY = 6

SEA_CARDS = Rule(
    "Sea cards",
    id="approaches.sea-card",
    published=f"Attackers hide under cards, laid at least {CLEAR_OF_THE_CONVOY} from the convoy's "
    "edge. A spotted card shows a vessel on the surface, or nothing. After nothing it stays, until "
    "ASDIC finds a decoy or a boat at periscope depth.",
    ruling="A card hides one vessel. Firing reveals her.",
)


def open_water(state: State) -> list[Point]:
    """The squares on which a card may yet be laid."""
    xs, ys = range(CLEAR_OF_THE_CONVOY, state.scenario.length), range(state.scenario.width)
    taken = {card.at for card in state.cards}
    return [
        at for at in map(Point._make, product(xs, ys)) if not (state.is_land(at) or at in taken)
    ]


def yet_to_drift(state: State) -> list[Card]:
    return [card for card in state.cards if card.letter not in state.turn.drifted]


def free_letters(state: State) -> list[str]:
    """The letters of the cards with nothing under them."""
    return [card.letter for card in state.cards if not state.under(card.letter)]


def yet_to_hide(state: State) -> list[str]:
    return [listing.name for listing in state.unseen() if not state.hiding_place(listing.name)]


def deal(view: State, side: str, random: Random) -> State:
    """Hides the attackers afresh. A card that has shown nothing can hide only a submerged boat."""
    if side == AXIS:
        return view
    cards, dealt = random.sample(view.cards, len(view.cards)), []
    for listing in sorted(view.unseen(), key=lambda v: view.class_of(v).submarine):
        submerged = view.class_of(listing).submarine
        if card := next((card for card in cards if submerged or not card.blank), None):
            cards.remove(card)
            dealt.append(Hidden(listing.name, card.letter, submerged))
    return view.but(hidden=tuple(dealt))


def _check_water(at: Point, state: State) -> None:
    if not state.is_water(at):
        raise Refused(
            f"{square_name(at)} is {'land' if state.is_on_board(at) else 'off the board'}."
        )


def _letter(typed: str, state: State) -> str:
    return find_name(typed, (card.letter for card in state.cards), "card")


def _places(cards: tuple[Card, ...]) -> str:
    return ", ".join(f"{card.letter} on {square_name(card.at)}" for card in cards)


class Lay(kit.GameOrder, tag="lay"):
    """Lay sea cards on these squares. They are lettered in turn."""

    wording = "lay sea cards"
    routine = True
    at: Annotated[tuple[Name, ...], Meta(min_length=1)]

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        """The example is a few squares, scattered over the far two-thirds of the board."""
        water = open_water(view)
        spread = water[len(water) // 3 :: 37][: min(6, view.scenario.cards - len(view.cards))]
        if spread:
            yield cls.candidate(at=tuple(map(square_name, spread)))

    def form(self, view: State, side: str) -> kit.Form:
        squares = list(map(square_name, open_water(view)))
        yield OrderField("at", "On square (east-north)", squares, control="menu")

    def check(self, view: State, side: str) -> Self:
        squares, taken = list(map(read_square, self.at)), {card.at for card in view.cards}
        if len(squares) > (left := view.scenario.cards - len(view.cards)):
            raise Refused(f"You have {counted(left, 'card')} left to lay, not {len(squares)}.")
        for at in squares:
            _check_water(at, view)
            if at.x < CLEAR_OF_THE_CONVOY:
                raise Refused(
                    f"{square_name(at)} is {at.x} from the convoy's edge. "
                    f"A card starts at least {CLEAR_OF_THE_CONVOY}."
                )
            if at in taken:
                raise Refused(f"There is already a card on {square_name(at)}.")
            taken.add(at)
        return self.but(at=tuple(map(square_name, squares)))

    def carry_out(self, side: str, table: SeaTable) -> None:
        letters = LETTERS[len(table.state.cards) :]
        table.declare(CardsLaid(tuple(map(Card, letters, map(read_square, self.at)))))


class CardsLaid(kit.GameFact, tag="approaches.cards-laid"):
    cards: tuple[Card, ...]

    def apply(self, state: State) -> State:
        return state.with_cards(*self.cards)

    def tell(self, before: State) -> str:
        return f"Sea cards are laid: {_places(self.cards)}."


class Hide(kit.GameOrder, tag="hide"):
    """Secretly put a vessel under a card. A submarine is submerged unless you say otherwise."""

    label = "Hide under a card"
    wording = "{vessel} to hide"
    secret = True
    routine = True
    vessel: Name
    card: Name
    surfaced: bool = False

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        names = dict.fromkeys([*yet_to_hide(view), *(listing.name for listing in view.unseen())])
        yield cls.candidate(vessel=list(names), card=free_letters(view), surfaced=[False, True])

    def form(self, view: State, side: str) -> kit.Form:
        hidden = view.hiding_place(self.vessel)
        yield OrderField("card", "Under card", now=hidden.card if hidden else "")
        if self._is_submarine(view):
            yield OrderField("surfaced", "On the surface")

    def check(self, view: State, side: str) -> Self:
        name = find_name(self.vessel, (listing.name for listing in view.unseen()), "attacker")
        order = self.but(vessel=name, card=_letter(self.card, view))
        if (other := view.under(order.card)) and other.vessel != name:
            raise Refused(f"{other.vessel} is already under card {order.card}.")
        return order if order._is_submarine(view) else order.but(surfaced=True)

    def _is_submarine(self, view: State) -> bool:
        return any(v.name == self.vessel and view.class_of(v).submarine for v in view.unseen())

    def carry_out(self, side: str, table: SeaTable) -> None:
        table.declare(Assigned(Hidden(self.vessel, self.card, not self.surfaced)), lane=AXIS)


class Assigned(kit.GameFact, tag="approaches.assigned"):
    hidden: Hidden

    def apply(self, state: State) -> State:
        others = (hidden for hidden in state.hidden if hidden.vessel != self.hidden.vessel)
        return state.but(hidden=(*others, self.hidden))

    def tell(self, before: State) -> str:
        how = ", submerged" if self.hidden.submerged else ""
        return f"{self.hidden.vessel} hides under card {self.hidden.card}{how}."


class Drift(kit.GameOrder, tag="drift"):
    """Move sea cards one square, in a direction such as NW."""

    wording = "move sea cards"
    routine = True
    cards: Annotated[tuple[Name, ...], Meta(min_length=1)]
    direction: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for card in yet_to_drift(view)[:1]:
            yield cls.candidate(cards=(card.letter,), direction=list(COMPASS))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("cards", "Cards", [card.letter for card in yet_to_drift(view)])
        yield OrderField("direction", "Towards", COMPASS)

    def check(self, view: State, side: str) -> Self:
        direction = read_direction(self.direction)
        letters = tuple(dict.fromkeys(_letter(typed, view) for typed in self.cards))
        for letter in letters:
            if letter in view.turn.drifted:
                raise Refused(f"Card {letter} has moved in this turn.")
            _check_water(step(view.card(letter).at, heading_of(direction)), view)
        return self.but(cards=letters, direction=direction)

    def carry_out(self, side: str, table: SeaTable) -> None:
        heading, cards = heading_of(self.direction), map(table.state.card, self.cards)
        table.declare(CardsDrifted(tuple(card.but(at=step(card.at, heading)) for card in cards)))


def drifts(card: Card, state: State) -> dict[Point, Drift]:
    """For each square that a card may move to now, the order that takes it there."""
    ways = () if card.letter in state.turn.drifted else COMPASS
    ends = {step(card.at, heading_of(way)): Drift((card.letter,), way) for way in ways}
    return {at: order for at, order in ends.items() if state.is_water(at)}


def offers_to_drift(card: Card, state: State) -> Iterator[Offer]:
    if orders := list(drifts(card, state).values()):
        ways = {"direction": [order.direction for order in orders]}
        yield Offer(orders[0], Drift.help(), ways, "Move it with others")


class CardsDrifted(kit.GameFact, tag="approaches.cards-drifted"):
    cards: tuple[Card, ...]

    def apply(self, state: State) -> State:
        drifted = (*state.turn.drifted, *(card.letter for card in self.cards))
        return state.with_cards(*self.cards).then(drifted=drifted)

    def tell(self, before: State) -> Telling:
        return Telling(f"Cards move: {_places(self.cards)}.")


class Ready(kit.GameOrder, tag="ready"):
    """Finish with the sea cards."""

    ends_step = True

    def check(self, view: State, side: str) -> None:
        if view.turn.step is Phase.SET_UP and (left := yet_to_hide(view)):
            raise Refused(f"Every vessel must be under a card. Hide {listed(left)}.")
