"""The start page: continue a campaign, start one, join one, or check a friend's export."""

import os

import ipywidgets as w

from decklog.api.campaign import Campaign
from decklog.api.store import Store, Stored, connect
from decklog.domain.errors import BadInput, DecklogError
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.words import listed, side_title
from decklog.render.text import escaped
from decklog.widgets.checking import Checking
from decklog.widgets.console import Console
from decklog.widgets.controls import button, entry, paragraphs, row
from decklog.widgets.setting_up import SettingUp
from decklog.widgets.shown import Shown
from decklog.widgets.surface import Surface, Values


class Start(Shown):
    """It goes straight to any campaign that `decklog app` or `decklog lab` was given."""

    def __init__(self, store: Store | None = None) -> None:
        self._store = store or connect()
        self._joined: dict[tuple[str, str], Store] = {}
        self._listed: list[tuple[Store, str]] = []
        self._not_joined = Surface()
        self.console: Console | None = None
        self._list, self._back = (
            Surface(self._act),
            Surface(self._act, button("back", "← Campaigns")),
        )
        invitation = entry("address", "Server", hint="https://") + entry(
            "token", "Token", kind="password"
        )
        join = "<h3>Join by invitation</h3>" + row(invitation, button("join", "Join"))
        self._setting_up = SettingUp(self._store, self._open)
        self._checking = Checking()
        self._page = [
            self._list,
            Surface(html="<h3>Start a campaign</h3>"),
            self._setting_up.widget,
            Surface(self._act, join),
            self._not_joined,
            Surface(html="<h3>Check a friend's export</h3>"),
            self._checking.widget,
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
                case ["join"]:
                    self._join(values["address"].strip(), values["token"].strip())
                case _:
                    self._show_list("")
        except DecklogError as error:
            if act == "join":
                self._not_joined.html = paragraphs(str(error), kind="refused")
            else:
                self._show_list(str(error))

    def _join(self, address: str, token: str) -> None:
        if not address.startswith(("https://", "http://")):
            raise BadInput("A server's address starts with https://.")
        served = connect(address, token)
        names = [each.name for each in served.campaigns()]
        self._joined[address, token], self._not_joined.html = served, ""
        if len(names) == 1:
            self._open(served.open(names[0]))
        else:
            self._show_list("")

    def _open(self, campaign: Campaign) -> None:
        self.console = Console(campaign)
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
        table = (
            f"<table>{rows}</table>"
            if rows
            else paragraphs("There is no campaign here yet.", kind="faint")
        )
        self._list.html = (
            f"<h2>Decklog</h2>{paragraphs(refusal, kind='refused')}<h3>Continue</h3>{table}"
        )
        self.widget.children = self._page

    def _rows(self, store: Store) -> str:
        rows = []
        for number, each in enumerate(store.campaigns()[::-1], len(self._listed)):
            self._listed.append((store, each.name))
            seats = (*each.sides, UMPIRE) if each.sides else ()
            buttons = "".join(
                button(f"open {number} {seat}", f"as {side_title(seat)}") for seat in seats
            )
            played = f"last played {each.played}" * bool(each.played)
            texts = (each.name, each.title, _standing(each), played)
            cells = "".join(f"<td>{escaped(text)}</td>" for text in texts)
            rows.append(f"<tr>{cells}<td>{buttons or button(f'open {number}', 'Open')}</td></tr>")
        return "".join(rows)


def _standing(campaign: Stored) -> str:
    if campaign.finished:
        return "ended"
    return f"{listed(map(side_title, campaign.to_move), 'or')} to act" if campaign.to_move else ""
