"""What `decklog` exports. docs/reference.md says what is promised of each name."""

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
from decklog.handle.campaign import Campaign
from decklog.handle.enquiries import ask
from decklog.handle.moment import Moment
from decklog.handle.odds import odds
from decklog.handle.results import Drawn, Rolled, Written
from decklog.handle.store import Store, compare, connect, read, verify
from decklog.handle.supposing import forecast
from decklog.intake.finding import bundled as scenarios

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
    "forecast",
    "odds",
    "read",
    "scenarios",
    "verify",
]
