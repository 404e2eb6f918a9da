"""Commands that write, change and read the journal."""

import os.path
from pathlib import Path
from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import As, Json, Key, Name, Page, Target, opened, readable
from decklog.cli.printing import present, print_written
from decklog.domain.errors import BadInput
from decklog.domain.words import counted
from decklog.importers.files import read_text

commands = Commands()

Number = Annotated[int, Argument(metavar="N", help="The note's number.")]
Text = Annotated[str | None, Argument(help="Markdown. Put quotation marks round it.")]
TextFile = Annotated[
    Path | None, Option("--file", metavar="FILE", help="Take the text from a file.")
]
Date = Annotated[
    str | None, Option("--date", metavar="DATE", help="The evening, as in 2026-10-14.")
]
Entry = Annotated[int | None, Option(metavar="N", help="The entry that it is about.")]
Unit = Annotated[str | None, Option(metavar="NAME", help="The unit that it is about.")]
Battle = Annotated[str | None, Option(metavar="NAME|N", help="The battle that it is about.")]
Photos = Annotated[
    list[Path] | None, Option("--photo", metavar="FILE", help="A photograph. Repeatable.")
]
Captions = Annotated[
    list[str] | None,
    Option("--caption", metavar="TEXT", help="One for each --photo, in the same order."),
]


@commands.command(dashes=True)
def note(
    context: Context,
    name: Name,
    text: Text = None,
    file: TextFile = None,
    private: Annotated[bool, Option("--private", help="For your side alone.")] = False,
    date: Date = None,
    entry: Entry = None,
    unit: Unit = None,
    battle: Battle = None,
    photos: Photos = None,
    captions: Captions = None,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Write in the campaign's journal."""
    campaign = opened(context, name, side)
    written = campaign.note(
        _text(text, file, photos or []) or "",
        private=private,
        date=date,
        entry=entry,
        unit=unit,
        battle=battle,
        photos=_captioned(photos or [], captions or []),
        key=key,
    )
    print_written(campaign, written, as_json, status=False)


@commands.command(dashes=True)
def edit_note(
    context: Context,
    name: Name,
    n: Number,
    text: Text = None,
    file: TextFile = None,
    date: Date = None,
    entry: Entry = None,
    unit: Unit = None,
    battle: Battle = None,
    untie: Annotated[bool, Option("--untie", help="Drop the ties that it had.")] = False,
    photos: Photos = None,
    captions: Captions = None,
    remove: Annotated[
        list[int] | None,
        Option("--remove-photo", metavar="N", help="A photograph's number. Repeatable."),
    ] = None,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Change a note of yours. What you leave out stays as it was."""
    campaign = opened(context, name, side)
    if untie:
        entry, unit, battle = entry or 0, unit or "", battle or ""
    written = campaign.edit_note(
        n,
        _text(text, file, photos or []),
        date=date,
        entry=entry,
        unit=unit,
        battle=battle,
        photos=_captioned(photos or [], captions or []),
        remove_photos=remove or (),
        key=key,
    )
    print_written(campaign, written, as_json, status=False)


@commands.command()
def withdraw_note(
    context: Context,
    name: Name,
    n: Number,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Take a note of yours out of the journal and the reports. It stays in the log."""
    campaign = opened(context, name, side)
    print_written(campaign, campaign.withdraw_note(n, key=key), as_json, status=False)


@commands.command()
def journal(
    context: Context,
    target: Target,
    search: Annotated[str, Option(metavar="WORDS", help="Notes with all of these.")] = "",
    unit: Annotated[str | None, Option(metavar="NAME", help="Notes tied to it.")] = None,
    date: Date = None,
    page: Page = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Read the journal, evening by evening."""
    present(readable(context, target, side).journal(search, unit=unit, date=date), page, as_json)


def _text(typed: str | None, file: Path | None, photos: list[Path]) -> str | None:
    """In `--photo *.jpg`, the shell's second file would otherwise be taken for the text."""
    if typed and photos and Path(typed).suffix == photos[-1].suffix and os.path.isfile(typed):  # noqa: PTH113
        raise BadInput(f"{typed} is a file. Put --photo before each photograph.")
    if file and typed is not None:
        raise BadInput("Give the note's text or a --file, and not both.")
    return read_text(file).rstrip() if file else typed


def _captioned(photos: list[Path], captions: list[str]) -> dict[Path, str]:
    if captions and len(captions) != len(photos):
        given = f"{counted(len(captions), 'caption')} for {counted(len(photos), 'photograph')}"
        raise BadInput(f'That is {given}. Give one for each, with --caption "" for none.')
    return dict(zip(photos, captions or [""] * len(photos), strict=True))
