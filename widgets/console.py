"""The whole console, and each of its parts alone. Parts that share a `Cursor` move together."""

from typing import ClassVar

from decklog.session.session import CampaignLike
from decklog.widgets.cursor import Cursor
from decklog.widgets.surface import Displayable


class Console(Displayable):
    """Every screen of a campaign. `n` is the entry on show: set it to go back to one."""

    def __init__(self, campaign: CampaignLike, n: int | None = None) -> None:
        self.cursor = Cursor(campaign, n)
        self.widget = self.cursor.surface("", with_map=True).boxed("whole", "tall")

    @property
    def n(self) -> int:
        return self.cursor.n

    @n.setter
    def n(self, n: int) -> None:
        self.cursor.n = n

    def close(self) -> None:
        self.cursor.close()


class Part(Displayable):
    """One of the console's panels. Given a campaign in place of a cursor, it stands alone."""

    _panel: ClassVar[str]
    _is_tall: ClassVar[bool] = False

    def __init__(self, source: Cursor | CampaignLike) -> None:
        self.cursor = source if isinstance(source, Cursor) else Cursor(source)
        surface = self.cursor.surface(self._panel, with_map=isinstance(self, Chart))
        self.widget = surface.boxed("part", *(["tall"] if self._is_tall else []))


class Briefing(Part):
    """The state of play, its running clocks, and whose dice are thrown."""

    _panel = "play.briefing"


class Timeline(Part):
    """A slider through the log, its steps, and marks for what mattered."""

    _panel = "replay.timeline"


class Chart(Part):
    """The map at the entry on show, on which units can be clicked."""

    _panel, _is_tall = "play.board", True


class Orders(Part):
    """What to do now, and the orders of the unit that is selected."""

    _panel = "play.desk"


class Diary(Part):
    """The log in plain words, up to the entry on show. It can be searched, and written in."""

    _panel, _is_tall = "log.diary", True


class Journal(Part):
    """The evenings, latest first, under the form for a note."""

    _panel, _is_tall = "journal.page", True


class Inquiries(Part):
    """The dice tray, disputes, the audit and the luck report."""

    _panel, _is_tall = "dice.page", True


class Sheets(Part):
    """The damage charts and record sheets."""

    _panel, _is_tall = "sheets.page", True
