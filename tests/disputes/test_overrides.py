"""An override either works, and leaves a log that every seat can audit, or is refused with why."""

import pytest

from decklog import NotFound, Refused
from decklog.audit import verifier
from decklog.domain.system import Weight
from tests.audit.forgery import Forgery
from tests.contract.games import seats_of
from tests.earlier import passes_everywhere, written_by_0_1_0

pytestmark = pytest.mark.filterwarnings("ignore::decklog.Advice")


@pytest.fixture
def begin(store):
    """Starts a scenario, and gives its umpire and all of its seats."""

    def begin(scenario, seed=1, **options):
        umpire = store.new(scenario, "game", seed=seed, side="umpire", **options)
        return umpire, seats_of(store, "game")

    return begin


@pytest.fixture
def fog(begin):
    """The seats of a journal in which blue has hidden a counter called X."""
    _, seats = begin("journal", settings={"sides": "red,blue"})
    seats["blue"].order("place", counter="X", at="B2", hidden=True)
    return seats


def counters(seat):
    return [(c["side"], c["at"], c.get("hidden", False)) for c in seat.at().state["counters"]]


def told(written):
    return [line.text for line in written.lines]


def test_a_counter_that_the_umpire_reveals_is_seen_to_move(fog):
    assert told(fog["umpire"].correct({"X.hidden": False}, "seen")) == [
        "Override: “Counters: Blue: X: Hidden” from true to false. The reason given: seen."
    ]
    assert "X” is added (name X, at B2, side blue)" in list(fog["red"].log())[-1].text
    fog["blue"].order("move", counter="X", to="C3")
    assert counters(fog["red"]) == counters(fog["blue"]) == [("blue", "C3", False)]
    assert passes_everywhere(fog)


def test_a_counter_that_the_umpire_hides_again_moves_in_secret(fog):
    fog["blue"].order("reveal", counter="X")
    written = fog["umpire"].correct({"X.hidden": True}, "lost in the fog")
    assert told(written)[-1].startswith("Override: “Counters: Blue: X: Hidden” from false to true.")
    fog["blue"].order("move", counter="X", to="C3")
    assert (counters(fog["red"]), counters(fog["blue"])) == ([], [("blue", "C3", True)])
    assert passes_everywhere(fog)


def test_a_captured_counter_is_hidden_from_its_old_side(fog):
    fog["umpire"].correct({"X.side": "red"}, "taken")
    assert "“Counters: Blue: X” is taken out" in list(fog["blue"].log())[-1].text
    with pytest.raises(NotFound, match='no counter called "X"'):
        fog["blue"].order("move", counter="X", to="C3")
    fog["red"].order("move", counter="X", to="D4")
    assert (counters(fog["red"]), counters(fog["blue"])) == ([("red", "D4", True)], [])
    assert passes_everywhere(fog)


def test_a_ship_captured_at_night_is_known_to_her_captors_and_fights_for_them(begin):
    umpire, seats = begin("guadalcanal", seed=16)
    (line, *_) = told(umpire.correct({"Nagara.side": "usn"}, "boarded"))
    assert "Side” from ijn to usn and “Ships: Nagara: Built for” from blank to ijn" in line
    usn, ijn = (seats[side].at().state for side in ("usn", "ijn"))
    assert usn["berths"]["Nagara"]["at"] == ijn["contacts"]["Nagara"]["at"] == [5, 11]
    assert "Nagara" not in ijn["berths"]
    while umpire.at().state["turn"]["phase"] != "gunnery" or umpire.at().to_move != ("usn",):
        umpire.play(orders=1)
    seats["usn"].order("fire", ship="Nagara", target="Chokai")
    assert any("Nagara" in text and "Chokai" in text for text in told(seats["usn"].order("done")))
    assert passes_everywhere(seats)


def readable_since(seat, head):
    return [(line.weight, line.text) for line in seat.log() if line.n > head and line.event]


