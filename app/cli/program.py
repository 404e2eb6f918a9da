"""Gathers the commands, and turns their refusals and advice into messages."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

from click import Context, version_option

from decklog.cli import (
    asking,
    backups,
    correcting,
    disputing,
    distant,
    drafting,
    hosting,
    journal,
    jupyter,
    keeping,
    playing,
    reading,
    rosters,
    starting,
    stationery,
    supposing,
    telling,
)
from decklog.cli.declaring import Option, Program
from decklog.cli.encodings import print_the_nearest
from decklog.cli.options import Where
from decklog.cli.printing import say
from decklog.domain.errors import Advice, DecklogError

_GROUPS = (
    starting,
    jupyter,
    drafting,
    rosters,
    playing,
    journal,
    reading,
    telling,
    stationery,
    asking,
    supposing,
    disputing,
    correcting,
    keeping,
    backups,
    distant,
    hosting,
)
_GUESSES = {
    "help": "Try decklog --help, or decklog COMMAND --help.",
    "undo": "Use retype for a mistyped die, or rewind to take back orders.",
    "save": "Every order is saved as it is given. For a copy, use backup or export.",
    **dict.fromkeys(
        ("continue", "load", "open", "resume", "status"),
        "Use list to find a campaign, and show to see where it stands.",
    ),
}


def choose_store(
    context: Context,
    store: Annotated[
        str | None,
        Option(
            metavar="TARGET",
            help="A file, a postgresql:// URL or a server. Default: DECKLOG_STORE, or your own.",
        ),
    ] = None,
    token: Annotated[
        str | None, Option(metavar="T", help="For a server. Default: DECKLOG_TOKEN.")
    ] = None,
    post: Annotated[
        Path | None, Option(metavar="FILE", help="Add the order to a file for your host.")
    ] = None,
) -> None:
    """Keeps a wargame campaign as a log of every order, die and card. Try: decklog demo"""
    context.obj = Where(store, token, post)


program = Program("decklog", choose_store, (group.commands for group in _GROUPS), _GUESSES)
version_option(package_name="decklog", message="decklog %(version)s")(program)


def run(arguments: list[str] | None) -> None:
    print_the_nearest()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", Advice)
            warnings.showwarning = lambda message, *_, **__: say(str(message), to=sys.stderr)
            program(arguments, prog_name="decklog")
    except DecklogError as error:
        say(str(error), to=sys.stderr)
        sys.exit(2)
