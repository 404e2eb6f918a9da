import pytest

from tests.served.conftest import start  # noqa: F401 (a fixture)


@pytest.fixture
def game(store):
    return store.new("journal", "club")
