"""A report's work keeps in proportion to the game. These tests count calls, and time nothing."""

import sys
from collections import Counter
from math import dist
from random import Random

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.game import Game
from decklog.domain.scene import Line, Scene, Unit
from decklog.domain.systems.journal import map as journal_map
from decklog.render import svg, units
from decklog.reports import images
from tests.cli.test_start import loaded_by


def spy(monkeypatch, owner, name):
    """Returns a list that gains the first argument of each call."""
    calls, real = [], getattr(owner, name)

    def noting(first, *others, **keywords):
        calls.append(first)
        return real(first, *others, **keywords)

    monkeypatch.setattr(owner, name, noting)
    return calls


def calls_in(work):
    """Counts the calls of functions, and each step of a generator."""
    events, before = Counter(), sys.getprofile()
    sys.setprofile(lambda frame, event, _: events.update([event]))
    try:
        work()
    finally:
        sys.setprofile(before)
    return events["call"] + events["c_call"]


def journal(store, size):
    counters = [
        {"name": f"Unit {n}", "at": f"{'ABCDEFGHIJKL'[n % 12]}{n % 7 + 1}"} for n in range(size)
    ]
    return store.new("journal", f"of {size}", seed=1, settings={"counters": counters})


def test_each_position_is_made_into_a_scene_once(store, monkeypatch):
    game = journal(store, 3)
    for square in ("A8", "B8", "C8"):
        game.order("move", counter="Unit 0", to=square)
        game.roll("d6", "Fog")
    drawn = spy(monkeypatch, Game, "scene")
    game.report("r.html")
    assert len(drawn) == len(set(map(id, drawn))) == 4


def test_a_counter_that_stays_still_is_not_laid_out_or_drawn_for_each_frame(store, monkeypatch):
    game = journal(store, 3)
    for column in "ABCDEF":
        game.order("move", counter="Unit 0", to=f"{column}8")
    journal_map._spread.cache_clear()
    svg._small_shape.cache_clear()
    laid_out, drawn = spy(monkeypatch, journal_map, "isqrt"), spy(monkeypatch, units, "draw")
    game.report("r.html")
    assert len(laid_out) == 3 + 6
    assert [unit.name for unit in drawn].count("Unit 1") == 1


@pytest.mark.parametrize("job", ["story", "verify", "report"])
def test_each_counter_of_a_scenario_adds_no_more_work_than_the_last(store, job):
    arguments = ["r.csv"] if job == "report" else []
    getattr(journal(store, 1), job)(*arguments)  # This loads the modules.
    games = [journal(store, size) for size in (100, 500, 900)]
    few, more, most = (calls_in(lambda g=game: getattr(g, job)(*arguments)) for game in games)
    assert most - more < 1.3 * (more - few)


def test_an_order_does_not_look_at_every_counter(store, monkeypatch):
    def looks(game):
        game.order("move", counter="Unit 0", to="A8")
        model = sys.modules["decklog.domain.systems.journal.model"]
        with monkeypatch.context() as patch:
            keys, seen = spy(patch, model, "_side_and_name"), spy(patch, model, "_seen")
            game.order("move", counter="Unit 1", to="A8")
            game.order("place", counter="Guards", at="A8")
            game.order("remove", counter="Unit 2")
        return len(keys) + sum(len(list(counters)) for counters in seen)

    assert looks(journal(store, 500)) < 2 * looks(journal(store, 50))


@pytest.mark.parametrize(("size", "spread"), [(12, 2), (40, 5), (300, 1_000)])
def test_a_crowds_guide_is_its_middle_unit_and_few_are_tried(size, spread, monkeypatch):
    random = Random(size)
    places = [Point(random.randrange(spread), random.randrange(spread)) for _ in range(size)]
    crowd = [Unit(at, 40, "counter", 0, str(n)) for n, at in enumerate(places)]
    measured = spy(monkeypatch, images, "dist")
    assert images._guide(crowd) == min(crowd, key=lambda u: sum(dist(u.at, at) for at in places))
    assert len(measured) < 20 * size


@pytest.mark.parametrize("words", [("luck",), ("report", "-o", "r.html")])
def test_luck_and_a_report_with_no_notes_load_no_library_that_they_do_not_need(store, words):
    store.new("journal", "game", seed=1).roll("100d6", "Enough to be tested")
    _, modules = loaded_by("from decklog.cli import main; main()", *words, "game")
    assert not modules & {"bs4", "markdown_it", "numpy", "scipy", "typst"}


def test_a_shape_whose_points_are_in_a_list_is_drawn_like_any_other():
    points = [Point(0, 0), Point(5, 5)]
    listed, tupled = (Scene(10, 10, (Line(kind(points), "route"),), ()) for kind in (list, tuple))
    assert svg.picture(listed, "A map") == svg.picture(tupled, "A map")
