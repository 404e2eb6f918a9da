import json

import pytest

from decklog.console.workspace import Pool
from decklog.server.guests import GuestWorkspace, holders
from decklog.server.service import ServerService
from tests.console.visitor import HOSTILE, Visitor


@pytest.fixture
def club(store):
    return store.new("journal", "club")


def at_dice(store, campaign="club", seat="player", **parts):
    return Visitor(store, campaign, seat, screen="dice", **parts)


def with_later(visitor, panel):
    """Puts a slow panel on the page, as the script would."""
    visitor.page.append(visitor.later(panel))
    return visitor


def sheet_of(store, campaign, n):
    visitor = at_dice(store, campaign.name, campaign.side or "player", explain=n)
    return with_later(visitor, "disputes.sheet")


def typed_roll(game, face):
    game.roll("d6", "Fog", dice="table")
    game.answer(face)
    return game.rolls()[-1].n


def last(game):
    return list(game.log())[-1].text


# The tray


def test_a_roll_sent_twice_is_made_once_and_two_rolls_are_two(store, club):
    visitor = at_dice(store)
    for key in ("first", "first", "second"):
        reply = visitor.press("Roll", {"notation": "3d6+1", "purpose": HOSTILE}, key=key)
    assert len(club.rolls()) == 2
    assert reply.notice == last(club)
    recent = visitor.later("dice.recent")
    assert HOSTILE in recent.text
    assert (len(recent.select(".die")), recent.select("img")) == (6, [])


def test_a_common_die_takes_one_click_and_can_be_thrown_again(store, club):
    visitor = at_dice(store)
    visitor.press("d20")
    with_later(visitor, "dice.recent").press("Again")
    assert [roll.event["sides"] for roll in club.rolls()] == [20, 20]
    assert "not a free roll" in visitor.act("dice.again", {"n": 1}).refusal


def test_a_secret_roll_stays_secret_when_thrown_again(store, secretive):
    red, blue, _ = secretive
    visitor = at_dice(store, "fog", "red")
    visitor.press("d6", {"purpose": "Ambush", "secret": True})
    with_later(visitor, "dice.recent").press("Again")
    assert (len(red.rolls()), blue.rolls()) == (2, [])
    assert "Ambush" not in at_dice(store, "fog", "blue").later("dice.recent").text


def test_own_dice_are_asked_for_on_a_pad(store, club):
    visitor = at_dice(store)
    visitor.press("Roll", {"notation": "2dF", "purpose": "Mood", "own": True})
    assert "Roll" not in visitor.labels
    visitor.press("Send the throw", {"die 0": "-1", "die 1": "0"})
    assert last(club) == "Mood: 2dF shows -1, 0 (typed in) — -1."
    visitor.press("d6", {"own": True})
    visitor.press("Throw for me")
    assert club.rolls()[-1].event["source"] == "fair"


def test_the_odds_of_a_roll_are_shown_and_nothing_is_thrown(store, club):
    dialog = at_dice(store).press("Odds").dialog
    assert "16.7%</td><td>58.3%" in dialog
    assert club.rolls() == []


@pytest.mark.parametrize("label", ["Roll", "Odds"])
@pytest.mark.parametrize("typed", ["", "fish", "9999999d6"])
def test_what_is_not_dice_is_refused(store, club, label, typed):
    assert at_dice(store).press(label, {"notation": typed}).refusal
    assert club.rolls() == []


def test_a_table_and_a_deck_are_pasted_in_and_used(store, secretive):
    red, _, _ = secretive
    visitor = at_dice(store, "fog", "red")
    visitor.press("Add as a table", {"pasted": "1-3 Gale <img src=x>\n4-6 Fog", "name": "sky"})
    assert visitor.press("Add as a deck", {"pasted": "Ambush x2"}).refusal == "Give it a name."
    visitor.press("Add as a deck", {"pasted": "Ambush x2", "name": "plots"})
    assert red.tables()[0].rows[0].text in visitor.text
    assert not visitor.page.select("img")
    visitor.type({"purpose": "Dawn"})
    visitor.press("Roll on it", {"modifier": "-5"})
    assert last(red).startswith("Dawn")
    assert "Gale" in last(red)
    visitor.press("To my hand")
    assert visitor.words(".hand b") == ["Ambush"]
    other = with_later(at_dice(store, "fog", "blue"), "dice.recent")
    assert not other.words(".hand")
    assert "Ambush" not in other.words(".recent")[0]
    visitor.act("dice.move", {"move": "play", "deck": "plots", "card": "Ambush"})
    visitor.type({"own": True})
    visitor.press("Draw")
    visitor.press("Ambush")
    assert red.decks()[0].discards == ("Ambush", "Ambush")
    visitor.press("Return to the deck")
    assert red.decks()[0].discards == ("Ambush",)
    visitor.press("Shuffle")
    assert red.decks()[0].left == 2
    for label in ("Remove this table", "Remove this deck"):
        assert visitor.find(label)["data-ask"]
        visitor.press(label)
    assert (red.tables(), red.decks()) == ([], [])


