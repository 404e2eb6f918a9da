import math

from hypothesis import given
from hypothesis import strategies as st

from decklog.domain.boards.open_table import Area, Point, turn_between

points = st.builds(Point, st.integers(-50_000, 50_000), st.integers(-50_000, 50_000))
bearings = st.integers(0, 359)


def test_every_bearing_agrees_with_trigonometry_and_reads_back():
    for bearing in range(360):
        to = Point(0, 0).moved(bearing, 50_000)
        angle = math.radians(bearing)
        assert math.dist(to, (50_000 * math.sin(angle), 50_000 * math.cos(angle))) < 1.1
        assert Point(0, 0).bearing_to(to) == bearing


@given(points, points)
def test_a_range_is_rounded_up(here, there):
    assert 0 <= here.range_to(there) - math.dist(here, there) < 1


@given(points, bearings, st.integers(0, 10_000))
def test_opposite_moves_cancel(start, bearing, yards):
    assert start.moved(bearing, yards).moved(bearing + 180, yards) == start


@given(bearings, bearings)
def test_a_turn_is_the_shorter_way_round(heading, bearing):
    turn = turn_between(heading, bearing)
    assert abs(turn) <= 180
    assert (heading + turn) % 360 == bearing


@given(bearings)
def test_the_edge_is_the_last_point_on_the_table(bearing):
    table = Area(36_000, 24_000)
    edge = table.edge_from(Point(12_000, 12_000), bearing)
    assert table.holds(edge)
    assert not table.holds(edge.moved(bearing, 3))
