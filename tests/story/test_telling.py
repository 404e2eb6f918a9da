"""What the core adds to any rule set's story."""

from datetime import datetime

import pytest

import decklog
from decklog.store import host
from decklog.story.evenings import evenings


def sentences(campaign, **options):
    return [each for chapter in campaign.story(**options).chapters for each in chapter.sentences()]


def losses(campaign):
    return [(loss.unit, each.text) for each in sentences(campaign) for loss in each.losses]


def test_the_same_log_always_gives_the_same_story(store, elsewhere):
    campaign = store.new("hx84", "hx", seed=1, settings={"house.moves": 3})
    campaign.play()
    assert elsewhere.import_log(campaign.export("hx.jsonl")).story() == campaign.story()


def test_play_that_was_rewound_is_not_told(store):
    campaign = store.new("hx84", "hx", seed=1, settings={"house.moves": 6})
    campaign.order("sail")
    sailed = campaign.head
    campaign.play()
    assert losses(campaign)
    campaign.rewind(sailed, "once more")
    assert losses(campaign) == []
    assert sentences(campaign)[-1].text == f"Play was taken back to entry {sailed}: “Once more.”"


@pytest.mark.filterwarnings("ignore")
def test_a_loss_by_override_is_told_once(store):
    campaign = store.new("hx84", "hx")
    campaign.order("sail")
    campaign.correct({"Puck.fate": "sunk"}, "she hit a mine")
    assert losses(campaign) == [("Puck", "Puck was ruled lost.")]


def test_a_campaign_taken_up_part_way_says_what_had_been_lost(store):
    start = {"track": "Diamonds", "square": 6, "ships": [{"name": "Puck", "sunk": True}]}
    campaign = store.new("hx84", "hx", settings={"start": start})
    assert losses(campaign) == [("Puck", "Puck had been lost before this account begins.")]


def test_hindsight_waits_for_the_secrets_to_be_opened(secretive):
    red, blue, _ = secretive
    blue.roll("d6", "Blue's scouts", secret=True)
    with pytest.raises(decklog.Refused, match="still secret"):
        red.story(hindsight=True)
    red.order("end")
    red.seen_by("umpire").note("Afterwards.", private=True)
    assert not any("scouts" in each.text for each in sentences(red))
    assert any("scouts" in each.text for each in sentences(red, hindsight=True))


def test_a_battle_is_found_by_number_or_by_name(store):
    campaign = store.new("hx84", "hx", seed=1)
    campaign.play()
    story = campaign.story()
    assert story.battle(3) == story.battle("scheer") == story.battles[2]
    with pytest.raises(decklog.NotFound, match=r"More than one .* 2 \(Destroyers in Diamonds 5\)"):
        story.battle("destroyers")


def test_an_evening_runs_past_midnight_and_opens_with_the_story_so_far(store, monkeypatch):
    def at(*when):
        class Clock(datetime):
            @classmethod
            def now(cls, zone):
                return datetime(*when).astimezone(zone)

        monkeypatch.setattr(host, "datetime", Clock)

    at(2026, 11, 5, 23, 30)
    campaign = store.new("hx84", "hx", dice="table")
    at(2026, 11, 6, 0, 45)
    sailed = campaign.order("sail").head
    at(2026, 11, 6, 19, 0)
    campaign.note("Back again.")
    first, second = evenings(campaign._log, "player")
    assert (first.date, first.first, first.last) == ("2026-11-05", 1, sailed)
    assert (second.date, second.first) == ("2026-11-06", sailed + 1)
    assert second.so_far[0].startswith("The convoy cleared Halifax with thirty-eight merchantmen")
    assert "38 of 38 afloat" in " ".join(second.so_far)
