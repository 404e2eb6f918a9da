"""The console's rules, house rules, overrides and rewinds."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from decklog.console.screens.rewind import request_in_words
from decklog.console.subjects import Subject
from decklog.domain import overrides
from decklog.domain.narration.labels import wording_of
from decklog.domain.play import changes
from decklog.domain.schema import plain
from decklog.session.scenarios import ScenarioDraft
from decklog.session.session import session_of
from decklog.session.settings import options_of
from tests.console.visitor import HOSTILE, Visitor

SCENARIOS = ["hx84", "e-boat-alley", "coronel", "guadalcanal", "hastings", "schwein-lake", "fezia"]
WHY = {"reason": "as on the table"}


@pytest.fixture
def game(store):
    return store.new("coronel", "game", seed=1)


def at(store, *labels, seat="umpire"):
    visitor = Visitor(store, "game", seat, screen="rules")
    for label in labels:
        visitor.filled().press(label)
    return visitor.filled()


def changed(game):
    return [(each["path"][-1], each["after"]) for each in list(game.log())[-1].event["changes"]]


def test_each_rule_is_marked_with_its_origin_and_the_author_is_credited(store, game):
    visitor = at(store)
    assert set(visitor.words(".sections .origin")) == {"parent", "ruling", "house"}
    assert "Bob Cordery" in visitor.text
    assert any(each.startswith("A hex costs") for each in visitor.words("p:not(.marked)"))


@pytest.mark.parametrize("scenario", [*SCENARIOS, "journal"])
def test_every_part_is_shown_to_every_seat(store, scenario):
    game = store.new(scenario, "game", seed=1)
    for seat in ("umpire", "player", *session_of(game).about.sides[:1]):
        for part in ("The rules in force", "House rules", "Put things right", "Rewind"):
            visitor = at(store, part, seat=seat)
            assert visitor.words(".parts [aria-current]") == [part]
            assert not visitor.words(".callout.bad")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_option_has_words_and_every_number_a_unit_and_limits(scenario):
    draft = ScenarioDraft.of(scenario)
    options = options_of(draft.game, before_play=True)
    assert options
    for _, node, field in options:
        assert wording_of(node), field.name
        if field.control == "number":
            assert field.unit, field.name
            assert field.least <= int(field.value) <= field.most
    assert draft.changed({each.name: each.value for each in draft.options()}).game == draft.game


def test_an_option_that_cannot_be_amended_is_offered_only_before_play(store):
    visitor = Visitor(store, screen="new", scenario="fezia")
    visitor.press("Start", {"name": "game", "fezia:fog": False})
    assert store.open("game").at().state["scenario"]["fog"] is False
    assert "Fog of war" not in at(store, "House rules").text


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_value_on_show_would_be_read_back_the_same(store, scenario):
    campaign = store.new(scenario, "game", seed=1)
    campaign.play(orders=25)
    game = session_of(campaign.seen_by("umpire")).view().game
    nodes = changes.state_keys(game) | changes.rule_keys(game)
    state, terms = overrides.root(game.state), overrides.root(game.terms)
    tables = [key for key, node in terms.children().items() if (key,) in nodes and node.children()]
    subjects = [Subject(game, state, ())]
    subjects += [Subject(game, terms, (key,)) for key in tables if key in game.system.amendable]
    for subject in subjects:
        for shelf in subject.shelves():
            subjects += [Subject(game, subject.top, path) for path in list(shelf.names)[:2]]
        for each in subject.settings():
            assert each.path in nodes
            if "Leave it as it is" not in each.field.words.values():
                read = overrides.read(each.meant_by(each.field.value), each.node, each.path)
                assert read == plain(each.node.value), each.path
    assert len(subjects) > 3


def test_only_the_house_rule_that_was_changed_is_sent(store, game):
    visitor = at(store, "House rules")
    assert "Nothing has been changed" in visitor.press("Change the rules", WHY).refusal
    refusal = visitor.press("Change the rules", WHY | {"house.turns": "0"}).refusal
    assert "“Length of the game”" in refusal
    visitor.press("Change the rules", {"house.turns": "9", "reason": HOSTILE})
    assert changed(game) == [("turns", 9)]
    assert visitor.page.select_one('[name="house.turns"]')["value"] == "9"
    listing = at(store, "Rewind")
    assert HOSTILE in listing.text
    assert not listing.page.select("[onerror]")
    assert game.verify().ok


def test_a_side_is_handed_to_the_automaton_and_taken_back(store, game):
    visitor = at(store, "House rules")
    visitor.press("Change the rules", WHY | {"automaton": ["german"]})
    assert game.at().automatic == ("german",)
    visitor.press("Change the rules", WHY | {"automaton": []})
    assert game.at().automatic == ()


def test_a_table_is_changed_by_row_from_a_file_and_whole(store):
    game = store.new("java-sea", "game", seed=1)
    row = at(store, "House rules", "Results, ranges, points and counters", "DD")
    row.press("Change the rules", WHY | {"tables.types.DD.normal": "5"})
    assert ("normal", 5) in changed(game)

    rows = "".join(f"{kind},2,9\n" for kind in ("DD", "CL", "CA", "BC", "BB"))
    Path("points.csv").write_text(f"type,hit,sunk\n{rows}")
    at(store, "House rules").press("Change the rules", WHY, files={"table points": ["points.csv"]})
    assert {row["sunk"] for row in game.at().state["scenario"]["tables"]["points"]} == {9}

    way = [{"side": "usn", "edge": "south", "required": False}]
    reply = at(store, "House rules", "Exits").press("Replace it", WHY | {"table": json.dumps(way)})
    assert not reply.refusal
    assert game.at().state["scenario"]["exits"] == way


def test_an_override_shows_present_values_and_sends_only_changes(store, game):
    visitor = at(store, "Put things right", "Good Hope")
    assert visitor.page.select_one('[name="ships.Good Hope.flotation"]')["value"] == "11"
    assert visitor.words('[name="ships.Good Hope.side"] option') == ["British", "German"]
    visitor.press("Put it right", WHY | {"ships.Good Hope.flotation": "7"})
    assert changed(game) == [("flotation", 7)]
    visitor.press("Put it right", WHY | {"ships.Good Hope.flotation": "70"})
    assert "against the rules" in visitor.reply.notice
    assert game.verify().ok


def test_an_override_of_a_position_that_has_moved_on_is_refused(store, game):
    visitor = at(store, "Put things right", "Good Hope")
    game.play(orders=12)
    head = game.head
    assert visitor.press("Put it right", WHY | {"ships.Good Hope.speed": "1"}).refusal
    assert game.head == head


def test_a_force_is_moved_to_a_town_and_then_removed(store):
    game = store.new("hastings", "game", seed=1)
    visitor = at(store, "Put things right", "Canterbury")
    typed = {"forces.defender.Canterbury.position": "Hastings"}
    assert not visitor.press("Put it right", WHY | typed).refusal
    assert "state.corrected" in list(game.log())[-1].kind

    assert visitor.find("Remove it")["data-ask"]
    assert not visitor.press("Remove it", WHY).refusal
    assert "London" in visitor.labels
    assert "Canterbury" not in visitor.labels
    assert game.verify().ok


def test_a_hidden_ships_position_is_not_offered(store):
    store.new("guadalcanal", "game", seed=1)
    path = json.dumps(["berths", "Fletcher"])
    for seat, is_shown in (("umpire", True), ("usn", False), ("ijn", False)):
        visitor = Visitor(store, "game", seat, screen="rules", part="state", at=path)
        assert bool(visitor.page.select('[name="berths.Fletcher.at"]')) is is_shown


def test_a_side_is_told_that_it_needs_consent_and_nothing_changes_until_then(store, game):
    visitor = at(store, "House rules", seat="british")
    assert "needs the consent of German" in visitor.text
    visitor.press("Ask to change the rules", WHY | {"house.turns": "9"})
    assert visitor.reply.notice == "Your request is waiting for German."
    assert game.at().values(rules=True)["house.turns"] == "15"
    game.seen_by("german").consent()
    assert game.at().values(rules=True)["house.turns"] == "9"


def test_a_rewind_says_what_it_undoes_and_goes_back_to_before_the_order(store, game):
    game.play(orders=5)
    orders = [line.n for line in game.log() if line.kind == "order.given"]
    visitor = at(store, "Rewind")
    visitor.go(visitor.page.select(".steps > a")[2]["href"])
    button = visitor.filled().page.select_one("[data-act='rewind.go_back']")
    assert visitor.words(".callout.bad") == ["This undoes 3 later orders."]
    assert not button.has_attr("data-ask")  # The page itself has asked.
    visitor.act("rewind.go_back", WHY | json.loads(button["data-values"]))
    assert game.at().state == game.at(orders[2] - 1).state
    offered = at(store, "Rewind").words(".steps small")
    assert offered[-2:] == [f"Before entry {n}" for n in orders[1::-1]]
    assert f"Before entry {orders[2]}" not in offered


@pytest.mark.parametrize("path", ["{", '["nothing"]', '["scenario"]', '["house", "turns"]'])
def test_a_bad_address_is_refused_in_words(store, game, path):
    for part in ("house", "state"):
        assert Visitor(store, "game", "umpire", screen="rules", part=part, at=path).words(".bad")


def unit_form(store, seat):
    path = json.dumps(["realms", "blue", "forces", "Western Army", "units", "1st Foot"])
    return Visitor(store, "game", seat, screen="rules", part="state", at=path)


def test_a_player_is_told_before_typing_that_a_secret_is_for_the_umpire(store):
    game = store.new("blank", "game", side="umpire")
    visitor = unit_form(store, "blue")
    assert "only by the umpire" in visitor.text
    assert "will be asked" not in visitor.text
    assert not visitor.page.select("form.sheet")
    visitor.press("Put it right as the umpire")
    strength = visitor.page.select_one("[name$='.strength']")["name"]
    visitor.press("Put it right", WHY | {strength: "900"})
    assert changed(game) == [("strength", 900)]


def test_what_does_not_apply_to_a_unit_is_folded_away(store):
    store.new("blank", "game", side="umpire")
    visitor = unit_form(store, "umpire")
    [shown], [folded] = visitor.words("form > .settings"), visitor.words("form details")
    assert "Strength" in shown
    for label in "Since she took on coal", "Men afloat", "Torpedoes":
        assert label in folded
        assert label not in shown


def test_a_request_is_told_in_labels_with_its_reason_and_cost(store):
    game = store.new("blank", "game", side="umpire")
    blue = at(store, "House rules", seat="blue")
    label = blue.page.select_one("[data-key='victory.turns'] span").text.strip()
    blue.press("Ask to change the rules", WHY | {"victory.turns": "20"})
    for told in game.at().proposal, list(game.log())[-1].text:
        assert f"{label}” from 12 to 20" in told
    red = Visitor(store, "game", "red")
    red.press("Decline")
    red.press("Finish orders")
    n = next(line.n for line in game.log() if line.kind == "order.given")
    red.go(screen="rules", part="rewind", before=n)
    red.filled().press("Ask to rewind", WHY)
    session = session_of(game).seen_by("blue")
    visit = SimpleNamespace(session=session, view=session.view(), moment=session.at(), n=0, head=0)
    told = request_in_words(visit)
    assert f"go back to before entry {n}, and awaits Blue" in told
    assert "The reason given: as on the table." in told
    assert "This undoes" in told
