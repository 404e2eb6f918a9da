"""Exports that have been through the post, a crash, or worse."""

import warnings
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import decklog
from decklog.importers import exports


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("torn")
    with decklog.connect(folder / "club.db") as store:
        game = store.new("coronel", "coronel", seed=1)
        game.note("Ålesund\u2028Θάλεια")
        game.play(orders=8)
        return game.export(folder / "log").read_bytes()


@pytest.mark.parametrize(
    "posted",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n" + text.replace("\n", " \t\n") + "\x1a").encode(),
    ],
)
def test_an_export_that_has_been_through_the_post_is_whole(log, store, posted):
    Path("posted").write_bytes(posted(log.decode()))
    assert store.import_log("posted").export("again").read_bytes() == log


@pytest.mark.parametrize("tail", [b"", b"\0" * 4096])
def test_a_torn_export_is_refused_until_its_sound_part_is_asked_for(log, store, run, tail):
    whole = log[: len(log) * 9 // 10].splitlines(keepends=True)
    Path("torn").write_bytes(b"".join(whole) + tail)
    assert "--salvage" in run("import", "torn").err
    assert store.campaigns() == []

    ran = run("import", "torn", "--salvage", "--name", "saved", "--json")
    kept = ran.json["head"]
    assert (
        f"Only entries 1 to {kept} of torn are sound. Lost: the {len(whole) - kept} line" in ran.err
    )
    saved = store.open("saved")
    assert log.startswith(saved.export("again").read_bytes())
    assert sum(b'"order.given"' in line for line in whole[kept:]) <= 1
    assert saved.play(orders=2).lines
    assert saved.verify().ok


def test_salvage_stops_before_a_forged_line(log, store):
    lines = log.splitlines(keepends=True)
    forged = max(n for n, line in enumerate(lines[:-3], start=1) if b'"faces"' in line)
    lines[forged - 1] = lines[forged - 1].replace(b'"faces":[', b'"faces":[6,')
    Path("forged").write_bytes(b"".join(lines))
    with pytest.warns(decklog.Advice, match=f"first fault is at entry {forged}"):
        assert 1 < store.import_log("forged", salvage=True).head < forged


def test_a_sound_export_loses_nothing_to_salvage(log, store):
    Path("log").write_bytes(log)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert store.import_log("log", salvage=True).head == log.count(b"\n")


def test_with_its_first_line_torn_nothing_can_be_saved(log, store):
    Path("torn").write_bytes(log[:100])
    with pytest.raises(decklog.BadInput, match="No part of torn is sound"):
        store.import_log("torn", salvage=True)


def test_an_endless_line_is_refused_without_being_read(store, monkeypatch):
    monkeypatch.setattr(exports, "LONGEST_LINE", 1_000_000)
    Path("endless").write_bytes(b"[" * 2_000_000)
    with pytest.raises(decklog.BadInput, match="over 1 MB"):
        store.import_log("endless")


SCRAPS = st.sampled_from([b"", b"\n", b"null", b"{}", b"[" * 3000, b"-1", b"1e999", b'"', b"\xff"])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data(), salvage=st.booleans())
def test_any_damage_is_refused_or_salvaged_and_never_half_stored(log, data, salvage):
    at = data.draw(st.integers(0, len(log)))
    gap, scrap = data.draw(st.sampled_from([0, 1, 40, len(log)])), data.draw(SCRAPS | st.binary())
    Path("damaged").write_bytes(log[:at] + scrap + log[at + gap :])
    with decklog.Store._temporary() as store:
        imported = []
        with suppress(decklog.DecklogError):
            imported.append(store.import_log("damaged", salvage=salvage))
        assert len(store.campaigns()) == len(imported)
        for campaign in imported:
            assert log.startswith(b"".join(entry.line() + b"\n" for entry in campaign.entries()))
