import json
import warnings
from pathlib import Path

import pytest

from decklog import Advice, BadInput
from decklog.importers.homemade.decks import read_decks
from tests.importers.saving import KINDS, saved

pytestmark = pytest.mark.filterwarnings("ignore::decklog.Advice")

EVENTS = (
    "card,text,copies\nQuiet week,Nothing happens,3\nFever,One force rests,2\nSubsidy,Gain 500,1\n"
)
CARDS = [
    ("Quiet week", "Nothing happens", 3),
    ("Fever", "One force rests", 2),
    ("Subsidy", "Gain 500", 1),
]


def read(contents, part="", name=None):
    """The file has no suffix, like one that is uploaded."""
    text = contents if isinstance(contents, str) else json.dumps(contents)
    Path("events").write_text(text, "utf-8")
    return read_decks(Path(f"events#{part}" if part else "events"), name)


def cards(deck):
    return [(card.name, card.text, card.copies) for card in deck.cards]


def test_a_plain_deck_takes_its_files_name_and_needs_no_advice():
    with warnings.catch_warnings(action="error"):
        (deck,) = read(EVENTS)
    assert (deck.name, cards(deck)) == ("events", CARDS)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file(kind):
    (deck,) = read_decks(saved(f"events.{kind}", [("Title", "Effect", "Qty"), *CARDS]))
    assert (deck.name, cards(deck)) == ("events", CARDS)


@pytest.mark.parametrize(
    "text",
    [
        EVENTS.partition("\n")[2],
        f"```csv\n{EVENTS}```",
        f"# Exported: 2026-01-01\nItem,Details,\n{EVENTS}",
        EVENTS.replace(",", ";") + "Total;;6\n",
        f"events\n\n{EVENTS}\nFrom the club rules\n",
        EVENTS.replace("Fever", "card,text,copies\nFever"),
        EVENTS.replace("happens,3", "happens,2") + "quiet week,Nothing happens,1\nFlood,,0",
        "ID,Count,Name,Description,Image\n1,3,Quiet week,Nothing happens,a.png\n"
        "2,x2,Fever,One force rests,b.png\n3,,Subsidy,Gain 500,c.png",
        "3x Quiet week: Nothing happens\nFever (2): One force rests\nSubsidy - Gain 500",
        "Quiet week x3 – Nothing happens\n2 × Fever: One force rests\nSubsidy: Gain 500 (x1)",
        "## Quiet week x3\nNothing happens\n## Fever x2\n\nOne force rests\n## Subsidy\nGain 500",
        "3 Quiet week: Nothing happens\n2 Fever: One force rests\n1 Subsidy: Gain 500",
        "Draw one each week.\n\n- **Quiet week** (3 copies): Nothing\n  happens\n"
        "- **Fever** [2]: One force rests\n- **Subsidy:** Gain 500",
        "1. Quiet week x3: Nothing happens\n2. Fever x2: One force rests\n3. Subsidy: Gain 500",
    ],
)
def test_one_deck_as_people_write_it(text):
    (deck,) = read(text)
    assert (deck.name, cards(deck)) == ("events", CARDS)


@pytest.mark.parametrize(
    "names",
    [
        ["2 of Cups", "3 of Cups"],
        ["Rain, then sun", "Fog"],
        ["Winter (1812)", "100 Days"],
        ["1", "2"],
    ],
)
def test_numbers_and_commas_may_be_part_of_a_name(names):
    assert cards(read("\n".join(names))[0]) == [(name, "", 1) for name in names]


def test_a_card_may_be_named_like_a_heading():
    (deck,) = read("card,text,copies\nFog,Halt,1\nRange,Shoot further,2\nEvent,Effect,1")
    assert [card.name for card in deck.cards] == ["Fog", "Range", "Event"]


def test_one_name_with_two_texts_is_two_cards():
    with pytest.warns(Advice, match='different texts are numbered: "Fever 2"'):
        (deck,) = read("Fever: Rest\nFever: Die\nFever: Rest")
    assert cards(deck) == [("Fever", "Rest", 2), ("Fever 2", "Die", 1)]


