"""Which tables and decks may be added to a campaign. The referee and the audit both ask here."""

from collections import Counter
from collections.abc import Iterator

from decklog.domain.campaign import CampaignState
from decklog.domain.chance import decks, random_tables
from decklog.domain.chance.shelf import Shelf, find_on_shelf
from decklog.domain.chance.table_rolls import loop_through
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.log.events import DeckSet, Shelved, TableSet
from decklog.domain.log.homemade import Deck
from decklog.domain.log.lanes import OPEN, PLAYER

MOST_TABLES = 1_000
MOST_DECKS = 100


def checked(campaign: CampaignState, event: Shelved) -> Shelved:
    """The event as it is to be written, with its name spelt properly and any rows in order."""
    try:
        if isinstance(event, TableSet):
            return _table(campaign.shelf, event)
        return _deck(campaign, event)
    except BadField as fault:
        what = "table" if isinstance(event, TableSet) else "deck"
        raise BadInput(f'In the {what} "{event.name[:100]}", {fault.why}') from None


def is_no_change(shelf: Shelf, event: Shelved) -> bool:
    if isinstance(event, TableSet):
        return shelf.table(event.name) == event.table
    return shelf.deck(event.name) == event.deck


def restated(shelf: Shelf) -> Iterator[tuple[str, Shelved]]:
    """The events, with their lane, that give a branch the same tables, and the decks made whole."""
    for table in shelf.tables.values():
        yield OPEN, TableSet(PLAYER, table.contents.name, table.contents)
    for deck in shelf.decks.values():
        yield OPEN, DeckSet(PLAYER, deck.contents.name, deck.contents)


def _table(shelf: Shelf, event: TableSet) -> TableSet:
    if event.table is None:
        return event.but(name=find_on_shelf(event.name, shelf.tables, "table").name)
    table = random_tables.checked(event.table)
    event = event.but(name=table.name, table=table)
    after = shelf.after(0, event)
    if len(after.tables) > MOST_TABLES:
        raise Refused(f"A campaign may have {MOST_TABLES:,} tables.")
    if loop := loop_through(table, after):
        raise BadField((), f"the rows make a loop, which might never end: {' calls '.join(loop)}.")
    return event


def _deck(campaign: CampaignState, event: DeckSet) -> DeckSet:
    shelf = campaign.shelf
    if campaign.waiting and shelf.deck(event.name):
        raise Refused("A deck cannot be changed while an order is waiting. Finish that first.")
    if event.deck is None:
        event = event.but(name=find_on_shelf(event.name, shelf.decks, "deck").name)
    else:
        event = event.but(name=decks.checked(event.deck).name)
    # The refusal must not depend on which cards are held, or it would give them away.
    if shelf.pile(event.name).hands and _copies(shelf.deck(event.name)) - _copies(event.deck):
        raise Refused(
            f"Cards from {event.name} are in someone's hand, so it cannot lose any now. "
            "It may gain cards, and their texts may be changed."
        )
    if len(shelf.after(0, event).decks) > MOST_DECKS:
        raise Refused(f"A campaign may have {MOST_DECKS} decks.")
    return event


def _copies(deck: Deck | None) -> Counter[str]:
    return Counter({card.name: card.copies for card in deck.cards} if deck else {})
