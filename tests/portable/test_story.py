"""The story of a Portable Naval Wargame action, sentence by sentence, from dice thrown by hand."""

from fractions import Fraction

import pytest

from decklog.domain.systems.portable.display.story.salvoes import navy
from decklog.domain.systems.portable.display.story.teller import PortableTeller
from tests.tellings import sentences, thrown, words

ROSTER = """name,side,guns,flotation,critical,speed,armour,at
Lion,british,4 x 13.5,12,3,4,heavy,0505
König,german,2 x 12,6,2,4,heavy,0508
Kaiser,german,none,12,3,4,heavy,2018
"""


@pytest.fixture
def action(store, tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER)
    return store.new("coronel", "a", roster=tmp_path / "roster.csv", dice="table", side="umpire")


def turn(action, lion, konig=""):
    """The two fire at each other, and no one moves unless she must."""
    number, fire = action.at().state["turn"]["number"], {"british": lion, "german": konig}
    ships = {"british": ("Lion", "König"), "german": ("König", "Lion")}
    while (now := action.at().state["turn"])["number"] == number:
        side = now["sides"][0]
        seat = action.seen_by(side)
        if now["step"] == "fire" and fire[side]:
            seat.order("fire", ship=ships[side][0], target=ships[side][1])
            thrown(action, fire[side])
        seat.order("done")
        if action.waiting:
            thrown(action, "1, 2")


def test_turns_of_misses_are_told_in_one_sentence(action):
    for _ in range(4):
        turn(action, "1 1", "1")
    told = words(action)
    assert "In the first turn Lion opened fire on König at three hexes, and missed." in told
    assert "The reply from König went wide." in told
    assert "For three turns the guns of neither side could find the mark." in told


def test_a_sinking_is_traced_to_the_hit_that_slowed_her(action):
    turn(action, "5 1, 6, speed, 1")
    turn(action, "1 1")
    turn(action, "5 1, 6, flotation, 6, flotation, 6, flotation")
    (loss,) = [each for each in sentences(action) if each.losses]
    assert loss.text == (
        "Lion slowed König in the first turn, and two turns later sank her with a 13.5-inch "
        "salvo at three hexes."
    )
    slowed = next(line.n for line in action.log() if line.text == "König is slowed to 3.")
    assert slowed in loss.entries
    assert [c.title for c in action.story().chapters] == ["Lion opens fire", "The end of König"]


def test_a_run_of_sixes_has_its_exact_odds(action):
    turn(action, "5 1, 6, speed, 6, speed, 6, gun, 1")
    (lucky,) = [each for each in sentences(action) if each.odds]
    assert lucky.text == "A single hit from Lion in the first turn wrought havoc in König."
    assert lucky.odds.chance == Fraction(1, 216)


@pytest.mark.parametrize(
    ("side", "name", "adjective"),
    [
        ("british", "the British", "British"),
        ("russian", "the Russians", "Russian"),
        ("germans", "the Germans", "German"),
        ("allies", "the Allies", "Allied"),
        ("red", "the Red ships", "Red"),
    ],
)
def test_a_side_has_a_plural_name_whatever_it_is_called(side, name, adjective):
    assert (navy(side).name, navy(side).adjective) == (name, adjective)


def test_a_lead_is_given_as_the_flotation_that_each_side_has_lost():
    assert PortableTeller().lead(27, 20) == (
        "with 20 per cent of their flotation lost, against 27 per cent"
    )
