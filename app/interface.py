"""What `decklog` exports. docs/reference.md says what is promised of each name."""

from collections.abc import Callable
from typing import Any, TypeVar

from decklog.analysis.results import Presentable
from decklog.api.campaign import Campaign
from decklog.api.store import Store, compare, connect, read
from decklog.api.witness import Witness
from decklog.arguments import check_methods, checked
from decklog.audit import Audit, Problem
from decklog.domain.errors import (
    Advice,
    BadInput,
    DecklogError,
    NotFound,
    OutOfDate,
    Refused,
    StoreError,
    Unreachable,
)
from decklog.importers.bundled import bundled as scenarios
from decklog.session.exports import verify
from decklog.session.moment import Moment
from decklog.session.scenarios import ask, odds
from decklog.session.session import Drawn, Rolled, Written
from decklog.session.shelf import decks, tables
from decklog.session.what_if import forecast
from decklog.story.story import Story

__all__ = [
    "Advice",
    "Audit",
    "BadInput",
    "Campaign",
    "DecklogError",
    "Drawn",
    "Moment",
    "NotFound",
    "OutOfDate",
    "Problem",
    "Refused",
    "Rolled",
    "Store",
    "StoreError",
    "Unreachable",
    "Written",
    "ask",
    "compare",
    "connect",
    "decks",
    "forecast",
    "odds",
    "read",
    "scenarios",
    "tables",
    "verify",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _exported(function: _Function) -> _Function:
    function = checked(function)
    function.__module__ = "decklog"  # This is where pickle must look for it.
    return function


# The checks are added here, because the command line and the server have no need of them.
ask = _exported(ask)
compare = _exported(compare)
connect = _exported(connect)
decks = _exported(decks)
forecast = _exported(forecast)
odds = _exported(odds)
read = _exported(read)
tables = _exported(tables)
verify = _exported(verify)
for _class in (Store, Campaign, Moment, Witness, Presentable, Story):
    check_methods(_class)
