"""The notebook front end. It holds no rules, and works on campaigns through `decklog.session`."""

from decklog.arguments import check_methods as _check_methods
from decklog.widgets.briefing import Briefing, Sheets
from decklog.widgets.chart import Chart
from decklog.widgets.console import Console
from decklog.widgets.cursor import Cursor
from decklog.widgets.diary import Diary
from decklog.widgets.inquiries import Inquiries
from decklog.widgets.notes import Journal
from decklog.widgets.orders import Orders
from decklog.widgets.planner import Planner
from decklog.widgets.sides import Sides
from decklog.widgets.start import Library, Start
from decklog.widgets.timeline import Timeline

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