@pytest.mark.parametrize("orders", [0, 40])
def test_a_divided_override_is_one_piece_of_news_and_some_brief_details(begin, orders):
    umpire, seats = begin("guadalcanal")
    if orders:
        umpire.play(orders=orders)
    head = umpire.head
    written = umpire.correct({"Aoba.side": "usn"}, "prize")
    for seat, parts in {"umpire": 3, "usn": 1, "ijn": 1}.items():
        (weight, news), *details = readable_since(seats[seat], head)
        assert weight is Weight.NEWS
        assert news.startswith("Override: “Ships: Aoba: Side” from ijn to usn")
        assert [weight for weight, _ in details] == [Weight.DETAIL] * parts
        assert all("into line with that override" in t and len(t) < 160 for _, t in details)
    assert told(written) == [text for _, text in readable_since(umpire, head)]
    assert told(written)[-1] == (
        "The records of the umpire are brought into line with that override: berths.Aoba."
    )
    assert [line.text for line in umpire.log(umpire.head)] == told(written)[-1:]


def test_a_secret_value_that_is_typed_with_an_open_one_is_news_to_its_side_alone(begin):
    umpire, seats = begin("guadalcanal")
    head = umpire.head
    umpire.correct({"Maya.left": True, "berths.Chokai.speed": 2}, "fouled")
    secret = "Override: “Positions: Chokai: Speed” from 6 to 2. The reason given: fouled."
    assert readable_since(seats["ijn"], head)[1:] == [(Weight.NEWS, secret)]
    assert not any("Chokai" in text for _, text in readable_since(seats["usn"], head))


def test_a_side_that_sees_only_a_later_part_of_an_override_is_given_it_as_news(fog):
    head = fog["umpire"].head
    fog["umpire"].correct({"X.side": "red"}, "taken")
    assert readable_since(fog["blue"], head) == [
        (Weight.NEWS, "Override: “Counters: Blue: X” is taken out. The reason given: taken.")
    ]


def test_two_overrides_with_one_reason_are_not_taken_for_one(fog):
    fog["blue"].order("reveal", counter="X")
    fog["umpire"].correct({"X.hidden": True}, "fog")
    fog["umpire"].correct({"X.side": "red"}, "fog")
    weight, text = readable_since(fog["red"], 0)[-1]
    assert weight is Weight.NEWS
    assert text.startswith("Override: “Counters: Red: X” is added")


def test_a_ship_captured_by_day_fires_with_her_own_counter_and_can_be_retaken(begin):
    umpire, seats = begin("komandorski", dice="table")
    before = umpire.at().state["ships"]["Nachi"]
    umpire.correct({"Nachi.side": "usn"}, "boarded")
    assert umpire.at().state["ships"]["Nachi"] == before | {"side": "usn", "built_for": "ijn"}
    seats["usn"].order("fire", ship="Nachi", target="Maya")
    seats["usn"].order("done")
    assert umpire.waiting.side == "usn"
    assert "Nachi" in umpire.waiting.prompt
    seats["usn"].answer(1)
    umpire.correct({"Nachi.side": "ijn"}, "retaken")
    assert umpire.at().state["ships"]["Nachi"] == before
    assert passes_everywhere(seats)


def test_a_captured_cruiser_fires_on_her_old_squadron(begin):
    umpire, seats = begin("dogger-bank")
    umpire.correct({"Blücher.side": "british"}, "boarded")
    fired = seats["british"].order("fire", ship="Blücher", target="Derfflinger")
    assert "Fire from the 8.2-inch guns of Blücher at Derfflinger" in told(fired)[1]
    assert passes_everywhere(seats)


def test_a_captured_sloop_sails_for_the_french(begin):
    umpire, seats = begin("schwein-lake")
    umpire.correct({"Otter.side": "french"}, "cut out")
    seats["british"].order("done")
    fired = seats["french"].order("fire", unit="Otter", target="Badger")
    assert "Otter" in told(fired)[1]
    assert passes_everywhere(seats)


def test_an_escort_captured_in_an_action_turns_her_guns_on_the_convoy(begin):
    umpire, seats = begin("hx84")
    while not umpire.at().state.get("action"):
        umpire.play(orders=1)
    umpire.correct({"Jervis Bay.side": "axis"}, "boarded")
    assert "Axis (automaton): aim the guns of Jervis Bay at Columbia." in told(
        umpire.play(orders=8)
    )
    assert passes_everywhere(seats)


