"""Scenario files as people save them, and the commands for writing one."""

import os
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from decklog import BadInput, DecklogError
from decklog.importers.bundled import bundled, copy_out
from decklog.importers.toml_files import read_toml
from decklog.session.scenarios import ScenarioDraft

CLEAN = '''\
system = "convoy"
title = "The King’s convoy"  # It's "short".
description = """
Two ships,
and no escort."""
roster = "lists/ships.csv"

[options]
one_die_a_ship = true

[[ships]]
name = "Lützow"
tons = 1065

[[ships]]
name = "Puck"
tons = 900
'''


def written(text, encoding="utf-8"):
    Path("mine/lists").mkdir(parents=True, exist_ok=True)
    Path("mine/lists/ships.csv").write_text("name,tons\nMaidan,7908\n")
    Path("mine/scenario.toml").write_bytes(text.encode(encoding))
    return "mine/scenario.toml"


def curled(text):
    return re.sub(r'(?<=\s)"', "“", text).replace('"', "”")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        (curled(CLEAN), "cp1252"),
        (f"```toml\n{CLEAN}```\n", "utf-8"),
        (CLEAN.replace('"Puck"', "‘Puck’").replace('ow"', "ow”"), "utf-8"),
        (CLEAN.replace(" = ", "\N{NO-BREAK SPACE}= ").replace("true", "True"), "utf-8"),
        (re.sub(r"(?m)^(\[+\w+|\w+ =)", lambda key: key[0].upper(), CLEAN), "utf-8"),
        (CLEAN.replace('"lists/ships.csv"', r"'lists\Ships.CSV'"), "utf-8"),
    ],
    ids=[
        "bom",
        "utf-16",
        "curly",
        "fenced",
        "half-curly",
        "autocorrected",
        "capitals",
        "windows-path",
    ],
)
def test_a_messy_file_is_the_same_scenario(text, encoding):
    assert (
        ScenarioDraft.of(written(text, encoding)).scenario
        == ScenarioDraft.of(written(CLEAN)).scenario
    )


def test_mending_leaves_prose_alone():
    text = 'a = “The “Jervis Bay” – True”\nb = [‘King’s Lynn’, “13.5" guns”]\nc = "“Go”, he said"'
    assert read_toml(Path(written(text))) == {
        "a": "The “Jervis Bay” – True",
        "b": ["King’s Lynn", '13.5" guns'],
        "c": "“Go”, he said",
    }


@pytest.mark.parametrize(
    ("right", "wrong", "why"),
    [
        (
            "tons = 900",
            'tons = "many"',
            'ships[2].tons: expected a whole number, but found "many". See line 17.',
        ),
        ("tons = 900", "tonns = 900", 'Did you mean "tons"? See line 17.'),
        ("tons = 900", "zzz = 900", "flag, cargo and remarks. See line 17."),
        ("system", "sytem", 'Did you mean "system"? See line 1.'),
        ("roster", "rooster", 'Did you mean "roster"? See line 6.'),
        ("roster", 'Title = "Again"\nroster', "title: this is given twice."),
        ('"Puck"', "Puck", 'line 16, column 8). Put it in quotation marks: name = "Puck"'),
        ('"Puck"', "“Puck", "line 16, column 8). It reads: name = “Puck"),
    ],
)
def test_check_says_where_a_fault_is(run, right, wrong, why):
    ran = run("check", written(CLEAN.replace(right, wrong)))
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith("mine/scenario.toml")
    assert why in " ".join(ran.err.split())


def test_a_ship_that_the_roster_replaces_still_counts_in_finding_a_fault(run):
    ran = run("check", written(CLEAN.replace("Lützow", "Maidan").replace("900", '"many"')))
    assert 'ships[2].tons: expected a whole number, but found "many". See line 17.' in ran.err


def test_check_says_what_it_found_and_stores_nothing(run, tmp_path):
    found = run("check", written(CLEAN), "--json").json
    assert (found["system"], found["counts"]["ships"]) == ("convoy", 3)
    assert "ships: 3" in run("check", "mine").out
    assert "map.towns: 46" in run("check", "hastings").out
    assert list(tmp_path.iterdir()) == [tmp_path / "mine"]


