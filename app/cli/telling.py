"""Commands that tell the story, change it, and publish it."""

from pathlib import Path
from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import As, Json, Key, Name, Target, opened, readable
from decklog.cli.printing import print_json, print_written, say
from decklog.domain.errors import BadInput
from decklog.importers.files import read_text

commands = Commands()

Hindsight = Annotated[
    bool | None,
    Option(
        "--hindsight/--no-hindsight",
        help="As it really was, once the secrets are open; or only as you knew it then.",
    ),
]


@commands.command()
def story(
    context: Context,
    name: Target,
    hindsight: Hindsight = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Print the story, with the key of each chapter and passage."""
    told = readable(context, name, side).story(hindsight=hindsight)
    if as_json:
        print_json(told.data())
        return
    battles = (f"  {i}. {battle.title}" for i, battle in enumerate(told.battles, start=1))
    say(repr(told), *(("", "BATTLES", *battles) if told.battles else ()))


@commands.command()
def edit(
    context: Context,
    name: Name,
    passage: Annotated[str, Argument(help="Its key, as decklog story shows it.")],
    title: Annotated[str | None, Option(metavar="TEXT", help="A new title.")] = None,
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="Your own words, in Markdown.")
    ] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="The same, from a file.")
    ] = None,
    hide: Annotated[bool, Option("--hide", help="Leave it out.")] = False,
    restore: Annotated[bool, Option("--restore", help="Undo your changes to it.")] = False,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Retitle, rewrite or hide a chapter or a passage of the story."""
    if sum((title is not None, text is not None, file is not None, hide, restore)) != 1:
        raise BadInput("Give one of --title, --text, --file, --hide and --restore.")
    campaign = opened(context, name, side)
    words = read_text(file) if file else text
    if title is not None:
        written = campaign.retitle(passage, title, key=key)
    elif words is not None:
        written = campaign.rewrite(passage, words, key=key)
    else:
        written = (campaign.hide if hide else campaign.unedit)(passage, key=key)
    print_written(campaign, written, as_json, status=False)


@commands.command()
def report(
    context: Context,
    name: Target,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", help=".html, .pdf, .md, .bbcode or .csv"),
    ],
    battle: Annotated[
        str | None, Option(metavar="N|NAME", help="One battle. decklog story lists them.")
    ] = None,
    since: Annotated[
        str | None, Option("--from", metavar="DATE", help="The first day of play to cover.")
    ] = None,
    until: Annotated[str | None, Option("--to", metavar="DATE", help="The last.")] = None,
    brief: Annotated[bool, Option("--brief", help="Only the main events.")] = False,
    hindsight: Hindsight = None,
    no_private: Annotated[
        bool, Option("--no-private", help="Leave out your private notes.")
    ] = False,
    templates: Annotated[Path | None, Option(metavar="DIR", help="Your own templates.")] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Write the after-action report."""
    path = readable(context, name, side).report(
        output,
        battle=battle,
        since=since,
        until=until,
        brief=brief,
        hindsight=hindsight,
        private=not no_private,
        templates=templates,
    )
    if as_json:
        print_json({"path": str(path)})
    else:
        say(f"The report is {path}")


@commands.command("templates")
def copy_templates(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where they go.")],
    as_json: Json = False,
) -> None:
    """Copy out the report's templates, to edit. Any that are there already are kept."""
    from decklog.reports.templating import copy_out

    copied = [str(path) for path in copy_out(folder)]
    if as_json:
        print_json({"copied": copied})
    else:
        hint = f'To use them: decklog report NAME -o FILE --templates "{folder}"'
        say(*(copied or [f"{folder} has every template already."]), hint)