def test_a_secret_purpose_is_not_written_on_an_open_move(store, secretive):
    red, blue, _ = secretive
    visitor = at_dice(store, "fog", "red")
    visitor.press("Add the pack")
    assert red.decks()[0].cards == 54
    visitor.type({"purpose": "Treachery", "secret": True})
    visitor.press("Draw")
    visitor.press("Discard")
    assert len(red.decks()[0].discards) == 1
    assert "Treachery" not in str(list(blue.log()))


def test_a_table_from_a_file_takes_the_files_name(store, club, tmp_path):
    (file := tmp_path / "Weather.csv").write_text("d6,Summer,Winter\n1-3,Sun,Snow\n4-6,Sun,Snow\n")
    visitor = at_dice(store)
    assert "choose a file" in visitor.press("Add as a table").refusal
    visitor.press("Add as a table", files={"file": [file]})
    visitor.press("Roll on it", {"column": "Winter"})
    assert [table.name for table in club.tables()] == ["Weather"]
    assert "Snow" in last(club)
    assert "Sun" not in last(club)


def test_the_compact_tray_has_the_dice_and_the_decks(store, club):
    club.add_pack(1)
    visitor = Visitor(store, "club", "player")
    visitor._send(panel="dice.tray")
    assert {"Roll", "d6", "Draw", "Draw a playing card"} <= {*visitor.labels}


# Disputes


def test_each_seat_is_offered_the_rulings_that_it_may_give(store, secretive):
    red, blue, onlooker = secretive
    roll = typed_roll(red, 6)
    sheet_of(store, blue, roll).press("Dispute it", {"text": HOSTILE})
    verdicts = {"Uphold it", "Dismiss it"}
    seats = (red, blue, red.seen_by("umpire"), onlooker)
    offered = [verdicts & {*sheet_of(store, seat, roll).labels} for seat in seats]
    assert offered == [{"Uphold it"}, {"Dismiss it"}, verdicts, set()]
    assert sheet_of(store, red, roll).press("Uphold it", {"text": ""}).refusal
    sheet_of(store, red, roll).press("Uphold it", {"text": "So it was"})
    assert red.disputes()[0].upheld
    for visitor in (sheet_of(store, red, roll), at_dice(store, "fog", "red", part="disputes")):
        assert HOSTILE in visitor.text
        assert "So it was" in visitor.text
        assert not verdicts & {*visitor.labels}
        assert not visitor.page.select("img")


def test_a_dispute_is_dismissed_from_its_own_line_of_the_log(store, club):
    raised = club.dispute(typed_roll(club, 6), "Cocked").n
    sheet_of(store, club, raised).press("Dismiss it", {"text": "It lay flat"})
    assert [(each.upheld, each.ruling) for each in club.disputes()] == [(False, "It lay flat")]


def test_every_entry_has_a_sheet_that_names_no_command(store, secretive):
    red, blue, _ = secretive
    red.roll("d6", "Ambush", secret=True)
    blue.note("A note")
    typed_roll(blue, 3)
    for line in blue.log():
        text = sheet_of(store, blue, line.n).text
        assert (line.text if line.event else "It is a secret of the Red side") in text
        assert not any(words in text for words in ("Ambush", "decklog explain", "journal.roll"))
    assert "There is no entry 999" in at_dice(store, "fog", "blue", explain=999).text


def test_a_results_sheet_opens_its_throws_and_is_saved(store):
    game = store.new("coronel", "game", seed=1, side="british")
    game.play(40)
    n = [line.n for line in game.log() if "flotation, leaving" in line.text][-1]
    roll = game.explain(n).roll
    visitor = sheet_of(store, game, n)
    assert "of which every step holds" in visitor.text
    visitor.press(f"Entry {roll}")
    with_later(visitor, "disputes.sheet").press("Save this sheet as a page")
    assert visitor.download.contents.decode() == game.explain(roll).document().page()


