"""The notebook front end. It shows the screens of `decklog.console`, with ipyleaflet's map."""

from decklog.arguments import check_methods as _check_methods
from decklog.widgets.console import (
    Briefing,
    Chart,
    Console,
    Diary,
    Inquiries,
    Journal,
    Orders,
    Sheets,
    Timeline,
)
from decklog.widgets.cursor import Cursor
from decklog.widgets.planner import Planner
from decklog.widgets.sides import Sides
from decklog.widgets.start import Library, Start

__all__ = [
    "Briefing",
    "Chart",
    "Console",
    "Cursor",
    "Diary",
    "Inquiries",
    "Journal",
    "Library",
    "Orders",
    "Planner",
    "Sheets",
    "Sides",
    "Start",
    "Timeline",
]

for _name in __all__:
    _check_methods(globals()[_name], constructor=True)
