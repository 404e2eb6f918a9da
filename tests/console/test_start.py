"""The start page, and setting up a campaign."""

from contextlib import closing
from importlib import resources
from pathlib import Path

import pytest

import decklog
from decklog.console.board import units_in
from decklog.importers.bundled import catalogue
from tests.console.visitor import HOSTILE, Visitor
from tests.served.servers import Server

BUNDLED = resources.files("decklog.campaigns")


def setting_up(store, scenario):
    return Visitor(store, screen="new", scenario=scenario)


def names_on_map(visitor):
    return "".join(visitor.reply.map.parts)


def test_every_bundled_scenario_is_offered():
    assert {each.name for each in catalogue()} == {each.name for each in decklog.scenarios()}


@pytest.mark.parametrize("scenario", [each.name for each in catalogue()])
def test_each_starts_as_it_is_offered_and_it_is_then_the_players_move(store, scenario):
    visitor = setting_up(store, scenario)
    assert not visitor.press("Start").refusal
    assert visitor.page.select(".prompt.awaited")
    assert store.open(visitor.address["campaign"]).verify().ok


def test_a_name_is_suggested_that_is_not_taken(store):
    for _ in range(2):
        setting_up(store, "coronel").press("Start")
    assert [each.name for each in store.campaigns()] == ["Coronel", "Coronel (2)"]


@pytest.mark.parametrize(("seat", "enemy"), [("usn", "ijn"), ("ijn", "usn")])
def test_the_preview_has_nothing_of_the_enemys_set_up(store, seat, enemy):
    theirs = {u.name for u in units_in(store.new("guadalcanal", "g", side=enemy).at().scene)}
    ours = {u.name for u in units_in(store.open("g", seat).at().scene)}
    visitor = setting_up(store, "guadalcanal")
    visitor.type({"seat": seat})
    assert not any(name in names_on_map(visitor) for name in ours | theirs)
    visitor.press("Show mine")
    assert all(name in names_on_map(visitor) for name in ours)
    visitor.go(screen="", scenario="")
    thumbnails = (
        i
        for i in visitor.page.select("img")
        if "guadalcanal" in i["data-picture"] or "campaign=" in i["data-picture"]
    )
    shown = "".join(visitor.picture(image).contents.decode() for image in thumbnails)
    visitor.go(screen="new", scenario="guadalcanal", show=enemy)
    assert theirs - ours
    assert not any(name in shown + names_on_map(visitor) for name in theirs - ours)


def test_a_ship_of_ones_own_roster_is_placed_by_clicking(store):
    Path("ships.csv").write_text(
        (BUNDLED / "coronel/roster.csv").read_text("utf-8").replace("Glasgow", "Our own"), "utf-8"
    )
    visitor = setting_up(store, "coronel")
    visitor.files = {"roster": ["ships.csv"]}
    usual = {u.name: u.at for u in units_in(store.new("coronel", "usual").at().scene)}
    visitor.click(usual["Scharnhorst"], on="Scharnhorst")
    assert not visitor.address["unit"]
    visitor.click(usual["Glasgow"], on="Our own")
    assert "Click where Our own is to start." in visitor.text
    assert visitor.click(usual["Monmouth"]).refusal
    visitor.click(usual["Glasgow"].moved(90, 360))
    visitor.press("Start", {"name": "Mine", "against": "friends"})
    mine = store.open("Mine").at()
    assert next(u.at for u in units_in(mine.scene) if u.name == "Our own").x > usual["Glasgow"].x
    assert mine.automatic == ()


def test_a_scenario_of_ones_own_is_started_from_its_files(store):
    visitor = Visitor(store, screen="new")
    visitor.files = {"scenario": [BUNDLED / "hx84/scenario.toml"]}
    visitor.go()
    assert "there is no file roster.csv" in visitor.text
    assert ".decklog-work" not in visitor.text
    visitor.files["scenario"].append(BUNDLED / "hx84/roster.csv")
    visitor.go()
    visitor.press("Start")
    assert store.open("Convoy HX 84").about.system == "convoy"


