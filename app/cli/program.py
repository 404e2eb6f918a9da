"""Gathers the commands, and turns their refusals and advice into messages."""

import errno
import os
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
_OF_OUTPUT = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EPIPE)
"""Stores and named files explain these faults for themselves, which leaves standard output."""
_KEPT = "Anything that the command had done is saved, so look before you run it again."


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
            try:
                program(arguments, prog_name="decklog")
            finally:
                print(end="", flush=True)
    except DecklogError as error:
        say(str(error), to=sys.stderr)
        sys.exit(2)
    except OSError as fault:
        if fault.errno not in _OF_OUTPUT or fault.filename:
            raise
        # Python would otherwise try the rest of the output again at its exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if fault.errno != errno.EPIPE:  # A program such as `head` has read all that it wanted.
            say(f"The output cannot be written: {fault.strerror}. {_KEPT}", to=sys.stderr)
        sys.exit(2)
