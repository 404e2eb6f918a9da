"""The benchmarks are kept in working order. No test looks at a time."""

import os

import pytest

from benchmarks.__main__ import main
from benchmarks.figures import Figure


def test_those_that_need_no_other_program_run_on_short_logs(capsys):
    assert main(["orders", "tables", "length", "audit", "bulk", "start", "--shrink", "1000"]) == 0
    rows = capsys.readouterr().out.splitlines()[2:]
    assert [row.count("|") for row in rows] == [6] * 13


def test_the_large_war_runs_with_a_few_forces(capsys, monkeypatch):
    monkeypatch.setattr("benchmarks.war.COLUMNS", 8)
    monkeypatch.setattr("benchmarks.war.ROWS", 6)
    assert main(["war", "--shrink", "1000"]) == 0
    assert [row.count("|") for row in capsys.readouterr().out.splitlines()[2:]] == [6] * 6


def test_the_battle_in_a_long_war_runs_in_a_short_one(capsys, monkeypatch):
    monkeypatch.setattr("benchmarks.linked.SHIPS", 1)
    assert main(["linked", "--shrink", "1000"]) == 0
    assert [row.count("|") for row in capsys.readouterr().out.splitlines()[2:]] == [6] * 2


def test_a_few_open_pages_hear_of_a_move(capsys):
    assert main(["pages", "--shrink", "1000"]) == 0
    assert [row.count("|") for row in capsys.readouterr().out.splitlines()[2:]] == [6] * 3


def test_one_that_cannot_run_says_what_it_needs(capsys, monkeypatch):
    monkeypatch.setitem(os.environ, "PATH", "")
    assert main(["peer"]) == 1
    assert capsys.readouterr().err == "peer was not run: it needs Node.js and npm.\n"


@pytest.mark.parametrize(
    ("figure", "row"),
    [
        (Figure("A", 0.0006, "b", 0.0002001, most=3), "| A | 600 µs | b, 200 µs | 3 | at most 3 |"),
        (Figure("A", 4, "b", 1, most=3), "| A | 4 s | b, 1 s | 4 | at most 3: **missed** |"),
        (
            Figure("A", 0.002, "b", 1.5, least=1_000),
            "| A | 2 ms | b, 1.5 s | 750 | at least 1,000: **missed** |",
        ),
        (
            Figure("A", 50, "b", 100, least=1 / 3, unit="a second"),
            "| A | 50 a second | b, 100 a second | 0.5 | at least 0.333 |",
        ),
    ],
)
def test_a_figure_says_whether_it_meets_its_target(figure, row):
    assert str(figure) == row
