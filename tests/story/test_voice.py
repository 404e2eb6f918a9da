import pytest

from decklog.domain.story.voice import Voice, a_or_some, an, clauses, number, ordinal, tally
from decklog.domain.words import plural_of


@pytest.mark.parametrize(
    ("value", "spelt", "place"),
    [
        (1, "one", "first"),
        (8, "eight", "eighth"),
        (12, "twelve", "twelfth"),
        (13, "thirteen", "thirteenth"),
        (20, "twenty", "twentieth"),
        (43, "forty-three", "forty-third"),
        (111, "111", "111th"),
        (1_202, "1,202", "1,202nd"),
    ],
)
def test_numbers_are_spelt_below_a_hundred(value, spelt, place):
    assert (number(value), ordinal(value)) == (spelt, place)


@pytest.mark.parametrize(
    "phrase",
    ["a sloop", "an escort", "a U-boat", "an E-boat", "an 8-inch gun", "an 11-inch gun", "a unit"],
)
def test_the_article_goes_by_sound(phrase):
    assert an(phrase.partition(" ")[2]) == phrase


def test_plurals():
    assert [a_or_some(n, "salvo") for n in (0, 1, 3)] == [
        "no salvoes",
        "a salvo",
        "three salvoes",
    ]


def test_a_list_of_lists_stays_clear():
    assert clauses(["A", "B"]) == "A and B"
    assert clauses(["A and B", "C"]) == "A and B, and C"
    assert clauses(["A, B and C", "D", "E"]) == "A, B and C; D; and E"


def test_the_ways_of_saying_a_thing_are_taken_in_turn():
    voice = Voice()
    said = [voice.vary(topic, "x", "y") for topic in ("hit", "miss", "hit", "hit")]
    assert said == ["x", "x", "y", "x"]


def test_an_irregular_plural_is_known_by_the_last_word():
    nouns = ("ship", "merchantman", "torpedo die", "false echo", "aircraft")
    assert [*map(plural_of, nouns)] == [
        "ships",
        "merchantmen",
        "torpedo dice",
        "false echoes",
        "aircraft",
    ]


def test_a_tally_keeps_the_order_of_first_mention():
    assert tally(["torpedo", "shell", "torpedo"]) == "two torpedoes and a shell"
