"""The story of a landing. The water is the table's southern half, and every die is typed in."""

from collections import Counter
from fractions import Fraction

import pytest

from decklog.domain.story.voice import number
from decklog.domain.systems.landing.display.story.fighting import toll
from decklog.domain.systems.landing.display.story.wording import side_name
from tests import tellings

SCENARIO = """
system = "landing"
title = "Test"
sides = ["british", "french"]
water = [[0, 0], [96, 0], [96, 36], [0, 36]]
objective = { name = "The fort", at = [48, 60] }
units = [
    { name = "Brig", side = "british", at = [20, 20], cannon = 3 },
    { name = "Lugger", side = "french", at = [30, 20], men = 10 },
    { name = "Guard", side = "french", at = [48, 60] },
]
"""


@pytest.fixture
def lake(store, tmp_path):
    (tmp_path / "test.toml").write_text(SCENARIO)
    return store.new("test.toml", "test", dice="table")


def told(campaign):
    return [each for chapter in campaign.story().chapters for each in chapter.sentences()]


def fire(lake, weapon, *answers):
    lake.order("fire", unit="Brig", target="Lugger", weapon=weapon)
    for answer in answers:
        lake.answer(answer)


def test_a_turns_shooting_is_summed(lake):
    fire(lake, "cannon", "5 1 1", "2")
    fire(lake, "muskets", "6 1 1 1 1 1")
    assert [each.text for each in told(lake)[-2:]] == [
        "In the first move, cannon fire and musketry from Brig killed three men aboard Lugger.",
        "Brig holed Lugger.",
    ]


def test_a_ship_sunk_at_one_discharge_is_a_loss_at_long_odds(lake):
    fire(lake, "cannon", "5 6 5", "1 1 1")
    end, remark = told(lake)[-2:]
    assert end.text == "In the first move, Brig sent Lugger to the bottom, and ten men with her."
    assert [(loss.unit, loss.by) for loss in end.losses] == [("Lugger", ("Brig",))]
    assert end.odds.chance == Fraction(1, 27)
    assert remark.text == "Such gunnery was a 1-in-27 chance."


def test_a_ship_taken_is_a_loss_to_the_side_that_she_began_on(lake):
    lake.order("move", unit="Brig", to="26,20")
    lake.order("done")
    (taken,) = (each for each in told(lake) if each.losses)
    assert taken.text == "Lugger, with ten men aboard, struck to Brig without a fight."
    lugger = tellings.forces(lake)[1].units[0].unit
    assert (lugger.side, lugger.lost) == ("french", True)
    assert lugger.standing == "taken by the British, fifteen men aboard"


def test_every_casualty_is_counted_once(store):
    campaign = store.new("schwein-lake", "test", seed=1)
    campaign.play()
    steps = {step.n: step for step in tellings.reading(campaign.seen_by("umpire")).campaign.steps}
    *account, total = told(campaign)
    for side in ("british", "french"):
        counted = Counter()
        for each in account:
            cited = [steps[n] for n in each.entries if toll(side, [steps[n]])]
            if cited and states(each.text, toll(side, cited), cited):
                counted.update(step.n for step in cited)
        lost = steps[min(steps)].after.men(side) - steps[max(steps)].after.men(side)
        assert sum(toll(side, [steps[n]]) * times for n, times in counted.items()) == lost
        assert number(lost) in total.text


def states(text, men, cited):
    """Whether a sentence gives this toll, whole or as killed and prisoners, as a new one."""
    if "holed" in text or "a single" in text.lower() or "changed hands" in text:
        return False
    taken = sum(toll(side, cited[-1:]) for side in cited[-1].after.scenario.sides)
    return number(men) in text or (number(men - taken) in text and number(taken) in text)


def test_a_landing_in_a_campaign_calls_the_sides_what_the_campaign_does(store):
    campaign = store.new("hastings", "test", seed=4, settings={"beaches": "Dover"})
    campaign.play(orders=60)
    chapters = [chapter for chapter in campaign.story().chapters if "Dover" in chapter.battle]
    text = " ".join(each.text for chapter in chapters for each in chapter.sentences())
    assert "The invader had eight moves in which to win Dover" in text
    assert "Against this the defender had twenty men in one company." in text


@pytest.mark.parametrize(
    ("side", "name"), [("french", "the French"), ("prussian", "the Prussians"), ("blue", "Blue")]
)
def test_a_side_is_named_as_a_people_if_it_is_one(side, name):
    assert side_name(side) == name


def test_a_battery_that_the_umpire_empties_is_lost_there_and_then(store):
    store.new("schwein-lake", "test", seed=1)
    umpire = store.open("test", "umpire")
    umpire.correct({"Point battery.men": 0}, "It was overrun last week")
    store.open("test", "british").order("done")
    assert [each.text for each in told(umpire) if each.losses] == ["Point battery was ruled lost."]
