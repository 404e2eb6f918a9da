"""Tells one free order: its dice, its table's row, or its cards."""

from collections.abc import Iterator, Sequence

from decklog.domain.chance.cards import card_name
from decklog.domain.log import events
from decklog.domain.log.lanes import seat_title
from decklog.domain.story.parts import Sentence
from decklog.domain.story.steps import cut
from decklog.domain.story.voice import a_or_some, quoted
from decklog.domain.words import sentence


def free_play(results: Sequence[tuple[int, events.Event]], is_epilogue: bool) -> Iterator[Sentence]:
    """A sentence for each of the order's results. What they were for is said once."""
    purpose = next(filter(None, (getattr(event, "purpose", "") for _, event in results)), "")
    lead = f"{sentence(purpose)} " if purpose else ""
    if is_epilogue:
        lead = f"Epilogue, unwitnessed. {lead}"
    which = "card"
    for run in cut(results, lambda result, run: not _is_unseen(result[1], run[-1][1])):
        event = run[0][1]
        yield Sentence(lead + _in_words(event, which, len(run)), tuple(dict(run)), main=True)
        lead = ""
        if getattr(event, "card", ""):
            which = "next"


def _is_unseen(*dealt: events.Event) -> bool:
    """Cards that the reader cannot name are told together."""
    return all(isinstance(e, events.CardMoved) and e.move == "dealt" and not e.card for e in dealt)


def _in_words(event: events.Event, which: str, cards: int) -> str:
    match event:
        case events.DiceRolled():
            return f"The {'die' if len(event.faces) == 1 else 'dice'} gave {event.result}."
        case events.RollRead(text=""):
            return f"The dice gave {event.parts[0].total}."
        case events.RollRead():
            part = event.parts[0]
            column = f", under {part.column}," if part.column else ""
            return f"The roll on “{part.table}”{column} was {part.total}: {quoted(event.text)}"
        case events.CardDrawn():
            return f"The {which} was the {card_name(event.card)}."
    assert isinstance(event, events.CardMoved)
    who, deck, card = (
        seat_title(event.by),
        event.deck,
        f"“{event.card}”" if event.card else a_or_some(cards, "card"),
    )
    says = f", which says: {quoted(event.text)}" if event.text else "."
    return {
        "drawn": f"The {which} was {card}{says}",
        "dealt": f"{who} drew {card} in secret.",
        "played": f"{who} played {card}{says}",
        "discarded": f"{who} discarded {card}.",
        "put back": f"{who} put {card} back in the deck, unseen.",
        "returned": f"The card {card} went back into the deck.",
        "shuffled": f"The deck “{deck}” was shuffled.",
    }[event.move]
