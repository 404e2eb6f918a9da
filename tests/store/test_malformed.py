"""Backups and exports that are well formed on the outside, and wrong within."""

import gzip
from pathlib import Path

import pytest

import decklog
from decklog.audit import verifier
from tests.audit.forgery import Forgery


def altered_backup(store, alter):
    store.new("journal", "club")
    heading, _, packed = store.backup("club.backup").read_bytes().partition(b"\n")
    Path("club.backup").write_bytes(heading + b"\n" + gzip.compress(alter(gzip.decompress(packed))))
    return "club.backup"


def test_a_backup_with_a_damaged_row_is_refused(store, elsewhere):
    backup = altered_backup(store, lambda rows: rows.replace(b'"listing"', b'"listless"'))
    with pytest.raises(decklog.StoreError, match=r"Nothing was restored\. .* cannot be read"):
        elsewhere.restore(backup)


def test_a_backup_with_a_row_twice_is_refused(store, elsewhere):
    backup = altered_backup(store, lambda rows: rows[:-4] + rows.partition(b"\n")[2])
    with pytest.raises(decklog.BadInput, match="has a row twice"):
        elsewhere.restore(backup)


@pytest.mark.parametrize("change", [{"sides": 10**30}, {"sides": 2**52, "faces": ["1"]}])
def test_the_stand_alone_verifier_fails_an_impossible_die(store, change, capsys):
    game = store.new("journal", "club")
    game.roll("d6", "Morale")
    log = Forgery(game.export("log.jsonl"))
    log.find("dice.rolled")["event"] |= change
    assert verifier.main(str(log.relink().save())) == 1
    assert capsys.readouterr().out.startswith("FAILS. Entry")


def test_the_stand_alone_verifier_fails_endless_brackets():
    Path("log.jsonl").write_text("[" * 100_000)
    assert verifier.main("log.jsonl") == 1
