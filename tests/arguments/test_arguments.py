import inspect
import pickle
from contextlib import closing
from pathlib import Path
from uuid import UUID

import pytest

import decklog
from decklog import BadInput, NotFound
from tests.arguments.calls import CALLS, DISPUTE, Specimens
from tests.released.surface import documented
from tests.served.servers import Server

SWITCHES = {
    "salvage",
    "secret",
    "shuffle",
    "private",
    "agree",
    "archived",
    "go_on",
    "hindsight",
    "brief",
    "blank",
    "rules",
}
TAKE_ANYTHING = {"seed", "value", "fields", "given", *SWITCHES}
PARAMETERS = {
    f"{owner}.{name}": [each for each in parameters if each not in TAKE_ANYTHING]
    for owner, name, parameters in documented()
    if parameters
}
UNUSED = {
    ("decklog.connect", "token"),
    ("Campaign.rolls", "turn"),
    ("Campaign.witnessed", "timeout"),
    ("decklog.widgets.Library", "side"),
}
"""In these calls nothing is done with the argument that a wrong one could spoil."""


@pytest.fixture
def club(store):
    return Specimens(store).club


def read(result):
    return list(result) if inspect.isgenerator(result) else result


def contents(store):
    return list(store._database().rows()), sorted({*Path().iterdir()} - {Path("club.db.index")})


def test_every_call_in_the_reference_is_tried():
    saved_alike = {"Luck.save", "Preview.save", "Forecast.save"}
    assert {name for name, checked in PARAMETERS.items() if checked} - saved_alike <= CALLS.keys()


@pytest.mark.parametrize("name", [name for name in CALLS if PARAMETERS[name]])
def test_a_wrong_type_is_refused_and_writes_nothing(store, name):
    function, good = CALLS[name](Specimens(store))
    signature, before = inspect.signature(function).parameters, contents(store)
    for parameter in PARAMETERS[name]:
        for wrong in (b"bytes",) if (name, parameter) in UNUSED else (object(), [1.5], b"bytes"):
            given = good | {parameter: wrong}
            in_order = [
                given.pop(each.name)
                for each in signature.values()
                if each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL)
            ]
            with pytest.raises(decklog.DecklogError):
                read(function(*in_order, **given))
    assert contents(store) == before


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda c: c.at("3"), "\"n\" of at must be int | None, not '3'."),
        (lambda c: list(c.follow("2", 0)), '"after" of follow must be int'),
        (lambda c: c.note(5), '"text" of note must be str, not 5.'),
        (lambda c: c.note(b"Calm."), "\"text\" of note must be str, not b'Calm.'."),
        (lambda c: c.export(None), '"path" of export must be str | Path, not None.'),
        (lambda c: c.verify([5]), '"receipts" of verify must be Iterable[str] | str, not [5].'),
        (lambda c: c.ruling(DISPUTE, "No.", upheld="no"), '"upheld" of ruling must be bool'),
    ],
)
def test_the_message_says_what_is_wanted(store, club, call, told):
    before = contents(store)
    with pytest.raises(BadInput) as caught:
        call(club)
    assert (told in str(caught.value), isinstance(caught.value, TypeError)) == (True, True)
    assert contents(store) == before


def test_a_handle_on_a_server_is_checked_too(club):
    token = club.invite("umpire")
    with (
        closing(Server()) as server,
        decklog.connect(server.url, token) as served,
        pytest.raises(BadInput, match='"name" of open must be str'),
    ):
        served.open(5)


def test_what_the_first_release_accepted_is_still_accepted(store, club):
    assert club.roll("d6", 1940, key=0).n == club.roll("d6", 1940, key=0).n
    assert club.verify([], progress=False).ok
    assert [line.n for line in club.log(1, 2.5)] == [1, 2]
    assert club.report("a.csv", brief="yes").exists()
    for seed in (1.5, (1, 2), UUID(int=1)):
        voyage = store.new("hx84", f"seed {seed}", seed=seed, settings=[], dice=None)
    assert voyage.correct([("Puck.tons", 1000)], "Refitted").lines


def test_a_refusal_is_not_blamed_on_an_argument_that_would_have_served(club):
    with pytest.raises(NotFound, match="nobody"):
        club.rolls(side="nobody", ship=0)


def test_a_fault_in_the_callers_own_function_is_left_as_it_is(club):
    with pytest.raises(TypeError, match="unsupported operand"):
        club.verify(progress=lambda stage, done, total: done / stage)


def test_a_function_can_still_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(decklog.verify)) is decklog.verify
