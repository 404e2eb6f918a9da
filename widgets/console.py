"""The console: every part, around one cursor."""

from decklog.domain.boards.open_table import Point
from decklog.session.session import CampaignLike
from decklog.widgets.briefing import Briefing, Sheets
from decklog.widgets.chart import Chart, unit_at
from decklog.widgets.controls import Displayable, abreast, stacked
from decklog.widgets.cursor import Cursor
from decklog.widgets.diary import Diary
from decklog.widgets.inquiries import Inquiries
from decklog.widgets.notes import Journal
from decklog.widgets.orders import Orders
from decklog.widgets.story import StoryPanel
from decklog.widgets.timeline import Timeline


class Console(Displayable):
    """Every panel, around one cursor. `n` is the entry on show: set it to move the slider."""

    def __init__(self, campaign: CampaignLike, n: int | None = None) -> None:
        self.cursor = cursor = Cursor(campaign, n)
        self.orders = Orders(cursor)
        self.chart = Chart(cursor, self.orders.marks)
        self.chart.board.on_click(self._clicked)
        self.journal = Journal(cursor, drawer=True)
        diary = Diary(cursor, self.journal.open)
        size = {"flex": "2 1 300px", "min_width": "0", "height": "515px", "margin": "0 0 0 8px"}
        beside = stacked(self.orders.widget, diary.widget, **size)
        tops_level = {"flex_flow": "row wrap-reverse", "align_items": "flex-end"}
        table = abreast(self.chart.widget, beside, **tops_level)
        above = (panel(cursor).widget for panel in (Briefing, Timeline))
        below = (panel(cursor).widget for panel in (Inquiries, StoryPanel, Sheets))
        self.widget = stacked(*above, table, *below, self.journal.widget)
        self.widget.add_class("decklog-console")

    @property
    def n(self) -> int:
        return self.cursor.n

    @n.setter
    def n(self, n: int) -> None:
        self.cursor.n = n

    def close(self) -> None:
        self.cursor.close()

    def _clicked(self, at: Point, reach: float) -> None:
        with self.cursor.acting():
            if self.journal.is_open:
                self.journal.form.select(unit_at(self.cursor.moment.scene, at, reach))
            else:
                self.orders.clicked(at, reach)
