"""Commands that play: orders, answers, the automaton, and free rolls and cards."""

from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import command_for, next_steps
from decklog.cli.options import (
    As,
    Expect,
    Json,
    Key,
    Name,
    OwnDice,
    Pairs,
    no_options,
    opened,
    pairs,
)
from decklog.cli.printing import present, print_json, print_offers, print_written, say
from decklog.domain.errors import BadInput
from decklog.domain.log.events import DiceMode

commands = Commands()

Purpose = Annotated[str, Option("--for", metavar="TEXT", help="What it is to decide.")]
Secret = Annotated[bool, Option("--secret", help="Keep it in your side's own lane.")]


@commands.command()
def orders(context: Context, name: Name, side: As = None, as_json: Json = False) -> None:
    """List the orders that are legal now."""
    campaign = opened(context, name, side)
    offers = campaign.orders()
    if as_json:
        print_json([offer.summary() for offer in offers])
    elif offers:
        say(campaign.at().situation)
        print_offers(offers)
    else:
        say(*next_steps(campaign))


@commands.command()
def order(
    context: Context,
    name: Name,
    kind: Annotated[str, Argument(help="One of those that `orders` lists.")],
    fields: Pairs = None,
    odds: Annotated[bool, Option("--odds", help="Only say what it might lead to.")] = False,
    dice: OwnDice = None,
    key: Key = None,
    expect: Expect = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Give an order. The automaton replies for its own side."""
    campaign, typed = opened(context, name, side), pairs(fields)
    if "kind" in typed:
        raise BadInput(f'"kind" is not a key: the kind of this order is already "{kind}".')
    if odds:
        present(campaign.odds({"kind": kind, **typed}), None, as_json)
        return
    written = campaign.order({"kind": kind, **typed}, dice=dice, key=key, expect=expect)
    print_written(campaign, written, as_json)


@commands.command(dashes=True)
def answer(
    context: Context,
    name: Name,
    value: Annotated[list[str], Argument(help="Faces (3 4), a card (QH), a choice, or fair.")],
    key: Key = None,
    expect: Expect = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Answer an order that has paused."""
    campaign = opened(context, name, side)
    print_written(campaign, campaign.answer(*no_options(value), key=key, expect=expect), as_json)


@commands.command()
def play(
    context: Context,
    name: Name,
    orders: Annotated[
        int | None, Option(metavar="K", help="How many. Default: to the end.")
    ] = None,
    plays: Annotated[
        str | None, Option("--side", metavar="SIDE", help="Default: every side.")
    ] = None,
    dice: Annotated[
        DiceMode | None, Option(help="fair to have Decklog throw for it, or table to type them in.")
    ] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Let the automaton play. It stops at a pause that it cannot answer."""
    campaign = opened(context, name, side)
    written = campaign.play(orders, plays, dice=dice)
    for_your_dice = written.waiting and written.waiting.kind in ("dice", "card")
    if not (written.lines or for_your_dice or as_json):
        say("The automaton has no order to give.")
    print_written(campaign, written, as_json)
    if for_your_dice and dice != "fair" and not as_json:
        again = f"decklog play {command_for(campaign)} --dice fair"
        again += f" --side {plays}" * bool(plays) + f" --orders {orders}" * bool(orders)
        say(f"Or, for the automaton to go on with Decklog's dice: {again}")


@commands.command()
def roll(
    context: Context,
    name: Name,
    notation: Annotated[str, Argument(metavar="DICE", help="Such as 2d6+1, 4d6kh3 or d%.")],
    purpose: Purpose,
    secret: Secret = False,
    dice: OwnDice = None,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Throw dice for any purpose, in any campaign."""
    campaign = opened(context, name, side)
    rolled = campaign.roll(notation, purpose, secret=secret, dice=dice, key=key)
    print_written(campaign, rolled, as_json, status=False)


@commands.command()
def draw(
    context: Context,
    name: Name,
    purpose: Purpose,
    shuffle: Annotated[bool, Option("--shuffle", help="Make the pack whole first.")] = False,
    secret: Secret = False,
    dice: OwnDice = None,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Turn a card for any purpose, in any campaign."""
    campaign = opened(context, name, side)
    drawn = campaign.draw(purpose, shuffle=shuffle, secret=secret, dice=dice, key=key)
    print_written(campaign, drawn, as_json, status=False)
