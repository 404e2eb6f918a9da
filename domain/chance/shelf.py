"""A campaign's own tables and decks, and the cards that are out of each deck."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from decklog.domain.chance.decks import Pile
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import CardMoved, DeckSet, Shelved, TableSet
from decklog.domain.log.homemade import Deck, RandomTable
from decklog.domain.words import find_name, loosely

T = TypeVar("T")


class Kept(Generic[T]):
    """The table or deck that entry `n` set, which is read from there when it is first wanted.

    A snapshot holds only `n`, so a campaign opens and plays as quickly however many it has.
    """

    def __init__(self, n: int, read: Callable[[], T]) -> None:
        self.n, self._read = n, read

    @cached_property
    def contents(self) -> T:
        return self._read()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kept) and self.n == other.n

    def __hash__(self) -> int:
        return self.n


class Shelf(Frozen):
    """Each is filed under its name as `loosely` spells it."""

    tables: dict[str, Kept[RandomTable]] = {}
    decks: dict[str, Kept[Deck]] = {}
    piles: dict[str, Pile] = {}

    def table(self, name: str) -> RandomTable | None:
        kept = self.tables.get(loosely(name))
        return kept.contents if kept else None

    def deck(self, name: str) -> Deck | None:
        kept = self.decks.get(loosely(name))
        return kept.contents if kept else None

    def pile(self, deck: str) -> Pile:
        return self.piles.get(loosely(deck), Pile())

    def after(self, n: int, event: Shelved | CardMoved) -> "Shelf":
        """A deck that is changed keeps its discards and hands, which go by the cards' names."""
        if isinstance(event, CardMoved):
            pile = self.pile(event.deck).after(event)
            return self.but(piles=self.piles | {loosely(event.deck): pile})
        key = loosely(event.name)
        match event:
            case TableSet(table=RandomTable() as table):
                return self.but(tables=self.tables | {key: Kept(n, lambda: table)})
            case DeckSet(deck=Deck() as deck):
                return self.but(decks=self.decks | {key: Kept(n, lambda: deck)})
            case TableSet():
                return self.but(tables=_without(self.tables, key))
        return self.but(decks=_without(self.decks, key), piles=_without(self.piles, key))


def find_on_shelf(typed: str, filed: Mapping[str, Kept[T]], what: str) -> T:
    """The table or deck that was meant, or an error that says `what` was being looked for."""
    return filed[find_name(loosely(typed), filed, what)].contents


def _without(filed: dict[str, T], key: str) -> dict[str, T]:
    return {other: each for other, each in filed.items() if other != key}
