from pathlib import Path

import pytest

import decklog
from decklog import Advice, BadInput, Refused
from tests.audit.forgery import Forgery


@pytest.fixture
def bank(store):
    """Two players with their own dice: as the British, the Germans and the umpire."""
    store.new("dogger-bank", "bank", dice="table")
    return [store.open("bank", side) for side in ("british", "german", "umpire")]


def flotation(campaign, ship="Blücher"):
    return campaign.at().state["ships"][ship]["flotation"]


def salvo(british, *throws):
    british.order("fire", ship="Lion", target="Blücher")
    return [next(x.n for x in british.answer(t).lines if x.kind == "dice.rolled") for t in throws]


def test_a_rewind_is_one_entry_that_undoes_play_but_not_notes_or_shares(store):
    game = store.new("journal", "j", seed=1)
    first, card = game.roll("3d6", "Fog?"), game.draw("Wind?")
    game.order("turn")
    note = game.note("Wrong turn")
    rewound = game.rewind(2, "too soon")
    assert (rewound.n, rewound.head, game.at().state) == (note.n + 1, note.n + 1, game.at(2).state)
    assert [x.n for x in game.log() if not x.undone] == [1, 2, note.n, rewound.n]
    assert game.roll("3d6", "Fog?").lines[-1].event["shares"] != first.lines[-1].event["shares"]
    assert game.draw("Wind?").lines[-1].event["shuffled"]
    assert game.verify().undone == (first.n, card.n)


def test_a_rewind_can_itself_be_rewound_across_snapshots(store):
    game = store.new("hx84", "hx", seed=1)
    end = game.play(orders=150).head
    assert end > 400
    for _ in range(30):
        game.rewind(2, "again")
    game.rewind(end, "as it was")
    store.close()
    game = store.open("hx")
    assert (game.at().state, game.verify().ok) == (game.at(end).state, True)
    assert not any(line.undone for line in game.log(1, end))


def test_a_rewind_lands_between_orders(bank):
    british, _, umpire = bank
    salvo(british, "1 1 1 1")
    with pytest.raises(Refused, match="Rewind to 4 to undo that order, or to 9 to keep it"):
        umpire.rewind(8, "why")
    with pytest.raises(Refused, match="set up by entry 4"):
        umpire.rewind(2, "why")
    with pytest.raises(BadInput, match="The reason is empty"):
        umpire.rewind(4, " ")


def test_a_mistyped_die_is_put_right_in_one_step_and_the_others_stand(bank):
    british, _, umpire = bank
    _, mistyped, _ = salvo(british, "6 6 1 1", "1", "4")
    assert flotation(british) == 11
    umpire.retype(5, entry=mistyped)
    assert (flotation(british), british.waiting) == (10, None)
    assert next(british.log(mistyped)).undone
    assert british.luck().size == 6
    assert f"to retype entry {mistyped}" in str(british.verify())


def test_retyping_keeps_a_fair_throw_as_it_fell_and_asks_for_any_new_one(bank):
    british, _, umpire = bank
    hit, damage = salvo(british, "6 1 1 1", "fair")
    face = next(british.log(damage)).event["faces"]
    lines = umpire.retype(6, 6, 1, 1, entry=hit).lines
    assert [x.event["faces"] for x in lines if x.kind == "dice.rolled"] == [[6, 6, 1, 1], face]
    assert british.waiting


def test_a_fair_die_cannot_be_retyped(bank):
    (roll,) = salvo(bank[0], "fair")
    with pytest.raises(Refused, match="not a die or card that was typed in"):
        bank[2].retype(6, 6, 6, 6, entry=roll)


def test_a_solo_player_needs_no_one_and_is_told_what_else_was_undone(store, run):
    game = store.new("journal", "j", dice="table")
    game.draw("Weather")
    game.answer("QH")
    game.order("turn")
    ran = run("retype", "j", "queen", "of", "clubs")
    assert "This undoes 1 later order." in ran.err
    assert [x.event["card"] for x in game.rolls()] == ["QH", "QC"]


