import gc
import json
import os
import sys
from contextlib import closing
from typing import NamedTuple

import pytest
from hypothesis import settings

import decklog
from decklog.cli import main
from tests import postgres

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")

# Some stores that the tests play in have webhooks. Only a test with its own mock may send.
os.environ["DECKLOG_NOTIFY"] = "off"

gc.set_threshold(200_000, 50)
# jsonschema, which nbformat imports, would take three seconds to build parsers that nothing uses.
sys.modules["rfc3987_syntax"] = None


def pytest_collection_finish():
    """Spares the garbage collector from searching the modules and the tests again and again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test can touch the user's own store."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DECKLOG_STORE", str(tmp_path / "club.db"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("DECKLOG_TOKEN", raising=False)
    monkeypatch.delenv("DECKLOG_KEY_FILE", raising=False)
    monkeypatch.delenv("DECKLOG_CAMPAIGN", raising=False)


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with closing(postgres.Cluster()) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def either(request, own_folder, monkeypatch):
    """The test is run on both databases."""
    if request.param == "postgresql":
        monkeypatch.setenv("DECKLOG_STORE", request.getfixturevalue("cluster").new_database())
    return request.param


@pytest.fixture
def store(request):
    if "either" in request.fixturenames:
        request.getfixturevalue("either")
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
