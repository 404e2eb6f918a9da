"""Uses the console as its script does, but with no browser."""

import json
from pathlib import Path
from uuid import uuid4

from bs4 import BeautifulSoup

from decklog.console.address import Address
from decklog.console.console import draw_picture, respond
from decklog.console.messages import MapOnShow, Request, Upload
from decklog.console.workspace import Workspace

HOSTILE = '<img src=x onerror=alert(1)> "costs" $5 and {{ 6 }}'


class Visitor:
    """`page` is the screen on show, and `reply` is all that came with it."""

    def __init__(self, store, campaign=None, seat=None, **parts):
        self.workspace, self.head, self.drafts = Workspace(store._repository), 0, {}
        self.files, self.download, self._map = {}, None, MapOnShow()
        self.go(Address(campaign=campaign, seat=seat, **parts))

    def go(self, address=None, **parts):
        """Goes to an address, or changes parts of this one. With neither it is a live update."""
        self.address = Address.parse(str(address or self.address)).but(**parts)
        return self._send()

    def act(self, act, values=None, *, files=None, key=None):
        return self._send(files, act=act, values=values or {}, key=key or uuid4().hex)

    def press(self, label, typed=None, *, files=None, key=None):
        """Presses a button or follows a link. `typed` is put in the fields of its form."""
        source = self.find(label)
        if source.name == "a":
            return self.go(source["href"])
        form = None if source.has_attr("data-alone") else source.find_parent("form")
        shown = _values_of(form) if form else {}
        values = shown | (typed or {}) | json.loads(source.get("data-values", "{}"))
        return self.act(source["data-act"], values, files=files, key=key)

    def click(self, at, on="", dragged=""):
        """Clicks the map at a point of the scene, over any unit."""
        values = {"x": at[0], "y": at[1], "on": on, "dragged": dragged}
        return self.act(self.reply.map.click, values)

    def type(self, values):
        """Changes fields of the form that the screen is drawn from."""
        name = self.page.select_one("form[data-live]")["data-draft"]
        self.drafts[name] = self.drafts.get(name, {}) | values
        return self._send()

    def find(self, label):
        self._open_menu()
        every = self.page.select("button, a")
        named = [each for each in every if label in (_words(each), each.get("aria-label"))]
        assert named, f"There is no {label!r} among {self.labels}"
        return named[0]

    @property
    def labels(self):
        self._open_menu()
        return [_words(each) for each in self.page.select("button, a")]

    @property
    def text(self):
        return _words(self.page)

    def words(self, selector):
        return [_words(each) for each in self.page.select(selector)]

    def later(self, panel):
        """Fetches every slow panel of that name that the screen has."""
        found = []
        for each in self.page.select(f'[data-later="{panel}"]'):
            request = Request(
                each.get("data-address", str(self.address)), panel, drafts=self.drafts
            )
            found.append(respond(self.workspace, request)[0].html)
        assert found
        return BeautifulSoup("".join(found), "html.parser")

    def filled(self, panels="[data-later]"):
        """Puts each slow panel in its place, so that its buttons can be pressed."""
        for each in self.page.select(panels):
            address = each.get("data-address", str(self.address))
            reply, _ = respond(
                self.workspace, Request(address, each["data-later"], drafts=self.drafts)
            )
            each.clear()
            each.append(BeautifulSoup(reply.html, "html.parser"))
        return self

    def _open_menu(self):
        self.filled('[data-later="prompt.menu"]:has(> .waiting)')

    def picture(self, image):
        return draw_picture(self.workspace, Address.parse(image["data-picture"]))

    def _send(self, files=None, **asked):
        chosen = (self.files | (files or {})).items()
        uploads = {field: [Upload(Path(p).name, Path(p)) for p in paths] for field, paths in chosen}
        request = Request(
            str(self.address), seen=self.head, drafts=self.drafts, map=self._map, **asked
        )
        reply, self.download = respond(self.workspace, request, uploads)
        self.address, self.head = Address.parse(reply.address), reply.head
        if reply.map and not reply.map.pixels:
            self._map = MapOnShow(reply.map.width, reply.map.height, 1_000)
            again = Request(reply.address, drafts=self.drafts, map=self._map)
            reply = reply.but(map=respond(self.workspace, again, uploads)[0].map)
        self.reply, self.page = reply, BeautifulSoup(reply.html, "html.parser")
        return reply


def _words(element):
    return " ".join(element.get_text(" ").split())


def _values_of(form):
    values = {}
    for field in form.select("[name]:not([type=file])"):
        name, kind, is_on = field["name"], field.get("type"), field.has_attr("checked")
        if name.endswith("[]"):
            values.setdefault(name[:-2], []).extend([field["value"]] if is_on else [])
        elif kind == "checkbox":
            values[name] = is_on
        elif field.name == "select":
            option = field.select_one("[selected]") or field.select_one("option")
            values[name] = option.get("value", option.text) if option else ""
        elif field.name == "textarea":
            values[name] = field.text
        elif kind != "radio" or is_on:
            values[name] = field.get("value", "")
    return values
