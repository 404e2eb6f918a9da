"""Each way in which a host can see a witnessed throw and make it again must show to everyone."""

from contextlib import contextmanager

import pytest

import decklog
from decklog import Refused
from decklog.audit import verifier
from decklog.domain.chance.dice import Total
from decklog.domain.systems.portable import Portable
from decklog.service.host import Host
from tests.audit.forgery import Forgery
from tests.contract.games import seats_of
from tests.earlier import passes, passes_everywhere, written_by_0_1_0
from tests.toys import with_toys


@pytest.fixture
def witness(monkeypatch, tmp_path):
    """Makes a witness. Each person has a computer of their own."""

    def witness(seat, name, computer=None):
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / (computer or name)))
        return seat.witness(name)

    return witness


@pytest.fixture
def fog(secretive, witness):
    """Red is the host, and has added a witness of his own to Bob, who plays blue."""
    red, blue, _ = secretive
    bob, own = witness(blue, "Bob"), witness(red, "Own")
    bob.step()
    own.step()
    return red, blue, bob, own


def claims(findings):
    return [claim for claim in findings.proved if "foresee" in claim]


@contextmanager
def stops(why):
    with pytest.raises(Refused, match=f"has stopped.*{why}.*may have seen the throw.*--go-on"):
        yield


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize("how", ["dismiss his own", "dismiss Bob", "take over", "add another"])
def test_a_cancelled_request_stops_its_witness_and_shows_in_every_audit(
    store, fog, witness, capsys, how, secret
):
    red, blue, bob, own = fog
    request = red.roll("d6", "Ambush?", secret=secret).head
    link = list(blue.entries())[request - 1].link
    bob.step()
    cat = witness(red, "Cat")
    {
        "dismiss his own": lambda: red.dismiss_witness("Own"),
        "dismiss Bob": lambda: red.dismiss_witness("Bob"),
        "take over": red.take_over,
        "add another": cat.step,
    }[how]()
    head = red.head
    with stops(f"entry {request}, and that request was then cancelled"):
        bob.step()
    assert (red.head, blue.verify().cancelled) == (head, (request,))

    bob.step(go_on=True)
    assert next(blue.log(head + 1)).event["abandoned"] == [{"n": request, "link": link}]
    while red.waiting:
        assert [w for w in (bob, own, cat) if w.name in red.witnesses and w.step()]
    (roll,) = red.rolls()
    seats = seats_of(store, "fog")
    for findings in (seat.verify() for seat in seats.values()):
        assert (request in findings.cancelled, findings.second_throws) == (True, (roll.n,))
        assert "may have been seen, and made again" in str(findings)
        assert claims(findings) == []
    sheet = red.explain(roll.n)
    assert ("may be a second throw" in sheet.remarks[0], claims(sheet)) == (True, [])
    assert "was fixed" not in " ".join(sheet.proved)
    assert passes_everywhere(seats)
    capsys.readouterr()
    verifier.main("blue.jsonl")
    assert f"The request at entry {request} was cancelled or lost" in capsys.readouterr().out


def test_the_throws_before_and_after_a_cancelled_request_are_still_proved(fog):
    red, blue, bob, own = fog
    red.roll("d6", "Before")
    bob.step(), own.step()
    red.roll("d6", "Twice")
    red.dismiss_witness("Own")
    bob.step()
    red.roll("d6", "After")
    bob.step()
    before, twice, after = (claims(blue.explain(roll.n)) for roll in blue.rolls())
    assert (before, twice) == (
        ["No one could foresee or steer it, unless every keeper colluded."],
        [],
    )
    assert after == before
    assert claims(blue.verify()) == [
        "no one could foresee or steer a witnessed die that answered its first request, "
        "unless every keeper colluded."
    ]


def test_a_throw_made_after_the_only_witness_is_dismissed_was_not_fixed_before_its_order(
    secretive, witness
):
    red, blue, _ = secretive
    witness(blue, "Bob").step()
    request = red.roll("d6", "Ambush?", secret=True).head
    second = red.dismiss_witness("Bob").head
    honest = red.roll("d6", "Fog?").n
    assert [(s.verify().cancelled, s.verify().second_throws) for s in (red, blue)] == [
        ((request,), (second,))
    ] * 2
    assert "may be a second throw" in red.explain(second).remarks[0]
    assert "fixed before the order was given" in blue.explain(honest).proved[0]