def test_a_copy_is_the_bundled_scenario(run):
    path = run("copy-scenario", "Coronel", "games/mine", "--json").json["path"]
    assert ScenarioDraft.of(path).scenario == ScenarioDraft.of("coronel").scenario


def test_a_copy_under_its_bundled_name_is_not_mistaken_for_it(run):
    run("copy-scenario", "journal", "journal")
    Path("journal/scenario.toml").write_text('system = "journal"\ntitle = "Mine"')
    assert run("check", "journal", "--json").json["title"] == "Mine"
    assert "write ./journal" in run("new", "journal", "--name", "j").err


def test_a_tilde_that_names_no_home_is_part_of_the_name(run):
    assert "There is no file ~$mine.toml" in run("check", "~$mine.toml").err


def test_a_copy_that_would_overwrite_copies_nothing(run):
    Path("mine").mkdir()
    Path("mine/scenario.toml").write_text("Mine")
    assert "already there" in run("copy-scenario", "hastings", "mine").err
    assert [path.read_text() for path in Path("mine").iterdir()] == ["Mine"]


def test_a_copy_that_fails_leaves_no_folder(run):
    assert run("copy-scenario", "hx84", "games/" + "x" * 300 + "/mine").status == 2
    assert not Path("games").exists()


MAP = 'system = "invasion"\n[map]\n'
TOWNS = 'towns = [{ name = "A", x = 1, y = 1 }, { name = "B", x = 9, y = 9 }]\n'


@pytest.mark.parametrize(
    "start",
    [
        'system = "convoy"\nroster',
        'system = "ca"\ntables.results',
        MAP + "towns",
        MAP + TOWNS + "roads",
        MAP + TOWNS + "coast",
        MAP + TOWNS + "picture_width = 10\npicture",
    ],
    ids=lambda start: start.split()[-1],
)
def test_no_key_reads_anything_but_files_in_the_scenarios_folder(start, tmp_path):
    written("")
    Path("private.csv").write_text("name,tons\nSecret,1\n")
    Path("mine/link.csv").symlink_to(tmp_path / "private.csv")
    Path("mine/up").symlink_to(tmp_path)
    Path("mine/loop").symlink_to("loop")
    os.mkfifo("mine/pipe")
    outside = ("../private.csv", r"..\private.csv", tmp_path / "private.csv", os.devnull)
    refusals = dict.fromkeys((*outside, "link.csv", "up/private.csv"), "own folder")
    refusals |= dict.fromkeys(("pipe", "lists"), "not an ordinary file")
    refusals |= dict.fromkeys(("loop", "x" * 300), "no file")
    for name, why in refusals.items():
        with pytest.raises(BadInput, match=why):
            ScenarioDraft.of(written(f"{start} = '{name}'"))


def test_a_scenario_that_is_a_pipe_is_not_waited_for():
    os.mkfifo("scenario.toml")
    with pytest.raises(BadInput, match="not an ordinary file"):
        ScenarioDraft.of(".")


ODDITIES = (
    *("", "0", "-1", "99999999999999999999", "1.5", "nan", "true", "1942-02-27", "07:30:00"),
    *('""', '"x"', '"\\u0000"', "[]", "[[]]", "[1]", "[{}]", "{}", "{ a = 1 }", "“", "]", "\n"),
)
_WORD = re.compile(r'"[^"\n]*"|\[[^][]*\]|[\w-]+')
ONE_OF_EACH = {each.system: each.name for each in bundled()}


@pytest.mark.parametrize("name", ONE_OF_EACH.values())
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=True))
def test_a_mutated_scenario_is_set_up_or_refused(name, random):
    path = Path(name, "mutant.toml")
    if not path.exists():
        copy_out(name, path.parent)
    text = re.sub(r'(?s)""".*?"""', '""', path.with_stem("scenario").read_text("utf-8"))
    words = list(_WORD.finditer(text))
    word = random.choice(words)
    other = random.choice([random.choice(ODDITIES), random.choice(words)[0]])
    path.write_text(text[: word.start()] + other + text[word.end() :], "utf-8")
    with suppress(DecklogError):
        assert ScenarioDraft.of(path).scenario.title
