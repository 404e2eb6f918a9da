import pytest

from decklog.projections import projection
from decklog.story import reading


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """A short game then has many checkpoints and instalments."""
    monkeypatch.setattr(projection, "BATCH", 40)
    monkeypatch.setattr(reading, "SHORTEST_INSTALMENT", 10)
    monkeypatch.setattr(reading, "LONG_INSTALMENT", 60)