def test_a_die_is_retyped_only_after_saying_what_that_undoes(store, club):
    first = typed_roll(club, 6)
    club.roll("d6", "Rain")
    assert "Retype…" not in sheet_of(store, club, club.rolls()[-1].n).labels
    visitor, head = sheet_of(store, club, first), club.head
    visitor.press("Retype…", {"shown": "2"})
    assert "This undoes 1 later order." in visitor.text
    assert club.head == head
    club.roll("d6", "Snow")
    assert "nothing was retyped" in visitor.press("Undo and retype").refusal
    visitor.press("See what it would undo")
    assert "This undoes 2 later orders." in visitor.text
    visitor.press("Undo and retype")
    assert [list(x.event["faces"]) for x in club.rolls() if not x.undone] == [[2]]
    assert "Retype…" not in sheet_of(store, club, first).labels


def test_a_side_is_told_that_its_retyping_needs_consent(store, secretive):
    red, _, _ = secretive
    visitor = sheet_of(store, red, typed_roll(red, 6))
    visitor.press("Retype…", {"shown": "2"})
    assert "until the other players agree" in visitor.text
    visitor.press("Undo and retype")
    assert red.at().proposal


def test_a_die_is_retyped_in_the_middle_of_an_order(store):
    game = store.new("coronel", "game", seed=1, dice="table", side="umpire")
    while not game.waiting:
        game.play(1)
    game.answer(*[6] * game.waiting.count)
    assert game.waiting
    thrown = game.rolls()[-1]
    visitor = sheet_of(store, game, thrown.n)
    visitor.press("Retype…", {"shown": " ".join("1" for _ in thrown.event["faces"])})
    visitor.press("Undo and retype")
    assert set(game.rolls()[-1].event["faces"]) == {1}


def test_rolls_are_found_by_ship_rule_side_and_turn(store):
    game = store.new("coronel", "game", seed=1, side="british")
    game.play(70)

    def found(**parts):
        visitor = at_dice(store, "game", "british", part="rolls", **parts)
        return [int(li["data-key"]) for li in visitor.later("disputes.found").select("li")]

    wanted = game.rolls(ship="Good Hope", rule="portable.hit", side="german", turn=3)
    assert wanted
    asked = {"ship": "good hope", "rule": "portable.hit", "by": "german", "turn": 3}
    assert found(**asked) == [line.n for line in reversed(wanted)]
    latest = found()
    assert latest + found(before=latest[-1]) == [line.n for line in game.rolls(limit=80)][::-1]


# Luck and proof


def test_the_luck_report_has_titles_and_no_keys(store):
    game = store.new("succession", "war", seed=1, side="umpire")
    game.play(30)
    text = at_dice(store, "war", "umpire", part="luck").later("proof.luck").text
    assert "Sérance" in text
    assert "dice of 6 sides" in text
    keys = {group.rule for group in game.luck().groups if group.rule}
    assert keys
    assert not any(key in text for key in (*keys, "Serance", "d6"))
    assert "titles" not in game.luck().data()


def test_the_audit_is_shown_and_an_export_keeps_secrets_unless_asked(store, secretive):
    red, blue, _ = secretive
    red.note("Strike at dawn", private=True)
    blue.note("Run at dusk", private=True)
    visitor = at_dice(store, "fog", "red", part="proof")
    assert visitor.later("proof.audit").h2.text == "The log passes its audit."
    visitor.press("Save an export")
    sealed = visitor.download.contents
    assert visitor.find("Save one with my secrets")["data-ask"]
    visitor.press("Save one with my secrets")
    unsealed = visitor.download.contents
    assert b"Strike at dawn" not in sealed
    assert b"Strike at dawn" in unsealed
    assert b"Run at dusk" not in sealed + unsealed


def test_a_receipt_is_made_and_the_log_is_held_to_it(store, club):
    visitor = at_dice(store, part="proof")
    assert club.receipt() in visitor.press("Make a receipt").dialog
    assert "passes" in visitor.press("Check it", {"receipt": club.receipt()}).dialog
    other = store.new("journal", "other").receipt()
    assert "FAILS" in visitor.press("Check it", {"receipt": other}).dialog
    visitor.press("Save the verifier")
    assert compile(visitor.download.contents, visitor.download.name, "exec")


def test_an_imported_campaign_is_compared_and_taken_over(store, club, elsewhere, tmp_path):
    export = club.export(tmp_path / "club.jsonl")
    elsewhere.import_log(export, "club")
    visitor = at_dice(elsewhere, part="proof")
    assert "all of both" in visitor.press("Compare them", files={"export": [export]}).dialog
    assert "Play on from here" in visitor.text
    assert "your file of orders" in visitor.act("dice.roll", {"dice": "d6"}).notice
    visitor.press("Take it over")
    assert not visitor.act("dice.roll", {"dice": "d6"}).refusal
    assert "Play on from here" not in visitor.text


