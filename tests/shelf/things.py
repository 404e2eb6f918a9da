"""Tables and decks to try, and ways to put them in a campaign without a file."""

from decklog.domain.log.homemade import Card, Deck, RandomRow, RandomTable
from decklog.service import commands
from decklog.session.session import session_of


def table(name, dice, *rows, columns=()):
    """Each row is its lowest and highest totals, and then its words or a cell for each column."""
    made = (
        RandomRow(low, high, "; ".join(t), tuple(t) if columns else ()) for low, high, *t in rows
    )
    return RandomTable(name, dice, tuple(made), columns)


WEATHER = table("weather", "2d6", (2, 4, "Gale"), (5, 9, "Fair"), (10, 12, "Fog"))
EVENTS = Deck(
    "events",
    (
        Card("Quiet week", "Nothing happens", 3),
        Card("Fever", "One force rests", 2),
        Card("Subsidy"),
    ),
)


def deck_of(*names, name="cards"):
    return Deck(name, tuple(map(Card, names)))


def add(campaign, *things):
    is_deck = isinstance(things[0], Deck)
    return session_of(campaign).submit(
        (commands.SetDecks if is_deck else commands.SetTables)(things)
    )


def typed(campaign, notation, *answers, **options):
    """Rolls with the player's own dice, and returns the lines from the order on."""
    first = campaign.roll(notation, "Test", dice="table", **options).n
    for answer in answers:
        campaign.answer(answer)
    assert campaign.waiting is None
    return list(campaign.log(first))


def told(story):
    return [s.text for chapter in story.chapters for p in chapter.passages for s in p.sentences]