def test_between_players_a_correction_waits_for_consent(bank):
    british, german, umpire = bank
    with pytest.raises(Refused, match="Say who you are"):
        british.seen_by(None).correct({"Blücher.flotation": 1}, "sly")
    british.correct({"Blücher.flotation": 9}, "hit on the way out")
    assert (flotation(british), "awaits German" in german.at().proposal) == (12, True)
    with pytest.raises(Refused, match="agreed already"):
        british.consent()
    with pytest.raises(Refused, match="needs an answer first"):
        german.rewind(4, "no")
    german.consent()
    assert (flotation(british), german.at().proposal, umpire.verify().overrides) == (9, None, (7,))


@pytest.mark.parametrize("ending", ["declined", "played on"])
def test_a_request_can_be_declined_and_lapses_when_play_goes_on(bank, ending):
    british, german, _ = bank
    british.amend({"house.turns": 2}, "late")
    german.consent(agree=False) if ending == "declined" else british.order("standing", lose="gun")
    with pytest.raises(Refused, match="No correction is waiting"):
        german.consent()


def test_an_override_that_breaks_the_rules_warns_and_is_allowed(bank):
    with pytest.warns(Advice, match="Lion and Tiger are both in 1414"):
        bank[2].correct({"tiger.at": "1414"}, "as on the table")
    assert bank[0].at().state["ships"]["Tiger"]["at"] == [14, 14]


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"Lion.flotatoin": 3}, 'Did you mean "Lion.flotation"'),
        ({"flotation": 3}, "could be ships.Lion.flotation, ships.Tiger.flotation"),
        ({"Lion.flotation": "lots"}, "ships.Lion.flotation: expected a whole number"),
        ({"Lion.at": "here"}, "is not a hex"),
        ({"Lion.facing": "E"}, "expected N, NE"),
        ({"Lion.name": "Cat"}, "is a name"),
        ({"Lion.flotation": 20}, "would change nothing"),
        ({"Lion.side": "french"}, "could not go on"),
        ({"turn.sides": "none"}, "could not go on"),
        ({"Lion.speed": 1, "ships.Lion.speed": 2}, "given twice"),
    ],
)
def test_a_bad_override_is_refused_and_writes_nothing(bank, changes, why):
    with pytest.raises(decklog.DecklogError, match=why):
        bank[2].correct(changes, "why")
    assert bank[2].head == 4


def test_an_override_of_a_secret_goes_in_its_own_lane(store):
    umpire = store.new("guadalcanal", "night", side="umpire")
    lines = umpire.correct({"berths.Helena.at": "4522", "ships.Chokai.w": 1}, "as agreed").lines
    assert [(x.lane, len(x.event["changes"])) for x in lines] == [("open", 1), ("usn", 1)]
    assert "[45,22]" not in umpire.seen_by("ijn").export("ijn").read_text()
    assert umpire.seen_by("usn").at().state["berths"]["Helena"]["at"] == [45, 22]
    with pytest.raises(Refused, match="Ask the umpire"):
        umpire.seen_by("usn").correct({"berths.Helena.at": "4622"}, "sly")
    with pytest.raises(decklog.NotFound):
        umpire.seen_by("ijn").correct({"berths.Helena.at": "4622"}, "sly")


def test_an_amendment_holds_from_its_entry_on_and_a_rewind_takes_it_back(store):
    game = store.new("komandorski", "k", settings={"automaton": "ijn"}, dice="table")
    game.order("fire", ship="Salt Lake City", target="Nachi")
    before = game.head
    game.amend({"results.6.1-1": "sunk"}, "the magazine's table")
    game.order("done")
    assert "the players' own table" in game.waiting.prompt
    assert "Nachi is sunk" in repr(game.answer(6))
    game.rewind(before, "only a test")
    game.order("done")
    assert "house table" in game.waiting.prompt
    assert game.verify().amendments == (before + 1,)


