"""A player's own tables and decks, as the log holds them. Their fields are part of its format."""

from decklog.domain.frozen import Frozen


class RandomRow(Frozen, omit_defaults=True):
    """The words for the totals from `low` to `high`. An open end, as in `12+`, is None.

    If its table has columns, `cells` has the words under each, and `text` has the whole row.
    """

    low: int | None
    high: int | None
    text: str
    cells: tuple[str, ...] = ()


class RandomTable(Frozen, omit_defaults=True):
    """A table to roll on. One of its `columns` may be chosen for a roll."""

    name: str
    dice: str
    rows: tuple[RandomRow, ...]
    columns: tuple[str, ...] = ()


class Card(Frozen, omit_defaults=True):
    name: str
    text: str = ""
    copies: int = 1


class Deck(Frozen):
    """Cards, in the order by which a die picks among them. No two have the same name."""

    name: str
    cards: tuple[Card, ...]
