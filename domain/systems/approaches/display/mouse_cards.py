"""Laying the sea cards with a mouse, hiding the attackers under them, and moving them."""

from collections.abc import Iterator, Sequence
from random import Random

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance, heading_to, step
from decklog.domain.map_input import Button, Choice, Prompt
from decklog.domain.offers import Offer, Order
from decklog.domain.scene import Spot
from decklog.domain.systems.approaches import automaton, chart
from decklog.domain.systems.approaches.model import State, direction_of, square_name
from decklog.domain.systems.approaches.rules import sea_cards
from decklog.domain.systems.approaches.rules.sea_cards import Drift, Hide, Lay, Ready
from decklog.domain.words import counted

_CLOSE_ENOUGH = 3
"""A card that is this near to a merchantman does not close on the convoy with the rest."""


def setting_up(view: State, offers: Sequence[Offer]) -> Prompt:
    """No button hides the vessels, since the enemy could work out what it had chosen."""
    begin = next((offer for offer in offers if isinstance(offer.order, Ready)), None)
    lay = next((offer for offer in offers if isinstance(offer.order, Lay)), None)
    if lay is None:
        if waiting := sea_cards.yet_to_hide(view):
            return Prompt(f"Click the card that {waiting[0]} is to hide under.")
        return Prompt("All are hidden, but you may click a vessel to move her.", begin)
    water, left = sea_cards.open_water(view), view.scenario.cards - len(view.cards)
    spread = automaton.attack(view, Random(0))
    rest = Button("Lay the rest for me", (spread,), "Scatter them along the convoy's way.")
    one = lay.but(order=Lay((square_name(water[0]),)), label="Lay a card by its square")
    return Prompt(
        f"Click the shaded sea to lay a card: you have {counted(left, 'card')} left.",
        rest if view.cards else rest.but(label="Lay them for me"),
        [begin] if begin else [],
        [one],
        [chart.reach(water)],
    )


def laid(at: Point, view: State) -> Order | None:
    if len(view.cards) >= view.scenario.cards:
        return None
    square = chart.nearest(sea_cards.open_water(view), at) or chart.square_at(at)
    return Lay((square_name(square),)) if min(square) >= 0 else None


def hiding(name: str, view: State, offers: Sequence[Offer]) -> Prompt:
    others: list[Choice] = [offer.but(label="Choose her card by letter") for offer in offers]
    listing = next(listing for listing in view.unseen() if listing.name == name)
    if (hidden := view.hiding_place(name)) and view.class_of(listing).submarine:
        label = "Start on the surface" if hidden.submerged else "Start submerged"
        others.insert(0, Button(label, (Hide(name, hidden.card, hidden.submerged),)))
    free = (view.card(letter).at for letter in sea_cards.free_letters(view))
    marks = [Spot(chart.centre(at), 66, "choice") for at in free]
    return Prompt(f"Click the card that {name} is to hide under.", others=others, marks=marks)


def hidden_under(other: str, name: str, view: State) -> Order | None:
    """Hides the vessel under a free card. With none selected, it is the next vessel to hide."""
    card, name = view.card_of(other), name or next(iter(sea_cards.yet_to_hide(view)), "")
    if not (card and name) or view.under(card.letter):
        return None
    was = view.hiding_place(name)
    return Hide(name, card.letter, bool(was and not was.submerged))


def moving(view: State, offers: Sequence[Offer]) -> Prompt:
    finish, *several = offers
    if not any(sea_cards.drifts(card, view) for card in view.cards):
        return Prompt("No card has a move left.", finish)
    help = f"Each card that is over {_CLOSE_ENOUGH} squares off moves towards it, decoys and all."
    orders = tuple(_closing(view))
    return Prompt(
        "Click a card, and then a square beside it.",
        finish,
        [Button("Close on the convoy", orders, help)] if orders else [],
        [offer.but(label="Move several cards") for offer in several],
    )


def _closing(view: State) -> Iterator[Drift]:
    """An order for each direction. It takes no account of what is under a card."""
    taken, convoy = {card.at for card in view.cards}, [ship.at for ship in view.merchants()]
    letters: dict[int, list[str]] = {}
    for card in sea_cards.yet_to_drift(view):
        prey = min(convoy, key=card.at.range_to, default=card.at)
        if distance(card.at, prey) > _CLOSE_ENOUGH:
            to = step(card.at, heading := heading_to(card.at, prey))
            if view.is_water(to) and to not in taken:
                taken ^= {card.at, to}
                letters.setdefault(heading, []).append(card.letter)
    return (Drift(tuple(each), direction_of(heading)) for heading, each in letters.items())


def moving_one(unit: str, view: State, offers: Sequence[Offer]) -> Prompt:
    card = view.card_of(unit)
    assert card, "only a card, or a vessel under one, is offered an order while the cards move"
    text = f"Click the shaded square that card {card.letter} is to move to."
    return Prompt(text, others=offers, marks=[chart.reach(sea_cards.drifts(card, view))])


def moved(unit: str, at: Point, view: State) -> Order | None:
    """A click further off moves the card one square that way."""
    card, square = view.card_of(unit), chart.square_at(at)
    if card is None or square == card.at:
        return None
    return sea_cards.drifts(card, view).get(step(card.at, heading_to(card.at, square)))


def moved_on_to(unit: str, other: str, view: State) -> Order | None:
    """A card may join one that is beside it."""
    card, beside = view.card_of(unit), view.card_of(other)
    return sea_cards.drifts(card, view).get(beside.at) if card and beside else None
