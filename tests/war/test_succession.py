"""The bundled wars, `succession` and `blank`, and how their maps are drawn."""

import re
from itertools import combinations
from xml.etree import ElementTree

import msgspec
import pytest

import decklog
from decklog.domain.scene import Pin, Region, Unit
from decklog.domain.systems.war import ground
from decklog.domain.systems.war.board import board_of
from decklog.domain.systems.war.display import map
from decklog.domain.systems.war.model import State
from decklog.importers.bundled import copy_out, find
from decklog.render import style, svg
from tests.war.fields import SCENARIOS, Field, force, road

BLANK = find("blank").read_text("utf-8")
EXAMPLES = re.findall(r"(?:^#\S.*\n)+", BLANK, re.MULTILINE)
"""The groups of lines that have no space after their #."""


@pytest.fixture
def store(tmp_path):
    with decklog.connect(tmp_path / "club.db") as store:
        yield store


def state_of(moment):
    return msgspec.convert(moment.state, State)


def shapes(scene, kind):
    return [shape for shape in (*scene.board, *scene.units) if isinstance(shape, kind)]


# The scenarios


def test_a_copy_of_the_succession_is_the_same_campaign(store, tmp_path):
    copies = copy_out("succession", tmp_path / "mine")
    assert sum(path.stat().st_size for path in copies) < 100_000
    ours, theirs = store.new(copies[-1], "mine", seed=1), store.new("succession", "ours", seed=1)
    assert ours.at().state == theirs.at().state
    assert ours.at().to_move == ("serance", "harnau", "veerland", "valmarra")


def test_the_successions_towns_and_roads_are_on_land_and_its_seas_are_not(store):
    moment = store.new("succession", "war").at()
    scenario = state_of(moment).scenario
    board = board_of(scenario)
    [land] = (region for region in shapes(moment.scene, Region) if region.style == "land")
    dry = ground.ground_of((ring,) for ring in land.rings)

    def is_dry(at):
        return dry.intersects(ground.ground_of([((at, at.moved(0, 9), at.moved(90, 9)),)]))

    for place in scenario.places:
        assert is_dry(board.points[place.name]) == ("sea" not in place.tags), place.name
    for link in (link for link in scenario.links if link.kind != "sea"):
        assert all(is_dry(at) for at in board.path(*link.between)), link.between


def test_one_player_can_play_the_succession_against_the_automaton(store):
    settings = {"automaton": "harnau,veerland,valmarra", "victory.turns": 5}
    store.new("succession", "solo", seed=1, settings=settings)
    player = store.open("solo", "serance")
    player.play(side="serance")
    assert player.finished
    assert state_of(player.at()).now.turn == 5
    assert store.open("solo", "umpire").verify().ok


@pytest.mark.parametrize("examples", [[], *([each] for each in EXAMPLES), EXAMPLES])
def test_the_blank_campaign_plays_with_any_of_its_examples_switched_on(examples, store, tmp_path):
    text = BLANK
    for example in examples:
        text = text.replace(example, re.sub(r"(?m)^#", "", example))
    (path := tmp_path / "scenario.toml").write_text(text, "utf-8")
    war = store.new(path, "mine", seed=1, settings={"victory.turns": 4}, side="umpire")
    blank = store.new("blank", "bundled", seed=1, settings={"victory.turns": 4}, side="umpire")
    assert (war.at().state == blank.at().state) is not bool(examples)
    war.play()
    assert war.finished


# The map


@pytest.mark.parametrize("pixels", [720, 900])
def test_every_place_of_the_succession_is_named_and_no_counter_covers_one(store, pixels):
    moment = store.new("succession", "war", side="umpire").at()
    scene, (wide, high) = moment.scene, style.COUNTER
    frame = svg.Frame.whole(scene, pixels)
    picture = ElementTree.fromstring("".join(svg.Canvas(frame).pieces(scene, "The map")))
    assert {place.name for place in state_of(moment).scenario.places} <= {*picture.itertext()}
    counters = [frame.pixel(unit.at) for unit in shapes(scene, Unit)]
    towns = [frame.pixel(pin.at) for pin in shapes(scene, Pin)]
    assert len(counters) == len(state_of(moment).forces())
    for (x, y), (u, v) in combinations(counters, 2):
        assert abs(x - u) >= wide or abs(y - v) >= high
    for x, y in counters:
        assert all(abs(x - u) > wide / 2 + 4 or abs(y - v) > high / 2 + 4 for u, v in towns)


def test_a_report_is_not_drawn_as_a_fact_and_a_battle_is_marked():
    war = Field(force("Army", "red", "Aston", 1_250), force("Foe", "blue", "Bury", 2_340))
    war.order("march", force="Army", to="Bury").turn()
    scene = map.scene(war.view("red"))
    looks = [(unit.figure, unit.condition) for unit in shapes(scene, Unit)]
    assert looks == [("1.2k", "burning"), ("2k?", "hidden")]
    assert "Bury" in [pin.label for pin in shapes(scene, Pin) if pin.mark == "battle"]


def test_eight_sides_counters_differ_without_their_colours():
    sides = [f"side{letter}" for letter in "abcdefgh"]
    war = Field(*(force("Army", side, "Crewe", 100) for side in sides), sides=sides)
    scene = map.scene(war.state)
    units = shapes(scene, Unit)
    assert len({unit.at for unit in units}) == 8
    alone = (scene.but(board=(), units=(unit.but(at=units[0].at),)) for unit in units)
    assert len({re.sub(r"#\w{6}", "", svg.picture(each, "")) for each in alone}) == 8


def test_places_that_no_road_joins_are_on_different_islands(store):
    scene = store.new(SCENARIOS / "islands", "war").at().scene
    [land] = (region for region in shapes(scene, Region) if region.style == "land")
    assert len(land.rings) == 5


@pytest.mark.parametrize(
    "places",
    [
        [{"name": "Aston", "x": 0, "y": 0, "owner": "red"}],
        [{"name": name, "x": 5, "y": 5, "owner": "red"} for name in ("Aston", "Bury", "Crewe")],
        [place | {"tags": ["sea"]} for place in road()["places"]],
    ],
)
def test_a_map_with_hardly_any_land_is_still_drawn(places):
    war = Field(force("Army", "red", "Aston", 100), places=places, links=[])
    assert "Aston" in ElementTree.fromstring(svg.picture(map.scene(war.state), "")).itertext()