def test_a_paragraph_is_one_card_and_a_title_is_none():
    (deck,) = read("Fate cards\n\nFever x2\nOne force\nrests.\n\nCalm\nSail on.")
    assert deck.name == "Fate cards"
    assert cards(deck) == [("Fever", "One force rests.", 2), ("Calm", "Sail on.", 1)]


def test_other_columns_join_the_text():
    assert cards(read("Levy,250\nRaid,100")[0]) == [("Levy", "250", 1), ("Raid", "100", 1)]
    (deck,) = read("Name,Cost,Effect\nLevy,2,Raise a unit\nRaid,2,")
    assert cards(deck) == [("Levy", "Raise a unit; Cost: 2", 1), ("Raid", "Cost: 2", 1)]


def test_a_card_that_is_all_text_is_named_by_its_opening():
    words = "A long tale" + " that goes on" * 20
    card = read(f"{words}\nFog")[0].cards[0]
    assert (card.name[:11], card.name[-1], card.text) == ("A long tale", "…", words)


@pytest.mark.parametrize(
    "text",
    [
        "# Land\n- Mud x2\n- Dust\n\n# Sea\nDraw one daily.\n\n|Card|Copies|\n|-|-|\n|Fog|4|",
        "Deck,Card,Copies\nLand,Mud,2\nSea,Fog,4\nLand,Dust,1",
        "Land\ncard,copies\nMud,2\nDust,1\n\nSea\ncard,copies\nFog,4",
    ],
)
def test_several_decks_in_one_file(text):
    assert [(deck.name, cards(deck)) for deck in read(text)] == [
        ("Land", [("Mud", "", 2), ("Dust", "", 1)]),
        ("Sea", [("Fog", "", 4)]),
    ]
    assert [deck.name for deck in read(text, "sea", "Ocean")] == ["Ocean"]


def test_foundrys_cards_old_and_new():
    old = {"name": "Fever", "data": {}, "faces": [{"name": "", "text": "<p>One force rests</p>"}]}
    new = {"name": "", "description": "Gain <b>500</b>", "faces": [{"name": "Subsidy"}]}
    deck = {"name": "Fate", "type": "deck", "cards": [old, new, old]}
    (found,) = read([deck, {"name": "Discards", "type": "pile", "cards": []}])
    assert (found.name, cards(found)) == ("Fate", CARDS[1:])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (EVENTS.replace(",2", ",two"), 'events, line 3: "two" is not a number of copies.'),
        (EVENTS.replace(",2", ",-2"), 'line 3: "-2" is not a number of copies.'),
        (EVENTS.replace(",2", ",2.5"), 'line 3: "2.5" is not a number of copies.'),
        (EVENTS.replace("Fever", ""), "line 3: the card has no name."),
        (EVENTS.replace("force rests", "force, rests"), "line 3: there are more cells"),
        (EVENTS.replace(",2", ",2000"), "from 1 to 1,000 cards, not 2,004."),
        ("card,text,copies\n", "there are headings, but no cards"),
        ("Fog\n0x Fever", "line 2: a card needs at least one copy."),
        ("| 2d6 | Weather |\n|-|-|\n| 2-7 | Gale |\n| 8-12 | Fog |", "looks like a random table"),
        ("1-2 Wolves\n3-6 Bears", "looks like a random table"),
        ({"name": "A", "results": []}, "looks like a random table"),
        ("name,tons,knots\nLion,26270,27\nTiger,28500,28", "looks like a roster"),
        ({"cards": [{"name": "A"}, {"name": ""}]}, "events, card 2: a card's name is one line"),
        ({"cards": [{"name": "A", "faces": 3}]}, "this is not in the form that it should be"),
        ([{"cards": [{"name": "A"}]}] * 101, "has over 100 decks"),
    ],
)
def test_a_fault_is_named_with_its_place(contents, message):
    with pytest.raises(BadInput) as fault:
        read(contents)
    assert message in str(fault.value)
