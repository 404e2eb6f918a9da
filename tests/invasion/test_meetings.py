import datetime

import pytest

from decklog import BadInput, Refused
from decklog.domain.campaign import CampaignState
from decklog.domain.schema import plain
from decklog.domain.systems.invasion import troops as t
from tests.contract.games import play_at_random, seats_of
from tests.invasion.realm import Realm


def test_the_real_days_are_the_marching_days_and_a_date_may_be_in_the_past():
    realm = Realm().between().order("meet", side="defender", date="2026-03-01")
    assert realm.state.now.stage == "between"
    assert realm.order("meet", side="invader").state.now.day == 31 + 28


def test_they_may_agree_on_a_cap_which_then_stands():
    realm = Realm().between().meet(30, cap=7)
    assert realm.state.now.day == 7
    assert realm.order("adjourn").meet(30).state.now.day == 14


def test_a_different_date_is_a_new_proposal():
    realm = Realm().between().order("meet", side="invader", date="2026-01-08")
    assert realm.order("meet", side="defender", date="2026-01-09").state.now.meeting == 1


def test_a_meeting_dated_before_the_last_is_refused_with_the_figures():
    with pytest.raises(
        Refused, match="2025-12-25 is 7 days before the last meeting, on 2026-01-01"
    ):
        Realm().between().order("meet", date="2025-12-25")


@pytest.mark.parametrize("date", ["01/02/2026", "2026-02-30", "soon"])
def test_a_date_is_never_guessed_at(date):
    with pytest.raises(BadInput, match=r"2026-\d\d-\d\d"):
        Realm().between().order("meet", date=date)


def test_a_paper_campaign_is_taken_over_between_meetings():
    column = {
        "side": "invader",
        "name": "Host",
        "at": "Ford",
        "troops": "50 heavy infantry",
        "days_marched": 2,
    }
    start = {
        "date": "2026-05-01",
        "meetings": 2,
        "absent": ["Home"],
        "at_sea": "30 heavy infantry",
        "columns": [column],
    }
    realm = Realm(start=start).order("march", column="Host", to="Cross").meet(1)
    assert (realm.east("Host"), realm.state.now.meeting) == (36, 3)
    assert realm.order("reinforce", "6").state.now.stage == "beach"


@pytest.fixture
def apart(store):
    """Hastings, after a first meeting at which the army stayed on the beach."""
    table = store.new("hastings", "h", seed=1)
    table.order("declare", cause="A claim", date="2026-01-01")
    table.order("embark", garrison="Rouen")
    table.order("sail", beach="Pevensey")
    for kind in ("land", "ready", "ready", "adjourn"):
        table.order(kind)
    return store.open("h", "invader"), store.open("h", "defender")


def test_until_the_meeting_the_invader_sees_only_what_he_was_last_told(apart):
    invader, defender = apart
    before = invader.at()
    defender.order("split", column="London", troops="30 heavy infantry", name="Huscarls")
    defender.order("march", column="Huscarls", to="Lewes")
    defender.order("march", column="York", to="London", forced=True)
    now = invader.at()
    assert (now.state, now.sheets, now.svg()) == (before.state, before.sheets, before.svg())
    assert [line.kind for line in invader.log(before.n + 1)] == ["sealed"] * 6
    assert (
        b"Huscarls"
        not in invader.export("log").read_bytes() + invader.report("r.html").read_bytes()
    )
    assert now.ask("meeting", invader="Army", defender="York").data["defender"] == "at York"
    with pytest.raises(BadInput, match="no defender's force called"):
        now.ask("meeting", invader="Army", defender="Huscarls")
    assert invader.verify().ok


def test_at_the_meeting_his_orders_are_opened_with_the_proof_of_distance(apart):
    invader, defender = apart
    sealed = defender.order("march", column="York", to="London").head
    invader.order("meet", date="2026-01-05")
    defender.order("meet")
    assert next(invader.log(sealed)).text.startswith("York is to march to London by Tadcaster")
    assert invader.at().state == defender.at().state
    proof = invader.at().sheets[-1]
    rows = [dict(zip(proof.columns, row, strict=True)) for row in proof.rows]
    assert [(row["Road"], row["Allowed"], row["Pace"]) for row in rows] == [
        ("12", "12", "full"),
        ("12", "12", "full"),
        ("6", "6", "slow day"),
        ("12", "12", "full"),
    ]
    verdict = invader.verify()
    assert (verdict.ok, verdict.sealed, verdict.not_rerun) == (True, 0, 0)


def test_with_no_date_a_meeting_is_today(store):
    before = datetime.date.today().isoformat()
    campaign = store.new("hastings", "h")
    campaign.order("declare", cause="A claim")
    assert campaign.at().state["now"]["date"] in (before, datetime.date.today().isoformat())


def test_in_solo_play_the_automaton_gives_its_sealed_orders_and_agrees_the_date(store):
    invader = store.new("hastings", "h", seed=1, settings={"automaton": "defender"}, side="invader")
    invader.order("declare", cause="A claim", date="2026-01-01")
    invader.order("embark", garrison="Rouen")
    invader.order("sail", beach="Pevensey")
    for kind in ("land", "ready", "adjourn"):
        invader.order(kind)
    invader.order("meet", date="2026-01-03")
    assert invader.at().state["now"]["meeting"] == 2


@pytest.mark.parametrize("seed", range(4))
def test_men_are_conserved_in_every_random_game(store, seed):
    beaches = {"beaches": "Dover,New Romney,Pevensey", "house.meetings": 4}
    scenario = store.new("hastings", "h", seed=seed, settings=beaches).at().state["scenario"]
    seats = seats_of(store, "h")
    mustered = {
        side: t.total(
            t.read(g["troops"], t.ARMS) for g in scenario["garrisons"] if g["side"] == side
        )
        for side in ("invader", "defender")
    }

    def count():
        for seat in seats.values():
            state = plain(seat.at()._view.game.state.but(scenario=None))  # The map is large.
            for side, expected in mustered.items():
                afoot = [force["troops"] for force in state["forces"] if force["side"] == side]
                at_sea = state["now"]["at_sea"] if side == "invader" else {}
                assert t.total([*afoot, at_sea, state["now"]["lost"].get(side, {})]) == expected

    play_at_random(seats, seed, count)


def test_an_automatic_invader_opens_the_campaign_and_it_can_be_played_to_the_end(store):
    campaign = store.new("hastings", "h", seed=3, settings={"automaton": "invader"})
    assert campaign.at().state["now"]["meeting"] == 1
    assert campaign.play().finished


def test_after_a_meeting_a_command_does_not_fold_the_whole_log_again(apart, monkeypatch):
    invader, defender = apart
    defender.order("march", column="York", to="London")
    invader.order("meet", date="2026-01-05")
    defender.order("meet")
    invader.note("Warm up")
    folded, after = [], CampaignState.after
    monkeypatch.setattr(CampaignState, "after", lambda *args: folded.append(1) or after(*args))
    assert invader.note("The fyrd is on the road.").lines[0].text.endswith("on the road.")
    assert len(folded) < 5 < invader.head
