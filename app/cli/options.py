"""The arguments and options that commands share, and the campaigns that they name."""

import os.path
from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import Any, NamedTuple

import click
from click import argument, get_current_context, option

from decklog.api.campaign import Campaign
from decklog.api.store import Store, connect, read
from decklog.cli.printing import print_written, progress_bar
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.words import choices, match_name
from decklog.session.session import session_of

Callback = Callable[..., Any]
Decorator = Callable[[Callback], click.Command]


class GlobalOptions(NamedTuple):
    """The options that come before a command's name."""

    store: str | None
    token: str | None
    post: Path | None


class _QuotingCommand(click.Command):
    """Explains surplus arguments, which nearly always come from missing quotation marks."""

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if extra := super().parse_args(ctx, args):
            ctx.fail(
                f'"{" ".join(extra)[:60]}" is more than this command takes. '
                "Put quotation marks round any name or text that has spaces in it."
            )
        return extra


def command(name: str | None = None, *, dashes: bool = False, json: bool = True) -> Decorator:
    """Like `click.command`, and adds `--json`. With `dashes`, an argument may begin with one."""
    make = click.command(name, _QuotingCommand, context_settings={"ignore_unknown_options": dashes})
    return (lambda callback: _json_option(make(callback))) if json else make


def campaign_command(
    name: str | None = None, *, dashes: bool = False, or_export: bool = False
) -> Decorator:
    """A command that takes NAME and `--as`. Its function gets the campaign as that side sees it.

    With `or_export` it only reads, and so NAME may be an exported file.
    """

    def decorate(callback: Callback) -> click.Command:
        @command(name, dashes=dashes)
        @target_argument("target") if or_export else campaign_argument
        @side_option
        @wraps(callback)
        def with_campaign(target: str, side: str | None, **others: Any) -> None:
            found = (campaign_or_file if or_export else open_campaign)(target, side)
            campaign = read(found).seen_by(side or "umpire") if isinstance(found, Path) else found
            with progress_bar() as progress:
                session_of(campaign).log.progress = progress
                callback(campaign, **others)

        return with_campaign

    return decorate


def writing_command(*, dashes: bool = False, status: bool = True) -> Decorator:
    """A `campaign_command` that takes `--key`, and prints any `Written` that its function returns.

    With `status`, it goes on to say what can be done next.
    """

    def decorate(callback: Callback) -> click.Command:
        @wraps(callback)
        def printing(campaign: Campaign, **others: Any) -> None:
            if written := callback(campaign, **others):
                print_written(campaign, written, status=status)

        return key_option(campaign_command(dashes=dashes)(printing))

    return decorate


def pairs(words: Iterable[str]) -> dict[str, str]:
    """Reads words of the form KEY=VALUE."""
    fields: dict[str, str] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not (key and equals):
            raise BadInput(
                f'"{word}" is not KEY=VALUE. Put quotation marks round a value with spaces, '
                'as in ship="Jervis Bay".'
            )
        if key in fields:
            raise BadInput(f'"{key}" is given twice.')
        fields[key] = value
    return fields


def _refuse_options(context: click.Context, _: object, words: Sequence[str]) -> Sequence[str]:
    """Catches a misspelt option in an argument that has to let `-1` through."""
    for word in words:
        if word.startswith("--"):
            raise click.NoSuchOption(word, ctx=context)
    return words


_json_option = option(
    "--json",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _, given: context.meta.update({"decklog.json": given}),
    help="Print JSON.",
)
campaign_argument = argument("target", metavar="NAME", help="The campaign.")
target_argument = partial(argument, metavar="NAME|FILE", help="A campaign, or an export.")
pairs_argument = argument("words", nargs=-1, metavar="[KEY=VALUE]...")
value_argument = partial(argument, "value", nargs=-1, required=True, callback=_refuse_options)
side_option = option(
    "--as", "side", metavar="SIDE", help="Your side, or umpire. Without it, no secret shows."
)
key_option = option("--key", help="Any label. Sent again with the same one, it is done only once.")
at_option = option("--at", type=int, metavar="N", help="An entry. Default: the latest.")
before_option = option("--before", type=int, metavar="N", help="Only those before that entry.")
output_option = partial(option, "--output", "-o", type=Path, metavar="FILE")
page_option = output_option(help="Save it as an .html page.")
seed_option = option(
    "--seed", help="Makes it practice: the same seed and orders give the same dice."
)
_pairs_option = partial(option, multiple=True, callback=lambda _, __, words: pairs(words))
settings_option = _pairs_option(
    "--set", "settings", metavar="KEY=VALUE", help="Change a key, as in house.moves=8."
)
tables_option = _pairs_option(
    "--table", "tables", metavar="NAME=FILE", help="Your own: CSV, a workbook or TOML."
)
where_option = option(
    "--where",
    multiple=True,
    callback=lambda _, __, words: choices(words),
    metavar="COLUMN=VALUE",
    help="Take only the roster's rows that match. It may be repeated.",
)


def open_store() -> Store:
    """Connects to the chosen store, until the command ends."""
    context = get_current_context()
    return context.with_resource(connect(context.obj.store, context.obj.token))


def open_campaign(name: str, side: str | None = None) -> Campaign:
    campaign, post = open_store().open(name, side), get_current_context().obj.post
    return campaign.by_post(post) if post else campaign


def campaign_if_stored(name: str, side: str | None) -> Campaign | None:
    store = open_store()
    known = match_name(name, store._repository.names())
    return store.open(name, side) if known else None


def campaign_or_file(target: str, side: str | None) -> Campaign | Path:
    """Finds either. If both exist, a name with a suffix is the file, and a bare one is not."""
    is_file = os.path.exists(target) and not os.path.isdir(target)  # noqa: PTH110, PTH112
    suffix = Path(target).suffix
    if not (is_file and suffix) and (campaign := campaign_if_stored(target, side)):
        return campaign
    if suffix and not is_file:
        raise NotFound(f'There is no file or campaign called "{target}".')
    return Path(target) if is_file else open_campaign(target, side)
