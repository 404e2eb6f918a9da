"""The map: a row for each channel, a column for each watch, and the port to the east."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Condition, Line, Region, Scene, Shape, Spot, Text, Unit
from tests.contract.blockade_0_1_0.rules import Channel, State

STEP = 100
HEIGHT = STEP * len(Channel)
OFFING = Point(80, HEIGHT // 2)
RUNNER, CRUISER = 0, 1
KEY = "Each search is marked with its watch: grey if it found nothing, and red if it found her."


def chart(view: State) -> Scene:
    ends = {channel: _at(view.scenario.watches, channel) for channel in Channel}
    port = Point(ends[Channel.NARROWS].x + STEP, HEIGHT // 2)
    width = port.x + STEP // 2
    shore = (Point(port.x - 30, 0), port, Point(port.x - 30, HEIGHT))
    board: list[Shape] = [Region(((*shore, Point(width, HEIGHT), Point(width, 0)),), "land")]
    for channel, end in ends.items():
        board.append(Line((Point(0, end.y), end, port), "route"))
        board.append(Text(Point(10, end.y + 12), channel, "start"))
    board.append(Spot(port, 8, "port"))
    return Scene(width, HEIGHT, tuple(board), (*_cruiser(view), *_runner(view, port)), key=KEY)


def _cruiser(view: State) -> Iterator[Shape]:
    name, at = view.scenario.cruiser, _at(view.scenario.watches, Channel.NARROWS)
    for watch, sweep in enumerate(view.sweeps, start=1):
        at = _at(watch, sweep.channel)
        yield Spot(Point(at.x, at.y - 32), 8, "danger" if sweep.found else "blank", str(watch))
    yield Unit(Point(at.x, at.y + 32), 44, "warship", CRUISER, name, name, heading=270)


def _runner(view: State, port: Point) -> Iterator[Shape]:
    """In a view that lacks her course, she is drawn where she was last seen."""
    name = view.scenario.runner
    course = [_at(watch, channel) for watch, channel in enumerate(view.course, start=1)]
    seen = [_at(watch, s.channel) for watch, s in enumerate(view.sweeps, start=1) if s.found]
    track = [OFFING, *(course or seen)]
    condition: Condition = "damaged" if view.damage else "sound"
    if not view.hull:
        condition = "lost"
    elif view.winner:
        track.append(Point(port.x - 30, port.y))
    elif not course:
        condition = "hidden"
    if course:
        yield Line(tuple(track), "march", RUNNER)
    yield Unit(track[-1], 36, "merchant", RUNNER, name, name, condition=condition)


def _at(watch: int, channel: Channel) -> Point:
    row = list(Channel).index(channel)
    return Point(watch * STEP + STEP // 2, HEIGHT - row * STEP - STEP // 2)
