"""Lists a campaign's own tables and decks, and adds to them from a player's files."""

from pathlib import Path
from warnings import warn

from decklog.domain.chance.decks import Pile, size_of, standard_pack
from decklog.domain.chance.table_rolls import missing_tables
from decklog.domain.errors import Advice, BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.log.homemade import Deck, RandomTable
from decklog.domain.words import listed
from decklog.service import commands
from decklog.session.session import Session, Written
from decklog.store.files import expanded


class DeckCount(Frozen, omit_defaults=True):
    """How many `cards` a deck has and how many are `left`, and where the others are.

    `hand` is the reader's own, and `held` counts the cards in each seat's.
    """

    name: str
    cards: int
    left: int
    discards: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()
    held: dict[str, int] = {}

    @classmethod
    def of(cls, deck: Deck, pile: Pile | None = None, seat: str = "") -> "DeckCount":
        pile = pile or Pile()
        held = {owner: len(hand) for owner, hand in pile.hands.items()}
        counts = size_of(deck), pile.count_left(deck)
        return cls(deck.name, *counts, pile.discards, pile.hands.get(seat, ()), held)


def tables(path: str | Path, *, name: str | None = None) -> list[RandomTable]:
    """Reads the random tables in a file, without adding them to any campaign."""
    from decklog.importers.homemade.random_tables import read_tables  # It is slow to load.

    return read_tables(expanded(path), name)


def decks(path: str | Path, *, name: str | None = None) -> list[DeckCount]:
    """Reads the decks in a file, without adding them to any campaign."""
    return [DeckCount.of(deck) for deck in decks_in(path, name)]


def decks_in(path: str | Path, name: str | None) -> list[Deck]:
    from decklog.importers.homemade.decks import read_decks

    return read_decks(expanded(path), name)


def tables_of(session: Session) -> list[RandomTable]:
    return [kept.contents for kept in session.view().shelf.tables.values()]


def decks_of(session: Session) -> list[DeckCount]:
    shelf = session.view().shelf
    every = (kept.contents for kept in shelf.decks.values())
    return [DeckCount.of(deck, shelf.pile(deck.name), session.seat) for deck in every]


def add_tables(
    session: Session, path: str | Path, name: str | None = None, key: str | None = None
) -> Written:
    added = tuple(tables(path, name=name))
    try:
        written = session.submit(commands.SetTables(added), key)
    except BadInput as fault:  # A loop may run through tables that the campaign already has.
        raise BadInput(f"{path}: {fault}") from None
    shelf = session.view().shelf
    for table in added if written.lines else ():
        if missing := [f'"{each}"' for each in missing_tables(table, shelf)]:
            advice = f'The table "{table.name}" calls for {listed(missing)}.'
            warn(
                Advice(f"{advice} Until there is such a table, only its name is given."),
                stacklevel=3,
            )
    return written


def add_decks(
    session: Session, path: str | Path, name: str | None = None, key: str | None = None
) -> Written:
    return session.submit(commands.SetDecks(tuple(decks_in(path, name))), key)


def add_pack(session: Session, jokers: int, name: str | None, key: str | None = None) -> Written:
    if jokers < 0:
        raise BadInput(f"A pack cannot have {jokers} jokers.")
    return session.submit(commands.SetDecks((standard_pack(name or "pack", jokers),)), key)
