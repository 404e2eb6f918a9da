from random import Random

import pytest

import decklog
from decklog import Refused
from decklog.domain.log.lanes import OPEN
from decklog.domain.systems.ca.rules import night
from tests.ca.action import CA, Action


@pytest.mark.parametrize(
    ("date", "ijn", "sights"),
    [
        ("1942-08-31", "CA-2", [10, 10]),
        ("1942-09-01", "CA-2", [30, 10]),
        ("1944-06-30", "BB-1", [30, 10]),
        *(("1944-07-01", kind, [30, 15]) for kind in ("BB-1", "BB-3", "CA-2")),
        ("1944-07-01", "CA-1", [30, 10]),
    ],
)
def test_radar_by_date(date, ijn, sights):
    def furthest(side):
        actions = (
            Action("usn DD 0110 N", f"ijn {ijn} {n + 1:02}10 N", night=True, date=date)
            for n in range(1, 35)
        )
        return sum(bool(action.state.in_sight(side)) for action in actions)

    assert [furthest("usn"), furthest("ijn")] == sights


def test_one_ship_spots_for_the_side_and_an_unspotted_one_cannot_be_fired_at():
    ships = ("usn CA 1010 N", "ijn CA-2 2510 N")
    with pytest.raises(Refused, match="IJN CA has not been spotted"):
        Action(*ships, night=True).fire("USN CA", "IJN CA")
    Action(*ships, "usn DD 1812 N", night=True).fire("USN CA", "IJN CA")


def ambush(store, tmp_path, name, at, plot):
    """Two games whose Americans differ only beyond the sight of the Japanese."""
    roster = tmp_path / f"{name}.csv"
    roster.write_text(f"name,side,class,at,facing\nHelena,usn,CL,{at},N\nNachi,ijn,CA-2,0320,N\n")
    ijn = store.new("guadalcanal", name, seed=1, roster=roster, side="ijn", settings={"turns": 4})
    ijn.order("plot", at="0101", turn=3)
    ijn.order("done")
    usn = ijn.seen_by("usn")
    usn.order("plot", **plot)
    usn.order("done")
    return ijn, usn


def test_nothing_shown_to_a_side_depends_on_unspotted_ships_or_the_enemys_plot(store, tmp_path):
    games = [
        ambush(store, tmp_path, "a", "2825", {"at": "4020", "turn": 3}),
        ambush(store, tmp_path, "b", "4825", {"at": "4010", "turn": 4}),
    ]

    def shown(ijn):
        now = ijn.at()
        lines = [(x.lane, x.text, {**(x.event or {}), "time": ""}) for x in ijn.log(2)]
        asked = [now.ask(question, ship="Nachi").lines for question in ("targets", "moves")]
        return now.state, now.svg(), now.sheets, now.score, ijn.orders(), lines, asked

    compared = 0
    while not games[0][0].finished:
        assert shown(games[0][0]) == shown(games[1][0])
        compared += 1
        for ijn, usn in games:
            (ijn if ijn.at().to_move == ("ijn",) else usn).order("done")
    assert compared > 25
    assert "Nachi" in next(x.text for x in games[0][1].log() if "The USN spots" in x.text)
    assert games[0][0].at().state["plots"]["usn"]["at"] == [40, 20]
    verdict = decklog.verify(games[0][0].export("whole"))
    assert (verdict.ok, verdict.sealed, verdict.not_rerun) == (True, 0, 0)


@pytest.mark.parametrize("seed", range(5))
def test_unspotted_ships_and_the_plot_are_dealt_out_of_sight(seed):
    ships = ("usn CA 1010 N", "ijn DD 1510 N Seen", "ijn CA-2 4010 N Unseen")
    action = Action(*ships, night=True, submarines=True)
    for at in ("0101", "0202"):
        action.order("plot", at=at, turn=3).order("done")
    view = CA.blank(action.state.scenario)
    for lane, fact in CA.position(action.state):
        view = CA.evolve(view, fact) if lane in (OPEN, "usn") else view
    dealt = CA.deal(view, "usn", Random(seed))
    assert [berth.ship for berth in night.sighting("usn", dealt).contacts] == ["Seen"]
    assert (str(dealt.berths["Seen"].at), set(dealt.plots)) == ("1510", {"usn", "ijn"})
    assert dealt.berths["Unseen"].at != action.state.berths["Unseen"].at
