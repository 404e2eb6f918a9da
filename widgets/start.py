"""The widgets that choose a campaign: the start page, and a plain menu for notebooks."""

import os
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar, runtime_checkable

import ipywidgets as w

from decklog.console.address import Address
from decklog.console.workspace import Workspace
from decklog.domain.errors import DecklogError
from decklog.domain.words import match_name
from decklog.session.repository import Repository, open_repository
from decklog.session.session import CampaignLike
from decklog.systems import installed
from decklog.widgets.boxes import Words
from decklog.widgets.console import Console
from decklog.widgets.maps import BoardMap
from decklog.widgets.surface import Displayable, Surface

C = TypeVar("C", bound=CampaignLike, covariant=True)


@runtime_checkable
class StoreLike(Protocol[C]):
    """What these widgets need of the public `Store`, whose campaigns are of type `C`."""

    @property
    def _repository(self) -> Repository: ...

    def open(self, name: str, side: str | None = None) -> C: ...


class Start(Displayable):
    """The start page: continue a campaign, start one, join one, or check a friend's export.

    It goes straight to any campaign that `decklog app` or `decklog lab` was given.
    """

    def __init__(self, store: StoreLike[CampaignLike] | None = None) -> None:
        repository = store._repository if store else open_repository(None, None, installed())
        address = Address(campaign=os.environ.get("DECKLOG_CAMPAIGN"))
        self.widget = Surface(Workspace(repository), address, "", BoardMap()).boxed("whole", "tall")


class Library(Displayable, Generic[C]):
    """A menu of a store's campaigns, with a widget for the one that is chosen.

    It opens on the campaign that `decklog lab` was given, or else on the newest.
    """

    def __init__(
        self,
        store: StoreLike[C],
        shows: Callable[[C], Displayable] = Console,
        side: str | None = None,
    ) -> None:
        self._shows = shows
        self._side = side
        self._store = store
        self._shelf = w.VBox()
        self._shown: dict[str, Displayable] = {}
        names = [stored.name for stored in reversed(store._repository.campaigns())]
        self._menu = w.Dropdown(options=names, description="Campaign")
        if wanted := match_name(os.environ.get("DECKLOG_CAMPAIGN", ""), names):
            self._menu.value = wanted
        self._menu.observe(lambda _: self._open(), "value")
        self.widget = w.VBox([self._menu, self._shelf] if names else [self._shelf])
        self._open()

    @property
    def campaign(self) -> C:
        """The campaign that is chosen in the menu."""
        return self._store.open(self._menu.value or "", self._side)

    def _open(self) -> None:
        name = self._menu.value
        if name is None:
            text = "There is no campaign here yet. Start one, and run this cell again."
            self._shelf.children = [Words(text)]
            return
        try:
            self._shown[name] = self._shown.get(name) or self._shows(self.campaign)
            self._shelf.children = [self._shown[name].widget]
        except DecklogError as error:
            self._shelf.children = [Words(str(error))]
