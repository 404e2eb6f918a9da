"""What the core adds to any rule set's story."""

from datetime import datetime

import pytest

import decklog
from decklog.service import host
from tests import tellings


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


def test_a_retyped_die_is_told_with_what_it_was_and_what_it_became(store):
    campaign = store.new("hx84", "hx", dice="table")
    campaign.order("sail")
    campaign.order("advance")
    for answer in ("1 1", "3"):
        campaign.answer(answer)
    campaign.retype(5, reason="I threw a 5")
    assert (
        "The throw for “The enemy” was retyped, from 3 (a cruiser and destroyers) to 5"
    ) in sentences(campaign)[-1].text
    assert sentences(campaign)[-1].text.endswith("The reason given: “I threw a 5.”")


def test_a_secret_die_that_was_retyped_stays_secret(secretive):
    red, blue, _ = secretive
    blue.roll("d6", "Scouts", secret=True, dice="table")
    blue.answer("2")
    red.seen_by("umpire").retype(6)
    assert not any("Scouts" in each.text for each in sentences(red))
    assert any("“Scouts” was retyped, from 2 to 6," in each.text for each in sentences(blue))


def test_a_dispute_is_told_with_its_ruling_beside_what_was_disputed(store):
    campaign = store.new("hx84", "hx", seed=1, settings={"house.moves": 3})
    campaign.play()
    before = tellings.forces(campaign), campaign.story().turning_points
    roll = next(iter(campaign.rolls(rule="ranging")))
    campaign.ruling(campaign.dispute(roll.n, "Cocked").n, "It lay flat", upheld=False)
    story = campaign.story()
    ((chapter, aside),) = ((c, p) for c in story.chapters for p in c.passages if p.aside)
    assert chapter.first <= roll.n <= chapter.last < story.chapters[-1].first
    assert [each.text for each in aside.sentences] == [
        f"A throw, entry {roll.n}, was disputed: “{roll.text}”",
        "The grounds given: “Cocked.”",
        "The dispute was dismissed: “It lay flat.”",
    ]
    assert (tellings.forces(campaign), story.turning_points) == before
    battle = campaign.report("r.md", battle=chapter.battle).read_text("utf-8")
    assert "The dispute was dismissed" in battle


def test_a_dispute_quotes_no_secret_and_no_note(secretive):
    red, blue, _ = secretive
    blue.dispute(blue.roll("d6", "Scouts", secret=True).head, "Cocked")
    red.dispute(red.note("Rude words.").n, "Unfair")
    told = " ".join(each.text for each in sentences(red))
    assert "a secret one, was disputed. The grounds given by the Blue side: “Cocked.”" in told
    assert "Scouts" not in told
    assert "Rude" not in told
    assert any("was disputed: “Scouts" in each.text for each in sentences(blue))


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
    first, second = (each for each in campaign.journal().evenings if each.first)
    assert (first.date, first.first, first.last) == ("2026-11-05", 1, sailed)
    assert (second.date, second.first) == ("2026-11-06", sailed + 1)
    assert second.so_far[0].startswith("The convoy cleared Halifax with thirty-eight merchantmen")
    assert "38 of 38 afloat" in " ".join(second.so_far)
