"""The notebook's widgets without a browser: messages are sent to them as the script would."""

import base64
import gc
import json
import queue

import ipywidgets
import pytest

from decklog import widgets
from decklog.widgets import Console, Cursor, Library, Start
from decklog.widgets.surface import PIECE, Surface

PARTS = ["Briefing", "Timeline", "Chart", "Orders", "Diary", "Journal", "Inquiries", "Sheets"]


def within(widget):
    yield widget
    for child in (*getattr(widget, "children", ()), *getattr(widget, "layers", ())):
        yield from within(child)


def surface_of(shown):
    return next(each for each in within(shown.widget) if isinstance(each, Surface))


def tell(shown, buffers=(), **message):
    """Sends one message. Returns its answer, with the bytes that came before it."""
    surface, answers, pieces = surface_of(shown), queue.Queue(), []
    surface.send = lambda answer, buffers=(): answers.put((answer, buffers))
    surface._handle_custom_msg({"id": "one", **message}, list(buffers))
    while (heard := answers.get(timeout=60))[0].get("more"):
        pieces += heard[1]
    assert all(len(piece) <= PIECE for piece in pieces)
    return heard[0], b"".join(pieces)


def ask(shown, **request):
    surface = surface_of(shown)
    request = {"address": surface.address, "panel": surface.panel, **request}
    return json.loads(tell(shown, do="request", request=request)[0]["reply"])


def all_that_is_sent(shown):
    """The screen, the units and the board, as the browser is given them."""
    view = ask(shown)["map"]
    reply = ask(shown, map={"width": view["width"], "height": view["height"], "pixels": 900})
    (url,) = (each.url for each in within(shown.widget) if hasattr(each, "url"))
    return json.dumps(reply) + base64.b64decode(url.partition(",")[2]).decode()


@pytest.mark.parametrize("part", PARTS)
def test_each_part_stands_alone(store, part):
    shown = getattr(widgets, part)(store.new("coronel", "game"))
    assert "application/vnd.jupyter.widget-view+json" in shown._repr_mimebundle_()
    assert surface_of(shown).first.strip()
    assert "callout bad" not in surface_of(shown).first


def test_parts_that_share_a_cursor_move_together(store):
    game = store.new("coronel", "game", seed=1)
    game.play(orders=20)
    cursor = Cursor(game)
    timeline, briefing = widgets.Timeline(cursor), widgets.Briefing(cursor)
    assert game.at(5).situation != game.at().situation
    cursor.n = 5
    assert game.at(5).situation in ask(briefing)["html"]
    surface_of(timeline).address = surface_of(timeline).address.replace("n=5", "n=9")
    assert (cursor.n, surface_of(briefing).address) == (9, surface_of(timeline).address)
    cursor.n = game.head
    game.note("Later")
    assert cursor.n == game.head


def test_two_hundred_steps_make_no_new_widget(store):
    game = store.new("dogger-bank", "game", seed=1)
    game.play(orders=60)
    console = Console(game, 1)
    gc.collect()
    before = len(ipywidgets.widgets.widget._instances)
    for n in range(2, 202):
        console.n = n
    assert console.n == 201
    assert len(ipywidgets.widgets.widget._instances) == before


def test_a_sides_widgets_hold_no_secret_of_the_other(secretive):
    red, blue, _ = secretive
    red.note("Strike at dawn", private=True)
    red.order("place", counter="Lurker", at="C3", hidden=True)
    red.roll("2d6", "Does the spy talk?", secret=True)
    secrets = ("Strike at dawn", "Lurker", "Does the spy talk?")
    assert all(secret in all_that_is_sent(Console(red)) for secret in secrets)
    console = Console(blue)
    for n in range(1, blue.head + 1):
        console.n = n
        assert not any(secret in all_that_is_sent(console) for secret in secrets)


def test_files_go_both_ways_in_pieces(store, elsewhere):
    game = elsewhere.new("journal", "long")
    for _ in range(12):
        game.note("All quiet. " * 9_000)
    export, start = game.export("long.jsonl").read_bytes(), Start(store)
    assert len(export) > PIECE
    tell(start, do="begin", field="export", name="long.jsonl")
    for at in range(0, len(export), PIECE):
        tell(start, [memoryview(export[at : at + PIECE])], do="add")
    assert "passed its audit" in ask(start, act="start.import_log")["notice"]
    answer, backup = tell(start, do="request", request={"act": "start.back_up"})
    assert answer["name"].endswith(".backup")
    assert backup.startswith(b"decklog-backup-1")


def test_a_wait_ends_when_the_log_grows(store):
    game = store.new("journal", "game")
    console, seen = Console(game), game.head
    game.note("Dawn")
    answer, _ = tell(console, do="wait", address=surface_of(console).address, head=seen)
    assert answer["beat"]["head"] == game.head


def test_a_message_that_fails_is_still_answered(store):
    answer, _ = tell(Start(store), do="picture", address="?picture=start.nothing")
    assert answer["refusal"] == 'The console has no picture called "start.nothing".'


def test_the_start_page_opens_the_campaign_that_it_was_given(store, monkeypatch):
    store.new("hx84", "Tom & I")
    monkeypatch.setenv("DECKLOG_CAMPAIGN", "Tom & I")
    assert "seat=allies" in ask(Start(store))["address"]


def test_the_library_opens_on_the_newest_campaign(store):
    for name in ("older", "newer"):
        store.new("journal", name)
    assert Library(store).campaign.name == "newer"


def test_a_campaign_shows_as_a_widget_with_a_still_picture_to_fall_back_on(store):
    bundle = store.new("hx84", "hx")._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert "<svg" in bundle["text/html"]
