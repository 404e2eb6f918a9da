import pytest

from decklog import BadInput, Refused
from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import Arc, arcs_of, distance, squares_between
from decklog.domain.systems.approaches.model import LETTERS, Harm, Phase
from decklog.domain.systems.approaches.rules import seeing, victory
from tests.approaches.board import APPROACHES, Board, under, vessel
from tests.scripts import Played

VESSELS = [
    {"name": "Cargo", "class": "freighter", "at": [0, 10]},
    *({"name": name, "class": "corvette", "at": [0, y]} for name, y in (("One", 2), ("Two", 20))),
    *({"name": name, "class": "submarine", "side": "axis"} for name in ("U-1", "U-2")),
]


def laid(**keys):
    return Played(APPROACHES, {"vessels": VESSELS} | keys).order("lay", at="30-5,30-10,30-15")


def begun(**keys):
    game = laid(**keys).order("hide", vessel="U-1", card="A").order("hide", vessel="U-2", card="B")
    return game.order("ready", "4")


def test_distance_counts_a_diagonal_as_one_and_the_board_is_36_by_24():
    assert distance(Point(0, 0), Point(3, -5)) == 5
    assert (laid().state.scenario.length, laid().state.scenario.width) == (36, 24)


def test_the_turn_is_visibility_convoy_cards_initiative_and_alternate_activations():
    game = begun()
    assert (game.last.rules, game.state.turn.spotting, game.state.turn.step) == (
        ["approaches.visibility"],
        6,
        "convoy",
    )
    assert game.order("steam").state["Cargo"].at == (2, 10)
    game.order("drift", cards="A,C", direction="north-west")
    with pytest.raises(Refused, match="Card A has moved"):
        game.order("drift", cards="A", direction="W")
    assert game.order("ready", "3, 3, 2, 5").state.card("C").at == (29, 16)
    sides = []
    for script in ("", "", "", "6"):
        sides.append(game.state.turn.side)
        game.order("done", script)
    assert (sides, game.state.turn.number) == (["axis", "allies", "axis", "allies"], 2)


def test_merchantmen_move_only_in_step_two():
    game = begun().order("move", vessel="Cargo", turns="45")
    assert game.order("steam").state["Cargo"].at == (2, 9)
    with pytest.raises(Refused, match="has had her go"):
        game.order("ready", "6, 1").order("move", vessel="Cargo")
    with pytest.raises(Refused, match="warships when they are activated"):
        begun().order("move", vessel="One")


def test_there_are_27_cards_laid_at_least_6_from_the_convoys_edge_with_one_vessel_to_a_card():
    game = laid()
    with pytest.raises(Refused, match="is 5 from the convoy's edge"):
        game.order("lay", at="5-3")
    game.order("lay", at=[f"6-{y}" for y in range(24)])
    assert tuple(card.letter for card in game.state.cards) == LETTERS
    assert LETTERS[-2:] == ("Z", "AA")
    with pytest.raises(Refused, match="0 cards left"):
        game.order("lay", at="9-9")
    with pytest.raises(Refused, match="U-1 is already under card A"):
        game.order("hide", vessel="U-1", card="A").order("hide", vessel="U-2", card="a")
    with pytest.raises(Refused, match="Hide U-2"):
        game.order("ready")


@pytest.mark.parametrize(
    ("kind", "reach"),
    [
        ("corvette", 7),
        ("destroyer", 9),
        ("s-boot", 5),
        ("fairmile", 5),
        *((k, 2) for k in ("submarine", "vosper", "mas", "elco", "higgins")),
    ],
)
def test_with_ambient_6_and_a_throw_of_4_a_corvette_is_seen_at_7(kind, reach):
    spotting = begun(visibility=6).state.turn.spotting
    for gap, seen in ((reach, True), (reach + 1, False)):
        board = Board(
            vessel("Eyes", "sloop", 10, 10), vessel("U-1", kind, 10 + gap, 10), spotting=spotting
        )
        assert seeing.sees(board["Eyes"], board["U-1"], board.state) == seen


