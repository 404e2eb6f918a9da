"""Sheets for results whose causes are known, since every die and card is typed in."""

from pathlib import Path

import pytest

import decklog
from decklog.analysis.tracing import Tracer
from decklog.domain.causes import Causes
from tests.console.test_dice import sheet_of, with_later
from tests.contract.games import MOONLESS, SYSTEMS
from tests.disputes.blame import THROWS
from tests.toys import Duel, scenario_file, with_toys

SCENARIO = """
system = "convoy"
title = "Two ships"
automaton = []
ships = [{{ name = "Maidan", tons = 7908 }}, {{ name = "Puck", tons = 1065 }}]
enemy = [{{ faces = [1, 2, 3, 4, 5, 6], name = "raiders", groups = [{groups}] }}]
enemy_names = {{ battleship = ["Bismarck", "Tirpitz"], u-boat = ["U-99"] }}
"""
MISS, ONE_HIT = "1 1 1 1", "3 1 1 1"


class Action:
    """Bismarck against two merchantmen, unless other enemies are named."""

    def __init__(self, store, enemies=("battleship",)):
        groups = ", ".join(f'{{ class = "{enemy}" }}' for enemy in enemies)
        Path("two.toml").write_text(SCENARIO.format(groups=groups))
        self.game = game = store.new("two.toml", "two", dice="table", side="umpire")
        game.order("sail", track="Clubs")
        game.order("advance")
        for answer in ("1 1", "1", "1"):
            game.answer(answer)

    def move(self, target, script):
        """One whole move, in which Bismarck lies stopped and fires at that ship."""
        self.until_firing()
        self.game.order("aim", ship="Bismarck", target=target)
        self.game.order("fire")
        return self.answer(script)

    def until_firing(self):
        game = self.game
        while "aim" not in (kinds := {offer.order.kind for offer in game.orders()}):
            if "fight" in kinds:
                game.order("fight")
                game.order("steer", ship="Bismarck", knots=0)
            game.order("move")

    def answer(self, script):
        for answer in filter(None, script.split(", ")):
            self.game.answer(answer)
        assert not self.game.waiting
        return self

    def last(self, kind):
        return [x.n for x in self.game.log() if x.kind == kind and not x.undone][-1]

    def sheet(self, kind="convoy.lost"):
        return self.game.explain(self.last(kind))

    def shown(self, n):
        event = next(self.game.log(n, n)).event
        return event.get("card") or " ".join(map(str, event["faces"]))

    def throws(self, sheet):
        """The throws that led to it, and the decisive one."""
        every = ", ".join(self.shown(cause.n) for cause in sheet.chain if cause.kind in THROWS)
        return every, sheet.roll and self.shown(sheet.roll)


@pytest.fixture
def action(store):
    return Action(store)


def holed(action):
    return action.move("Maidan", f"{ONE_HIT}, KH, 2C").move("Puck", MISS).move("Puck", MISS)


def test_a_ship_that_sinks_later_has_the_hit_the_card_and_the_count(action):
    sheet = holed(action).sheet()
    assert action.throws(sheet) == (f"{ONE_HIT}, KH, 2C", "KH")
    assert sheet.order.endswith("Axis: aim the guns of Bismarck at Maidan.")
    assert (sheet.purpose, sheet.outcome, sheet.sound) == ("Damage to Maidan", "waterline", True)
    assert {change.of for change in sheet.changes if change.what == "Other"} == {"Maidan"}
    assert "Puck:" not in repr(sheet)


def test_the_miss_before_she_sinks_has_no_results_and_the_king_has_her_loss(action):
    lost = holed(action).sheet()
    miss, king = action.sheet("dice.rolled"), action.game.explain(lost.roll)
    assert (miss.results, miss.later_results, miss.changes) == ((), (), ())
    assert king.later_results == (f"Entry {lost.n}: {lost.text}",)
    assert len(king.results) == 1