def test_a_friends_file_of_orders_is_carried_out_once(store, secretive, tmp_path):
    red, blue, _ = secretive
    blue.by_post(file := tmp_path / "orders.txt").roll("d6", "By post")
    visitor = at_dice(store, "fog", "red", part="proof")
    said = [visitor.press("Carry them out", files={"orders": [file]}).notice for _ in range(2)]
    assert "already" in said[1]
    assert "already" not in said[0]
    assert len(red.rolls()) == 1


def test_a_witness_who_has_gone_is_dismissed(store, club):
    club.witness("Ann").step()
    visitor = at_dice(store, part="proof")
    assert club.witnesses == ("Ann",)
    assert "Ann" in json.loads(visitor.find("Dismiss")["data-values"]).values()
    visitor.press("Dismiss")
    assert club.witnesses == ()


def as_guest(store, token, *place, **parts):
    visitor, service = Visitor(store, *place, **parts), ServerService(store)
    visitor.workspace = GuestWorkspace(service, Pool(), [*holders(service, [token]).values()], "")
    visitor.go()
    return visitor


@pytest.mark.parametrize("screen", ["play", "dice"])
def test_the_host_goes_on_without_the_witness_who_is_awaited(store, screen):
    game = store.new("coronel", "war")
    game.witness(HOSTILE).step()
    side = game.at().to_move[0]
    store.open("war", side=side).roll("d6", "Fog")
    guest = as_guest(store, game.invite(side, "Bob"), "war", side, screen=screen)
    assert "The host or the umpire can go on without" in guest.text
    assert not any("Go on without" in label for label in guest.labels)
    assert guest.act("proof.dismiss", {"witness": HOSTILE}).refusal

    host = as_guest(store, store.invite_organiser("Olga"), "war", side, screen=screen)
    assert "every audit will list it" in host.find(f"Go on without {HOSTILE}")["data-ask"]
    assert not host.press(f"Go on without {HOSTILE}").refusal
    assert (game.witnesses, game.at().waiting) == ((), None)
    host.go(screen="log")
    for folded in host.page.select("details details"):
        folded.decompose()
    assert f"The witness {HOSTILE} has been dismissed" in host.text


def test_a_witness_who_has_answered_is_not_offered_for_dismissal(store, club):
    ann, sue = club.witness("Ann"), club.witness("Sue")
    assert all(each.step() for each in (ann, sue))
    club.roll("d6", "Fog")
    ann.step()
    visitor = at_dice(store)
    assert [each for each in visitor.labels if "without" in each] == ["Go on without Sue"]
    visitor.press("Go on without Sue")
    assert "Go on without Ann" in visitor.labels  # She must now join afresh.


def test_the_turn_and_phase_stay_while_the_dice_wait(store):
    game = store.new("coronel", "war")
    game.witness("Ann").step()
    visitor = Visitor(store, "war", game.at().to_move[0], screen="play")
    before = visitor.words(".prompt small")
    visitor.act("dice.roll", {"dice": "d6"})
    assert "Waiting for Ann" in visitor.text
    assert visitor.words(".prompt small") == before


def test_only_the_host_rebuilds_the_indexes(store, club):
    for seat in ("spectator", "player", "umpire"):
        guest = as_guest(store, club.invite(seat), "club", "player", screen="dice", part="proof")
        assert "Make a receipt" in guest.labels
        assert "Rebuild the indexes" not in guest.labels
        assert guest.act("proof.reindex").refusal == "Only the host may rebuild the indexes."
    assert "made again" in at_dice(store, part="proof").press("Rebuild the indexes").notice


def test_the_audit_says_why_orders_were_not_re_run(store, secretive):
    _, blue, _ = secretive
    visitor = at_dice(store, "fog", "red", part="proof")
    assert "not a fault" not in visitor.later("proof.audit").text
    blue.add_pack(0)
    blue.draw("Spy", deck="pack", secret=True)
    blue.draw("Weather", deck="pack")
    found = visitor.later("proof.audit").text
    assert "not re-run. That is not a fault." in found
    assert "secrets that you cannot read yet" in found


@pytest.mark.parametrize("text", ["Wolves <b>", "<a troll> or two", "Wolves <p> and </i> bears"])
def test_pasted_text_keeps_its_angle_brackets(store, secretive, text):
    pasted = f"1-2 {text}\n3-6 <b>Fog</b>"
    at_dice(store, "fog", "red").press("Add as a table", {"pasted": pasted, "name": "sky"})
    assert [row.text for row in secretive[0].tables()[0].rows] == [text, "Fog"]
