"""What must hold for a journal to be playable."""

from collections.abc import Iterator

from decklog.domain.systems.journal.map import can_be_drawn
from decklog.domain.systems.journal.model import State


def faults(state: State) -> Iterator[str]:
    for counter in state.counters:
        if counter.hidden and not counter.side:
            yield f"{counter.name} is hidden, so it needs a side, which can see it."
        if not can_be_drawn(counter.at):
            yield f'{counter.name} must be on a square, written as in C4, not "{counter.at}".'
