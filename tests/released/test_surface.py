"""A program written against any release keeps working in every later one."""

import re
from pathlib import Path

import pytest

import decklog
from decklog import widgets
from tests.released.surface import REFERENCE, broken, documented, specimens, surface

RECORDS = {
    file.stem: set(file.read_text("utf-8").splitlines())
    for file in Path(__file__).parent.glob("surface-*.txt")
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # Litestar's, about its version 3.
def test_nothing_that_a_release_promised_is_gone_or_changed():
    present = surface()
    faults = [f"{name}: {line}" for name in RECORDS for line in broken(RECORDS[name], present)]
    assert RECORDS
    assert not faults, "\n".join(faults)


def test_an_addition_breaks_nothing_unless_it_is_a_new_demand():
    before = {"f", "f takes a", "f needs a"}
    assert broken(before, {"f", "f takes a", "f takes b", "g", "g needs c"}) == []
    assert broken(before, before | {"f takes b", "f needs b"}) == ["f needs b"]
    assert broken(before, {"f"}) == ["f takes a"]


def test_the_reference_names_what_there_is_and_all_that_the_handles_show(store):
    found, named = specimens(store), {(owner, name) for owner, name, _ in documented()}
    assert [(owner, name) for owner, name in named if not hasattr(found[owner], name)] == []
    shown = {"decklog": decklog.__all__, "decklog.widgets": widgets.__all__} | {
        owner: [name for name in dir(found[owner]) if not name.startswith("_")]
        for owner in ("Store", "Campaign", "Moment", "Witness")
    }
    assert {(owner, name) for owner, names in shown.items() for name in names} - named == set()


def test_the_reference_has_every_flag_and_json_key_that_is_promised():
    lines = "\n".join(set().union(*RECORDS.values()))
    flags = re.findall(r"^command \S+ takes (--[\w-]+)", lines, re.MULTILINE)
    keys = re.findall(r"^json \S+ \S*\.(\w+)$", lines, re.MULTILINE)
    quoted = " ".join(re.findall(r"`[^`\n]+`|^    .*", REFERENCE.read_text("utf-8"), re.MULTILINE))
    assert {*flags, *keys} - set(re.findall(r"[\w-]+", quoted)) == set()
