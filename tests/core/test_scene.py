import re
from typing import get_args
from xml.etree import ElementTree

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.kit.drawing import coast, outlines, silhouette_of
from decklog.domain.scene import (
    Line,
    LineStyle,
    Pin,
    PinMark,
    Region,
    RegionStyle,
    Scene,
    Silhouette,
    Spot,
    SpotStyle,
    Text,
    Unit,
    by_colour,
    rectangle,
)
from decklog.render import scores, style, svg
from decklog.render.silhouettes import SIGNS

HERE = Point(50, 50)
FIELD = (rectangle(Point(10, 10), Point(90, 90)),)


def drawn(shape):
    picture = svg.picture(Scene(100, 100, (shape,), ()), "A map")
    ElementTree.fromstring(picture)
    return picture


@pytest.mark.parametrize(
    ("sides", "colours"),
    [
        (("allies", "axis"), [0, 1]),
        (("red", "blue"), [1, 0]),
        (("rebels", "blue"), [1, 0]),
        (("green",), [2]),
        (("france", "spain", "Purple Empire", "green", "rome"), [0, 1, 3, 2, 4]),
        (("red army", "red navy", "fred"), [1, 0, 2]),
    ],
)
def test_a_side_named_after_a_colour_has_it_and_no_two_share_one(sides, colours):
    assert [by_colour(sides)[side] for side in sides] == colours


def test_territory_on_the_board_is_recoloured_with_its_sides_units():
    board = (Region(FIELD, "territory", 0), Region(FIELD, "territory"))
    scene = Scene(100, 100, board, (Unit(HERE, 0, "column", 0, "Guard"),))
    coloured = scene.coloured_for(("green", "rome"))
    assert [shape.side for shape in (*coloured.board, *coloured.units)] == [2, None, 2]
    assert f'fill="{style.SIDES[2]}"' in drawn(coloured.board[0])
    assert 'fill-opacity="0"' in drawn(coloured.board[1])


@pytest.mark.parametrize(
    ("length", "silhouette", "figure"), [(0, "counter", ""), (0, "foot", "9"), (4, "cruiser", "")]
)
def test_eight_sides_differ_both_in_colour_and_without_it(length, silhouette, figure):
    units = [drawn(Unit(HERE, length, silhouette, n, "Guard", figure=figure)) for n in range(8)]
    assert len(set(style.SIDES)) == 8
    assert len({re.sub(r"#\w{6}", "", unit) for unit in units}) == 8


def test_every_style_and_mark_has_a_look_of_its_own():
    shapes = [
        *(Line(FIELD[0], each) for each in get_args(LineStyle)),
        *(Region(FIELD, each) for each in get_args(RegionStyle)),
        *(Spot(HERE, 5, each) for each in get_args(SpotStyle)),
        *(Unit(HERE, 5, each, 0, "A") for each in get_args(Silhouette) if each != "column"),
        *(Unit(HERE, 5, "cruiser", 0, "A", health=each) for each in (90, 50, 10)),
        *(Pin(HERE, "", mark=each) for each in get_args(PinMark)),
    ]
    assert len(set(map(drawn, shapes))) == len(shapes)


def test_the_key_says_which_side_is_which_once_there_are_three():
    scene = Scene(100, 100, (), (), key="Stars are forts.")
    assert scene.coloured_for(("rome", "gaul")).key == scene.key
    assert scene.coloured_for(("rome", "black", "gaul")).key == (
        "Stars are forts. Rome is blue (no emblem), Gaul is red (diamond) "
        "and Black is black (chequer)."
    )


def test_each_of_eight_scores_has_its_own_dashes():
    series = tuple(scores.Series("A side", side, ((1, 0), (2, side))) for side in range(8))
    chart = scores.as_svg(scores.ScoreChart("points", series, (1, 3), ()))
    assert len(set(re.findall(r'stroke-dasharray="(.*?)"', chart))) == 8


@pytest.mark.parametrize("x", [0, 100])
def test_a_countrys_name_is_moved_in_from_the_edge_of_the_picture(x):
    picture = ElementTree.fromstring(drawn(Text(Point(x, 50), "VALMARRA", country=True)))
    [name] = picture.iterfind(".//{*}text")
    assert 70 < float(name.get("x")) < 900 - 70


def test_touching_squares_have_one_outline_and_their_coast_keeps_near_it():
    corners = [(0, 0), (100, 0), (100, 100), (500, 500)]
    squares = [rectangle(Point(x, y), Point(x + 100, y + 100)) for x, y in corners]
    assert [len(ring) for ring in outlines(squares)] == [8, 4]
    _, island = coast(squares)
    assert all(35 < at.range_to(Point(550, 550)) < 70 for at in island)


@pytest.mark.parametrize(
    ("kind", "silhouette"),
    [("light-cavalry", "horse"), ("Guns", "guns"), ("heavy cruiser", "cruiser"), ("orcs", None)],
)
def test_the_name_of_a_type_suggests_its_symbol(kind, silhouette):
    assert silhouette_of(kind) == silhouette


def test_the_key_to_a_land_game_shows_troops():
    assert SIGNS["foot"] in svg.specimen(1, "foot")
    assert SIGNS["foot"] not in svg.specimen(1)
