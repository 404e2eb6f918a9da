from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import LineString, Point, Polygon

from decklog import BadInput
from decklog.domain.boards.hex_grid import (
    CORNERS,
    FACINGS,
    Contact,
    Facing,
    Hex,
    HexArc,
    Pose,
    meetings,
    obstruction,
)
from decklog.domain.boards.hex_sea import Edge, Sea

hexes = st.builds(Hex, st.integers(3, 24), st.integers(3, 24))
H = Hex.named


def met(start, end):
    x, y = start.centre
    return {
        (Hex((x + east) // 3, (y + south) // 2), contact)
        for contact, centres in meetings(*start.offset_to(end))
        for east, south in centres
    }


def test_the_neighbours_of_2810_clockwise_from_north():
    around = [str(H("2810").ahead(facing)) for facing in FACINGS]
    assert around == ["2809", "2910", "2911", "2811", "2711", "2710"]


@given(hexes, hexes)
def test_range_is_the_fewest_steps(start, end):
    ring, steps = {start}, 0
    while end not in ring:
        ring, steps = ring | {at.ahead(facing) for at in ring for facing in FACINGS}, steps + 1
    assert start.range_to(end) == steps


@given(hexes, hexes)
def test_the_line_of_fire_is_the_same_from_either_end(start, end):
    assert met(start, end) == met(end, start)


@given(hexes, hexes, st.sets(hexes, max_size=200))
def test_a_line_is_blocked_from_both_ends_or_neither(start, end, ships):
    there, back = (obstruction(*ends, ships) for ends in ((start, end), (end, start)))
    assert (there is None) == (back is None)


@given(hexes, hexes)
def test_the_line_of_fire_agrees_with_shapely(start, end):
    line, expected = LineString([start.centre, end.centre]), set()
    for at in {Hex(c, r) for c in range(1, 27) for r in range(1, 27)} - {start, end}:
        x, y = at.centre
        shape = Polygon([(x + across, y + down) for across, down in CORNERS])
        if start != end and line.intersects(shape):
            if not line.touches(shape):
                expected.add((at, Contact.CROSSES))
            else:
                expected.add(
                    (at, Contact.SIDE if line.intersection(shape).length else Contact.CORNER)
                )
    assert met(start, end) == expected


def test_the_squashed_plane_stretches_back_to_regular_hexes():
    centre, corners = Point(0, 0), [Point(x, y * sqrt(3)) for x, y in CORNERS]
    sides = [a.distance(b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    assert [*sides, *map(centre.distance, corners)] == pytest.approx([2] * 12)


def test_a_line_tells_crossing_from_a_side_and_a_corner():
    def stopped_by(*names):
        return obstruction(H("3008"), H("2811"), set(map(H, names)))

    assert stopped_by("2909", "2810") is None
    assert str(stopped_by("2909", "3009", "2910")) == "runs between 2909 and 3009"
    assert str(stopped_by("2910", "2810", "2911")) == "passes through 2910"
    assert str(stopped_by("2810", "2911")) == "runs between 2810 and 2911"
    corners = {at for at, contact in met(H("1010"), H("1115")) if contact is Contact.CORNER}
    assert corners
    assert obstruction(H("1010"), H("1115"), corners) is None


@given(hexes, st.sampled_from(FACINGS), hexes)
def test_a_target_is_end_on_just_when_the_line_crosses_the_bow_or_stern_hex(at, facing, target):
    crossed = {h for h, contact in met(at, target) if contact is Contact.CROSSES} | {target}
    arc = Pose(at, facing).arc_of(target)
    assert (arc is HexArc.BOW) == (at.ahead(facing) in crossed)
    assert (arc is HexArc.STERN) == (at.ahead(facing, -1) in crossed)


def test_starboard_is_to_the_right():
    north = Pose(H("1010"), Facing.N)
    assert (north.arc_of(H("1410")), north.arc_of(H("0610"))) == (HexArc.STARBOARD, HexArc.PORT)


@pytest.mark.parametrize("text", ["", "28", "28100", "28,10", "２８１０", "-810"])
def test_only_a_column_and_row_name_a_hex(text):
    with pytest.raises(BadInput, match="is not a hex"):
        H(text)


def test_land_is_hexes_and_blocks():
    sea = Sea(10, 10, ("0202", "0607-0506"))
    assert sorted(map(str, sea.shore)) == ["0202", "0506", "0507", "0606", "0607"]
    assert (len(sea.water), sea.edge_crossed(Hex(0, 5))) == (95, Edge.WEST)
