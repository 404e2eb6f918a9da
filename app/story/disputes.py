"""A dispute is told with its ruling, beside the play that it is about."""

from collections.abc import Iterator

from decklog.domain.log.events import DisputeRaised, DisputeRuled
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.corrections import party
from decklog.domain.story.parts import Passage, Sentence
from decklog.domain.story.voice import quoted
from decklog.domain.words import shortened
from decklog.story.reading import Reading

_SUBJECTS = {"dice.rolled": "A throw", "card.drawn": "A card", "order.given": "An order"}
_WRITINGS = {"note": "A note", "photograph": "A photograph", "passage": "An edit of the story"}
"""These may since have been changed, withdrawn or hidden, so they are neither quoted nor cited."""
_LONGEST_QUOTATION = 500
"""One entry can be disputed many times. The report's appendix has all of its words, once."""


def disputes(reading: Reading) -> Iterator[Passage]:
    rulings = {e.dispute: (n, e) for n, e in reading.asides if isinstance(e, DisputeRuled)}
    for n, raised in reading.asides:
        if isinstance(raised, DisputeRaised):
            whose = f" by {party(raised.by)}" * (raised.by != PLAYER)
            objection = Sentence(f"The grounds given{whose}: {quoted(raised.text)}", (n,))
            end = (
                _ruling(*rulings[n])
                if n in rulings
                else Sentence("There has been no ruling.", (n,))
            )
            told = (_subject(reading, n, raised.entry), objection, end)
            yield Passage(raised.entry, told, aside=True)


def _subject(reading: Reading, n: int, entry: int) -> Sentence:
    line = reading.line(entry)
    if line is None:
        return Sentence(f"Entry {entry}, a secret one, was disputed.", (n,))
    if writing := _WRITINGS.get(line.kind.partition(".")[0]):
        return Sentence(f"{writing}, entry {entry}, was disputed.", (n,))
    what = f"{_SUBJECTS[line.kind]}, entry {entry}," if line.kind in _SUBJECTS else f"Entry {entry}"
    undone = ", and no longer stands" * line.undone
    words = quoted(shortened(line.text, _LONGEST_QUOTATION))
    return Sentence(f"{what} was disputed{undone}: {words}", (entry, n))


def _ruling(n: int, ruled: DisputeRuled) -> Sentence:
    verdict = "upheld" if ruled.upheld else "dismissed"
    by = f" by {party(ruled.by)}" * (ruled.by != PLAYER)
    return Sentence(f"The dispute was {verdict}{by}: {quoted(ruled.text)}", (n,))
