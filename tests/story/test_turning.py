"""Turning points, against the score that the log gives."""

import re

import pytest

import decklog


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with decklog.connect(tmp_path_factory.mktemp("turning") / "club.db") as store:
        campaign = store.new("atlantic", "atlantic", seed=3, settings={"voyages": 1})
        campaign.play()
        yield campaign


def points(campaign, n):
    allies, axis = re.search(r"Allies (\d+), Axis (\d+)", campaign.at(n).score.lines[1]).groups()
    return int(allies), int(axis)


def test_the_lead_changes_for_good_where_the_story_says(played):
    (turn,) = (p for p in played.story().turning_points if "for good" in p.remark.text)
    n = turn.what.n
    (allies_before, axis_before), (allies, axis) = points(played, n - 1), points(played, n)
    assert turn.remark.text == f"That put the Axis ahead for good, by {axis} points to {allies}."
    assert allies_before >= axis_before
    later = (points(played, score.n) for score in played.story().scores if score.n >= n)
    assert all(axis > allies for allies, axis in later)


def test_the_same_long_chance_is_remarked_on_once(played):
    story = played.story()
    told = [each for chapter in story.chapters for each in chapter.sentences()]
    assert sum("magazine" in each.text and bool(each.losses) for each in told) > 1
    assert sum("1-in-53" in each.text or "1 in 53" in each.text for each in told) == 1
