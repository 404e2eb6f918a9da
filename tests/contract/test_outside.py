"""The promise made to rule sets outside the package, and the example that is built on it."""

import ast
import inspect
import re
from importlib import import_module
from random import Random

import msgspec
import pytest

import blockade
import decklog
from blockade import State
from decklog.domain import map_input
from decklog.domain.system import System
from tests.console.visitor import Visitor
from tests.contract.blockade_0_1_0.system import Blockade as FirstBlockade
from tests.contract.games import EXAMPLE, MOONLESS, SYSTEMS
from tests.recorded.games import begun, checksum, commands_of, events
from tests.toys import with_toys

GUIDE = (EXAMPLE.parents[1] / "docs" / "adding-a-system.md").read_text("utf-8")
MOUSE = re.search(r"```py\n(class Mouse.*?)```", GUIDE, re.DOTALL)[1]
"""The guide's addition to the example."""
SOURCES = [(EXAMPLE / "blockade.py").read_text("utf-8")]

# Other people's code relies on these. Add to them, but never take away.
PROMISED = {
    "system": "System Scenario Order Offer OrderField Rule Score SetUp Telling Weight",
    "battles": "Engagement Setting UnitRecord UnitCondition Particulars Aftermath",
    "frozen": "Frozen",
    "errors": "Refused BadField",
    "log.events": "Fact",
    "log.lanes": "OPEN",
    "chance.table": "Table",
    "chance.dice": "Roll Total",
    "chance.cards": "Draw",
    "scene": "Scene Shape Line Region Spot Text Unit Condition Sheet",
    "boards.open_table": "Point",
    "kit": "Rulebook Step GameOrder GameFact Update Position",
    "map_input": "MapInput Prompt Button Outlook",
}
REQUIRED = (
    "sides blank to_move offers check carry_out evolve position decide "
    "chapter situation narrate scene sheets score"
)
OPTIONAL = (
    "rules prepare public set_up roster describe amendable breaches has_automaton automatic_sides "
    "throws_to_decide choose turn keeps_secrets lane_of sealed_orders_show deal faults "
    "after_override stage aftermath sides_for"
)
PARAMETERS = {
    "Scenario": "title description credit",
    "Offer": "order text choices",
    "Rule": "title published parent ruling house failures",
    "Score": "lines outcome losses",
    "Telling": "text weight closes",
    "BadField": "path why",
    "Table.roll": "self throw purpose lane",
    "Table.draw": "self draw purpose shuffle lane",
    "Table.choose": "self side prompt options lane",
    "Table.declare": "self fact lane",
    "Table.open_lanes": "self lanes",
    "Roll": "rule count sides table",
    "Roll.modified": "self modifiers",
    "Total": "rule count sides",
    "Draw": "rule read",
    "Scene": "width height board units focus key",
    "Line": "points style side",
    "Region": "rings style",
    "Spot": "at radius style text",
    "Text": "at text align faint",
    "Unit": "at length silhouette side name label heading condition",
    "Sheet": "title columns rows",
    "Point": "x y",
}
NAMES = {(f"decklog.domain.{m}", name) for m, names in PROMISED.items() for name in names.split()}


def test_every_promised_name_is_there_and_takes_its_arguments_in_order():
    found = {name: getattr(import_module(module), name) for module, name in NAMES}
    for called, promised in PARAMETERS.items():
        name, _, method = called.partition(".")
        signature = inspect.signature(getattr(found[name], method) if method else found[name])
        assert list(signature.parameters)[: len(promised.split())] == promised.split(), called
    assert found["Sheet"]("Old", (), ()).but(title="New") == found["Sheet"]("New", (), ())


def test_a_system_is_never_asked_for_more_than_it_was():
    assert System.__abstractmethods__ == set(REQUIRED.split())
    assert [name for name in OPTIONAL.split() if not hasattr(System, name)] == []


