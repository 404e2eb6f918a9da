"""The widgets that choose a campaign: the start page, and a plain menu for notebooks."""

import os
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar, runtime_checkable

import ipywidgets as w

from decklog.domain.errors import BadInput, DecklogError
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.words import listed, match_name, side_title
from decklog.render.text import escaped
from decklog.session.repository import Repository, open_repository
from decklog.session.session import CampaignLike, Session, Stored
from decklog.systems import installed
from decklog.widgets.console import Console
from decklog.widgets.controls import Displayable, Surface, Values, button, entry, paragraphs, row
from decklog.widgets.new_campaign import NewCampaignForm
from decklog.widgets.proof import ExportChecker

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
        self._store = store._repository if store else open_repository(None, None, installed())
        self._joined: dict[tuple[str, str], Repository] = {}
        self._listed: list[tuple[Repository, str]] = []
        self._not_joined = Surface()
        self.console: Console | None = None
        self._list = Surface(self._act)
        self._back = Surface(self._act, button("back", "← Campaigns"))
        invitation = entry("address", "Server", hint="https://")
        invitation += entry("token", "Token", kind="password")
        join = "<h3>Join by invitation</h3>" + row(invitation, button("join", "Join"))
        self._checker = ExportChecker()
        self._page = [
            self._list,
            Surface(html="<h3>Start a campaign</h3>"),
            NewCampaignForm(self._store, self._open).widget,
            Surface(self._join, join),
            self._not_joined,
            Surface(html="<h3>Check a friend's export</h3>"),
            self._checker.widget,
        ]
        self.widget = w.VBox()
        self.widget.add_class("decklog-console")
        wanted = os.environ.get("DECKLOG_CAMPAIGN")
        self._act("named" if wanted else "back", {"name": wanted})

    def _act(self, act: str, values: Values) -> None:
        try:
            match act.split():
                case ["open", number, *side]:
                    store, name = self._listed[int(number)]
                    self._open(store.open(name, *side))
                case ["named"]:
                    self._open(self._store.open(values["name"]))
                case _:
                    self._show_list("")
        except DecklogError as error:
            self._show_list(str(error))

    def _join(self, act: str, values: Values) -> None:
        address, token = values["address"].strip(), values["token"].strip()
        with self._not_joined.showing_refusals():
            if not address.startswith(("https://", "http://")):
                raise BadInput("A server's address starts with https://.")
            served = open_repository(address, token, installed())
            names = [each.name for each in served.campaigns()]
            self._joined[address, token], self._not_joined.html = served, ""
            if len(names) == 1:
                self._open(served.open(names[0]))
            else:
                self._show_list("")

    def _open(self, session: Session) -> None:
        self.console = Console(session)
        self.widget.children = [self._back, self.console.widget]

    def _show_list(self, refusal: str) -> None:
        if self.console:
            self.console.close()
        rows, self._listed = "", []
        for store in (*self._joined.values(), self._store):
            try:
                rows += self._rows(store)
            except DecklogError as error:
                refusal = refusal or str(error)
        head = f"<h2>Decklog</h2>{paragraphs(refusal, kind='refused')}<h3>Continue</h3>"
        nothing = paragraphs("There is no campaign here yet.", kind="faint")
        self._list.html = head + (f"<table>{rows}</table>" if rows else nothing)
        self.widget.children = self._page

    def _rows(self, store: Repository) -> str:
        rows = []
        for number, each in enumerate(store.campaigns()[::-1], len(self._listed)):
            self._listed.append((store, each.name))
            seats = (*each.sides, UMPIRE) if each.sides else ()
            buttons = "".join(
                button(f"open {number} {seat}", f"as {side_title(seat)}") for seat in seats
            )
            played = f"last played {each.played}" if each.played else ""
            texts = (each.name, each.title, _standing(each), played)
            cells = "".join(f"<td>{escaped(text)}</td>" for text in texts)
            rows.append(f"<tr>{cells}<td>{buttons or button(f'open {number}', 'Open')}</td></tr>")
        return "".join(rows)


def _standing(campaign: Stored) -> str:
    if campaign.finished:
        return "ended"
    return f"{listed(map(side_title, campaign.to_move), 'or')} to act" if campaign.to_move else ""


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
            self._shelf.children = [Surface(html=paragraphs(text))]
            return
        try:
            self._shown[name] = self._shown.get(name) or self._shows(self.campaign)
            self._shelf.children = [self._shown[name].widget]
        except DecklogError as error:
            self._shelf.children = [Surface(html=paragraphs(str(error)))]
