from contextlib import closing

import pytest

from tests.notifications.mocks import Chat
from tests.served.conftest import start  # noqa: F401


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.delenv("DECKLOG_NOTIFY")
    with closing(Chat()) as chat:
        yield chat


@pytest.fixture
def war(store):
    """Two people play it, and both are to move."""
    return store.new("fezia", "war", seed=1, settings={"automaton": ""})
