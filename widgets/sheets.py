"""The damage charts and record sheets, at the entry on show."""

from decklog.api.campaign import Campaign
from decklog.render import html
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.surface import Surface


class Sheets(Part):
    def __init__(self, source: Cursor | Campaign) -> None:
        super().__init__(source)
        self._show(Surface(overflow="auto"))

    def draw(self) -> None:
        tables = map(html.table, self.cursor.moment.sheets)
        self.widget.html = "".join(f'<div class="sheet">{table}</div>' for table in tables)
