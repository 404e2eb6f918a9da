"""What came of a battle under other rules, for a side that has given no order since."""

from collections.abc import Iterator
from itertools import islice

from decklog.domain.campaign import CampaignState
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.map_input import UnitCard
from decklog.domain.narration.reading import worth_reading
from decklog.domain.system import Weight
from decklog.projections.logbook import Logbook

_PAGE = 25
_FURTHEST_BACK = 200
_MOST_SENTENCES = 8


def last_battle(log: Logbook, seat: str, view: CampaignState) -> UnitCard:
    """The first news that followed the battle's end, or nothing if that is no longer fresh."""
    if view.game.battle or not (ended := _ended_at(log, seat, view)):
        return ()
    lines = worth_reading(log.lines(seat, ended + 1, min(ended + _PAGE, view.head)))
    news = next((line.text for line in lines if line.weight is Weight.NEWS), "")
    sentences = news.splitlines()
    if sentences[_MOST_SENTENCES:]:
        sentences[1:] = ["The log has the losses."]
    return [("", sentence) for sentence in sentences]


def _ended_at(log: Logbook, seat: str, view: CampaignState) -> int:
    for entry in islice(_backwards(log, seat, view.head), _FURTHEST_BACK):
        if entry.is_sealed or view.is_undone(entry.n):
            continue
        match view.read(entry):
            case events.BattleEnded():
                return entry.n
            case events.OrderGiven(by=by, automaton=False) if by == seat or seat not in view.sides:
                break
    return 0


def _backwards(log: Logbook, seat: str, head: int) -> Iterator[Entry]:
    """Entry 1 is left out, since it may be very long."""
    for last in range(head, 1, -_PAGE):
        yield from reversed([*log.entries_for(seat, max(last - _PAGE, 1), last)])
