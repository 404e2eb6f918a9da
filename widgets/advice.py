"""Advice comes as a warning, which a page must catch if its reader is to see it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from decklog.domain.errors import Advice


@contextmanager
def collected_advice() -> Iterator[list[str]]:
    """The list is filled when the block ends."""
    advice: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Advice)
        yield advice
    advice += (str(each.message) for each in caught if each.category is Advice)
