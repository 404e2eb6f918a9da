"""A long campaign asks no more of the store than a short one. Nothing here is timed."""

import io
import sys

import pytest
from eventsourcing.sqlite import SQLiteAggregateRecorder

import decklog
from decklog.cli import printing
from decklog.importers import exports
from decklog.store.snapshots import INTERVAL


@pytest.fixture
def queries(monkeypatch):
    """The number of rows that each query has brought."""
    found, query = [], SQLiteAggregateRecorder.select_events

    def counted(*given, **limits):
        rows = query(*given, **limits)
        found.append(len(rows))
        return rows

    monkeypatch.setattr(SQLiteAggregateRecorder, "select_events", counted)
    return found


@pytest.fixture
def long(store):
    store.new("journal", "fog", settings={"sides": "red,blue"}, seed=1)
    red = store.open("fog", "red")
    while red.head < 5 * INTERVAL + 20:
        red.roll("2d6", "A secret", secret=True)
    return red


def test_an_order_reads_one_row_and_tells_what_the_store_would(long, queries):
    queries.clear()
    written = long.roll("2d6", "Morale")
    assert queries == [1]
    assert written.lines == tuple(long.alongside().log(written.n - 1))


def test_a_practice_game_with_secrets_is_not_read_through_to_give_an_order(long, store, queries):
    store.open("fog", "blue").roll("2d6", "Morale")
    assert sum(queries) < INTERVAL


def test_a_dispute_sheet_and_a_late_note_read_only_what_is_near_them(long, store, queries):
    long.dispute(6, "An old grudge")
    long.edit_note(long.note("An old slip").n, "Mended")
    note = long.note("A slip").n
    queries.clear()
    assert "An old grudge" in str(long.explain(6).remarks)
    long.edit_note(note, "Mended")
    assert sum(queries) < INTERVAL


def test_an_import_leaves_snapshots_and_is_not_held_in_memory(
    long, elsewhere, queries, monkeypatch
):
    monkeypatch.setattr("decklog.session.exports._STRETCH", 5 * INTERVAL)
    monkeypatch.setattr(exports, "_CHUNK", 1_000)
    elsewhere.import_log(long.export("log"), "copy")
    queries.clear()
    assert elsewhere.open("copy", "red").at().state == long.at().state
    assert sum(queries) < INTERVAL


def test_each_stage_of_long_work_is_told_from_start_to_end(long, elsewhere):
    told, n = [], long.head
    file = long.export("log", progress=lambda *news: told.append(news))
    assert long.verify(progress=lambda *news: told.append(news))
    assert decklog.verify(file, progress=lambda *news: told.append(news))
    elsewhere.import_log(file, progress=lambda *news: told.append(news))
    stages = ("Writing", "Auditing", "Auditing", "Reading", "Auditing", "Storing")
    assert told == [(stage, done, n) for stage in stages for done in (0, 1_000, n)]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("words", "stage"),
    [
        (("verify", "fog"), "Auditing"),
        (("export", "fog", "-o", "out"), "Writing"),
        (("import", "log", "--name", "copy"), "Storing"),
    ],
)
def test_a_terminal_is_shown_a_bar_and_a_script_is_not(long, run, monkeypatch, words, stage):
    long.export("log")
    monkeypatch.setattr(printing, "UNNOTICED", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert run(*words).err == ""
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert run(*words).status == 0
    assert stage in terminal.getvalue()
    assert "100%" in terminal.getvalue()
