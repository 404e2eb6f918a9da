"""A player's own decks: whether one is sound, where its cards are, and the die that picks one."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from decklog.domain.chance.cards import PACK, card_name, parse_card
from decklog.domain.chance.dice import Faces, Throw
from decklog.domain.chance.random_tables import LONGEST_TEXT, MOST_TEXT, check_name
from decklog.domain.errors import BadField, BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import CardMoved
from decklog.domain.log.homemade import Card, Deck
from decklog.domain.words import capitalised, loosely, match_name, repeats, suggestion, words_in

MOST_CARDS = 1_000
LONGEST_CARD_NAME = 200
UNSEEN = ""
"""Stands for a card in a hand that is hidden from the reader."""


def checked(deck: Deck) -> Deck:
    """Returns the deck if it is sound. The path of a `BadField` leads to any card at fault."""
    check_name(deck.name, "deck")
    for i, card in enumerate(deck.cards):
        name = card.name
        if not (loosely(name) and name.isprintable() and len(name) <= LONGEST_CARD_NAME):
            why = f"a card's name is one line, of from 1 to {LONGEST_CARD_NAME} characters."
            raise BadField(("cards", i), why)
        if len(card.text) > LONGEST_TEXT:
            raise BadField(("cards", i), f"a card's text may have {LONGEST_TEXT:,} characters.")
        if card.copies < 1:
            raise BadField(("cards", i), "a card needs at least one copy.")
    if not 1 <= size_of(deck) <= MOST_CARDS:
        raise BadField((), f"a deck has from 1 to {MOST_CARDS:,} cards, not {size_of(deck):,}.")
    if sum(len(card.text) for card in deck.cards) > MOST_TEXT:
        raise BadField((), f"a deck may have {MOST_TEXT:,} characters in all.")
    for i in repeats(card.name for card in deck.cards):
        raise BadField(("cards", i), f'there is already a card called "{deck.cards[i].name}".')
    return deck


def size_of(deck: Deck) -> int:
    return sum(card.copies for card in deck.cards)


def standard_pack(name: str, jokers: int) -> Deck:
    """The 52 playing cards as a deck, so that it can have jokers, discards and hands."""
    cards = [Card(card_name(card)) for card in PACK]
    return Deck(name, (*cards, Card("joker", copies=jokers)) if jokers else tuple(cards))


def find_card(typed: str, cards: Sequence[str], where: str) -> str:
    """The card that was meant. Accents may be left out, and a playing card typed as `QH`."""
    if found := match_name(typed, cards):
        return found
    for card in cards:
        if words_in(card) == words_in(typed) != []:
            return card
    with suppress(BadInput):
        if found := match_name(card_name(parse_card(typed)), cards):
            return found
    raise BadInput(f'There is no card called "{typed[:60]}" {where}.{suggestion(typed, cards)}')


class Pile(Frozen):
    """The cards that are out of a deck, as one seat knows them."""

    discards: tuple[str, ...] = ()
    hands: dict[str, tuple[str, ...]] = {}

    @property
    def held(self) -> int:
        return sum(map(len, self.hands.values()))

    def unaccounted_for(self, deck: Deck) -> list[str]:
        """The cards that are left or in hidden hands, in the deck's listed order."""
        out = Counter(card for cards in (self.discards, *self.hands.values()) for card in cards)
        return [card.name for card in deck.cards for _ in range(card.copies - out[card.name])]

    def count_left(self, deck: Deck) -> int:
        """How many cards there are to draw, which every seat knows."""
        return max(len(Pile(self.discards).unaccounted_for(deck)) - self.held, 0)

    def seen_by(self, seat: str) -> "Pile":
        hidden = {side: (UNSEEN,) * len(hand) for side, hand in self.hands.items() if side != seat}
        return self.but(hands=self.hands | hidden)

    def after(self, moved: CardMoved) -> "Pile":
        """A secret move is two entries: an open one for a card unseen, and one that names it."""
        card, hand, discards = moved.card, self.hands.get(moved.by, ()), self.discards
        match moved.move:
            case "drawn":
                discards = (*discards, card)
            case "dealt":
                hand = (*_without(hand, UNSEEN), card) if card else (*hand, UNSEEN)
            case "played" | "discarded":
                hand = _less_one(hand, card)
                discards = (*discards, card)
            case "put back" if card:
                hand = (*_without(hand, card), UNSEEN) if card in hand else hand
            case "put back":
                hand = _less_one(hand, UNSEEN)
            case "returned":
                discards = _without(discards, card)
            case "shuffled":
                discards = discards[moved.count :]
        hands = self.hands | {moved.by: hand}
        return Pile(discards, {seat: cards for seat, cards in hands.items() if cards})


def _without(cards: tuple[str, ...], card: str) -> tuple[str, ...]:
    if card not in cards:
        return cards
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def _less_one(hand: tuple[str, ...], card: str) -> tuple[str, ...]:
    """The count stays right even for an audit that knows only what the hand once held."""
    return next((_without(hand, each) for each in (card, UNSEEN) if each in hand), hand[1:])


class DeckThrow(Throw[str]):
    """A draw from a deck: a die with a side for each of the `cards` that may be left in it.

    If others hold some of them in secret, `in_secret` is the draw among the rest. Its face would
    show where their cards stand in the list, so a fair draw is made with it where no side can see.
    """

    in_secret: "DeckThrow | None"

    def __init__(
        self, rule: str, deck: str, cards: Sequence[str], in_secret: "DeckThrow | None" = None
    ) -> None:
        super().__init__(rule, 1, len(cards))
        self.deck, self._cards, self.in_secret = deck, cards, in_secret

    def read(self, faces: Faces) -> str:
        return self._cards[faces[0] - 1]

    def shown(self, faces: Faces) -> str:
        """With a capital, so that it is never taken for the answer `fair`."""
        return capitalised(self.read(faces))

    def parse(self, text: str) -> Faces:
        card = find_card(text, self._cards, f"left in {self.deck}")
        if self.in_secret and card not in self.in_secret._cards:
            raise BadInput(f'"{card}" is not left in {self.deck}: it is in a hand.')
        return (self._cards.index(card) + 1,)
