"""Commands that put mistakes right. Each is an entry, and deletes nothing."""

import sys
from typing import Annotated

from click import Context, confirm

from decklog.api.campaign import Campaign
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import As, Json, Key, Name, Pairs, Tables, no_options, opened, pairs
from decklog.cli.printing import print_json, print_sheet, print_written, say
from decklog.domain.errors import BadInput, Refused
from decklog.domain.play.corrections import LOOK_BACK
from decklog.domain.scene import Sheet
from decklog.domain.words import counted, loosely

commands = Commands()

Reason = Annotated[str, Option(metavar="TEXT", help="Why. It goes on the record.")]


@commands.command()
def rewind(
    context: Context,
    name: Name,
    to: Annotated[int, Option(metavar="N", help="An entry between orders.")],
    reason: Reason,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Put the game back to an earlier entry. The undone rolls stay in the log."""
    campaign = opened(context, name, side)
    print_written(campaign, campaign.rewind(to, reason, key=key), as_json)


@commands.command(dashes=True)
def retype(
    context: Context,
    name: Name,
    value: Annotated[list[str], Argument(help="The right faces (3 4), or card (QH).")],
    entry: Annotated[int | None, Option(metavar="N", help="Default: the latest typed.")] = None,
    reason: Reason = "mistyped",
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Put right a die or card that was typed in wrongly. All play after it is undone."""
    campaign, value = opened(context, name, side), no_options(value)
    if sys.stdin.isatty() and sys.stdout.isatty() and (later := _played_since(campaign, entry)):
        say(f"This will undo {counted(later, 'later order')}, up to entry {campaign.head}.")
        say("To keep that play and only change the position, use decklog correct instead.")
        if not confirm("Undo it?"):
            raise Refused("Nothing was changed.")
    print_written(campaign, campaign.retype(*value, entry=entry, reason=reason, key=key), as_json)


@commands.command()
def correct(
    context: Context,
    name: Name,
    changes: Pairs = None,
    reason: Reason = "",
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Override the state, as in Lion.flotation=9. With a word alone, or nothing, list the keys."""
    campaign = opened(context, name, side)
    if not _listed(campaign, changes or [], rules=False, as_json=as_json):
        print_written(campaign, campaign.correct(pairs(changes), _given(reason), key=key), as_json)


@commands.command()
def amend(
    context: Context,
    name: Name,
    changes: Pairs = None,
    tables: Tables = None,
    reason: Reason = "",
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Change a house rule from here on, as in house.moves=8. With no value, list the keys."""
    campaign = opened(context, name, side)
    if tables or not _listed(campaign, changes or [], rules=True, as_json=as_json):
        files = {table: str(file) for table, file in pairs(tables).items()}
        written = campaign.amend(pairs(changes), _given(reason), tables=files, key=key)
        print_written(campaign, written, as_json)


@commands.command()
def consent(
    context: Context,
    name: Name,
    no: Annotated[bool, Option("--no", help="Decline it, or withdraw your own.")] = False,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Agree to the correction that another player has asked for."""
    campaign = opened(context, name, side)
    print_written(campaign, campaign.consent(agree=not no, key=key), as_json)


def _played_since(campaign: Campaign, entry: int | None) -> int:
    """How many orders stand after that typed die or card, or after the latest."""
    first = max(campaign.head - LOOK_BACK, 1) if entry is None else entry
    lines = [line for line in campaign.log(first) if line.event and not line.undone]
    typed = [x.n for x in lines if x.event and x.event.get("source") == "table"]
    if not typed or entry not in (None, *typed):
        return 0
    return sum(line.kind == "order.given" and line.n > (entry or typed[-1]) for line in lines)


def _given(reason: str) -> str:
    if not reason:
        raise BadInput('Say why, for the record: --reason "TEXT"')
    return reason


def _listed(campaign: Campaign, words: list[str], *, rules: bool, as_json: bool) -> bool:
    """Prints the keys that hold all of these words, unless any of them sets a value."""
    if any("=" in word for word in words):
        return False
    values = campaign.at().values(rules=rules).items()
    found = {key: value for key, value in values if all(loosely(w) in loosely(key) for w in words)}
    if as_json:
        print_json(found)
    elif found:
        print_sheet(Sheet("", ("Key", "Now"), tuple(found.items())))
    else:
        say("There is no such key to change.")
    return True
