"""A command starts quickly because of what it leaves unloaded."""

import os
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import decklog
from decklog.systems import installed

LIBRARIES = {
    "anyascii",
    "click",
    "decklog",
    "eventsourcing",
    "msgspec",
    "platformdirs",
    "typing_extensions",
}
UNWANTED = (
    "asyncio",
    "decklog.cli.reports",
    "decklog.importers.scenarios",
    "decklog.importers.tables",
    "decklog.remote",
    "decklog.reports",
    "decklog.server",
    "decklog.widgets",
    "multiprocessing",
    "ssl",
    "tomllib",
)
A_SCENARIO_OF = {each.system: each.name for each in decklog.scenarios()}


def loaded_by(code, *words):
    """What it printed, and the modules that it added to those of a bare interpreter."""
    report = "print(*sys.modules.keys() - bare, file=sys.stderr)"
    before = f"import atexit, sys; bare = set(sys.modules); atexit.register(lambda: {report})"
    ran = subprocess.run(
        [sys.executable, "-c", f"{before}; {code}", *words],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    return ran.stdout, set(ran.stderr.split())


@pytest.mark.parametrize("system", A_SCENARIO_OF)
def test_show_loads_a_few_libraries_and_one_rule_set(store, system):
    campaign = store.new(A_SCENARIO_OF[system], "game", seed=1)
    campaign.play(orders=3)

    printed, modules = loaded_by("from decklog.cli import main; main()", "show", "game")

    assert f"at entry {campaign.head}" in printed
    packages = {name.partition(".")[0] for name in modules if not name.startswith("_")}
    assert packages - sys.stdlib_module_names <= LIBRARIES
    assert [name for name in UNWANTED if name in modules] == []
    rule_sets = {name.split(".")[3] for name in modules if "decklog.domain.systems." in name}
    assert rule_sets == {system}


def test_the_rules_can_be_loaded_without_a_database():
    _, modules = loaded_by("import decklog.domain.play.sandbox")
    assert not modules & {"eventsourcing", "sqlite3"}


def test_the_rule_sets_found_are_those_that_python_would_find():
    points = entry_points(group="decklog.systems")
    found = {name: type(installed()[name]) for name in installed().names()}
    assert found == {point.name: point.load() for point in points}
