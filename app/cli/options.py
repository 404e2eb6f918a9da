"""The arguments and options that several commands share."""

import os.path
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple

from click import Context, NoSuchOption, get_current_context

from decklog.api.campaign import Campaign
from decklog.api.store import Store, connect, read
from decklog.cli.declaring import Argument, Option
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.log.events import DiceMode
from decklog.domain.words import match_name


class Where(NamedTuple):
    """The options that come before a command."""

    store: str | None
    token: str | None
    post: Path | None


Name = Annotated[str, Argument(metavar="NAME", help="The campaign.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
As = Annotated[
    str | None,
    Option("--as", metavar="SIDE", help="Your side, or umpire. Without it, no secret shows."),
]
OwnDice = Annotated[
    DiceMode | None,
    Option("--dice", help="For this once: table to type in your own dice, or fair."),
]
Key = Annotated[
    str | None,
    Option("--key", help="Any label. Sent again with the same one, it is done only once."),
]
Expect = Annotated[
    int | None, Option(metavar="N", help="Refuse unless the log is still at entry N.")
]
At = Annotated[int | None, Option(metavar="N", help="An entry. Default: the latest.")]
Pairs = Annotated[list[str] | None, Argument(metavar="KEY=VALUE")]


Target = Annotated[str, Argument(metavar="NAME|FILE", help="A campaign, or an export.")]
Page = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Save it as an .html page.")
]
Seed = Annotated[
    str | None, Option(help="Makes it practice: the same seed and orders give the same dice.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a key, as in house.moves=8."),
]
Tables = Annotated[
    list[str] | None,
    Option("--table", metavar="NAME=FILE", help="Your own: CSV, a workbook or TOML."),
]


def store_of(context: Context) -> Store:
    store = connect(context.obj.store, context.obj.token)
    context.call_on_close(store.close)
    return store


def opened(context: Context, name: str, side: str | None) -> Campaign:
    campaign = store_of(context).open(name, side)
    return campaign.by_post(context.obj.post) if context.obj.post else campaign


def stored(context: Context, name: str, side: str | None) -> Campaign | None:
    store = store_of(context)
    known = match_name(name, (each.name for each in store.campaigns()))
    return store.open(name, side) if known else None


def campaign_or_file(context: Context, target: str, side: str | None) -> Campaign | Path:
    """Where both exist, a name with a suffix means the file, and a bare name the campaign."""
    is_file = os.path.exists(target) and not os.path.isdir(target)  # noqa: PTH110, PTH112
    suffix = Path(target).suffix
    if not (is_file and suffix) and (campaign := stored(context, target, side)):
        return campaign
    if suffix and not is_file:
        raise NotFound(f'There is no file or campaign called "{target}".')
    return Path(target) if is_file else opened(context, target, side)


def readable(context: Context, target: str, side: str | None) -> Campaign:
    found = campaign_or_file(context, target, side)
    return read(found).seen_by(side or "umpire") if isinstance(found, Path) else found


def no_options(words: list[str]) -> list[str]:
    """For a command that lets `-1` through as a value, and so a misspelt option too."""
    for word in words:
        if word.startswith("--"):
            raise NoSuchOption(word, ctx=get_current_context())
    return words


def pairs(typed: Iterable[str] | None) -> dict[str, object]:
    fields: dict[str, object] = {}
    for pair in typed or ():
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise BadInput(
                f'"{pair}" is not KEY=VALUE. Put quotation marks round a value with spaces, '
                'as in ship="Jervis Bay".'
            )
        if key in fields:
            raise BadInput(f'"{key}" is given twice.')
        fields[key] = value
    return fields
