"""A menu of a store's campaigns, with a widget for the one that is chosen."""

import os
from collections.abc import Callable

import ipywidgets as w

from decklog.api.campaign import Campaign
from decklog.api.store import Store
from decklog.domain.errors import DecklogError
from decklog.domain.words import match_name
from decklog.widgets.console import Console
from decklog.widgets.controls import paragraphs
from decklog.widgets.shown import Shown
from decklog.widgets.surface import Surface


class Library(Shown):
    """It opens on the campaign that `decklog lab` was given, or else on the newest."""

    def __init__(
        self,
        store: Store,
        shows: Callable[[Campaign], Shown] = Console,
        side: str | None = None,
    ) -> None:
        self._shows = shows
        self._side = side
        self._store = store
        self._shelf = w.VBox()
        self._shown: dict[str, Shown] = {}
        names = [stored.name for stored in reversed(store.campaigns())]
        self._menu = w.Dropdown(options=names, description="Campaign")
        self._menu.value = (
            match_name(os.environ.get("DECKLOG_CAMPAIGN", ""), names) or self._menu.value
        )
        self._menu.observe(lambda _: self._open(), "value")
        self.widget = w.VBox([self._menu, self._shelf] if names else [self._shelf])
        self._open()

    @property
    def campaign(self) -> Campaign:
        """The one that is chosen in the menu."""
        return self._store.open(self._menu.value or "", self._side)

    def _open(self) -> None:
        name = self._menu.value
        if name is None:
            text = "There is no campaign here yet. Start one, and run this cell again."
            self._shelf.children = [Surface(html=paragraphs(text))]
            return
        try:
            self._shown[name] = self._shown.get(name) or self._shows(self.campaign)
            self._shelf.children = [self._shown[name].widget]
        except DecklogError as error:
            self._shelf.children = [Surface(html=paragraphs(str(error)))]
