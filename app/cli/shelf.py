"""Commands for a player's own random tables and decks of cards."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from click import argument, option

from decklog.analysis.results import per_cent
from decklog.api.campaign import Campaign
from decklog.api.store import read
from decklog.cli import options
from decklog.cli.hints import command_for
from decklog.cli.options import campaign_or_file, command
from decklog.cli.printing import numbered, print_result, remark, tabulated
from decklog.domain.chance import notation, random_tables
from decklog.domain.chance.cards import PACK
from decklog.domain.chance.distribution import TooManyToCount
from decklog.domain.chance.table_rolls import dice_within
from decklog.domain.errors import BadInput
from decklog.domain.log.homemade import Deck, RandomTable
from decklog.domain.log.lanes import OPEN, seat_title
from decklog.domain.words import counted, find_name, listed
from decklog.render.text import quoted
from decklog.session import shelf
from decklog.session.session import Written, session_of
from decklog.session.shelf import DeckCount

_MOST_SHOWN_WHOLE = 10

_target_argument = argument("target", metavar="NAME|FILE", help="A campaign, or a file to try.")
_add_option = partial(option, "--add", type=Path, metavar="FILE")
_name_option = option("--name", help="What to call it. Default: its own name, or the file's.")


@command()
@_target_argument
@_add_option(help="Add its tables, or change those of the same names.")
@_name_option
@option("--remove", metavar="TABLE", help="Take one away. Old rolls still show it.")
@option("--table", "only", metavar="TABLE", help="Show only this one, in full.")
@options.side_option
@options.key_option
def tables(
    target: str, side: str | None, name: str | None, only: str | None, key: str | None, **asked: Any
) -> None:
    """Show how a file's random tables are read, or list and add to a campaign's own."""
    found, change = _opened(target, side, name, asked)
    if isinstance(found, Path):
        every = shelf.tables(found, name=name)
        after = f"To use: decklog tables NAME --add {quoted(target)}"
    else:
        if change == "add":
            _report(found, found.add_tables(asked["add"], name=name, key=key))
        elif change:
            _report(found, found.remove_table(asked["remove"], key=key))
        every, words = found.tables(), command_for(found)
        after = f"To roll on one: decklog roll {words} TABLE --for TEXT"
        if not every:
            after = f"It has no tables. To add some: decklog tables {words} --add FILE"
    if only:
        only = find_name(only, (table.name for table in every), "table")
        every = [table for table in every if table.name == only]
    print_result(every, *_tables(every, in_brief=bool(change)), after)


@command()
@_target_argument
@_add_option(help="Add its decks, or change those of the same names.")
@option("--jokers", type=int, metavar="K", help="Add the 52 playing cards and so many jokers.")
@_name_option
@option("--remove", metavar="DECK", help="Take one away.")
@option("--deck", metavar="DECK", help="The one to use, or to show in full.")
@option("--play", metavar="CARD", help="Play it from your hand.")
@option("--discard", metavar="CARD", help="Discard it from your hand, face up.")
@option("--return", metavar="CARD", help="Put it back, from your hand or else the discards.")
@option("--shuffle", is_flag=True, default=None, help="Shuffle the discards back in.")
@option("--for", "purpose", default="", show_default=False, help="Why the card is moved.")
@options.side_option
@options.key_option
def decks(
    target: str,
    side: str | None,
    name: str | None,
    deck: str | None,
    purpose: str,
    key: str | None,
    **asked: Any,
) -> None:
    """Show how a file's decks are read, or list, add to and play from a campaign's own."""
    found, change = _opened(target, side, name, asked)
    if isinstance(found, Path):
        every = shelf.decks_in(found, name)
        lines = [line for each in every for line in _cards(each)]
        after = f"To use: decklog decks NAME --add {quoted(target)}"
        print_result([DeckCount.of(each) for each in every], *lines, after)
        return
    if change:
        move = {"deck": deck, "purpose": purpose, "key": key}
        _report(found, _change_decks(found, change, asked[change], name, move))
    counts, words = found.decks(), command_for(found)
    lines = [line for count in counts for line in _whereabouts(count)]
    view = session_of(found).view()
    if deck and not change:
        deck = find_name(deck, (count.name for count in counts), "deck")
        counts = [count for count in counts if count.name == deck]
        lines = [*_cards(view.shelf.deck(deck) or Deck(deck, ())), *_whereabouts(counts[0])]
    elif not change:
        left = len(PACK) - len(view.cards_out.get(OPEN, ()))
        lines.append(
            f"The ordinary pack, for a draw that names no deck: {left} of {len(PACK)} left."
        )
    after = f"To draw: decklog draw {words} --deck DECK --for TEXT"
    if not counts:
        after = f"To add one: decklog decks {words} --add FILE"
    print_result(counts, *lines, after)


def _opened(
    target: str, side: str | None, name: str | None, asked: dict[str, Any]
) -> tuple[Campaign | Path, str]:
    """The campaign or the file, with the one option that asks for a change, if any does."""
    changes = [option for option, value in asked.items() if value is not None]
    if changes[1:]:
        raise BadInput(f"Give only one of {listed(f'--{change}' for change in changes)} at a time.")
    file = target.rpartition("#")[0]
    found = Path(target) if file and Path(file).is_file() else campaign_or_file(target, side)
    if isinstance(found, Path) and changes:
        raise BadInput(f"{target} is a file. For --{changes[0]}, give the name of a campaign.")
    if isinstance(found, Path) and found.suffix == ".jsonl":
        found = read(found).seen_by(side)
    if name and not isinstance(found, Path) and not {"add", "jokers"} & {*changes}:
        raise BadInput("--name goes with --add.")
    return found, "".join(changes)


def _change_decks(
    campaign: Campaign, change: str, value: Any, name: str | None, move: dict[str, Any]
) -> Written:
    match change:
        case "add":
            return campaign.add_decks(value, name=name, key=move["key"])
        case "jokers":
            return campaign.add_pack(value, name=name, key=move["key"])
        case "remove":
            return campaign.remove_deck(value, key=move["key"])
    return campaign.move_card(change, "" if change == "shuffle" else value, **move)


def _report(campaign: Campaign, written: Written) -> None:
    if campaign.posting:
        remark(f"That is now in {campaign.posting}. Add any more, and send it to your host.", "")
    else:
        told = numbered(line for line in written.lines if line.kind != "order.given")
        remark(*([*told] or ["The campaign already has that, just as it is."]), "")


def _tables(every: Sequence[RandomTable], *, in_brief: bool) -> Iterator[str]:
    if every and (in_brief or len(every) > _MOST_SHOWN_WHOLE):
        rows = ((t.name, t.dice, f"{len(t.rows):,}", ", ".join(t.columns)) for t in every)
        yield from tabulated(("Table", "Dice", "Rows", "Columns"), rows)
        yield from ("", "To see one's rows, give --table TABLE.")
        return
    for table in every:
        yield f"{table.name}, on {table.dice}"
        try:
            chances = random_tables.row_chances(table, notation.parse(table.dice).formula)
        except TooManyToCount:
            chances = []
        yield from tabulated(
            ("Total", "Chance", *(table.columns or ["Result"])),
            (
                (random_tables.totals_of(row), _chance(chances, i), *(row.cells or [row.text]))
                for i, row in enumerate(table.rows)
            ),
        )
        if dice := dice_within(table):
            yield f"Thrown when their row comes up: {listed(dice)}."
        yield ""


def _chance(chances: Sequence[Fraction], row: int) -> str:
    return per_cent(chances[row]) if chances else ""


def _cards(deck: Deck) -> Iterator[str]:
    yield f"{deck.name}, with {counted(DeckCount.of(deck).cards, 'card')}"
    rows = ((card.name, str(card.copies), card.text) for card in deck.cards)
    yield from (*tabulated(("Card", "Copies", "Text"), rows), "")


def _whereabouts(count: DeckCount) -> Iterator[str]:
    yield f"{count.name}: {count.left:,} of {count.cards:,} left."
    if count.discards:
        yield f"  Discards: {', '.join(count.discards)}."
    for seat, held in count.held.items():
        yield f"  {seat_title(seat)} holds {counted(held, 'card')}."
    if count.hand:
        yield f"  Your hand: {', '.join(count.hand)}."