def test_of_two_kings_the_one_with_the_shorter_count_sinks_her(action):
    action.move("Maidan", "3 4 1 1, KH, 9C, KS, AC").move("Maidan", f"{ONE_HIT}, KD, 5C")
    assert action.throws(action.sheet()) == ("3 4 1 1, KS, AC", "KS")


def test_five_hull_hits_are_each_named_and_no_other_hit_is(action):
    action.move("Maidan", "3 3 3 1, 8C, 10C, 9C").move("Puck", f"{ONE_HIT}, 8H")
    action.move("Maidan", "4 4 4 4, 2D, JD, 4S, 3D, 4D")
    assert action.throws(action.sheet()) == ("3 3 3 1, 8C, 9C, 4 4 4 4, 2D, 3D, 4D", "4D")


def test_the_second_hit_of_a_salvo_comes_of_the_dice_and_not_of_the_first_card(action):
    sheet = action.move("Maidan", "3 4 1 1, 8C, 9D").sheet("convoy.chart-marked")
    assert action.throws(sheet) == ("3 4 1 1, 9D", "9D")
    assert len(action.sheet("dice.rolled").results) == 2


def test_a_fire_has_the_card_its_suit_and_each_failure_to_put_it_out(action):
    action.move("Maidan", f"{ONE_HIT}, QC, 2D")
    for card in ("3D", "4H", "5D", "6H", "7D", "8D", "9H"):
        action.move("Puck", f"{MISS}, {card}")
    every = f"{ONE_HIT}, QC, 2D, 3D, 4H, 5D, 6H, 7D, 8D, 9H"
    assert action.throws(action.sheet()) == (every, "4H")


def test_a_fire_that_was_put_out_has_no_part_in_the_next(action):
    action.move("Maidan", f"{ONE_HIT}, QC, 2H").move("Puck", f"{MISS}, 3D").move(
        "Puck", f"{MISS}, 4S"
    )
    action.move("Maidan", "4 1 1 1, QS, 5H")
    for _ in range(5):
        action.move("Puck", f"{MISS}, 6D")
    assert action.throws(action.sheet()) == ("4 1 1 1, QS, 5H" + ", 6D" * 5, "5H")


def test_a_magazine_has_the_ace_and_both_red_cards(action):
    action.move("Maidan", f"{ONE_HIT}, AC, 2H, 3D")
    assert action.throws(action.sheet()) == (f"{ONE_HIT}, AC, 2H, 3D", "3D")


def test_a_hit_by_estimate_does_not_borrow_another_ships_die(store):
    action = Action(store, ("battleship", "battleship"))
    game = action.game
    action.until_firing()
    game.order("aim", ship="Tirpitz", target="Maidan")
    game.amend({"options.estimate_range": True, "house.estimate_within": 50_000}, "a test")
    game.order("aim", ship="Bismarck", target="Maidan", estimate=10_000)
    game.order("fire")
    sheet = action.answer(f"{ONE_HIT}, 8C, AC, 2H, 3D").sheet()
    assert action.throws(sheet) == ("AC, 2H, 3D", "3D")
    assert "Bismarck" in sheet.order
    assert "the range was estimated" in sheet.chain[0].remark


def test_a_u_boats_attack_is_not_put_down_to_the_convoys_order(store):
    action = Action(store, ("u-boat",))
    action.game.order("fight")
    action.game.order("move")
    sheet = action.answer("1, AC, 2H, 3D").sheet()
    assert action.throws(sheet) == ("1, AC, 2H, 3D", "3D")
    assert (sheet.order, sheet.during.partition(". ")[2]) == ("", "Allies: finish moving.")


def test_the_next_move_and_an_order_have_no_decisive_throw(action):
    action.move("Maidan", f"{ONE_HIT}, 8C")
    begun, order = action.sheet("convoy.phase-begun"), action.sheet("order.given")
    assert (begun.roll, begun.chain, begun.rule, order.roll) == (None, (), "", None)
    assert begun.reason.startswith("No throw decided this.")
    assert not any("throw" in claim for claim in begun.proved)


