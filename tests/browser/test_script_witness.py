"""The witness in JavaScript, put through the tests of the one in Python."""

import pytest

from decklog import Refused
from tests.audit import test_second_throws as cases
from tests.browser.checker import ScriptWitness, opened_from_disk
from tests.earlier import passes

fog = cases.fog


@pytest.fixture(scope="module")
def checker(browser, tmp_path_factory):
    with (
        browser.new_context() as context,
        opened_from_disk(context, tmp_path_factory.mktemp("checker")) as page,
    ):
        page.expose_function("callServer", ScriptWitness.call_server)
        yield page
    ScriptWitness.everyone.clear()


@pytest.fixture
def witness(checker, store, tmp_path):
    """Bob is the script. Any other witness is the command, on a computer of its own."""

    def witness(seat, name, computer=None):
        if (computer or name) != "Bob":
            return seat.witness(name)
        return ScriptWitness(checker, store, seat, name, f"{tmp_path}")

    return witness


@pytest.mark.parametrize(("how", "secret"), [("dismiss Bob", False), ("take over", True)])
def test_a_cancelled_request(store, fog, witness, capsys, how, secret):
    cases.test_a_cancelled_request_stops_its_witness_and_shows_in_every_audit(
        store, fog, witness, capsys, how, secret
    )


@pytest.mark.parametrize(("name", "secret"), [("Bob", True), ("Robert", False)])
def test_requests_that_a_restore_has_lost(store, secretive, witness, name, secret):
    cases.test_a_witness_reports_the_requests_that_a_restore_has_lost(
        store, secretive, witness, name, secret
    )


def test_a_new_name(fog, witness):
    cases.test_a_new_name_that_cancels_its_own_old_request_stops_too(fog, witness)


def test_a_report_that_is_left_out(fog, monkeypatch):
    cases.test_a_witness_gives_no_share_if_the_host_has_left_its_report_out(fog, monkeypatch)


def test_a_host_that_asks_again_in_place_of_throwing(store, witness, monkeypatch):
    game = store.new("journal", "j")
    bob = witness(game, "Bob")
    bob.step()
    game.roll("d6", "Fog?")
    monkeypatch.setattr(
        "decklog.domain.play.referee.Referee.deliver",
        lambda self, request, shares: self._resume(request),
    )
    bob.step()
    with pytest.raises(Refused, match="at entry 5, and the log goes on without it"):
        bob.step()


def test_it_reads_a_sealed_throw_once_the_lane_is_opened(secretive, witness, checker):
    red, blue, _ = secretive
    bob = witness(blue, "Bob")
    bob.step()
    red.roll("d6", "Ambush?", secret=True)
    kind = f"Object.values(made).findLast((each) => each.entries).entries[{red.head + 1}].kind"
    assert (bob.step(), bob.step(), checker.evaluate(kind)) == (True, None, None)
    red.order("end")
    assert (bob.step(), checker.evaluate(kind), passes(blue)) == (None, "dice.rolled", True)
