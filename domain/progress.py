"""Lets slow work report how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""A callback that takes the stage of the work, the amount done, and the total or else 0."""

_STRIDE = 1_000


def tracked(items: Iterable[T], stage: str, total: int, progress: Progress | None) -> Iterator[T]:
    """The same items, with `progress` told now and then how many have been taken."""
    if not progress:
        yield from items
        return
    done = 0
    for item in items:
        if done % _STRIDE == 0:
            progress(stage, done, total)
        yield item
        done += 1
    progress(stage, done, total)
