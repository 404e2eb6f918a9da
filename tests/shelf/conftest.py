import pytest


@pytest.fixture
def game(store):
    return store.new("journal", "game", seed=1)
