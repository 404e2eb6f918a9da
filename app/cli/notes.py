"""Commands that write, change and read the notes in a campaign's journal."""

import os.path
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from click import argument, option

from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.options import campaign_command, writing_command
from decklog.cli.printing import print_or_save
from decklog.domain.errors import BadInput
from decklog.domain.words import counted
from decklog.importers.files import read_text
from decklog.session.session import Written, session_of
from decklog.story.journal import read_journal

_number_argument = argument("n", type=int, help="The note's number.")
_date_option = option("--date", metavar="DATE", help="The evening, as in 2026-10-14.")
_CONTENTS = (
    argument("text", required=False, help="Markdown. Put quotation marks round it."),
    option("--file", type=Path, metavar="FILE", help="Take the text from a file."),
    _date_option,
    option("--entry", type=int, metavar="N", help="The entry that it is about."),
    option("--unit", metavar="NAME", help="The unit that it is about."),
    option("--battle", metavar="NAME|N", help="The battle that it is about."),
    option("--photo", type=Path, multiple=True, metavar="FILE", help="A photograph. Repeatable."),
    option("--caption", multiple=True, help="One for each --photo, in the same order."),
)


def _contents_options(callback: options.Callback) -> options.Callback:
    for parameter in reversed(_CONTENTS):
        callback = parameter(callback)
    return callback


@writing_command(dashes=True, status=False)
@_contents_options
@option("--private", is_flag=True, help="For your side alone.")
def note(campaign: Campaign, **given: Any) -> Written:
    """Write in the campaign's journal."""
    text, others = _contents(**given)
    return campaign.note(text or "", **others)


@writing_command(dashes=True, status=False)
@_number_argument
@_contents_options
@option("--untie", is_flag=True, help="Drop the ties that it had.")
@option(
    "--remove-photo",
    "remove_photos",
    type=int,
    multiple=True,
    metavar="N",
    help="A photograph's number. Repeatable.",
)
def edit_note(campaign: Campaign, n: int, untie: bool, **given: Any) -> Written:
    """Change a note of yours. What you leave out stays as it was."""
    text, others = _contents(**given)
    if untie:
        for tie, nothing in {"entry": 0, "unit": "", "battle": ""}.items():
            others[tie] = others[tie] or nothing
    return campaign.edit_note(n, text, **others)


@writing_command(status=False)
@_number_argument
def withdraw_note(campaign: Campaign, **given: Any) -> Written:
    """Take a note of yours out of the journal and the reports. It stays in the log."""
    return campaign.withdraw_note(**given)


@campaign_command(or_export=True)
@option("--search", metavar="WORDS", help="Notes with all of these.")
@option("--unit", metavar="NAME", help="Notes tied to it.")
@_date_option
@option("--last", type=int, metavar="K", help="Only so many of the last evenings.")
@options.page_option
def journal(
    campaign: Campaign, search: str | None, date: str | None, output: Path | None, **filters: Any
) -> None:
    """Read the journal, evening by evening."""
    log, seat = session_of(campaign).log, session_of(campaign).seat
    pages = read_journal(log, seat, search or "", day=date, pictures=bool(output), **filters)
    print_or_save(pages, output)


def _contents(
    text: str | None,
    file: Path | None,
    photo: Sequence[Path],
    caption: Sequence[str],
    **others: Any,
) -> tuple[str | None, dict[str, Any]]:
    """Returns a note's text, and its other keywords with each photograph given its caption."""
    # In `--photo *.jpg`, the shell's second file would otherwise be taken for the text.
    if text and photo and Path(text).suffix == photo[-1].suffix and os.path.isfile(text):  # noqa: PTH113
        raise BadInput(f"{text} is a file. Put --photo before each photograph.")
    if file and text is not None:
        raise BadInput("Give the note's text or a --file, and not both.")
    if caption and len(caption) != len(photo):
        given = f"{counted(len(caption), 'caption')} for {counted(len(photo), 'photograph')}"
        raise BadInput(f'That is {given}. Give one for each, with --caption "" for none.')
    photos = dict(zip(photo, caption or [""] * len(photo), strict=True))
    return read_text(file).rstrip() if file else text, others | {"photos": photos}
