"""The pack of 52, and draws from it. A card is its rank and suit, as in `QH` or `10S`."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from decklog.domain.errors import BadInput
from decklog.domain.log.events import CardDrawn, CardRow, DiceMode, Share

T = TypeVar("T")

_RANK_NAMES = {
    "2": "two",
    "3": "three",
    "4": "four",
    "5": "five",
    "6": "six",
    "7": "seven",
    "8": "eight",
    "9": "nine",
    "10": "ten",
    "J": "jack",
    "Q": "queen",
    "K": "king",
    "A": "ace",
}
_SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_SYMBOLS = str.maketrans(
    "♣♧♦♢♥♡♠♤", "ccddhhss", "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"
)
_OTHER_NAMES = {"10": ("t",), "J": ("knave",)}

RANKS = tuple(_RANK_NAMES)
"""From low to high: the ace is high."""
SUITS = tuple(_SUIT_NAMES)
PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)
"""In the order that fair draws index."""

_SPELLINGS = {
    spelling: rank + suit
    for rank, rank_name in _RANK_NAMES.items()
    for suit, suit_name in _SUIT_NAMES.items()
    for rank_word in (rank.lower(), rank_name, *_OTHER_NAMES.get(rank, ()))
    for suit_word in (suit.lower(), suit_name, suit_name[:-1])
    for spelling in (rank_word + suit_word, suit_word + rank_word)
}


class Draw(Generic[T]):
    """A card that a rule calls for. A rule sees only what `read` makes of it."""

    def __init__(self, rule: str, read: Callable[[str], T]) -> None:
        self.rule = rule
        self.read = read

    @cached_property
    def needs(self) -> tuple[CardRow, ...]:
        """The draw's table, in which cards are given as whole ranks or suits where they can be."""
        groups: dict[str, list[str]] = {}
        for card in PACK:
            groups.setdefault(str(self.read(card)), []).append(card)
        return tuple((" ".join(_briefly(cards)), means) for means, cards in groups.items() if means)

    def recorded(
        self, purpose: str, card: str, left: int, source: DiceMode, shares: tuple[Share, ...] = ()
    ) -> CardDrawn:
        meaning, shuffled = str(self.read(card)), left == len(PACK)
        return CardDrawn(self.rule, purpose, shuffled, card, source, shares, meaning, self.needs)

    @classmethod
    def by_rank(cls, rule: str, table: Mapping[str, T]) -> "Draw[T]":
        return cls(rule, lambda card: table[card[:-1]])

    @classmethod
    def by_suit(cls, rule: str, table: Mapping[str, T]) -> "Draw[T]":
        return cls(rule, lambda card: table[card[-1]])


def _briefly(cards: list[str]) -> list[str]:
    ranks, suits = {card[:-1] for card in cards}, {card[-1] for card in cards}
    if len(ranks) * len(SUITS) == len(cards):
        return [rank for rank in RANKS if rank in ranks]
    return sorted(suits) if len(suits) * len(RANKS) == len(cards) else cards


def is_among(card: str, row: str) -> bool:
    """Whether a row of a draw's table names the card, its rank or its suit."""
    return not {card, card[:-1], card[-1]}.isdisjoint(row.split())


def row_name(row: str) -> str:
    """A row of a card table in words, such as `2, 3, J` or `clubs, spades`."""
    return ", ".join(_SUIT_NAMES.get(name, name) for name in row.split())


def ranks_from(lowest: str) -> tuple[str, ...]:
    """That rank and all above it."""
    return RANKS[RANKS.index(lowest) :]


def cards_left(out: Collection[str]) -> tuple[str, ...]:
    return tuple(card for card in PACK if card not in out) if out else PACK


def card_name(card: str) -> str:
    """A card in words, such as `queen of hearts`."""
    return f"{_RANK_NAMES[card[:-1]]} of {_SUIT_NAMES[card[-1]]}"


def parse_card(text: str, left: Collection[str] = PACK) -> str:
    """A physical card, as a player types it: `QH`, `q♥` or `queen of hearts`."""
    spelling = re.sub(r"\b(the|of)\b|[\s.,-]", "", text.lower().translate(_SYMBOLS))
    card = _SPELLINGS.get(spelling)
    if card is None:
        raise BadInput(
            f'"{text[:40]}" is not a card. Give its rank and suit, as in QH, 10S or ace of clubs.'
        )
    if card not in left:
        raise BadInput(
            f"The {card_name(card)} ({card}) is already out of the pack: "
            "it has been drawn since the last shuffle."
        )
    return card
