import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from decklog import cli
from decklog.cli import jupyter
from decklog.cli.program import program


def test_the_demo_plays_audits_and_reports(run):
    ran = run("demo", "--out", "out", "--seed", "8")
    assert ran.status == 0
    assert "passes its audit" in ran.out
    assert "decklog lab demo" in ran.out
    assert "merchantmen got home" in Path("out/report.html").read_text("utf-8")
    assert run("show", "demo", "--json").json["finished"] is True
    assert run("demo", "--json").json["name"] == "demo-2"


def test_at_a_terminal_the_demo_offers_the_notebook(run, monkeypatch):
    opened = []
    monkeypatch.setattr(jupyter, "open_lab", lambda store, name, folder: opened.append(name))
    monkeypatch.setattr("click.confirm", lambda question, default: "JupyterLab" in question)
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    run("demo", "--seed", "8")
    assert opened == ["demo"]


def test_lab_never_overwrites_the_users_notebook(tmp_path):
    (tmp_path / jupyter.FIRST).write_text("mine")
    jupyter.copy_notebooks(tmp_path)
    assert (tmp_path / jupyter.FIRST).read_text() == "mine"


def test_the_json_that_scripts_rely_on(run):
    assert ("hx84", "convoy") in [(s["name"], s["system"]) for s in run("scenarios", "--json").json]
    assert run("list", "--json").json == []
    assert run("new", "hx84", "--name", "hx", "--seed", "3", "--json").json["head"] == 2
    assert {"name": "hx", "system": "convoy"}.items() <= run("list", "--json").json[0].items()
    assert run("orders", "hx", "--json").json[0]["order"] == {"kind": "sail", "track": "Diamonds"}
    roll = run("roll", "hx", "4d6kh3", "--for", "Morale", "--json").json
    assert (roll["n"], roll["total"]) == (4, sum(sorted(roll["faces"])[1:]))
    assert run("draw", "hx", "--for", "Weather", "--json").json["card"][-1] in "CDHS"
    assert run("note", "hx", "Uneasy.", "--json").json["n"] == 7
    played = run("play", "hx", "--orders", "20", "--json").json
    assert sum(line["kind"] == "order.given" for line in played["lines"]) == 20
    shown = run("show", "hx", "--at", "2", "--json").json
    assert (shown["head"], shown["finished"], shown["waiting"]) == (2, False, None)
    assert shown["state"]["voyage"] is None
    assert [line["n"] for line in run("log", "hx", "--from", "3", "--to", "4", "--json").json] == [
        3,
        4,
    ]
    assert run("export", "hx", "-o", "hx.jsonl", "--json").json["head"] == played["head"]
    receipt = run("receipt", "hx").out.strip()
    for target in ("hx", "hx.jsonl"):
        verdict = run("verify", target, "--receipt", receipt, "--json").json
        assert (verdict["ok"], verdict["problems"]) == (True, [])
    assert run("--store", "b.db", "import", "hx.jsonl", "--name", "b", "--json").json["name"] == "b"