def test_the_guide_lists_exactly_what_is_promised():
    rows = re.findall(r"^\| `(decklog\S+)` \| (.*) \|$", GUIDE, re.MULTILINE)
    assert {(m, name) for m, names in rows for name in re.findall(r"\w+", names)} == NAMES
    assert [name for name in f"{REQUIRED} {OPTIONAL}".split() if f"`{name}`" not in GUIDE] == []


def test_the_example_imports_only_what_is_promised():
    imported = {
        (getattr(node, "module", alias.name), alias.name)
        for source in SOURCES
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    imported |= {("decklog.domain.kit", name) for name in re.findall(r"kit\.(\w+)", SOURCES[0])}
    ours = {each for each in imported if each[0].startswith("decklog")}
    assert set() < ours - {("decklog.domain", "kit")} <= NAMES


def test_a_plug_in_written_for_the_first_release_plays_the_same_game(tmp_path):
    with begun("blockade", tmp_path, with_toys(blockade=FirstBlockade)) as seats:
        for seat, method, args, kwargs, expected in commands_of("blockade"):
            head = seats["umpire"].head
            getattr(seats[seat], method)(*args, **kwargs)
            assert checksum(events(seats["umpire"], head)) == expected
        umpire = seats["umpire"]
        assert umpire.verify().ok
        assert umpire.report(tmp_path / "night.html").exists()
        assert umpire.sheets(tmp_path / "night.pdf").exists()


def test_the_guides_code_is_the_examples():
    excerpts = re.findall(r"```py\n(.*?)```", GUIDE.replace(MOUSE, ""), re.DOTALL)
    assert excerpts
    assert [each for each in excerpts if not any(each in source for source in SOURCES)] == []


@pytest.fixture
def club(tmp_path):
    with decklog.Store(tmp_path / "club.db", SYSTEMS) as store:
        yield store


def test_the_cruiser_sees_the_same_whichever_channel_the_runner_takes(club):
    def seen(channel):
        club.new(MOONLESS, channel, side="runner").order("steer", channel=channel)
        cruiser = club.open(channel, "cruiser")
        return cruiser.at().state, cruiser.at().svg(), [line.text for line in cruiser.log()]

    assert seen("Swash") == seen("Fairway")


def test_the_example_is_played_in_the_console_with_a_button_for_each_channel(club):
    night = club.new(MOONLESS, "night", settings={"automaton": "cruiser"}, side="runner")
    runner = Visitor(club, "night", "runner")
    while "Read the story" not in runner.labels:
        assert "Choose this watch's channel." in runner.text
        runner.press("Swash")
    assert set(night.at().state["course"]) == {"Swash"}


def test_the_guides_map_input_steers_for_the_channel_that_is_clicked(club, monkeypatch):
    names = vars(blockade) | vars(map_input)
    exec(MOUSE, names)
    monkeypatch.setattr(blockade.Blockade, "map_input", names["Mouse"]())
    monkeypatch.setattr(blockade.Steer, "routine", True)
    night = club.new(MOONLESS, "night", side="runner")
    runner = Visitor(club, "night", "runner")
    assert "Click the channel to steer for." in runner.text
    runner.click((200, 60))
    assert list(night.at().state["course"]) == ["Fairway"]


def test_a_raking_shot_sinks_her(club):
    club.new(MOONLESS, "night", dice="table", side="runner").order("steer", channel="Fairway")
    cruiser = club.open("night", "cruiser")
    cruiser.order("search", channel="Fairway")
    cruiser.answer(4, 5)
    assert (cruiser.at().situation, cruiser.at().score.outcome) == ("Petrel is sunk.", "cruiser")


def test_a_dealt_course_agrees_with_what_the_searches_found(club):
    runner = club.new(MOONLESS, "night", settings={"hull": 9}, side="runner")
    cruiser = club.open("night", "cruiser")
    for searched in ("Swash", "Narrows"):
        runner.order("steer", channel="Swash")
        cruiser.order("search", channel=searched)
    view, system = msgspec.convert(cruiser.at().state, State), SYSTEMS["blockade"]
    courses = {system.deal(view, "cruiser", Random(seed)).course for seed in range(20)}
    assert courses == {("Swash", "Swash"), ("Swash", "Fairway")}
