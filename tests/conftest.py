import json
from typing import NamedTuple

import pytest
from hypothesis import settings

import decklog
from decklog.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test can touch the user's own store."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DECKLOG_STORE", str(tmp_path / "club.db"))
    monkeypatch.delenv("DECKLOG_KEY_FILE", raising=False)
    monkeypatch.delenv("DECKLOG_CAMPAIGN", raising=False)


@pytest.fixture
def store():
    with decklog.connect() as store:
        yield store


@pytest.fixture
def elsewhere(tmp_path):
    """Another player's store."""
    with decklog.connect(tmp_path / "elsewhere" / "club.db") as store:
        yield store


@pytest.fixture
def secretive(store):
    """A journal with two sides, as red, as blue, and with no side."""
    store.new("journal", "fog", settings={"sides": "red,blue"})
    return store.open("fog", "red"), store.open("fog", "blue"), store.open("fog")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    """Runs the command line in this process."""

    def run(*words):
        with pytest.raises(SystemExit) as exit:
            main([str(word) for word in words])
        return Ran(exit.value.code, *capsys.readouterr())

    return run
