"""Commands that tell and edit the story, publish the report, and print sheets for the table."""

from pathlib import Path
from typing import Any

from click import argument, option

from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.options import campaign_command, campaign_if_stored, command, writing_command
from decklog.cli.printing import print_or_save, print_result, remark
from decklog.domain.errors import BadInput
from decklog.importers.files import read_text
from decklog.session.session import Written

_hindsight_option = option(
    "--hindsight/--no-hindsight",
    default=None,
    help="As it really was, once the secrets are open; or only as you knew it then.",
)


@campaign_command(or_export=True)
@_hindsight_option
@option("--last", type=int, metavar="K", help="Only so many of the last chapters.")
def story(campaign: Campaign, hindsight: bool | None, last: int | None) -> None:
    """Print the story, with the key of each chapter and passage."""
    told = campaign.story(hindsight=hindsight, last=last)
    print_or_save(told)
    if told.battles and not last:
        remark("", "BATTLES", *(f"  {i}. {each.title}" for i, each in enumerate(told.battles, 1)))


@writing_command(status=False)
@argument("passage", help="Its key, as decklog story shows it.")
@option("--title", help="A new title.")
@option("--text", help="Your own words, in Markdown.")
@option("--file", type=Path, metavar="FILE", help="The same, from a file.")
@option("--hide", is_flag=True, help="Leave it out.")
@option("--restore", is_flag=True, help="Undo your changes to it.")
def edit(campaign: Campaign, passage: str, key: str | None, **changes: Any) -> Written:
    """Retitle, rewrite or hide a chapter or a passage of the story."""
    match [(name, value) for name, value in changes.items() if value not in (None, False)]:
        case [("title", title)]:
            return campaign.retitle(passage, title, key=key)
        case [("text", text)]:
            return campaign.rewrite(passage, text, key=key)
        case [("file", file)]:
            return campaign.rewrite(passage, read_text(file), key=key)
        case [("hide", _)]:
            return campaign.hide(passage, key=key)
        case [("restore", _)]:
            return campaign.unedit(passage, key=key)
        case _:
            raise BadInput("Give one of --title, --text, --file, --hide and --restore.")


@campaign_command(or_export=True)
@options.output_option(required=True, help=".html, .pdf, .md, .bbcode or .csv")
@option("--battle", metavar="N|NAME", help="One battle. decklog story lists them.")
@option("--from", "since", metavar="DATE", help="The first day of play to cover.")
@option("--to", "until", metavar="DATE", help="The last.")
@option("--brief", is_flag=True, help="Only the main events.")
@_hindsight_option
@option("--no-private", is_flag=True, help="Leave out your private notes.")
@option("--templates", type=Path, metavar="DIR", help="Your own templates.")
def report(campaign: Campaign, output: Path, no_private: bool, **others: Any) -> None:
    """Write the after-action report."""
    path = campaign.report(output, private=not no_private, **others)
    print_result({"path": str(path)}, f"The report is {path}")


@command()
@argument("folder", type=Path, metavar="DIR", help="Where they go.")
def templates(folder: Path) -> None:
    """Copy out the report's templates, to edit. Any that are there already are kept."""
    from decklog.reports.templating import copy_out  # Jinja is slow to load.

    copied = [str(path) for path in copy_out(folder)]
    hint = f'To use them: decklog report NAME -o FILE --templates "{folder}"'
    print_result({"copied": copied}, *(copied or [f"{folder} has every template already."]), hint)


@command()
@argument("target", metavar="NAME|SCENARIO")
@options.output_option(required=True, help="A .pdf file.")
@option("--blank", is_flag=True, help="Leave the charts unmarked.")
@options.at_option
@option("--only", metavar="charts|rules", help="Default: both.")
@option("--paper", default="a4", metavar="a4|letter", help="The page size.")
@options.side_option
def sheets(target: str, output: Path, at: int | None, side: str | None, **wanted: Any) -> None:
    """Make damage charts and a page of the rules in force, to print for the table."""
    if campaign := campaign_if_stored(target, side):
        path = campaign.sheets(output, at=at, **wanted)
    elif at is not None:
        raise BadInput(f'--at is for a campaign, and there is none called "{target}".')
    else:
        from decklog.reports.printouts import PrintOptions, print_scenario  # It is slow to load.

        path = print_scenario(target, side, output, PrintOptions(**wanted))
    print_result({"path": str(path)}, f"The sheets are in {path}")