def test_an_order_that_pauses_exits_0_and_says_what_to_throw(run):
    run("new", "hx84", "--name", "my convoy", "--dice", "table")
    run("order", "my convoy", "sail")
    ran = run("order", "my convoy", "advance")
    assert ran.status == 0
    assert "Throw 2d6: Contact in Diamonds 1." in ran.out
    assert 'Next: decklog answer "my convoy" FACES' in ran.out
    assert run("show", "my convoy", "--json").json["waiting"]["kind"] == "dice"
    assert "2d6 shows 3, 4 (typed in) — clear." in run("answer", "my convoy", "3", "4").out


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["answer", "dice", "7"], "A d6 cannot show 7: its faces are 1 to 6."),
        (["answer", "dice", "-1"], "A d6 cannot show -1"),
        (["answer", "cards", "QH"], "The queen of hearts (QH) is already out of the pack"),
        (["order", "hx", "station", "ship=Mary Celeste", "at=11"], 'no ship called "Mary Celeste"'),
        (
            ["new", "broken.toml", "--name", "x"],
            "broken.toml: ships[1].tons: expected a whole number",
        ),
        (["new", "hx48", "--name", "x"], 'Did you mean "hx84"?'),
        (["new", "hx84", "--name", "hx"], "already a campaign"),
        (["new", "hx84", "--name", " "], "from 1 to 100 characters"),
        (["order", "hx", "station", "Puck"], "is not KEY=VALUE"),
        (["order", "hx", "advance"], "cannot be ordered in port. Order sail or station."),
        (["order", "hx", "sail", "--as", "axis"], "It is the turn of allies"),
        (["answer", "hx", "3"], "Nothing is waiting"),
        (["roll", "hx", "two dice", "--for", "Fog"], "is not a roll"),
        (["note", "hx", "bad \udcff byte"], "not valid Unicode"),
        (["show", "hz"], 'no campaign called "hz"'),
        (["show", "hx", "--at", "0"], "There is no entry 0"),
        (["show", "hx", "--as", "neutrals"], 'no side called "neutrals"'),
        (["play", "hx", "--orders", "-1"], "cannot give -1 orders"),
        (["verify", "gone.jsonl"], "no file or campaign"),
        (["import", "gone.jsonl"], "There is no file gone.jsonl"),
        (["export", "hx", "-o", "no/such/folder"], "cannot be written"),
        (["report", "hx", "-o", "report.doc"], "must end in .html"),
        (["odds", "convoy.contact"], "square: this is needed"),
        (["odds", "convoy.shot", "target=aircraft"], "do not take damage cards"),
        (["--store", ".", "list"], "it is a folder"),
    ],
    ids=ascii,
)
def test_bad_input_gives_one_message_exits_2_and_writes_nothing(run, store, words, why):
    store.new("hx84", "hx")
    store.new("journal", "dice", dice="table").roll("d6", "Rain")
    cards = store.new("journal", "cards", dice="table")
    cards.draw("First")
    cards.answer("QH")
    cards.draw("Second")
    Path("broken.toml").write_text('system="convoy"\ntitle="X"\n[[ships]]\nname="A"\ntons="many"')
    before = store.campaigns(), sorted(Path().iterdir())

    ran = run(*words)

    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert why in ran.err
    assert (store.campaigns(), sorted(Path().iterdir())) == before


def test_users_text_is_not_markup_or_terminal_codes(run):
    run("new", "journal", "--name", "club")
    run("order", "club", "place", "counter=[bold]Guard[/red] :smile:", "at=A1")
    run("note", "club", "\x1b[2Jgone")
    assert "[bold]Guard[/red] :smile:" in run("show", "club").out
    assert "\x1b" not in run("log", "club").out


def test_an_export_sets_aside_anything_but_an_earlier_copy_of_itself(run):
    for name in ("one", "two"):
        run("new", "journal", "--name", name)
    run("export", "one", "-o", "backup")
    run("note", "one", "-1 to the morale")
    assert run("export", "one", "-o", "backup").err == ""
    assert "kept as backup.1.bak" in run("export", "two", "-o", "backup").err
    assert "-1 to the morale" in Path("backup.1.bak").read_text()


def test_a_bare_name_means_the_campaign_even_if_a_file_has_it_too(run):
    run("new", "journal", "--name", "club")
    Path("club").write_text("Minutes of the last meeting")
    assert run("verify", "club").status == 0


def test_every_command_that_is_defined_can_be_run():
    found = pkgutil.iter_modules(cli.__path__, "decklog.cli.")
    modules = [import_module(each.name) for each in found if "__" not in each.name]
    defined = {v.name for m in modules for v in vars(m).values() if isinstance(v, click.Command)}
    assert defined == {"decklog", *program.list_commands(None)}


def test_every_command_has_help(run):
    for name in program.list_commands(None):
        ran = run(name, "--help")
        assert (ran.status, ran.out.split()[:3]) == (0, ["Usage:", "decklog", name])
    assert "The campaign." in run("show", "--help").out


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["shw"], "No such command 'shw'. Did you mean 'show'?"),
        (["show"], "Missing argument 'NAME'"),
        (["new", "hx84"], "Missing option '--name'"),
        (["show", "hx", "--at", "noon"], "'noon' is not a valid integer"),
        (["new", "hx84", "--name", "hx", "--dice", "loaded"], "'fair', 'table'"),
    ],
)
def test_a_mistyped_command_exits_2(run, words, why):
    ran = run(*words)
    assert (ran.status, ran.out) == (2, "")
    assert why in ran.err


def test_an_interruption_is_not_taken_for_a_failed_check(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("decklog.Store.campaigns", interrupt)
    assert run("list").status == 130


def test_a_bad_setting_names_a_bundled_scenario_and_not_its_file(run):
    ran = run("new", "hx84", "--name", "hx", "--set", "house.moves=many")
    assert ran.err.startswith("hx84, with the settings given: house.moves: ")
