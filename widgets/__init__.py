"""The notebook front end. It holds no rules, and reads campaigns only through their handles."""

from decklog.arguments import check_methods as _check_methods
from decklog.widgets.briefing import Briefing
from decklog.widgets.chart import Chart
from decklog.widgets.console import Console
from decklog.widgets.cursor import Cursor
from decklog.widgets.diary import Diary
from decklog.widgets.inquiries import Inquiries
from decklog.widgets.journal import Journal
from decklog.widgets.library import Library
from decklog.widgets.orders import Orders
from decklog.widgets.planner import Planner
from decklog.widgets.sheets import Sheets
from decklog.widgets.sides import Sides
from decklog.widgets.start import Start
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
