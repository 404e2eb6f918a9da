"""Leaves out of the log what tells a reader nothing new."""

from collections.abc import Iterable, Iterator

from decklog.domain.narration.lines import LogLine
from decklog.domain.narration.throws import ROUTINE, is_padding
from decklog.domain.system import NO_NEWS, Weight


def worth_reading(lines: Iterable[LogLine]) -> Iterator[LogLine]:
    """The lines but for routine and padding. What one order told several sides is told once."""
    first_lanes: dict[tuple[int, str], str] = {}
    for line in lines:
        event = line.event or {}
        is_blank = line.weight is Weight.DETAIL and line.text.startswith(NO_NEWS)
        if is_blank or line.kind in ROUTINE or is_padding(event.get("rule", "")):
            continue
        if not (line.weight and (cause := event.get("cause"))):
            yield line
            continue
        parts = line.text.split("\n")
        if new := [p for p in parts if first_lanes.setdefault((cause, p), line.lane) == line.lane]:
            yield line if new == parts else line.but(text="\n".join(new))
