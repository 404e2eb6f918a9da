"""The panels for notifications and the deadline."""

import time

import time_machine
from bs4 import BeautifulSoup

from decklog.console.console import respond
from decklog.console.messages import Request
from decklog.console.workspace import Pool
from decklog.server.guests import GuestWorkspace, holders
from decklog.server.service import ServerService
from tests.console.visitor import Visitor


def showing(visitor, panel):
    reply, _ = respond(visitor.workspace, Request(str(visitor.address), panel))
    visitor.page = BeautifulSoup(reply.html, "html.parser")
    return visitor


def test_the_host_adds_tests_and_removes_a_destination(store, war, chat):
    host, panel = Visitor(store, "war", "fezia"), "notifications.settings"
    assert "not an address" in showing(host, panel).press("Add", {"url": "<b>"}).refusal
    showing(host, panel).press("Add", {"url": chat.url, "side": "rusland"})
    assert "127.0.0.1/… for Rusland" in showing(host, panel).text
    assert "hook-secret" not in str(host.page)
    assert host.press("Send a test").notice == "The test was sent."
    assert chat.texts() == ["war: this is a test of its notifications."]
    showing(host, panel).press("Remove")
    assert war.notifications() == []


def test_on_a_servers_page_an_organiser_sets_them_and_an_umpire_does_not(store, war, chat):
    service = ServerService(store)

    def adding(token):
        guest = GuestWorkspace(service, Pool(), [*holders(service, [token]).values()], "")
        address, values = "campaign=war&seat=umpire", {"url": chat.url}
        refusal = respond(guest, Request(address, act="notifications.add", values=values))[
            0
        ].refusal
        return refusal, respond(guest, Request(address, "notifications.settings"))[0].html

    assert adding(war.invite("umpire")) == ("Only the host may set where notifications go.", "")
    refusal, html = adding(store.invite_organiser("Olga"))
    assert (bool(refusal), "127.0.0.1/…" in html, len(war.notifications())) == (False, True, 1)


def test_the_notice_is_empty_then_a_line_and_then_has_the_umpires_button(store, war):
    host = Visitor(store, "war", "fezia")
    assert showing(host, "deadline.notice").text == ""
    showing(host, "deadline.settings").press("Set the deadline", {"count": "2", "unit": "hours"})
    assert host.words(".deadline-notice")[0].startswith("The deadline is ")
    assert not host.page.select(".deadline-notice button")
    with time_machine.travel(time.time() + 7_200):
        host.go()
        assert "Rusland missed the deadline" in host.press("Go on without Fezia and Rusland").notice
    showing(host, "deadline.settings").press("Have no deadline")
    assert (war.deadline, host.words(".deadline-notice")) == (None, [])


def test_a_player_sees_the_deadline_and_no_button(store, war, start):
    with time_machine.travel(0):
        war.set_deadline("1 day")
    player = Visitor(store)
    player.go(player.workspace.adopt(start().seat(war, "fezia")._session))
    assert player.words(".deadline-notice") == ["The deadline has passed for Fezia and Rusland."]
    assert "host or the umpire" in player.act("deadline.go_on").refusal
    assert showing(player, "deadline.settings").text == ""
    assert showing(player, "notifications.settings").text == ""


def test_the_form_shows_the_length_in_force_and_players_has_the_button(store, war):
    host = Visitor(store, "war", "fezia")
    with time_machine.travel(0, tick=False):
        showing(host, "deadline.settings").press(
            "Set the deadline", {"count": "1", "unit": "minutes"}
        )
        page = showing(host, "deadline.settings").page
    assert page.select_one("[name=count]")["value"] == "1"
    assert page.select_one("[name=unit] [selected]").text == "minutes"
    assert page.select_one("[data-redraw-in]")["data-redraw-in"] == "60"
    assert not showing(host, "deadline.settings").page.select("[data-redraw-in]")
    assert "missed the deadline" in host.press("Go on without Fezia and Rusland").notice


def test_a_decision_is_explained_in_place_of_the_button(store, start):
    night = store.new("guadalcanal", "night", side="ijn", settings={"automaton": ""})
    with time_machine.travel(0):
        night.set_deadline("1 day")
    host, umpire = Visitor(store, "night", "usn"), Visitor(store)
    umpire.go(umpire.workspace.adopt(start().seat(night, "umpire")._session))
    [told] = host.words(".deadline-notice")
    assert ("Taking that seat shows its secrets." in told, "submarine" in told) == (True, False)
    assert "First plot your submarine" in umpire.words(".deadline-notice")[0]
    assert not [each for each in (host, umpire) if each.page.select(".deadline-notice button")]
    night.order("plot", at="2020", turn=4)
    host.go()
    assert "IJN missed the deadline" in host.press("Go on without IJN").notice
