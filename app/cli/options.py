"""The arguments and options that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

import typer

from decklog.domain.errors import BadInput
from decklog.domain.log.events import DiceMode
from decklog.handle.campaign import Campaign
from decklog.handle.store import Store, connect


class Dice(StrEnum):
    FAIR = "fair"
    TABLE = "table"


Name = Annotated[str, typer.Argument(metavar="NAME", help="The campaign.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
As = Annotated[
    str | None,
    typer.Option("--as", metavar="SIDE", help="Your side, or umpire. Without it, no secret shows."),
]
OwnDice = Annotated[
    Dice | None,
    typer.Option("--dice", help="For this once: table to type in your own dice, or fair."),
]
Key = Annotated[
    str | None,
    typer.Option("--key", help="Any label. Sent again with the same one, it is done only once."),
]
Expect = Annotated[
    int | None, typer.Option(metavar="N", help="Refuse unless the log is still at entry N.")
]
Pairs = Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE")]


def store_of(context: typer.Context) -> Store:
    store = connect(context.obj)
    context.call_on_close(store.close)
    return store


def opened(context: typer.Context, name: str, side: str | None) -> Campaign:
    return store_of(context).open(name, side)


def mode(dice: Dice | None) -> DiceMode | None:
    return None if dice is None else "fair" if dice is Dice.FAIR else "table"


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
