"""What the command line prints. Users' text is never read as markup or as terminal codes."""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import msgspec

from decklog.analysis.results import Presentable
from decklog.analysis.rolls import CHANCES, ROUTINE
from decklog.api.campaign import Campaign
from decklog.cli.hints import as_typed, next_steps
from decklog.domain.narration.lines import Line
from decklog.domain.scene import Sheet
from decklog.domain.system import Offer, Weight
from decklog.render.columns import in_columns
from decklog.render.text import printable
from decklog.session.session import Written

_FEW_LINES = 4
_MOST_LINES = 80
_MOST_CHOICES = 14


def say(*lines: str, to: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=to)


def aside(line: str) -> None:
    """For a person at a terminal. A script is given the command's result alone."""
    if sys.stderr.isatty():
        say(line, to=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)))


def present(answer: Presentable, page: Path | None, as_json: bool) -> None:
    saved = {"path": str(answer.save(page))} if page else {}
    if as_json:
        print_json(answer.data() | saved)
    else:
        say(f"The page is {saved['path']}" if saved else repr(answer))


def print_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        say(f"{line.n:>5}  {'(undone) ' * line.undone}{line.text}".replace("\n", "\n       "))


def print_sheet(sheet: Sheet) -> None:
    sheet = sheet.without_blank_columns()
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    rows = in_columns((sheet.columns, *sheet.rows), width)
    say(*(["", sheet.title] if sheet.title else []))
    say(*(line.rstrip() for row in rows for line in row))


def print_written(
    campaign: Campaign, written: Written, as_json: bool, *, status: bool = True
) -> None:
    """What a command has just added: all of it if it is short, and otherwise what mattered."""
    written = campaign.witnessed(written)
    if as_json:
        print_json(written)
        return
    if campaign.posting:
        say(f"That is now in {campaign.posting}. Add any more, and send it to your host.")
        return
    lines = [line for line in written.lines if line.kind not in ROUTINE]
    own = lines[:1] if lines and lines[0].kind == "order.given" else []
    results = [x for x in lines if x.weight or x.kind in CHANCES]
    shown = lines if len(lines) <= _FEW_LINES else own + results
    print_lines(
        shown if len(shown) <= _MOST_LINES else (x for x in lines if x.weight is Weight.NEWS)
    )
    asks = any(line.kind == "correction.proposed" for line in lines)
    if status or written.waiting or asks:
        say("", *next_steps(campaign))


def print_offers(offers: Iterable[Offer]) -> None:
    for offer in offers:
        fields = msgspec.to_builtins(offer.order)
        say("", as_typed(offer.order), f"    {offer.text}")
        for key, choices in offer.choices.items():
            more = len(choices) - _MOST_CHOICES
            shown = ", ".join(map(str, choices[:_MOST_CHOICES])) + f" and {more} more" * (more > 0)
            say(f"    {key}: {shown}")
        keys = (field.encode_name for field in msgspec.structs.fields(offer.order))
        if others := [key for key in keys if key not in fields and key not in offer.choices]:
            say(f"    may also take: {', '.join(others)}")
