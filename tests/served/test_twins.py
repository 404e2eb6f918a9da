"""Two campaigns that differ only in one side's secrets look alike from every other seat.

Every page that a link leads to is fetched, with each of its slow panels, its pictures and its map.
"""

import re
from html import unescape

import msgspec
import pytest

import decklog
from decklog.console.address import Address
from decklog.console.console import draw_picture, respond
from decklog.console.messages import MapOnShow, Request
from decklog.console.workspace import Pool
from decklog.server.guests import GuestWorkspace, holders
from decklog.server.service import ServerService

_VARYING = re.compile(
    r"\d{4}-\d\d-\d\d[T ][\d:]+Z?|\d\d:\d\d(:\d\d)?|\b[0-9a-f]{8,}(-[0-9a-f]{4,})*\b"
)
"""Times, hashes and ids, which differ between any two campaigns."""
_LINK = re.compile(r'href="(\?[^"]*campaign=[^"]*)"')
_LATER = re.compile(r'data-later="([^"]+)" data-version="[^"]*"(?: data-address="([^"]+)")?')
_PICTURE = re.compile(r'data-picture="([^"]+)"')
_ALIKE = 2
"""Of the pages that differ only in a number or a unit, so many are fetched."""


def fog(store, twin):
    red = store.new("journal", "game", seed=1, settings={"sides": "red,blue"}, side="red")
    red.order("place", counter=("Lurker", "Ambush")[twin], at=("C3", "H7")[twin], hidden=True)
    red.note(("Strike at dawn", "Run at dusk")[twin], private=True)
    red.roll(("2d6", "d20")[twin], ("Spies", "Poison")[twin], secret=True)
    red.seen_by("blue").order("place", counter="Scout", at="A1")
    red.seen_by("blue").roll("d6", "Fog")
    return "red", "blue"


def night(store, twin):
    ijn = store.new("guadalcanal", "game", seed=1, side="ijn")
    ijn.order("plot", at=("2325", "1010")[twin], turn=(3, 5)[twin])
    ijn.order("done")
    return "ijn", "usn"


def wolves(store, twin):
    axis = store.new("western-approaches", "game", seed=1, side="axis")
    axis.order(axis.orders()[0].order)
    hide = next(offer for offer in axis.orders() if offer.order.kind == "hide")
    axis.order(hide.order.but(card="AB"[twin]))
    return "axis", "allies"


def war(store, twin):
    red = store.new("blank", "game", seed=1, side="red")
    march = next(offer for offer in red.orders() if offer.order.kind == "march")
    red.order(march.order.but(to=march.choices["to"][twin]))
    red.order("done")
    return "red", "blue"


def everything_seen(store, seat, *, follow=True):
    """What the holder of a seat's link is sent, by the request for it."""
    service, token = ServerService(store), store.open("game").invite(seat, "Ann")
    workspace = GuestWorkspace(
        service, Pool(), [*holders(service, [token]).values()], "https://club"
    )
    last = store.open("game").head
    sheets = [f"?campaign=game&screen=dice&explain={n}" for n in range(max(last - 7, 1), last + 1)]
    seen, kinds, todo = (
        {},
        [],
        [("?campaign=game", ""), *((each, "") for each in ("?", *sheets) if follow)],
    )
    while todo:
        if (asked := todo.pop(0)) in seen:
            continue
        reply, _ = respond(workspace, Request(*asked))
        if reply.map:
            reply, _ = respond(
                workspace, Request(*asked, map=MapOnShow(reply.map.width, reply.map.height, 900))
            )
        assert "That cannot be shown" not in reply.html
        seen[asked] = _VARYING.sub("", msgspec.json.encode(reply).decode())
        for panel, address in _LATER.findall(reply.html):
            todo.append((unescape(address) or reply.address, panel))
        for address in map(unescape, _PICTURE.findall(reply.html)):
            seen[address] = draw_picture(workspace, Address.parse(address)).contents.decode()
        for address in map(unescape, _LINK.findall(reply.html) if follow else ()):
            kind = re.sub(
                r"(\b(?:n|explain|unit|order|audited|edit)=)[^&]*|&(tray|dice)=\w+", r"\1", address
            )
            if (address, "") not in (*seen, *todo) and kinds.count(kind) < _ALIKE:
                kinds.append(kind)
                todo.append((address, ""))
    return seen


@pytest.mark.parametrize("play", [fog, night, wolves, war])
def test_twins_look_alike_from_every_other_seat(tmp_path, play):
    with decklog.connect(tmp_path / "one.db") as one, decklog.connect(tmp_path / "two.db") as two:
        (keeper, other), _ = play(one, 0), play(two, 1)
        for seat in (other, "spectator"):
            first, second = (everything_seen(store, seat) for store in (one, two))
            assert len(first) > 30
            assert [
                asked for asked in first | second if first.get(asked) != second.get(asked)
            ] == []
        assert everything_seen(one, keeper, follow=False) != everything_seen(
            two, keeper, follow=False
        )
