"""Telling a player which orders are open."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from decklog.domain.errors import DecklogError
from decklog.domain.system import Offer, Order


def offer(example: Order, /, **choices: Sequence[object]) -> Offer:
    """Its text is the docstring of the order's class."""
    return Offer(example, example.__doc__ or "", choices)


def allowed_by(check: Callable[[Order], object], offers: Iterable[Offer]) -> Iterator[Offer]:
    """Those whose example the check does not refuse."""
    for each in offers:
        with suppress(DecklogError):
            check(each.order)
            yield each