def test_a_sheet_says_when_a_take_over_fixed_the_dice_in_the_middle_of_an_order(store):
    game = store.new("journal", "j", dice="table")
    game.roll("d6", "Fog?")
    joined = game.take_over().n
    sheet = game.explain(game.answer("fair").head)
    assert f"fixed when the keepers changed, at entry {joined}," in sheet.proved[0]


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize("name", ["Bob", "Robert"])
def test_a_witness_reports_the_requests_that_a_restore_has_lost(
    store, secretive, witness, name, secret
):
    red, blue, _ = secretive
    bob = witness(blue, "Bob")
    bob.step()
    store.backup("club.backup")
    lost = []
    for purpose in ("Ambush?", "Losses?"):
        n = red.roll("d6", purpose, secret=secret).head
        lost.append({"n": n, "link": list(blue.entries())[n - 1].link})
        bob.step()

    for _ in range(2):  # The second restore loses his report as well.
        store.restore("club.backup")
        red, blue = store.open("fog", "red"), store.open("fog", "blue")
        if name != "Bob":
            red.dismiss_witness("Bob")
        bob = witness(blue, name, computer="Bob")
        with stops("the log no longer has that request. So it was with 1 other request"):
            bob.step()
        bob.step(go_on=True)
        assert next(blue.log(blue.head)).event["abandoned"] == lost

    for purpose in ("Ambush?", "Losses?", "Rally?"):
        red.roll("d6", purpose, secret=secret)
        bob.step()
    *again, new = (roll.n for roll in red.rolls())
    assert (blue.verify().second_throws, passes(blue)) == (tuple(again), True)
    assert "which this log has lost" in str(blue.verify())
    assert [claims(red.explain(n)) for n in again] == [[], []]
    assert claims(red.explain(new)) == ["No one could foresee it, unless every keeper colluded."]
    assert "steer" not in " ".join(red.verify().proved)


def test_a_new_name_that_cancels_its_own_old_request_stops_too(fog, witness):
    red, blue, bob, _ = fog
    red.roll("d6", "Ambush?")
    bob.step()
    robert = witness(blue, "Robert", computer="Bob")
    robert.step()
    red.dismiss_witness("Bob")
    with stops("As Bob, this computer gave a share"):
        robert.step()


def test_a_witness_gives_no_share_if_the_host_has_left_its_report_out(fog, monkeypatch):
    red, _, bob, _ = fog
    red.roll("d6", "Ambush?")
    bob.step()
    red.dismiss_witness("Own")
    honest = Host.submit
    with monkeypatch.context() as patch:
        patch.setattr(
            Host, "submit", lambda host, seat, join, *_: honest(host, seat, join.but(abandoned=()))
        )
        bob.step(go_on=True)
    with stops("cancelled"):
        bob.step()


@pytest.mark.parametrize("secret", [False, True])
def test_nothing_is_claimed_for_a_witnessed_throw_that_follows_a_rewind(secretive, witness, secret):
    red, blue, _ = secretive
    bob = witness(blue, "Bob")
    bob.step()
    red.roll("d6", "Fog?")
    bob.step()
    start = red.head
    red.roll("d6", "Ambush?", secret=secret)
    bob.step()
    rewind = red.seen_by("umpire").rewind(start, "a slip").n
    for purpose in ("Ambush?", "Rally?"):
        red.roll("d6", purpose, secret=secret)
        bob.step()
    again = red.rolls()[2].n
    assert (blue.verify().second_throws, claims(red.explain(again))) == ((again,), [])
    assert ("any in 3 sealed entries" in str(blue.verify())) == secret
    assert [claim.partition(" a witnessed")[0] for claim in claims(red.verify())] == [
        f"before entry {rewind}, no one could foresee or steer",
        f"after entry {rewind}, no one could foresee",
    ]


def test_a_host_cannot_cancel_a_request_and_drop_its_order(fog):
    red, _, _, _ = fog
    request = red.roll("d6", "Ambush?").head
    log = Forgery(red.export("red.jsonl"))
    log.add("keeper.left", keeper="Own")
    next_order = log.add("order.given", by="red", version=1, order={"kind": "turn"})
    problems = log.relink().problems()
    assert problems[next_order["n"]] == f"The throw that entry {request} waits for was never made."


def test_a_second_throw_in_a_log_from_an_earlier_release_is_found(store):
    blue = store.import_log(written_by_0_1_0("thrown-twice")).seen_by("blue")
    assert (blue.verify().cancelled, blue.verify().second_throws) == ((10, 13), (18,))
    assert (claims(blue.seen_by("red").verify()), passes(blue)) == ([], True)
    assert "did not say what kind of witness it is" in str(blue.seen_by("red").verify())


