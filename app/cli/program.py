"""Finds the command that was typed, runs it, and turns its refusals and advice into messages."""

import errno
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from click import Command, Context, option
from click.exceptions import NoSuchCommand

from decklog.cli.options import GlobalOptions
from decklog.cli.printing import say, transliterate_output
from decklog.domain.errors import Advice, DecklogError

_COMMANDS_BY_MODULE = {
    "campaigns": ("demo", "new", "list", "show", "log", "search", "rename", "archive"),
    "jupyter": ("lab", "app"),
    "scenarios": ("scenarios", "copy-scenario", "check", "roster"),
    "orders": ("orders", "order", "answer", "play", "roll", "draw"),
    "shelf": ("tables", "decks"),
    "notes": ("note", "edit-note", "withdraw-note", "journal"),
    "reports": ("story", "edit", "report", "templates", "sheets"),
    "forecasts": ("route", "ask", "odds", "branch", "forecast"),
    "disputes": ("explain", "rolls", "luck", "dispute", "ruling", "compare", "verifier"),
    "corrections": ("undo", "rewind", "retype", "correct", "amend", "consent"),
    "exports": ("export", "import", "take-over", "verify", "receipt", "reindex"),
    "backups": ("backup", "restore", "copy-store"),
    "notifications": ("notify", "webhook", "deadline"),
    "remote": ("watch", "witness", "receive"),
    "hosting": ("serve", "invite", "organiser", "seats"),
}
_MODULE_OF = {name: module for module, names in _COMMANDS_BY_MODULE.items() for name in names}
_GUESSES = {
    "audit": "Use verify to audit a campaign or an export.",
    "help": "Try decklog --help, or decklog COMMAND --help.",
    "save": "Every order is saved as it is given. For a copy, use backup or export.",
    **dict.fromkeys(
        ("continue", "load", "open", "resume", "status"),
        "Use list to find a campaign, and show to see where it stands.",
    ),
}
_INTERRUPTED = 130
_OUTPUT_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EPIPE)
"""Stores and named files explain these faults for themselves, which leaves standard output."""
_KEPT = "Anything that the command had done is saved, so look before you run it again."


class LazyGroup(click.Group):
    """Imports only the module of the command that is run, so that it starts quickly."""

    def list_commands(self, ctx: Context) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        defined = vars(import_module(f"decklog.cli.{_MODULE_OF[cmd_name]}")).values()
        return next(each for each in defined if isinstance(each, Command) and each.name == cmd_name)

    def invoke(self, ctx: Context) -> Any:
        try:
            return super().invoke(ctx)
        except NoSuchCommand as unknown:
            name = unknown.command_name
            if name in _GUESSES:
                ctx.fail(f'There is no command "{name}". {_GUESSES[name]}')
            raise NoSuchCommand(name, possibilities=_MODULE_OF, ctx=ctx) from None
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)  # Click would exit with 1, which says that a check failed.


@click.group("decklog", cls=LazyGroup, context_settings={"show_default": True})
@option(
    "--store",
    metavar="TARGET",
    help="A file, a postgresql:// URL or a server. Default: DECKLOG_STORE, or your own.",
)
@option("--token", metavar="T", help="For a server. Default: DECKLOG_TOKEN.")
@option("--post", type=Path, metavar="FILE", help="Add the order to a file for your host.")
@click.version_option(package_name="decklog", message="decklog %(version)s")
@click.pass_context
def program(context: Context, store: str | None, token: str | None, post: Path | None) -> None:
    """Keeps a wargame campaign as a log of every order, die and card. Try: decklog demo"""
    context.obj = GlobalOptions(store, token, post)


def run(arguments: list[str] | None) -> None:
    transliterate_output()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", Advice)
            warnings.showwarning = lambda message, *_, **__: say(str(message), to=sys.stderr)
            try:
                # On Windows, Click would otherwise expand any $, % or * in a note or a roll.
                program(arguments, prog_name="decklog", windows_expand_args=False)
            finally:
                print(end="", flush=True)
    except DecklogError as error:
        say(str(error), to=sys.stderr)
        sys.exit(2)
    except OSError as fault:
        if fault.errno not in _OUTPUT_FAULTS or fault.filename:
            raise
        # Python would otherwise try the rest of the output again at its exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if fault.errno != errno.EPIPE:  # A program such as `head` has read all that it wanted.
            say(f"The output cannot be written: {fault.strerror}. {_KEPT}", to=sys.stderr)
        sys.exit(2)
