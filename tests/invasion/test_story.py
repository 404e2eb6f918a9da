"""The chronicle of an invasion of England, in which every die is typed in."""

from fractions import Fraction

import pytest

from decklog.domain.story.steps import facts_in
from decklog.domain.story.voice import number
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.rules.battles import BattleFought
from decklog.domain.systems.invasion.rules.marching import Straggled
from tests import tellings


class England:
    """The fifty men of Rouen are at sea, in four ships."""

    def __init__(self, store):
        self._store = store
        self.campaign = store.new("hastings", "test", dice="table")
        self.order("declare", cause="An oath", date="2026-01-01").order("embark", garrison="Rouen")

    def order(self, kind, script="", side=None, **fields):
        self._store.open("test", side or self._to_move()).order(kind, **fields)
        for answer in filter(None, script.split(", ")):
            self._store.open("test", self.campaign.waiting.side).answer(answer)
        return self

    def _to_move(self):
        return self.campaign.at().to_move[0]

    def ashore(self, beach="Pevensey"):
        return self.order("sail", "1, 6", beach=beach).order("land")

    def story(self, seat="umpire"):
        return self._store.open("test", seat).story(hindsight=False)

    def told(self, seat="umpire"):
        return [each for chapter in self.story(seat).chapters for each in chapter.sentences()]

    def text(self, seat="umpire"):
        return " ".join(each.text for each in self.told(seat))

    def history(self, name, seat="umpire"):
        forces = tellings.forces(self._store.open("test", seat))
        histories = (h for force in forces for h in force.units)
        return next([mark.text for mark in h.marks] for h in histories if h.unit.name == name)


@pytest.fixture
def england(store):
    return England(store)


def test_a_poor_crossing_has_the_odds_of_both_throws_together(england):
    england.order("sail", "1, 1", beach="Pevensey")
    crossing, remark = england.told()[-2:]
    assert crossing.text == (
        "The fleet steered for Pevensey, where only one of its four ships arrived."
    )
    assert crossing.odds.chance == Fraction(1, 36)
    assert remark.text == "So poor a crossing was a 1-in-36 chance."


def test_a_march_is_one_sentence_with_its_towns(england):
    england.ashore().order("march", column="Army", to="London").order("ready").order("ready")
    assert (
        "The Army marched fifty-four miles in six days through Lewes, "
        "and stopped five miles south of London."
    ) in england.text()
    titles = [chapter.title for chapter in england.story().chapters]
    assert titles == ["The crossing to Pevensey", "The march on London", "The battle of London"]


def test_a_forced_march_is_paid_for_once_and_recalled_at_the_battle(england):
    england.ashore().order("march", column="Army", to="London", forced=True)
    england.order("ready").order("ready", "6")
    assert england.text().count("The pace cost the Army three stragglers.") == 1
    assert england.told()[-1].text == "The Army had a forced march behind them."


def test_a_force_destroyed_on_the_players_table_is_a_loss(england):
    england.ashore("Dover").order("survivors", side="invader", troops="30 heavy infantry")
    england.order("survivors", side="defender", troops="none")
    assert (
        "The battle was fought out on the players' own table. The invader made good his landing "
        "for the loss of twenty men, and the defender lost all twenty of his men. "
        "That was the end of the men of Dover."
    ) in england.text()
    assert [(x.unit, x.by) for each in england.told() for x in each.losses] == [
        ("Dover", ("Army",))
    ]
    lost = [
        h.unit.name
        for force in tellings.forces(england.campaign.seen_by("umpire"))
        for h in force.units
        if h.unit.lost
    ]
    assert lost == ["Dover"]


def test_a_column_that_joins_another_is_not_lost_and_is_a_secret_until_the_meeting(england):
    england.ashore().order("ready").order("march", column="Canterbury", to="London")
    england.order("ready").order("adjourn")
    england.order("merge", side="defender", column="Canterbury", into="London")
    joined = "The men of Canterbury joined those of London, making one host of ninety men."
    assert joined in england.text("defender")
    before = england.text("invader")
    england.order("meet", side="invader", date="2026-01-03").order("meet", side="defender")
    news = england.text("invader").removeprefix(before)
    assert "showed that the men of Canterbury had been taken into other forces" in news
    assert "joined" not in before
    assert not any(each.losses for each in england.told())


def test_the_history_of_a_column_ends_with_its_joining_another(england):
    england.ashore().order("ready").order("march", column="Canterbury", to="London")
    england.order("ready").order("adjourn")
    england.order("merge", side="defender", column="Canterbury", into="London")
    marched = "Twenty men, at London."
    assert england.history("Canterbury", "defender") == [marched, "Joined the men of London."]
    assert england.history("London", "defender") == ["Ninety men, at London."]
    assert england.history("Canterbury", "invader") == [marched]
    england.order("meet", side="invader", date="2026-01-03").order("meet", side="defender")
    assert england.history("Canterbury", "invader") == [marched, "Taken into another force."]
    assert england.history("Canterbury") == [marched, "Joined the men of London."]


def test_a_merger_stays_in_the_history_when_the_name_is_used_again(england):
    england.ashore().order("split", column="Army", troops="5 heavy cavalry", name="Scouts")
    england.order("ready").order("ready").order("adjourn")
    england.order("merge", side="invader", column="Scouts", into="Army")
    england.order("split", side="invader", column="Army", troops="8 heavy cavalry", name="Scouts")
    assert england.history("Scouts") == [
        "Five men, at Pevensey.",
        "Joined the Army.",
        "Eight men, at Pevensey.",
    ]


def test_the_men_told_of_as_lost_add_up_to_the_state(store):
    campaign = store.new("hastings", "test", seed=1, settings={"house.meetings": 3})
    while "march" not in {offer.order.kind for offer in campaign.orders()}:
        campaign.play(orders=1)
    campaign.order("march", column="Army", to="London", forced=True)
    campaign.play()
    steps = tellings.reading(campaign.seen_by("umpire")).campaign.steps
    stragglers = {s.n: {f.force[0]: f.lost} for s, f in facts_in(steps, Straggled)}
    slain = {s.n: f.lost for s, f in facts_in(steps, BattleFought)}
    assert any(t.men(lost["invader"]) for lost in stragglers.values())
    assert slain
    told = [each for chapter in campaign.story().chapters[:-1] for each in chapter.sentences()]
    tolls = [e for e in told if any(word in e.text for word in (" lost ", " cost ", "wayside"))]
    for side, lost in steps[-1].after.now.lost.items():
        counts = [
            sum(t.men((stragglers | slain).get(n, {}).get(side, {})) for n in each.entries)
            for each in tolls
        ]
        assert all(number(n) in each.text for n, each in zip(counts, tolls, strict=True) if n > 1)
        assert sum(counts) == t.men(lost)