@pytest.mark.parametrize("signers", [["Ann"], ["Ann", "Bob"]])
@pytest.mark.parametrize("automaton", [False, True])
def test_honest_witnesses_do_not_cancel_each_others_shares(store, witness, signers, automaton):
    game = store.new("western-approaches", "wolves", side="umpire")
    witnesses = {name: witness(game, name) for name in ("Ann", "Bob", "Cat")}
    for each in witnesses.values():
        each.step()
    game.play(orders=1, side="axis") if automaton else game.roll("d6", "Fog?")
    for name in signers:
        witnesses[name].step()
    game.take_over()
    assert (list(game.waiting.afresh), witnesses["Cat"].step()) == (signers, None)
    for _ in range(2):
        for each in reversed(witnesses.values()):
            while each.step(go_on=True):
                pass
    kinds = [line.kind for line in game.log()]
    assert (game.waiting, kinds.count("chance.requested")) == (None, 2)
    assert kinds.count("keeper.joined") == 5 + len(signers)
    assert passes_everywhere(seats_of(store, "wolves"))


def test_dismissing_the_witness_who_is_waited_for_frees_the_dice(fog):
    red, blue, bob, own = fog
    red.roll("d6", "Ambush?")
    bob.step()
    red.take_over()
    red.dismiss_witness("Bob")
    own.step()
    assert (red.waiting, len(blue.verify().cancelled), passes(blue)) == (None, 1, True)


def test_the_command_stops_and_says_how_to_go_on(fog, run, monkeypatch, tmp_path):
    monkeypatch.setattr("decklog.api.sharing.WITNESS_PATIENCE", 0)
    red, _, bob, _ = fog
    red.roll("d6", "Ambush?")
    bob.step()
    dismissed = run("witness", "fog", "--dismiss", "Own").out
    assert "Next, for Bob: decklog witness fog --go-on" in dismissed
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "Bob"))
    stopped = run("witness", "fog", "--name", "Bob", "--once")
    assert (stopped.status, red.rolls()) == (2, [])
    assert "decklog witness fog --name Bob --go-on" in " ".join(stopped.err.split())
    assert run("witness", "fog", "--name", "Bob", "--once", "--go-on").status == 0
    assert len(red.rolls()) == 1


def test_a_running_witness_that_is_dismissed_or_replaced_stays_out(secretive, witness):
    red, blue, _ = secretive
    laptop, told = witness(blue, "Bob"), []

    def replace(text):
        told.append(text)
        witness(blue, "Bob", computer="desktop").step()

    with pytest.raises(Refused, match="dismissed, or replaced by another witness of that name"):
        laptop.run(replace)
    assert (len(told), len(red.verify().keeper_changes)) == (1, 2)


def test_a_witnessed_throw_is_made_even_if_the_rules_have_changed_meanwhile(tmp_path, witness):
    class Revised(Portable):
        version = Portable.version + 1

        def carry_out(self, side, order, table):
            table.roll(Total("portable.hit", 3, 8), "Something else")

    with decklog.connect() as store:
        game = store.new("dogger-bank", "bank")
        witness(game, "Ann").step()
        game.order("fire", ship="Lion", target="Blücher")
    with decklog.Store(tmp_path / "club.db", with_toys(portable=Revised)) as store:
        game = store.open("bank")
        ann = witness(game, "Ann")
        ann.step()
        assert [line.kind for line in game.log(game.head - 1)] == ["dice.rolled", "order.abandoned"]
        game.roll("d6", "Fog?")
        ann.step()
        assert (game.waiting, passes(game)) == (None, True)


def test_a_die_thrown_again_after_a_rewind_has_a_warning_even_with_no_witness(tmp_path):
    with decklog.connect(tmp_path / "alone.db") as store:
        game = store.new("coronel", "fight", side="umpire")
        start, throws = game.head, []
        for _ in range(2):
            throws.append(game.roll("d20", "Canopus").n)
            game.rewind(start, "again")
        again = game.roll("d20", "Canopus").n
        audit = game.verify()
        assert audit.second_throws == (throws[1], again)
        assert "may be a second throw" in str(game.explain(again))
        assert "may be a second throw" not in str(game.explain(throws[0]))
        assert [r for r in audit.remarks if f"undoing 1 throw or card (entry {throws[1]})" in r]
