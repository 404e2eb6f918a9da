"""Prints results, as text or as JSON. Users' text is never read as markup or as terminal codes."""

import codecs
import io
import json
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

import msgspec
from click import get_current_context

from decklog.analysis.results import Presentable
from decklog.api.campaign import Campaign
from decklog.cli.hints import next_steps
from decklog.domain.narration.lines import LogLine
from decklog.domain.narration.throws import CHANCES, ROUTINE
from decklog.domain.progress import Progress
from decklog.domain.scene import Sheet
from decklog.domain.system import Weight
from decklog.render.columns import in_columns
from decklog.render.text import printable
from decklog.session.session import Written

UNNOTICED = 0.3
"""Work that ends within so many seconds shows no progress bar."""

_FEW_LINES = 4
_MOST_LINES = 80


def transliterate_output() -> None:
    """Has the standard streams spell in ASCII any character that their encoding lacks."""

    def in_ascii(fault: UnicodeError) -> tuple[str, int]:
        from anyascii import anyascii

        assert isinstance(fault, UnicodeEncodeError)
        return anyascii(fault.object[fault.start : fault.end]), fault.end

    codecs.register_error("anyascii", in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="anyascii")


def wants_json() -> bool:
    return bool(get_current_context().meta.get("decklog.json"))


def say(*lines: str, to: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=to)


def remark(*lines: str, to: TextIO | None = None) -> None:
    """Prints lines that are for a person, and so are left out with `--json`."""
    if not wants_json():
        say(*lines, to=to)


def print_tip(line: str) -> None:
    """Prints a line only for a person at a terminal, so that a script gets the result alone."""
    if sys.stderr.isatty():
        remark(line, to=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)))


def print_result(data: object, *lines: str) -> None:
    """Prints the data if `--json` was given, and otherwise the lines."""
    if wants_json():
        print_json(data)
    else:
        say(*lines)


def print_or_save(answer: Presentable, page: Path | None = None) -> None:
    saved = {"path": str(answer.save(page))} if page else {}
    if wants_json():
        print_json(answer.data() | saved)
    else:
        say(f"The page is {saved['path']}" if saved else repr(answer))


def numbered(lines: Iterable[LogLine]) -> Iterator[str]:
    """Formats lines of the log, each under its entry's number."""
    for line in lines:
        text = f"(undone) {line.text}" if line.undone else line.text
        yield f"{line.n:>5}  {text}".replace("\n", "\n       ")


def tabulated(columns: Sequence[str], rows: Iterable[tuple[str, ...]]) -> list[str]:
    """Formats a table to fit the terminal, without its blank columns."""
    sheet = Sheet("", tuple(columns), tuple(rows)).without_blank_columns()
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    folded = in_columns((sheet.columns, *sheet.rows), width)
    return [line.rstrip() for row in folded for line in row]


def print_written(campaign: Campaign, written: Written, *, status: bool = True) -> None:
    """Prints what a command has just added: all of it if it is short, or else what mattered."""
    written = campaign.witnessed(written)
    if wants_json():
        print_json(written)
        return
    if campaign.posting:
        say(f"That is now in {campaign.posting}. Add any more, and send it to your host.")
        return
    lines = shown = [line for line in written.lines if line.kind not in ROUTINE]
    if len(shown) > _FEW_LINES:
        own = lines[:1] if lines[0].kind == "order.given" else []
        shown = own + [line for line in lines if line.weight or line.kind in CHANCES]
    if len(shown) > _MOST_LINES:
        shown = [line for line in lines if line.weight is Weight.NEWS]
    say(*numbered(shown))
    if status or written.waiting or any(line.kind == "correction.proposed" for line in lines):
        say("", *next_steps(campaign))


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Draws a bar on a terminal once the work has proved slow, until that stage is done."""
    due = time.monotonic() + UNNOTICED
    show: Progress | None = None

    def told(stage: str, done: int, total: int) -> None:
        nonlocal show
        if show is None and done != total and time.monotonic() >= due:
            show = shown.enter_context(_bar())
        if show:
            show(stage, done, total)
        if show and done == total:
            shown.close()
            show = None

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