def test_a_garrison_that_changes_sides_in_a_battle_fights_for_the_invader(begin):
    umpire, seats = begin("hastings")
    umpire.play(orders=36)
    assert ["defender", "Dover"] in umpire.at().state["now"]["battle"]["forces"]
    umpire.correct({"Dover.side": "invader"}, "treachery")
    forces = umpire.at().state["now"]["battle"]["forces"]
    assert [side for side, name in forces if name == "Dover"] == ["invader"]
    fought = umpire.at().state["now"]["battles_fought"]
    umpire.play(orders=2)
    assert umpire.at().state["now"]["battles_fought"] == fought + 1
    assert passes_everywhere(seats)


def test_a_ship_with_tubes_on_one_beam_cannot_launch_from_the_other(begin):
    umpire, seats = begin("komandorski")
    changes = {"Nachi.tubes.2.beam": "port", "berths.Nachi.facing": "N", "berths.Nachi.at": "2020"}
    changes |= {"berths.Bailey.at": "2320", "turn.side": "ijn", "turn.phase": "torpedo"}
    umpire.correct(changes, "as on the table")
    with pytest.raises(Refused, match="Nachi has no starboard tubes"):
        seats["ijn"].order("torpedo", ship="Nachi", target="Bailey")
    assert umpire.play(orders=3).lines
    assert passes_everywhere(seats)


def test_a_turn_with_no_salvo_ready_can_be_ended(begin):
    umpire, seats = begin("dogger-bank")
    umpire.correct({"turn.ready": "none"}, "out of shell")
    assert umpire.at().situation == "Turn 1 of 15: the British side to fire, with no shot left."
    seats["british"].order("done")
    assert umpire.at().state["turn"]["step"] == "move"


def test_a_merchantman_whose_crew_has_broken_is_not_offered_a_move(begin):
    umpire, seats = begin("western-approaches")
    while umpire.at().state["turn"]["step"] != "convoy":
        umpire.play(orders=1)
    umpire.correct({"Rangitiki.broken": True}, "panic")
    (move,) = (offer for offer in seats["allies"].orders() if offer.order.kind == "move")
    assert "Rangitiki" not in move.choices["vessel"]


@pytest.mark.parametrize(
    ("scenario", "change", "why"),
    [
        (
            "dogger-bank",
            "ships.Lion.batteries.13.5-inch.dice=-1",
            "value. ships.Lion.batteries.13.5-inch.dice must be from 0 to 1,000, not -1.",
        ),
        ("schwein-lake", "units.british.Otter.men=-1", "must be from 0 to 1,000,000, not -1."),
        ("komandorski", "Tama.tubes.1.loads=-1", "must be from 0 to 1,000,000, not -1."),
        ("dogger-bank", "turn.ready.1.dice=0", "must be from 1 to 1,000, not 0."),
        (
            "dogger-bank",
            "turn.ready.12.weapon=15-inch",
            'Seydlitz has no "15-inch" to fire, but only 11-inch, 5.9-inch and torpedoes.',
        ),
        ("hx84", "Puck.side=axis", "Puck can be on the Axis side only during an action."),
        ("western-approaches", "Rangitiki.side=axis", "set Rangitiki.harm=sinking."),
    ],
)
def test_an_override_that_cannot_work_is_refused_with_why(begin, run, scenario, change, why):
    umpire, _ = begin(scenario)
    head = umpire.head
    ran = run("correct", "game", change, "--reason", "a test", "--as", "umpire")
    assert (ran.status, umpire.head) == (2, head)
    assert " ".join(ran.err.split()).endswith(why)


@pytest.fixture
def earlier(store):
    """The seats of a campaign in which release 0.1.0 accepted an override that it should not."""

    def earlier(name):
        store.import_log(written_by_0_1_0(name), name="game")
        return seats_of(store, "game")

    return earlier


def problems(seats):
    return [problem for seat in seats.values() for problem in seat.verify().problems]


@pytest.mark.parametrize("name", ["counter-revealed", "no-men"])
def test_an_earlier_log_that_failed_its_audit_passes(earlier, name):
    assert passes_everywhere(earlier(name))


def test_an_earlier_throw_of_no_dice_passes_and_can_be_explained(earlier):
    seats = earlier("no-dice")
    umpire, throw = seats["umpire"], seats["umpire"].rolls()[-1]
    assert (throw.event["faces"], problems(seats), verifier.main("no-dice.jsonl")) == ([], [], 0)
    assert umpire.explain(throw.n).sound
    assert umpire.luck().size == 2


