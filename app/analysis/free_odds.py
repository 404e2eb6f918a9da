"""The table and the odds on the dispute sheet of a free roll, or of a card from a deck."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from decklog.domain.chance import likelihood, notation, random_tables
from decklog.domain.chance.distribution import TooManyToCount, chances_of
from decklog.domain.chance.formula import MOST_EXPLOSIONS, Die, Formula, Pool, pools_in
from decklog.domain.chance.likelihood import Chances, TableRow
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, read_event
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.narration.corrections import party
from decklog.domain.play import free, free_cards, free_rolls, orders
from decklog.projections.logbook import Logbook


class FreeOdds(NamedTuple):
    """`about` has whatever must be said for the table and the odds to be understood."""

    odds: Chances
    outcome: str
    table: Sequence[TableRow] = ()
    about: Sequence[str] = ()


def free_odds(log: Logbook, seat: str, throw: Entry, others: Sequence[Entry]) -> FreeOdds:
    """`others` are the entries of the throw's order, as far as the seat may read them."""
    rolled, caused = read_event(throw), [read_event(entry) for entry in others]
    assert isinstance(rolled, events.DiceRolled)
    if rolled.deck:
        return _of_a_card(log, throw, rolled)
    earlier = sum(isinstance(each, events.DiceRolled) for each in caused[: others.index(throw)])
    order = orders.recorded_order(log.view(seat, 1).game, getattr(caused[0], "order", {}))
    assert isinstance(order, free.FreeRoll)
    for part in getattr(caused[-1], "parts", ()):
        if (earlier := earlier - part.throws) < 0:
            return _of_a_part(log, seat, part)
    if rolled.rule == free.ROLL and rolled.result:
        if not any(modifier.name for modifier in rolled.modifiers) and not rolled.labels:
            return FreeOdds(*likelihood.dice_odds(rolled))  # This counts any number of dice.
        return _of_totals(free_rolls.formula_of(order), int(rolled.result))
    alone = _of_totals(
        Pool(len(rolled.faces), Die(rolled.sides, rolled.labels)), sum(rolled.values)
    )
    return alone._replace(about=["The roll is unfinished, so the odds are of this throw alone."])


def _of_a_part(log: Logbook, seat: str, part: events.RollPart) -> FreeOdds:
    formula = notation.modified(part.dice, part.modifier)
    about = []
    if part.throws > 1:
        about.append(
            f"The odds are for the whole of {part.dice}, which took {part.throws} throws and came "
            f"to {part.total}. Each throw has its own sheet."
        )
    if any(pool.explodes for pool in pools_in(formula)):
        about.append(f"A die explodes at most {MOST_EXPLOSIONS} times.")
    if not part.table:
        return _of_totals(formula, part.total)._replace(about=about)
    added = read_event(next(log.entries_for(seat, part.entry - 1, part.entry)))
    assert isinstance(added, events.TableSet)
    table = added.table
    assert table is not None
    about.append(
        f"The table is “{table.name}”, as {party(added.by)} set it at entry {part.entry}, "
        f"on {added.time[:10]}."
    )
    hit = random_tables.row_for(table, part.total)
    outcome = random_tables.words_of(table, hit, part.column)
    try:
        chances = random_tables.row_chances(table, formula)
    except TooManyToCount:
        return FreeOdds({}, outcome, about=about)
    rows = [
        TableRow(
            random_tables.totals_of(row),
            random_tables.words_of(table, row, part.column),
            chance,
            int(row is hit),
        )
        for row, chance in zip(table.rows, chances, strict=True)
    ]
    return FreeOdds(likelihood.by_meaning(rows), outcome, rows, about)


def _of_totals(formula: Formula, total: int) -> FreeOdds:
    try:
        chances = chances_of(formula)
    except TooManyToCount:
        return FreeOdds({}, str(total))
    if len(chances) <= likelihood.MOST_OUTCOMES:
        return FreeOdds({str(each): chance for each, chance in chances.items()}, str(total))
    below = sum((chance for each, chance in chances.items() if each < total), Fraction(0))
    return FreeOdds(*likelihood.around(total, below, below + chances.get(total, 0)))


def _of_a_card(log: Logbook, throw: Entry, rolled: events.DiceRolled) -> FreeOdds:
    """It shows no more of the deck than the readers of the die's own lane could know."""
    before = log.view(UMPIRE, throw.n - 1)
    deck = before.shelf.deck(rolled.deck)
    pile = free_cards.known_in(throw.lane, before, before.shelf.pile(rolled.deck))
    cards = pile.unaccounted_for(deck) if deck else []
    rows, first = [], 1
    for card, copies in Counter(cards).items():
        last = first + copies - 1
        faces = f"{first} to {last}" if copies > 1 else str(first)
        rows.append(TableRow(faces, card, Fraction(copies, len(cards)), card == rolled.result))
        first = last + 1
    about = f"The die has a side for each card left in {rolled.deck}, in the deck's listed order."
    if rolled.source == "table":
        about = f"These are the cards that could have been left in {rolled.deck}."
    return FreeOdds(likelihood.by_meaning(rows), rolled.result, rows, [about])
