"""The progress bar of a command that may take a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from decklog.domain.progress import Progress

UNNOTICED = 0.3
"""Work that ends within so many seconds shows no bar."""


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """It is drawn only on a terminal, and is gone when the work ends."""
    due = time.monotonic() + UNNOTICED
    show: Progress | None = None

    def told(stage: str, done: int, total: int) -> None:
        nonlocal show
        if show is None and done != total and time.monotonic() >= due:
            show = shown.enter_context(_bar())
        if show:
            show(stage, done, total)

    with ExitStack() as shown:
        yield told if sys.stderr.isatty() else None


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bar:

        def show(stage: str, done: int, total: int) -> None:
            for task in bar.tasks:
                if task.description != stage or done < task.completed:
                    bar.remove_task(task.id)
            current = bar.task_ids or [bar.add_task(stage, total=total or None)]
            bar.update(current[0], completed=done)

        yield show