def test_a_surfaced_vessel_is_always_seen_at_one_and_only_what_is_seen_can_be_fired_on():
    def fire(gap):
        board = Board(
            vessel("Eyes", "trawler", 10, 10), vessel("U-1", "submarine", 10 + gap, 10), spotting=0
        )
        return board.order("fire", "1", vessel="Eyes", target="U-1", gun="76mm")

    assert fire(1).last.rules == ["approaches.straddle"]
    with pytest.raises(Refused, match="Eyes cannot see U-1"):
        fire(2)


def test_a_line_is_blocked_by_the_inside_of_a_square_and_not_by_corners_or_its_ends():
    assert set(squares_between(Point(0, 0), Point(2, 2))) == {(1, 1)}
    assert set(squares_between(Point(0, 0), Point(2, 1))) == {(1, 0), (1, 1)}
    assert set(squares_between(Point(0, 0), Point(3, 1))) == {(1, 0), (2, 1)}


@pytest.mark.parametrize(
    ("between", "keys", "seen"),
    [
        ([vessel("Ship", "freighter", 12, 10)], {}, False),
        ([vessel("Ship", "freighter", 12, 10, harm=Harm.SINKING)], {}, False),
        ([], {"land": [[12, 9, 12, 11]]}, False),
        ([], {"smoke": [[12, 9, 12, 11]]}, False),
        ([], {"smoke": [[14, 10, 14, 10]]}, True),
        ([vessel("U-2", "submarine", 12, 10, markers=1)], {}, True),
    ],
)
def test_ships_land_and_smoke_block_sight_for_each_firer(between, keys, seen):
    board = Board(
        vessel("Eyes", "sloop", 10, 10),
        vessel("Other", "sloop", 14, 12),
        vessel("S-1", "s-boot", 14, 10),
        *between,
        **keys,
    )
    assert seeing.sees(board["Eyes"], board["S-1"], board.state) == seen
    assert seeing.sees(board["Other"], board["S-1"], board.state)


def test_a_spotted_card_shows_a_ship_a_surfaced_submarine_or_nothing():
    cards = [
        under("A", 12, 10, "S-1", "s-boot", False),
        under("B", 12, 12, "U-1", submerged=False),
        under("C", 12, 8, "U-2"),
        under("D", 10, 8),
        under("E", 13, 12, "S-2", "s-boot", False),
    ]
    board = Board(vessel("Eyes", "sloop", 10, 10), cards=cards, spotting=2).order(
        "spot", vessel="Eyes"
    )
    assert [v.name for v in board.state.vessels[-2:]] == ["S-1", "U-1"]
    assert [(card.letter, card.blank) for card in board.state.cards] == [
        ("C", True),
        ("D", True),
        ("E", False),
    ]


def test_a_hidden_boat_drifts_with_her_card_and_firing_reveals_her():
    board = Board(
        vessel("Ship", "freighter", 10, 10),
        cards=[under("A", 10, 6, "U-1")],
        side="axis",
        step=Phase.CARDS,
    )
    board.order("drift", cards="A", direction="N").order("ready", "1, 6")
    board.order("torpedo", vessel="U-1", direction="N")
    assert (board["U-1"].at, board["U-1"].markers, board.state.cards) == ((10, 7), 1, ())


def test_there_are_four_arcs_with_the_diagonals_in_both():
    here = Point(0, 0)
    assert arcs_of(here, 0, Point(0, 3)) == {Arc.FORE}
    assert arcs_of(here, 0, Point(2, 2)) == {Arc.FORE, Arc.STARBOARD}
    assert arcs_of(here, 45, Point(-3, 0)) == {Arc.PORT, Arc.REAR}
    assert arcs_of(here, 90, Point(1, 3)) == {Arc.PORT}


def result(sunk, across, lost, **keys):
    """Two escorts, and two attackers."""
    fates = [{"harm": Harm.SINKING}] * sunk + [{"gone": True}] * across
    convoy = [vessel(f"Tanker {n}", "tanker", n, 5, **fate) for n, fate in enumerate(fates)]
    boat = vessel("U-1", "submarine", 9, 9, harm=Harm.SINKING if lost else Harm.SOUND)
    return victory.outcome(Board(*convoy, vessel("Escort", "sloop", 5, 9), boat, **keys).state)


