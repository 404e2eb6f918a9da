"""No name on a map can be taken for another unit's. This is judged from the SVG itself."""

from math import dist, hypot
from xml.etree import ElementTree

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Scene, Unit
from decklog.importers.bundled import bundled
from decklog.render import svg
from decklog.render.labels import width_of


def names_in(scene, frame):
    """Checks each unit's name that is written, and says whether it has a leader line."""
    canvas = svg.Canvas(frame)
    parts = [part for part in canvas.parts(scene.units) if isinstance(part.shape, Unit)]
    parts = [part for part in parts if part.shape.silhouette != "card"]
    for part in (part for part in parts if part.name):
        own = canvas.box(part.shape)[:2]
        boxes = (canvas.box(other.shape) for other in parts if other is not part)
        others = [box[:2] for box in boxes if frame.page.overlaps(box)]
        name = ElementTree.fromstring(f"<g>{part.name}</g>")
        words, line = name.find(".//text"), name.find(".//line")
        assert words.text == part.shape.label
        if line is None:
            assert all(gap(words, own) < gap(words, other) for other in others), words.text
        else:
            x1, y1, x2, y2 = (float(line.get(key)) for key in ("x1", "y1", "x2", "y2"))
            assert gap(words, (x1, y1)) < 2
            assert all(dist((x2, y2), own) < dist((x2, y2), at) for at in others), words.text
        yield words.text, line is not None


def gap(words, point):
    size = float(words.get("font-size"))
    across = abs(float(words.get("x")) - point[0]) - width_of(words.text) * size / 2
    down = abs(float(words.get("y")) - 0.35 * size - point[1]) - size / 2
    return hypot(max(across, 0), max(down, 0))


@pytest.mark.parametrize("scenario", [each.name for each in bundled()])
def test_no_name_is_ambiguous_in_a_game_of_any_bundled_scenario(store, scenario):
    game = store.new(scenario, "game", seed=1)
    game = game.seen_by("umpire") if game.about.sides else game
    written = 0
    for step in range(4):
        if scenario == "journal":
            game.order("place", counter=f"Regiment {step}", at="C3")
        elif step and not game.finished:
            game.play(8)
        scene = game.at().scene
        for frame in svg.Frame.focused(scene), svg.Frame.whole(scene, 600):
            written += len(list(names_in(scene, frame)))
    assert written


def named(*places):
    ships = [
        Unit(Point(*at), 30, "cruiser", 0, f"S{n}", f"Ship {n}") for n, at in enumerate(places)
    ]
    scene = Scene(900, 600, (), tuple(ships))
    return dict(names_in(scene, svg.Frame.whole(scene)))


def test_a_ship_with_room_has_her_name_beside_her():
    assert named((100, 100), (300, 100)) == {"Ship 0": False, "Ship 1": False}


def test_a_ship_that_is_hemmed_in_has_a_leader_line():
    assert named((400, 300), (400, 325), (400, 275), (450, 300), (350, 300))["Ship 0"]


def test_two_ships_in_one_spot_are_not_named():
    assert named((400, 300), (400, 300)) == {}
