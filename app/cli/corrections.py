"""Commands that put mistakes right. Each adds an entry, and deletes nothing."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from click import confirm, option

from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.options import pairs, writing_command
from decklog.cli.printing import print_result, say, tabulated
from decklog.domain.errors import BadInput, Refused
from decklog.domain.play.corrections import LOOK_BACK
from decklog.domain.words import loosely
from decklog.session.session import Written, session_of
from decklog.session.undo import losses

_reason_option = partial(option, "--reason", help="Why. It goes on the record.")


@writing_command()
def undo(campaign: Campaign, key: str | None) -> Written:
    """Take back your last order, if no die, discovery or other player has followed it."""
    return campaign.undo(key=key)


@writing_command()
@option("--to", type=int, required=True, metavar="N", help="An entry between orders.")
@_reason_option(required=True)
def rewind(campaign: Campaign, **given: Any) -> Written:
    """Put the game back to an earlier entry. The undone rolls stay in the log."""
    return campaign.rewind(**given)


@writing_command(dashes=True)
@options.value_argument(help="The right faces (3 4), or card (QH).")
@option("--entry", type=int, metavar="N", help="Default: the latest typed.")
@_reason_option(default="mistyped")
def retype(campaign: Campaign, value: Sequence[str], entry: int | None, **others: Any) -> Written:
    """Put right a die or card that was typed in wrongly. All play after it is undone."""
    if sys.stdin.isatty() and sys.stdout.isatty() and (lost := _lost_by_retyping(campaign, entry)):
        say(lost)
        say("To keep that play and only change the position, use decklog correct instead.")
        if not confirm("Undo it?"):
            raise Refused("Nothing was changed.")
    return campaign.retype(*value, entry=entry, **others)


@writing_command()
@options.pairs_argument
@_reason_option()
def correct(
    campaign: Campaign, words: Sequence[str], reason: str | None, key: str | None
) -> Written | None:
    """Override the state, as in Lion.flotation=9. With a word alone, or nothing, list the keys."""
    if any("=" in word for word in words):
        return campaign.correct(pairs(words), _required(reason), key=key)
    _print_keys(campaign, words, rules=False)
    return None


@writing_command()
@options.pairs_argument
@options.tables_option
@_reason_option()
def amend(
    campaign: Campaign, words: Sequence[str], reason: str | None, **others: Any
) -> Written | None:
    """Change a house rule from here on, as in house.moves=8. With no value, list the keys."""
    if others["tables"] or any("=" in word for word in words):
        return campaign.amend(pairs(words), _required(reason), **others)
    _print_keys(campaign, words, rules=True)
    return None


@writing_command()
@option("--no", is_flag=True, help="Decline it, or withdraw your own.")
def consent(campaign: Campaign, no: bool, key: str | None) -> Written:
    """Agree to the correction, or change by hand, that another player has asked for."""
    return campaign.consent(agree=not no, key=key)


def _lost_by_retyping(campaign: Campaign, entry: int | None) -> str:
    """Says what stands after that typed die or card, or after the latest."""
    first = max(campaign.head - LOOK_BACK, 1) if entry is None else entry
    lines = [line for line in campaign.log(first) if line.event and not line.undone]
    typed = [x.n for x in lines if x.event and x.event.get("source") == "table"]
    if not typed or entry not in (None, *typed):
        return ""
    return losses(session_of(campaign), entry or typed[-1])


def _required(reason: str | None) -> str:
    if not reason:
        raise BadInput('Say why, for the record: --reason "TEXT"')
    return reason


def _print_keys(campaign: Campaign, words: Sequence[str], *, rules: bool) -> None:
    """Prints the keys that hold all of these words, with their present values."""
    values = campaign.at().values(rules=rules).items()
    found = {key: value for key, value in values if all(loosely(w) in loosely(key) for w in words)}
    if found:
        print_result(found, *tabulated(("Key", "Now"), found.items()))
    else:
        print_result(found, "There is no such key to change.")
