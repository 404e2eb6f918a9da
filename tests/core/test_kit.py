"""What a rulebook gets from the kit, shown on a game that declares as little as it can."""

from random import Random

import msgspec
import pytest

import decklog
from decklog.domain import kit
from decklog.domain.chance.dice import Roll
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Scene
from decklog.domain.system import OrderField, Rule, Scenario
from tests.toys import scenario_file, with_toys

JOUST = Rule("The joust", id="lists.joust", published="A 4 or more unhorses him.")


class Knight(Frozen):
    name: str
    side: str
    unhorsed: bool = False

    @property
    def why_out(self):
        return "is unhorsed" if self.unhorsed else ""


KNIGHTS = (Knight("Kay", "red"), Knight("Bors", "blue"), Knight("Tor", "blue"))


class Field(Frozen, kit.HasUnits[Knight]):
    units_field = "knights"
    unit_noun = "knight"
    scenario: Scenario
    knights: tuple[Knight, ...] = KNIGHTS
    outcome: str | None = None


class Charge(kit.GameOrder, tag="charge"):
    """Ride at another knight.

    This paragraph is no part of the help.
    """

    wording = "charge at {target}"
    target: str
    pace: int = 1
    cry: str = ""

    @classmethod
    def candidates(cls, view, side):
        yield cls.candidate(target=kit.names(view.every_unit()), pace=[1, 2, 9])

    def form(self, view, side):
        yield OrderField("pace", unit="lengths", now="1")

    def check(self, view, side):
        if self.pace > 2:
            raise Refused("No horse is that fast.")
        return self.but(target=view.enemy(self.target, side).name)

    def carry_out(self, side, table):
        if table.roll(Roll(JOUST.id, 1, 6, {1: "", 4: "unhorsed"}), "The joust"):
            table.declare(Unhorsed(self.target))


class Retire(kit.GameOrder, tag="retire"):
    ends_step = True


class Unhorsed(kit.GameFact, tag="lists.unhorsed"):
    wording = "{knight} is unhorsed."
    decided_by = (JOUST,)
    knight: str

    def apply(self, state):
        return state.updated(self.knight, unhorsed=True)


class Judged(kit.Update, tag="lists.judged"):
    wording = "The day goes to {outcome}."
    outcome: str


def judge(side, table):
    table.declare(Judged("blue" if table.state.enemies("red") else "red"))


class Lists(kit.Rulebook[Scenario, Field]):
    name = "lists"
    sequence = (kit.Step("joust", "now", "red", (Charge, Retire), judge, "Leave the field"),)

    def sides(self, scenario):
        return ("red", "blue")

    def situation(self, view):
        return "The lists are open."

    def scene(self, view):
        return Scene(10, 10, (), ())

    def sheets(self, view):
        return ()


@pytest.fixture
def lists(tmp_path):
    with decklog.Store(tmp_path / "club.db", with_toys(lists=Lists)) as store:
        yield store.new(scenario_file(tmp_path, "lists"), "day", dice="table", side="red")


def unhorse(lists, name):
    lists.order("charge", target=name)
    return lists.answer(6).head


def test_only_the_choices_that_pass_the_check_are_offered(lists):
    unhorse(lists, "bors")
    charge, retire = lists.orders()
    assert (charge.order, charge.choices) == (Charge("Tor"), {"target": ["Tor"], "pace": [1, 2]})
    assert (charge.label, charge.text) == ("Charge", "Ride at another knight.")
    assert retire.label == "Leave the field"
    unhorse(lists, "Tor")
    assert [offer.order for offer in lists.orders()] == [Retire()]


def test_a_form_has_the_required_fields_and_those_that_apply(lists):
    view = Field(Scenario(title="A day"))
    assert Lists().order_form(view, "red", lists.orders()[0]) == [
        OrderField("target", "Target", ["Bors", "Tor"]),
        OrderField("pace", "Pace", [1, 2], "lengths", "1"),
    ]


@pytest.mark.parametrize(
    ("target", "why"),
    [("kay", "Kay is a friend"), ("Bors", "Bors is unhorsed"), ("Tors", 'Did you mean "Tor"')],
)
def test_a_target_must_be_an_enemy_in_play(lists, target, why):
    unhorse(lists, "Bors")
    with pytest.raises(decklog.DecklogError, match=why):
        lists.order("charge", target=target)


def test_the_end_of_a_step_runs_its_rule_and_the_game_is_told(lists):
    unhorse(lists, "bors")
    lists.order("retire")
    told = [line.text for line in lists.log()]
    assert {"Red: charge at Bors.", "Bors is unhorsed.", "The day goes to blue."} <= set(told)
    assert (lists.finished, lists.at().score.lines) == (True, ("The Blue side wins.",))
    assert lists.verify().ok


def test_only_a_declared_cause_is_claimed(lists):
    fall = unhorse(lists, "Bors")
    lists.order("retire")
    [judged] = [line.n for line in lists.log() if line.kind == "lists.judged"]
    assert (lists.explain(fall).roll, lists.explain(judged).traced) == (fall - 1, False)


def test_a_branch_starts_from_a_position_that_the_game_never_declared(lists):
    unhorse(lists, "Bors")
    branch = lists.branch("twig")
    assert branch.at().state == lists.at().state
    assert msgspec.convert(branch.at().state, Field)["Bors"].unhorsed


def test_with_no_automaton_it_gives_any_legal_order():
    view = Field(Scenario(title="A day"))
    given = {Lists().decide(view, "red", Random(seed)) for seed in range(40)}
    assert given == {Charge("Bors"), Charge("Tor"), Charge("Bors", 2), Retire()}