def test_an_earlier_game_throws_no_more_empty_handfuls_and_can_be_put_right(earlier):
    seats = earlier("no-dice")
    seats["umpire"].rewind(13, "again")
    with pytest.raises(Refused, match="The rules call for -1d6, which cannot be thrown"):
        seats["british"].order("fire", ship="Lion", target="Blücher")
    seats["umpire"].correct({"Lion.batteries.13.5-inch.dice": 4, "turn.ready.1.dice": 4}, "mended")
    fired = seats["british"].order("fire", ship="Lion", target="Blücher")
    assert (len(fired.lines[1].event["faces"]), problems(seats)) == (4, [])


def test_an_earlier_captured_counter_is_named_as_the_fault_and_can_be_given_back(earlier):
    seats = earlier("counter-captured")
    seats["umpire"].take_over()
    with pytest.raises(Refused, match=r"An earlier override .* What blue knows of counters.blue.X"):
        seats["blue"].order("move", counter="X", to="C3")
    seats["umpire"].correct({"X.side": "blue"}, "given back")
    seats["blue"].order("move", counter="X", to="C3")
    assert (counters(seats["red"]), counters(seats["blue"])) == ([], [("blue", "C3", True)])
    assert passes_everywhere(seats)


def test_an_earlier_captured_ship_is_named_as_the_fault_and_can_be_given_back(earlier):
    seats = earlier("ship-captured")
    umpire = seats["umpire"]
    with pytest.raises(Refused, match=r"An earlier override .* What usn knows of berths.Nagara"):
        umpire.play()
    umpire.correct({"Nagara.side": "ijn"}, "given back")
    assert umpire.at().state["ships"]["Nagara"] == umpire.at(8).state["ships"]["Nagara"]
    assert umpire.play(orders=10).lines
    assert passes_everywhere(seats)


def test_a_throw_of_no_dice_fails_if_its_order_calls_for_some(begin):
    umpire, seats = begin("dogger-bank")
    seats["british"].order("fire", ship="Lion", target="Blücher")
    log = Forgery(umpire.export("log"))
    throw = log.find("dice.rolled")
    throw["event"]["faces"] = []
    assert "Run again" in log.relink().problems()[throw["n"]]


def test_a_throw_of_no_dice_fails_if_its_order_cannot_be_run_again(begin):
    umpire, seats = begin("western-approaches")
    while not seats["allies"].rolls():
        umpire.play(orders=1)
    log = Forgery(seats["allies"].export("log"))
    throw = log.find("dice.rolled")
    throw["event"]["faces"] = []
    assert log.relink().problems() == {
        throw["n"]: "It is a throw of no dice, which no rule is shown to call for."
    }


def test_an_earlier_sealed_move_with_an_open_result_needs_a_sealed_override(earlier):
    red = earlier("counter-revealed")["red"]
    assert (red.verify().problems, red.verify().not_rerun) == ((), 1)
    log = Forgery(red.export("log"))
    (override,) = (entry for entry in log.entries if entry["lane"] == "umpire")
    override["lane"] = "blue"
    assert log.relink().problems() == {10: "No order called for this journal.moved."}


def test_an_earlier_sealed_move_with_a_forged_result_fails_once_it_is_opened(earlier):
    seats = earlier("counter-revealed")
    seats["umpire"].take_over()
    seats["red"].order("end")
    log = Forgery(seats["red"].export("log"))
    assert log.problems() == {}
    log.find("journal.moved")["event"]["counter"]["at"] = "A1"
    assert list(log.relink().problems()) == [10]


def test_in_a_new_campaign_no_sealed_override_excuses_an_open_result(fog):
    fog["blue"].order("move", counter="X", to="C3")
    log = Forgery(fog["umpire"].export("log"))
    moved = log.entries.pop()
    order = log.entries.pop()
    log.add("state.corrected", lane="umpire")
    log.entries.append(order)
    for entry in log.entries:
        if entry["lane"] != "open":
            log.seal(entry)
    moved["lane"], moved["event"]["cause"] = "open", len(log.entries)
    log.entries.append(moved)
    assert list(log.relink().problems().values()) == ["No order called for this journal.moved."]
