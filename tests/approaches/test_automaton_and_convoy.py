from random import Random

import pytest

from decklog.domain.battles import Aftermath, UnitCondition, UnitRecord
from decklog.domain.game import Game
from decklog.domain.play.sandbox import Sandbox
from decklog.domain.schema import plain
from decklog.domain.systems.approaches.model import set_out
from decklog.domain.systems.approaches.rules.damage import Rammed
from decklog.domain.systems.convoy.rules import elsewhere, victory
from decklog.importers import scenarios
from decklog.systems import installed
from tests.approaches.board import APPROACHES, Board, side_of, under, vessel
from tests.contract.games import WOLVES
from tests.convoy.sea import Sea, merchant, ship
from tests.scripts import Called


def obeyed(board, script=""):
    order = plain(board.decision())
    return board.order(order.pop("kind"), script, **order)


@pytest.mark.parametrize(("x", "y", "fires"), [(10, 7, True), (14, 10, False), (10, 2, False)])
def test_a_hidden_boat_waits_for_a_close_beam_shot(x, y, fires):
    board = Board(vessel("Ship", "tanker", 10, 10), cards=[under("A", x, y, "U-1")], side="axis")
    board.state = board.state.then(acted=("S-far",))
    assert board.decision().kind == ("torpedo" if fires else "done")


def test_an_escort_closes_a_card_near_the_convoy_and_pings_it():
    board = Board(
        vessel("Stork", "sloop", 8, 14),
        vessel("Ship", "tanker", 10, 10),
        cards=[under("A", 15, 13)],
    )
    assert plain(obeyed(board).decision()) == {"kind": "search", "vessel": "Stork", "target": "A"}


def test_an_escort_runs_in_over_a_submerged_boat():
    board = Board(
        vessel("Stork", "sloop", 8, 14),
        vessel("Ship", "tanker", 10, 10),
        vessel("U-1", "submarine", 11, 13, markers=1),
    )
    assert obeyed(board, "6").last.rules == ["approaches.depth-charge"]


class Collisions(Sandbox):
    seen = ()

    def write(self, event, lane):
        if isinstance(event, Rammed):
            self.seen += ((side_of(event.rammer), side_of(event.rammed)),)
        super().write(event, lane)


@pytest.mark.parametrize("seed", [4, 6, 14, 18, 28, 34])
def test_escorts_hunting_close_to_the_convoy_ram_neither_it_nor_each_other(seed):
    system, scenario = scenarios.load("western-approaches", installed(), settings={"turns": 9})
    game = Game.blank(system, plain(system.public(scenario))).set_up(scenario, Called(""))
    sandbox = Collisions(game, installed(), Random(f"s/{seed}"))
    assert sandbox.play_out().state.outcome
    assert ("allies", "allies") not in sandbox.seen


@pytest.mark.parametrize(("automaton", "player"), [("axis", "allies"), ("allies", "axis")])
def test_it_plays_solo_from_either_seat(store, automaton, player):
    seat = store.new(
        "western-approaches",
        "wa",
        seed=2,
        settings={"automaton": automaton, "turns": 3},
        side=player,
    )
    while not seat.finished:
        assert seat.at().to_move == (player,)
        seat.play(orders=1, side=player)
    assert seat.verify().not_rerun == 0


def test_a_wolf_pack_is_fought_on_the_grid_in_the_convoys_own_log(store):
    hx = store.new(
        "hx84",
        "hx",
        seed=5,
        settings={
            "wolf_packs": "approaches",
            "enemy": WOLVES,
            "start": {"track": "Diamonds", "square": 7},
        },
    )
    hx.order("advance")
    hx.order("fight")
    names = {v["name"] for v in hx.at().state["battle"]["vessels"]}
    assert names == {name for name, s in hx.at().state["ships"].items() if s["side"] == "allies"}
    assert len(names) == 41
    lines = hx.play().lines
    sunk = {
        x.event["vessel"]["name"]
        for x in lines
        if x.kind == "approaches.harmed" and x.event["vessel"]["harm"] == "sinking"
    }
    assert sunk
    assert sunk <= {x.event["ship"] for x in lines if x.kind == "convoy.lost"}
    assert (hx.finished, hx.verify().ok, hx.verify().not_rerun) == (True, True, 0)


def test_damage_and_losses_come_back():
    names = ("Sunk", "Hurt", "Stopped", "Was hurt")
    sea = Sea.action(
        [*map(merchant, names), ship("Onslow", "destroyer")],
        [ship("U-47", "u-boat")],
        wolf_packs="approaches",
    )
    sea.hit("Was hurt", "JC, AD")
    assert [
        v.name for v in APPROACHES.stage(elsewhere.wolf_pack(sea.state)).vessels if v.damaged
    ] == ["Was hurt"]

    def back(name, state, stopped=0, guns=0):
        condition = UnitCondition(state.replace("sinking", "none"), bool(stopped), guns)
        return UnitRecord(name, "", "", int(state != "sinking"), condition)

    forces = (
        back("Sunk", "sinking"),
        back("Hurt", "damaged"),
        back("Stopped", "wrecked", 1),
        back("Was hurt", "damaged"),
        back("Onslow", "wrecked", guns=2),
        back("U-47", "sinking"),
    )
    sea.rule(lambda table: elsewhere.take_back(Aftermath(None, forces), table))
    assert [(sea[n].fate, sea[n].damage.hull) for n in names] == [
        ("sunk", 0),
        ("afloat", 2),
        ("abandoned", 4),
        ("afloat", 0),
    ]
    assert (sea["Onslow"].damage.hull, sea["Onslow"].turrets_left) == (3, 1)
    assert victory.points(sea.state)["axis"] == 15


@pytest.mark.parametrize(("merchants", "escorts"), [(1, 0), (38, 3), (60, 9), (170, 18)])
def test_any_convoy_finds_room_on_the_grid(merchants, escorts):
    convoy = [merchant(f"No {n}") for n in range(merchants)] + [
        ship(f"K {n}", "corvette") for n in range(escorts)
    ]
    sea = Sea.action(convoy, [ship("U-47", "u-boat")], wolf_packs="approaches")
    scenario = APPROACHES.prepare(APPROACHES.stage(elsewhere.wolf_pack(sea.state)))
    assert len({v.at for v in set_out(scenario).vessels}) == merchants + escorts