@pytest.mark.parametrize(
    ("sunk", "across", "lost", "outcome"),
    [
        (2, 1, False, "axis"),
        (1, 2, False, "allies"),
        (2, 2, False, "draw"),
        (1, 1, False, "draw"),
        (2, 1, True, "draw"),
        (3, 1, True, "axis"),
    ],
)
def test_one_ship_for_each_attacker_and_each_lost_against_one_across_for_each_escort(
    sunk, across, lost, outcome
):
    assert result(sunk, across, lost) == outcome


def test_option_tankers_count_as_two():
    assert result(1, 0, False, options={"tankers_count_two": True}) == "axis"


@pytest.mark.parametrize("name", ["western-approaches", "e-boat-alley"])
def test_a_convoy_is_ten_points(store, name):
    scenario = store.new(name, name).at().state["scenario"]
    assert sum(scenario["classes"][v["class"]].get("cargo", 0) for v in scenario["vessels"]) == 10


def test_the_game_ends_when_no_merchantman_can_move_and_no_torpedo_runs_or_at_the_turn_limit():
    assert (
        begun(turns=1)
        .order("steam")
        .order("ready", "1, 2")
        .order("done", all=True)
        .order("done", all=True)
        .state.outcome
        == "draw"
    )
    board = Board(vessel("U-1", "submarine", 5, 10), vessel("Ship", "sloop", 30, 12))
    board.state = board.state.with_units(board["Cargo"].but(harm=Harm.WRECKED))
    assert victory.is_over(board.state)
    assert not victory.is_over(board.again("axis").state.but(torpedoes=("one",)))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"class": "ironclad"}, r"vessels\[1\].class: there is no class"),
        ({"at": [40, 1]}, r"vessels\[1\].at: this is off the board"),
        ({"name": "AA"}, "is another vessel or a card"),
        ({"class": "sloop"}, "needs a merchantman"),
    ],
)
def test_a_broken_scenario_names_its_field(change, why):
    with pytest.raises(BadInput, match=why):
        Played(APPROACHES, {"vessels": [VESSELS[0] | change, *VESSELS[1:]]})


def test_the_vessel_and_weapon_tables_are_scenario_data():
    mine = {"Q-ship": {"speed": 2, "defence": 9, "guns": [{"gun": "six inch"}]}}
    scenario = laid(classes=mine, guns={"six inch": {"range": 16, "attack": 7}}).state.scenario
    assert (scenario.classes["q-ship"].guns[0].gun, scenario.guns["88mm"].range) == ("six-inch", 10)
    assert {
        k: (c.speed, c.defence)
        for k, c in scenario.classes.items()
        if k not in ("q-ship", "aircraft")
    } == {
        **dict.fromkeys(("vosper", "elco", "higgins"), (6, 2)),
        **dict.fromkeys(("sloop", "frigate"), (4, 6)),
        **{
            "s-boot": (6, 3),
            "mas": (5, 2),
            "fairmile": (5, 3),
            "trawler": (2, 4),
            "corvette": (3, 5),
        },
        **{"destroyer": (5, 7), "freighter": (2, 6), "tanker": (2, 7), "submarine": (3, 4)},
    }


def test_a_hidden_vessel_that_has_passed_gets_no_second_go_when_she_is_found():
    board = Board(
        vessel("Eyes", "sloop", 10, 10),
        cards=[under("A", 12, 13, "U-1", submerged=False)],
        side="axis",
    )
    board.order("done").order("spot", vessel="Eyes").order("done")
    with pytest.raises(Refused, match="U-1 has had her go"):
        board.order("move", vessel="U-1")


@pytest.mark.parametrize(("x", "seen"), [(11, True), (12, False)])
def test_a_merchantman_spots_only_the_cards_beside_her(x, seen):
    cards = [under("A", x, 10, "S-1", "s-boot", False)]
    board = Board(vessel("Ship", "tanker", 10, 10), cards=cards, side="axis", step=Phase.CARDS)
    assert (board.order("ready", "1, 6").state.cards == ()) == seen
