"""Throws, cards, and a player's own tables and decks, in the log's words."""

from decklog.domain.chance.cards import card_name
from decklog.domain.chance.decks import size_of
from decklog.domain.chance.dice import dice_name
from decklog.domain.chance.shelf import Shelf
from decklog.domain.log import events
from decklog.domain.log.lanes import seat_title
from decklog.domain.play import free
from decklog.domain.system import Telling, Weight
from decklog.domain.words import counted, sentence


def chance_text(event: events.Chance) -> str:
    """A throw or a card in words: `Ranging on Maidan: 2d6 shows 3, 4 — hit.`"""
    meaning = event.result
    if isinstance(event, events.CardDrawn):
        shown = f"the {card_name(event.card)}"
        if event.shuffled and event.rule == free.DRAW:
            shown += ", from a freshly shuffled pack"
    elif event.deck and event.source == "table":
        shown = f"a card from {event.deck}"
    elif event.deck:
        shown = f"number {event.faces[0]} of the {event.sides} left in {event.deck}"
    else:
        values = ", ".join(map(str, event.values))
        shown = f"{dice_name(len(event.faces), event.sides, event.labels)} shows {values}"
        shown += "".join(f", {_modifier(modifier)}" for modifier in event.modifiers)
        meaning = "" if meaning == values and len(event.faces) == 1 else meaning
    typed = " (typed in)" if event.source == "table" else ""
    return _ended(f"{_lead(event.purpose)}{shown}{typed}{f' — {meaning}' if meaning else ''}")


def is_whole_result(event: events.Chance) -> bool:
    """Whether it is a free roll or card by itself, with no later entry to give its result."""
    return event.rule == free.DRAW or (event.rule == free.ROLL and bool(event.result))


def result_text(read: events.RollRead) -> str:
    """What a roll came to: `Weather: 8 on weather, with +1 — Fair.`"""
    part = read.parts[0]
    modifier = f", with {part.modifier:+}" if part.modifier else ""
    if not part.table:
        dice = " ".join(part.dice.partition("#")[0].split())
        return f"{_lead(read.purpose)}{dice}{modifier and modifier + ','} comes to {part.total}."
    column = f", under {part.column}" if part.column else ""
    found = f"{part.total} on {part.table}{column}{modifier}"
    return _ended(f"{_lead(read.purpose)}{found} — {read.text or 'nothing'}")


def move_text(moved: events.CardMoved) -> str:
    who, deck = seat_title(moved.by), moved.deck
    card = f"“{moved.card}”" if moved.card else "a card"
    did = {
        "drawn": f"{card} is drawn from {deck}",
        "dealt": f"{who} takes {card} from {deck}, in secret",
        "played": f"{who} plays {card} from {deck}",
        "discarded": f"{who} discards {card} from {deck}",
        "put back": f"{who} puts {card} back into {deck}, in secret",
        "returned": f"{card} goes back into {deck} from the discards",
        "shuffled": f"the deck {deck} is shuffled, with {counted(moved.count, 'discard')} put back",
    }[moved.move]
    text = f" — {moved.text}" if moved.text and moved.move in ("drawn", "dealt", "played") else ""
    told = f"{_lead(moved.purpose)}{did}" if moved.purpose else sentence(did)[:-1]
    is_counted = moved.move in ("drawn", "returned", "shuffled") or not moved.card
    return _ended(told + text) + (f" That leaves {moved.left:,} to draw." if is_counted else "")


def shelving(before: Shelf, event: events.Shelved) -> Telling:
    if isinstance(event, events.TableSet):
        table, what, had = event.table, "table", bool(before.table(event.name))
        size = f"{counted(len(table.rows), 'row')} on {table.dice}" if table else ""
    else:
        what, had = "deck", bool(before.deck(event.name))
        size = counted(size_of(event.deck), "card") if event.deck else ""
    verb = ("changes" if had else "adds") if size else "takes away"
    has = f", which {'now ' if had else ''}has {size}" if size else ""
    return Telling(f"{seat_title(event.by)} {verb} the {what} “{event.name}”{has}.", Weight.NEWS)


def _lead(purpose: str) -> str:
    return f"{purpose} " if purpose.endswith(("?", "!", ".")) else f"{purpose}: "


def _ended(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _modifier(modifier: events.Modifier) -> str:
    if not modifier.name:
        return f"with {modifier.value:+}"
    return f"{modifier.value:+} {modifier.name}" if modifier.value else modifier.name
