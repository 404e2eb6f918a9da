"""The progress bar of a command that may take a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from decklog.domain.progress import Progress

UNNOTICED = 0.3
"""Work that ends within so many seconds shows no bar."""


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """It is drawn only on a terminal, and is gone when the work ends."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as shown:
        began, bar = time.monotonic(), cache(lambda: shown.enter_context(_bar()))

        def told(stage: str, done: int, total: int) -> None:
            if time.monotonic() - began >= UNNOTICED:
                bar()(stage, done, total)

        yield told


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bar:

        def show(stage: str, done: int, total: int) -> None:
            for task in bar.tasks:
                if task.description == stage and done >= task.completed:
                    return bar.update(task.id, completed=done)
                bar.remove_task(task.id)
            bar.add_task(stage, total=total or None, completed=done)
            return None

        yield show