def test_an_address_cannot_name_a_file(store):
    visitor = setting_up(store, str(BUNDLED / "hx84/scenario.toml"))
    assert "That cannot be shown" in visitor.text


def test_a_card_has_the_date_whose_move_it_is_and_ones_side(store):
    setting_up(store, "succession").press("Start", {"name": HOSTILE, "seat": "serance"})
    visitor = Visitor(store)
    (card,) = visitor.page.select(".card:has(.menu)")
    for words in (
        HOSTILE,
        "Your move",
        store.open(HOSTILE).at().date,
        "You play Sérance",
        "Last played",
    ):
        assert words in card.text
    assert len(card.select("img")) == 1
    assert visitor.picture(card.img).contents.startswith(b"<svg")
    visitor.press(HOSTILE)
    assert visitor.address["seat"] == "serance"


def test_a_campaign_is_renamed_archived_and_brought_back(store):
    store.new("journal", "old")
    visitor = Visitor(store)
    visitor.press("Rename", {"new": "new"})
    visitor.press("Archive it")
    assert visitor.words(".fold .card h3") == ["new"]
    visitor.press("Bring it back")
    assert [(each.name, each.archived) for each in store.campaigns()] == [("new", False)]


def test_a_backup_is_saved_and_restored(store):
    store.new("journal", "game").note("Before")
    visitor = Visitor(store)
    visitor.press("Save a backup")
    Path("saved").write_bytes(visitor.download.contents)
    store.open("game").note("After")
    Visitor(store, "game")
    assert visitor.find("Restore it")["data-ask"]
    assert "First choose the backup" in visitor.press("Restore it").refusal
    assert "now restored" in visitor.press("Restore it", files={"backup": ["saved"]}).notice
    visitor.press("game")
    assert ("Before" in visitor.text, "After" in visitor.text) == (True, False)


def test_a_friends_export_is_checked_against_a_receipt_and_imported(store, elsewhere):
    game = elsewhere.new("journal", "game")
    early = game.export("early.jsonl")
    game.roll("d6", "Fog")
    whole, receipt, visitor = game.export("whole.jsonl"), game.receipt(), Visitor(store)
    Path("<i>.txt").write_text("Dear Tom", "utf-8")

    def checked(file, receipt=""):
        reply = visitor.press("Check it", {"receipt": receipt}, files={"export": [file]})
        return reply.refusal or reply.dialog

    assert "passes its audit" in checked(whole, receipt)
    assert "FAILS its audit" in checked(early, receipt)
    assert "is not a whole receipt" in checked(whole, "x")
    assert "&lt;i&gt;.txt" in checked("<i>.txt")
    assert store.campaigns() == []
    visitor.press("Import it", {"name": "theirs"}, files={"export": [whole]})
    assert (visitor.address["campaign"], visitor.head) == ("theirs", game.head)


def test_a_game_that_was_joined_is_remembered_and_gives_only_its_own_seat(store, elsewhere):
    game = elsewhere.new("journal", "club", settings={"sides": "red,blue"})
    game.seen_by("red").order("place", counter="Lurker", at="C3", hidden=True)
    with closing(Server("--store", str(elsewhere.path))) as server:
        assert Visitor(store).press("Join", {"address": server.url, "token": "wrong"}).refusal
        token = game.invite("blue", "Ann")
        Visitor(store).press("Join", {"address": server.url, "token": token})
        visitor = Visitor(store)
        visitor.go(visitor.later("start.served").select_one("a")["href"])
        assert visitor.address["seat"] == "blue"
        assert token not in str(visitor.address) + visitor.reply.html
        visitor.press("Add", {"text": "From afar"})
        visitor.go(seat="red")
        assert "Your token is for blue" in visitor.text
    assert [note.player for note in game.journal().notes] == ["Ann"]
