import pytest

from decklog import BadInput, NotFound, Refused


@pytest.fixture
def journal(store):
    return store.new("journal", "club", settings={"places": [{"name": "Bridge", "at": "f4"}]})


def counters(campaign):
    return {counter["name"]: counter["at"] for counter in campaign.at().state["counters"]}


@pytest.mark.parametrize("scenario", ["journal", "hx84"])
def test_a_free_roll_is_two_entries_in_any_campaign(store, scenario):
    campaign = store.new(scenario, "any")
    roll = campaign.roll("2d6+1", " Does the fog lift? ")
    assert [line.kind for line in roll.lines] == ["order.given", "dice.rolled"]
    assert (roll.n, roll.total) == (campaign.head, sum(roll.faces) + 1)
    assert roll.lines[1].event["purpose"] == " Does the fog lift? "


def test_a_free_roll_explains_its_own_total(journal):
    journal.roll("4d6kh3x10-2", "Prize money", dice="table")
    assert journal.answer(1, 3, 4, 5).lines[-1].text == (
        "Prize money: 4d6 shows 1, 3, 4, 5, keeping the highest 3, times 10, "
        "with -2 (typed in) — 118."
    )


def test_a_free_roll_needs_no_turn_and_gets_no_reply(store):
    hx = store.new("hx84", "hx", seed=3)
    while hx.at().to_move != ("axis",):
        hx.play(orders=1)
    assert len(store.open("hx", "allies").roll("d6", "Fog").lines) == 2


def test_free_cards_come_from_one_pack_until_it_is_empty_or_shuffled(journal):
    assert len({journal.draw("Event").card for _ in range(52)}) == 52
    assert journal.draw("Event").lines[1].event["shuffled"] is True
    assert journal.draw("Event").lines[1].event["shuffled"] is False
    assert journal.draw("Event", shuffle=True).lines[1].event["shuffled"] is True


def test_counters_are_placed_moved_marked_and_removed(journal):
    journal.order("place", counter="Grenadiers", at="a1")
    moved = journal.order("move", counter="grenadiers", to="bridge")
    assert moved.lines[-1].text == "Grenadiers moves from A1 to Bridge (F4)."
    journal.order("mark", counter="Grenadiers", text="shaken")
    assert journal.at().sheets[0].rows == (("Grenadiers", "", "Bridge (F4)", "", "shaken"),)
    journal.order("remove", counter="Grenadiers")
    assert counters(journal) == {}


def test_a_square_off_the_map_and_a_second_counter_of_one_name_are_refused(journal):
    with pytest.raises(NotFound, match="runs from A1 to L8"):
        journal.order("place", counter="Lost", at="M1")
    journal.order("place", counter="Guard", at="L8")
    with pytest.raises(Refused, match="already a counter"):
        journal.order("place", counter="guard", at="A1")


def test_a_note_is_accepted_after_the_end_and_an_order_is_not(journal):
    journal.order("end", result="a draw")
    with pytest.raises(Refused, match="has ended"):
        journal.order("turn")
    assert journal.note("Years later, we still argue.").n == journal.head


def test_an_empty_note_is_refused(journal):
    with pytest.raises(BadInput, match="empty"):
        journal.note("  ")


def test_a_hidden_counter_shows_in_nothing_that_others_see(secretive, tmp_path):
    red, blue, public = secretive
    red.order("place", counter="Ambush", at="C3", hidden=True)
    red.order("move", counter="Ambush", to="D3")
    red.roll("d6", "Ambush nerves", secret=True)
    red.note("Ambush at dawn", private=True)
    assert counters(red) == {"Ambush": "D3"}
    for other in (blue, public):
        files = other.export(tmp_path / "log"), other.report(tmp_path / "report.html")
        shown = [other.at().state, other.at().svg(), other.orders(), list(other.log())]
        assert "Ambush" not in repr(shown) + "".join(file.read_text("utf-8") for file in files)
    with pytest.raises(NotFound, match=r'no counter called "Ambush"\.$'):
        blue.order("remove", counter="Ambush")
    blue.order("place", counter="Ambush", at="A1")
    assert (counters(blue), len(red.at().state["counters"])) == ({"Ambush": "A1"}, 2)


def test_a_revealed_counter_is_restated_in_the_open(secretive):
    red, blue, _ = secretive
    red.order("place", counter="Ambush", at="C3", hidden=True)
    red.order("reveal", counter="Ambush")
    assert blue.at().state == red.at().state


def test_the_end_opens_the_lanes_but_not_private_notes_and_changes_no_view(secretive):
    red, blue, _ = secretive
    placed = red.order("place", counter="Ambush", at="C3", hidden=True).head
    noted = red.note("He suspects nothing", private=True).n
    before = blue.at(placed)
    blue.order("end")
    assert next(blue.log(placed)).text == "Ambush is placed at C3, hidden."
    assert next(blue.log(noted)).kind == "sealed"
    assert blue.at(placed) == before


@pytest.mark.parametrize("seat", [None, "umpire"])
def test_with_sides_an_order_needs_a_side(secretive, store, seat):
    with pytest.raises(Refused, match="Say whose order this is: --as red or blue"):
        store.open("fog", seat).order("place", counter="Minefield", at="B2", hidden=True)


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"sides": "red,umpire"}, r"sides\[2\]: no side may be called"),
        ({"sides": "red,Red"}, "listed twice"),
        ({"sides": "français"}, "plain letters"),
        ({"counters": [{"name": "A", "at": "Z9"}]}, r"counters\[1\].at: .* is not on the map"),
        ({"counters": [{"name": "A", "at": "A1", "hidden": True}]}, "needs a side"),
    ],
)
def test_a_broken_journal_scenario_names_its_field(store, settings, why):
    with pytest.raises(BadInput, match=why):
        store.new("journal", "broken", settings=settings)


def test_counters_are_still_found_after_an_override_has_put_them_out_of_order(store):
    blue = store.new("journal", "j", settings={"sides": ["blue", "red"]}, side="blue")
    for name in ("Archers", "Guards", "Scouts"):
        blue.order("place", counter=name, at="A1")
    blue.seen_by("umpire").correct({"counters.Archers.side": "red"}, reason="They are red's")
    blue.order("remove", counter="Guards")
    assert list(counters(blue)) == ["Archers", "Scouts"]
    blue.order("move", counter="Archers", to="B2")
    assert list(counters(blue).items()) == [("Scouts", "A1"), ("Archers", "B2")]
    assert blue.verify().ok
