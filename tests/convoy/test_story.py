"""An action with one raider, in which every die and card is typed in."""

from bisect import bisect
from fractions import Fraction

import pytest

from decklog.domain.systems.convoy.display.story.teller import ConvoyTeller
from tests import tellings

RAIDER = [{"faces": [1, 2, 3, 4, 5, 6], "name": "a raider", "groups": [{"class": "battleship"}]}]
SCENARIO = """
system = "convoy"
title = "Test"
automaton = []
ships = [{ name = "Maidan", tons = 7908, knots = 9 }, { name = "Puck", tons = 1065, knots = 9 }]
enemy_names = { battleship = ["Bismarck"] }
options = { one_die_a_ship = true }
tracks = [{ name = "Clubs", squares = [12, 0] }]
"""


@pytest.fixture
def fight(store, tmp_path):
    """Bismarck fires once a move at Maidan, with each script in turn."""

    def fight(*scripts):
        (tmp_path / "test.toml").write_text(SCENARIO)
        settings = {"enemy": RAIDER, "house.moves": len(scripts)}
        campaign = store.new("test.toml", "test", dice="table", settings=settings)
        campaign.order("sail")
        campaign.order("advance")
        for answer in ("1 1", "1", "1"):
            campaign.answer(answer)
        campaign.order("fight")
        for script in scripts:
            while "aim" not in {offer.order.kind for offer in campaign.orders()}:
                campaign.order("move")
            campaign.order("aim", ship="Bismarck", target="Maidan")
            campaign.order("fire")
            for answer in script.split(", "):
                campaign.answer(answer)
        assert not campaign.waiting
        return [each for c in campaign.story().chapters[1:] for each in c.sentences()]

    return fight


def test_routine_is_merged(fight):
    assert "Three salvoes from Bismarck fell short." in [s.text for s in fight("1", "2", "1")]


def test_a_second_hit_on_the_same_part_is_told_as_one(fight):
    told = " ".join(s.text for s in fight("3, JH, 2H", *["1"] * 5, "3, JS, 2H", "1"))
    assert told.count("her engines") == told.count("her engine room again") == 1


def test_raiders_are_counted_and_credited_truly(store):
    campaign = store.new("hx84", "hx", seed=7)
    campaign.play()
    story = campaign.story()
    told = " ".join(each.text for chapter in story.chapters for each in chapter.sentences())
    assert "Condors" in told
    assert "Condor 1, Condor 2" not in told
    assert "as much for the Axis as that loss." in told
    assert "Admiral Scheer and Friedrich Ihn cost nine" in story.summary.sentences[-1].text
    starts, late = [chapter.first for chapter in story.chapters], []
    for history in (history for force in tellings.forces(campaign) for history in force.units):
        for mark in history.marks:
            is_old = bisect(starts, mark.entries[0]) < bisect(starts, mark.n)
            assert is_old == mark.text.startswith("Damage that")
            late += [mark.text] * is_old
    assert "Damage that she had done earlier had a share in the loss of" in late[0]


def test_a_loss_is_traced_to_the_hit_that_started_the_fire(fight):
    told = fight("3, QH, 2H", *["1, 3D"] * 5)
    (end,) = (each for each in told if each.losses)
    assert end.text == (
        "The fire that Bismarck had started in the 7,908-ton Maidan was never put out, "
        "and after five moves of it she blew up."
    )
    assert end.losses[0].by == ("Bismarck",)


@pytest.mark.parametrize("ace", ["AS", "AH"])
def test_a_magazine_explosion_is_a_1_in_53_chance(fight, ace):
    told = fight(f"4, {ace}, 2H, 3D")
    (end,) = (each for each in told if each.losses)
    assert end.odds.chance == Fraction(25, 1326)
    assert told[told.index(end) + 1].text == (
        "A magazine explosion from one hit was a 1-in-53 chance."
    )


def test_a_long_chance_is_not_remarked_on_again_in_each_voyage(store):
    campaign = store.new("atlantic", "five", seed=2, settings={"voyages": 2})
    campaign.play()
    story = campaign.story()
    blown_up = {c.part for c in story.chapters for told in c.sentences() if "magazine" in told.text}
    odds = [point.what.odds.what for point in story.turning_points if point.what.odds]
    assert len(blown_up) == 2
    assert odds.count("a magazine explosion from one hit") == 1
    assert story.summary.sentences[0].text.startswith("Two convoys sailed")
    assert story.summary.sentences == tuple(
        ConvoyTeller().summary(tellings.reading(campaign).campaign.steps)
    )