def test_a_whole_table_is_amended_from_a_file_and_checked(store, run):
    store.new("komandorski", "k")
    Path("points.csv").write_text("type,hit,sunk\nDD,1,5\nCL,2,10\nCA,3,15\nBC,4,20\n")
    words = ("amend", "k", "--table", "points=points.csv", "--reason", "found it", "--as", "umpire")
    assert "the row for BB is missing" in run(*words).err
    Path("points.csv").write_text(Path("points.csv").read_text() + "BB,5,25\n")
    assert run(*words).status == 0
    assert run("amend", "k", "points", "bb", "--json").json["tables.points.BB.sunk"] == "25"
    assert 'nothing here called "sea.columns"' in run("amend", "k", "sea.columns=9", *words[4:]).err


@pytest.mark.parametrize(
    ("forge", "why"),
    [
        (lambda event: event.update(by="british"), "neither the umpire's word nor the consent"),
        (lambda event: event["changes"][0].update(before=3), "is not what the log had"),
    ],
)
def test_a_forged_override_is_caught(bank, forge, why):
    n = bank[2].correct({"Lion.flotation": 9}, "why").n
    log = Forgery(bank[2].export("log"))
    forge(log.find("state.corrected")["event"])
    assert why in log.relink().problems()[n]


def test_consent_to_one_thing_does_not_cover_another(bank):
    bank[0].correct({"Blücher.flotation": 11}, "why")
    n = bank[1].consent().head
    log = Forgery(bank[2].export("log"))
    log.find("state.corrected")["event"]["changes"][0]["after"] = 1
    assert list(log.relink().problems()) == [n]


@pytest.mark.parametrize("to", [7, 8, 99, 0])
def test_a_forged_rewind_into_an_order_or_the_future_is_caught(bank, to):
    salvo(bank[0], "1 1 1 1")
    log = Forgery(bank[2].export("log"))
    n = log.add("campaign.rewound", to=to, reason="why", by="umpire")["n"]
    assert list(log.relink().problems()) == [n]


def test_a_dispute_ends_with_a_ruling_and_a_side_rules_only_against_itself(bank):
    british, german, umpire = bank
    (roll,) = salvo(british, "1 1 1 1")
    raised = german.dispute(roll, "It was cocked").n
    assert "is open" in str(umpire.verify())
    for seat, upheld in ((german, True), (british, False)):
        with pytest.raises(Refused, match="only against itself"):
            seat.ruling(raised, "I say so", upheld=upheld)
    umpire.rewind(4, "to throw it again")
    british.ruling(raised, "So it was", upheld=True)
    assert "It was upheld by the British: So it was." in british.explain(roll).remarks[-1]
    assert next(british.log(raised, raised)).text.startswith(
        f"Entry {roll} is disputed by the German side: "
    )
    with pytest.raises(Refused, match="No open dispute"):
        umpire.ruling(raised, "Again", upheld=False)
    assert ([d.upheld for d in german.disputes()], umpire.verify().ok) == ([True], True)


def test_whether_a_request_is_refused_tells_the_asker_no_secret(store):
    axis = store.new("western-approaches", "w", side="axis")
    axis.order("lay", at="9-4,9-9,9-13,9-18")
    for boat, card in zip(("U-47", "U-99", "U-100"), "ABC", strict=True):
        axis.order("hide", vessel=boat, card=card)
    allies = axis.seen_by("allies")
    for card in "AD":
        assert allies.correct({f"cards.{card}": "none"}, "a probe").lines
        allies.consent(agree=False)


def test_between_meetings_the_defender_is_put_in_a_town_in_secret(store):
    umpire = store.new("hastings", "h", seed=2, side="umpire")
    while "sealed" not in umpire.at().situation:
        umpire.play(orders=1)
    invader = umpire.seen_by("invader")
    before = invader.at().state
    (line,) = umpire.correct({"York.position": "lincoln", "York.wait": 3}, "as agreed").lines
    assert (line.lane, invader.at().state) == ("defender", before)
    assert umpire.at().ask("route", from_="York", to="Lincoln").data["miles"] == 0
    with pytest.raises(Refused, match="Only defender and the umpire know"):
        invader.correct({"York.wait": 9}, "sly")
    assert "Miles” from 12 to 15" in repr(umpire.amend({"heavy-infantry.miles": 15}, "roads"))