def test_a_question_and_its_answer_stand_for_their_own_throw(action):
    card = action.move("Maidan", f"{ONE_HIT}, 8C").last("card.drawn")
    rolls = [action.game.explain(n).roll for n in range(card - 5, card + 1)]
    assert rolls == [card - 3] * 3 + [card] * 3


def test_a_loss_from_the_players_own_table_has_no_throw(action):
    action.game.order("own-table")
    action.game.order("end-action", sunk=["Puck"])
    sheet = action.sheet()
    assert (sheet.roll, sheet.chain, "own table" in sheet.reason) == (None, (), True)


def test_an_override_takes_the_place_of_the_hits_before_it(action):
    action.move("Maidan", f"{ONE_HIT}, 8C")
    override = action.game.correct({"Maidan.hull": 3}, "as on the table").n
    sheet = action.move("Maidan", "4 4 1 1, 8D, 9D").sheet()
    assert action.throws(sheet) == ("4 4 1 1, 8D, 9D", "9D")
    assert (sheet.chain[0].n, "override" in sheet.chain[0].remark) == (override, True)


def test_a_ship_that_an_override_dooms_has_no_throw_and_no_order(action):
    action.move("Maidan", f"{ONE_HIT}, KH, 9C")
    override = action.game.correct({"Maidan.sinks_after": 2}, "misread").n
    sheet = action.move("Puck", MISS).sheet()
    assert (sheet.roll, sheet.order, [cause.n for cause in sheet.chain]) == (None, "", [override])
    assert "an override" in sheet.reason


def test_a_branch_does_not_claim_its_parents_throws(action):
    action.game = action.move("Maidan", f"{ONE_HIT}, KH, AC").game.branch("twig", dice="table")
    sheet = action.move("Puck", MISS).sheet()
    assert (sheet.roll, [cause.kind for cause in sheet.chain]) == (None, ["convoy.position"])
    assert "position that the log starts from" in sheet.reason


def test_undone_hits_are_no_cause_of_what_stands_but_still_explain_what_was_undone(action):
    game = action.move("Maidan", "3 3 3 1, 2C, 3C, 4C").game
    fork = game.head
    undone = action.move("Maidan", "3 3 1 1, 5C, 6C").last("convoy.lost")
    end = game.head
    game.rewind(fork, "again")
    sheet = action.move("Maidan", "4 4 1 1, 5D, 6D").sheet()
    assert action.throws(sheet) == ("3 3 3 1, 2C, 3C, 4C, 4 4 1 1, 5D, 6D", "6D")
    assert action.throws(game.explain(undone)) == ("3 3 3 1, 2C, 3C, 4C, 3 3 1 1, 5C, 6C", "6C")
    first = next(cause.n for cause in sheet.chain if cause.kind == "card.drawn")
    assert game.explain(first).later_results == (f"Entry {sheet.n}: {sheet.text}",)
    game.rewind(end, "the first way after all")
    assert game.explain(first).later_results == (f"Entry {undone}: {sheet.text}",)


def test_a_retyped_card_replaces_the_mistyped_one(action):
    action.move("Maidan", f"{ONE_HIT}, KH, 9C").game.retype("AC")
    sheet = action.move("Puck", MISS).sheet()
    assert action.throws(sheet) == (f"{ONE_HIT}, KH, AC", "KH")
    assert min(cause.n for cause in sheet.chain if cause.kind in THROWS) > action.last(
        "campaign.rewound"
    )


def test_the_chain_is_in_the_json_the_page_and_the_console(action, store, run):
    sheet = holed(action).sheet()
    count = sheet.chain[-2]
    action.game.dispute(count.n, "That was a seven.")
    data = run("explain", "two", sheet.n, "--json").json
    assert [each["n"] for each in data["chain"]] == [cause.n for cause in sheet.chain]
    assert "That was a seven." in data["remarks"][0]
    assert f'<tr class="marked"><td>{sheet.roll}</td>' in sheet.document().page()
    console = sheet_of(store, action.game, sheet.n)
    console.press(f"Entry {count.n}")
    assert "That was a seven." in with_later(console, "disputes.sheet").text


def test_a_sinking_reads_only_as_far_back_as_the_hit(store, monkeypatch):
    action = Action(store)
    while action.game.head < 400:
        action.game.roll("d6", "Who buys the next round?", dice="fair")
    lost, pages, fold = holed(action).last("convoy.lost"), [], Tracer._fold
    monkeypatch.setattr(Tracer, "_fold", lambda self, n: pages.append(n) or fold(self, n))
    assert (action.game.explain(lost).purpose, pages) == ("Damage to Maidan", [400])


def test_a_repaired_hit_has_no_part_in_a_sinking(store):
    game = store.new("komandorski", "k", seed=1, dice="table", side="umpire")
    game.correct({"Nachi.w": 3}, "to save time")

    def hit():
        game.order("fire", ship="Salt Lake City", target="Nachi")
        game.order("done")
        return game.answer(1)

    def finish_the_turn(repair):
        while game.waiting or not game.at().situation.endswith("the USN gunnery phase."):
            game.answer(repair) if game.waiting else game.order("done")

    for repair in (6, 1):
        hit()
        finish_the_turn(repair)
    sunk = next(x.n for x in hit().lines if x.mark == "loss")
    _, *standing = (x.n for x in game.rolls(rule="attack"))
    assert [cause.n for cause in game.explain(sunk).chain if cause.kind in THROWS] == standing


def test_a_journal_does_not_pin_a_counter_on_the_roll_before_it(store):
    game = store.new("journal", "j")
    game.roll("d6", "Do the scouts arrive?")
    sheet = game.explain(game.order("place", counter="Scouts", at="B2").lines[-1].n)
    assert (sheet.roll, sheet.chain, "a player decided this" in sheet.reason) == (None, (), True)


def test_a_rule_set_that_declares_nothing_has_nothing_claimed_for_it(tmp_path):
    with decklog.Store(tmp_path / "other.db", SYSTEMS) as store:
        store.new(MOONLESS, "night", seed=1)
        store.open("night", "runner").order("steer", channel="swash")
        cruiser = store.open("night", "cruiser")
        *_, throw, found = cruiser.order("search", channel="swash").lines
        result, roll = cruiser.explain(found.n), cruiser.explain(throw.n)
    assert (result.roll, result.chain, result.traced) == (None, (), False)
    assert result.nearby == (f"Entry {throw.n}: {throw.text}",)
    assert "Thrown before it, in the same order" in repr(result)
    assert (roll.results, roll.nearby) == ((), (f"Entry {found.n}: {found.text}",))
    assert "changed nothing" not in repr(roll)


class TracedDuel(Duel):
    """A hand that is shown comes of that side's last throw, which was secret."""

    def causes(self, it):
        if it.event.kind != "toy.held":
            return Causes()
        throws = (each for each in it.earlier() if each.purpose == f"The hand of {it.event.side}")
        return Causes(next(throws, None))


def test_a_sealed_throw_is_not_named_until_it_is_opened(tmp_path):
    class Unopened(TracedDuel):
        def carry_out(self, side, order, table):
            if side == "left":
                table.open_lanes = lambda *lanes: None
            super().carry_out(side, order, table)

    with decklog.Store(tmp_path / "other.db", with_toys(duel=Unopened)) as store:
        store.new(scenario_file(tmp_path, "duel"), "duel", seed=1)
        left, right = (store.open("duel", side) for side in ("left", "right"))
        for seat in (left, right):
            seat.order("go"), seat.answer("keep")
        shown = next(x.n for x in left.order("go").lines if x.kind == "toy.held")
        own, theirs = left.explain(shown), right.explain(shown)
        assert (own.purpose, own.partly_hidden) == ("The hand of left", True)
        assert (theirs.roll, theirs.chain, theirs.partly_hidden) == (None, (), True)
        assert "The hand of" not in str(theirs.data())
        assert "No throw decided" not in repr(theirs)
        right.order("go")
        assert right.explain(shown).roll == own.roll
