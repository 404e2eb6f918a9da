"""The console without a browser: clicks are sent to it as the page would send them."""

import base64
import gc
import random
import re
from contextlib import closing
from datetime import UTC, datetime
from html import unescape
from itertools import pairwise

import ipywidgets
import pytest

import decklog
from decklog import widgets
from decklog.domain.boards.open_table import Point
from decklog.domain.system import OrderField
from decklog.domain.systems.approaches.rules.movement import Helm, Move
from decklog.render import svg
from decklog.session.orders import label_of, point
from decklog.widgets import Console, Library, Start
from decklog.widgets.chart import units_in
from decklog.widgets.controls import Surface
from decklog.widgets.forms import _typed, order_fields, order_from

TYPED = {"notation": "2d6", "purpose": "Fog", "value": "1", "pasted": "Fog", "name": ""}


def within(widget):
    yield widget
    for child in (*getattr(widget, "children", ()), *getattr(widget, "layers", ())):
        yield from within(child)


def sent(shown):
    """All that the browser is told, with the pictures decoded."""
    state = str([widget.get_state() for widget in within(shown.widget)])
    return re.sub(r"base64,([\w+/=]+)", lambda m: base64.b64decode(m[1]).decode(), state)


def buttons(shown):
    surfaces = (widget for widget in within(shown.widget) if isinstance(widget, Surface))
    found = ((s, re.findall(r'data-(?:act|change)="([^"]+)"', s.html)) for s in surfaces)
    return {unescape(act): surface for surface, acts in found for act in acts}


def click(shown, act, **values):
    """Unlike a kernel, this lets an exception out."""
    for handler in buttons(shown)[act]._msg_callbacks.callbacks:
        handler(None, {"act": act, "values": values}, [])


def choose(console, label):
    """Presses the first button for an order whose label begins with these words."""
    click(console, next(a for a in buttons(console) if re.match(rf"choose \S+ {label}", a)))


def opened(campaign, n=None):
    console = Console(campaign, n)
    assert console.cursor.index.caught_up.wait(60)
    return closing(console)


@pytest.mark.parametrize("by", ["entry", "order", "turn", "battle"])
def test_stepping_goes_to_the_end_and_back_by_the_same_stops(store, by):
    hx = store.new("hx84", "hx", seed=3)
    hx.play(orders=30)
    lines = list(hx.log())
    with opened(hx, 1) as console:
        click(console, "by", step=by)
        stops = [1]
        while console.n < hx.head:
            click(console, "on")
            stops.append(console.n)
        for stop in reversed(stops[:-1]):
            click(console, "back")
            assert console.n == stop
    begins = {
        "entry": lambda line, before: True,
        "order": lambda line, before: line.kind == "order.given",
        "turn": lambda line, before: line.turn != before.turn,
        "battle": lambda line, before: line.chapter != before.chapter,
    }[by]
    ends = {before.n for before, line in pairwise(lines) if begins(line, before)}
    assert stops == sorted({1, *ends, hx.head})


def test_two_hundred_steps_make_no_new_widget(store):
    game = store.new("dogger-bank", "game", seed=1)
    game.play(orders=60)
    with opened(game, 1) as console:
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
    with opened(red) as console:
        assert all(secret in sent(console) for secret in secrets)
    with opened(blue) as console:
        click(console, "look", viewpoint="red")
        for n in range(1, blue.head + 1):
            console.n = n
            click(console, "explain")
            assert not any(secret in sent(console) for secret in secrets)
        click(console, "search", words="dawn")
        assert "No entry has those words." in sent(console)


def test_ships_that_have_not_been_sighted_are_not_in_the_widgets(store):
    usn = store.new("guadalcanal", "night", seed=1, side="usn")
    ours = {unit.name for unit in units_in(usn.at().scene)}
    theirs = {unit.name for unit in units_in(usn.seen_by("ijn").at().scene)} - ours
    assert theirs
    with opened(usn) as console:
        pictures = "".join(re.findall(r"<title>.*?</title>", sent(console)))
    assert all(name in pictures for name in ours)
    assert not any(name in pictures for name in theirs)


ONE_OF_EACH_SYSTEM = {each.system: each.name for each in decklog.scenarios()}.values()


@pytest.mark.parametrize("scenario", list(ONE_OF_EACH_SYSTEM))
def test_clicks_at_random_are_obeyed_or_refused_in_words(store, scenario):
    game, chance = store.new(scenario, "game", seed=1, side="umpire"), random.Random(1)
    ending = ("play rest", "choose end ", "choose concede ")
    with opened(game) as console:
        for _ in range(120):
            scene = console.cursor.moment.scene
            places = [unit.at for unit in units_in(scene)] * 3
            places += [Point(chance.randrange(scene.width), chance.randrange(scene.height))] * 9
            acts = [a for a in buttons(console.orders) if not a.startswith(ending)]
            if chance.random() < 0.4 or not acts:
                console._clicked(chance.choice(places), 1)
                continue
            act = "confirm" if "confirm" in acts else chance.choice(acts)
            form = {f"field:{k}": _typed(v) for k, v in console.orders._order.items()}
            form.pop("field:kind", None)
            click(console.orders, act, **form, **TYPED)
            if act == "confirm" and console.cursor.refused:
                click(console.orders, "cancel")
    assert game.head > 20
    assert game.verify().ok


@pytest.mark.parametrize(
    "part", ["Briefing", "Timeline", "Chart", "Orders", "Diary", "Journal", "Inquiries", "Sheets"]
)
def test_each_part_stands_alone(store, part):
    shown = getattr(widgets, part)(store.new("coronel", "game"))
    with closing(shown.cursor):
        assert "application/vnd.jupyter.widget-view+json" in shown._repr_mimebundle_()
        assert any(getattr(widget, "html", "") for widget in within(shown.widget))


def test_the_log_is_searched_and_the_luck_and_forecast_are_shown(store):
    game = store.new("coronel", "game", seed=1)
    game.note("The admiral is uneasy")
    game.play(orders=60)
    with opened(game) as console:
        assert "uneasy</span>" not in sent(console)
        click(console, "search", words="UNEASY admiral")
        assert "uneasy</span>" in sent(console)
        click(console, "luck")
        assert "Luck in Coronel" in sent(console)
        click(console, "forecast", runs="2")
        assert "2 games" in sent(console)
        click(console, "forecast", runs="")
        assert "The number of games is a whole number" in sent(console)


def test_the_start_page_says_why_it_cannot_join(store):
    start = Start(store)
    click(start, "join", address="club.db", token="x")
    assert "address starts with https://" in sent(start)


def test_the_library_opens_on_the_newest_campaign(store):
    for name in ("older", "newer"):
        store.new("journal", name)
    assert Library(store).campaign.name == "newer"


def test_a_campaign_shows_as_a_widget_with_a_still_picture_to_fall_back_on(store):
    bundle = store.new("hx84", "hx")._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert "<svg" in bundle["text/html"]


@pytest.mark.parametrize("sides", ["red,blue", "blue,red", "red,green", "green,red"])
def test_a_side_called_red_is_drawn_red(store, sides):
    red = store.new("journal", "game", settings={"sides": sides}, side="red")
    red.order("place", counter="Ours", at="A1")
    assert [unit.side for unit in units_in(red.at().scene)] == [1]
    chart = widgets.Chart(red)
    with closing(chart.cursor):
        assert f"{svg.specimen(1)} Red" in buttons(chart)["fit"].html


def test_choosing_the_same_order_keeps_the_place_that_was_clicked(store):
    ijn = store.new("guadalcanal", "night", seed=1, side="ijn")
    scene = ijn.at().scene
    at = Point(scene.width * 3 // 4, scene.height // 2)
    meant = point(ijn._session, "", at)
    with opened(ijn) as console:
        console._clicked(at, 1)
        choose(console, "Plot")
        assert f'name="field:at" value="{meant["at"]}"' in sent(console)


def test_with_your_own_dice_one_can_be_retyped_mid_order_and_the_rest_handed_over(store):
    game = store.new("coronel", "game", seed=1, dice="table", side="umpire")
    while not game.waiting:
        game.play(1)
    game.answer(*[6] * game.waiting.count)
    while game.waiting and game.waiting.kind == "choice":
        game.answer(game.waiting.options[0])
    assert game.waiting
    with opened(game) as console:
        click(console, "retype", value=" ".join("1" for _ in game.rolls()[-1].event["faces"]))
        assert set(game.rolls()[-1].event["faces"]) == {1}
        while game.waiting:
            click(console, "answer fair")
        click(console, "rest")
        click(console, "play rest")
    assert game.finished


def explained(campaign, n):
    part = widgets.Inquiries(campaign)
    part.explain(n)
    part.cursor.close()
    return part


def typed_roll(game, face):
    game.roll("d6", "Fog", dice="table")
    game.answer(face)
    return game.rolls()[-1].n


def test_each_seat_is_offered_the_rulings_that_it_may_give(secretive):
    red, blue, onlooker = secretive
    roll = typed_roll(red, 6)
    raised = blue.dispute(roll, "<b>Cocked</b>").n
    verdicts = {f"uphold {raised}", f"dismiss {raised}"}
    seats = (red, blue, red.seen_by("umpire"), onlooker)
    offered = [verdicts & {*buttons(explained(seat, roll))} for seat in seats]
    assert offered == [{f"uphold {raised}"}, {f"dismiss {raised}"}, verdicts, set()]
    sheet = explained(red, roll)
    assert "<b>Cocked" not in sent(sheet)
    click(sheet, f"uphold {raised}", text="")
    assert 'class="refused"' in sent(sheet)
    click(sheet, f"uphold {raised}", text="So it was")
    assert red.disputes()[0].upheld
    assert "So it was" in sent(sheet)
    assert not verdicts & {*buttons(sheet)}


def test_a_dispute_is_opened_from_the_log_and_dismissed(store):
    game = store.new("journal", "game")
    raised = game.dispute(typed_roll(game, 6), "Cocked").n
    with opened(game) as console:
        click(console, f"explain {raised}")
        click(console, f"dismiss {raised}", text="It lay flat")
    assert [(each.upheld, each.ruling) for each in game.disputes()] == [(False, "It lay flat")]


def test_an_earlier_die_is_retyped_only_after_saying_what_that_undoes(store):
    game = store.new("journal", "game")
    first = typed_roll(game, 6)
    game.roll("d6", "Rain")
    assert not any("mend" in act for act in buttons(explained(game, game.rolls()[-1].n)))
    sheet, head = explained(game, first), game.head
    click(sheet, f"mend {first}", value="2")
    assert "takes back 1 later order." in sent(sheet)
    click(sheet, "keep")
    click(sheet, f"mend {first}", value="2")
    assert game.head == head
    game.roll("d6", "Snow")
    click(sheet, f"retype {first} {head}", value="2")
    assert "takes back 2 later orders." in sent(sheet)
    click(sheet, f"retype {first} {game.head}", value="2")
    assert [list(x.event["faces"]) for x in game.rolls() if not x.undone] == [[2]]
    assert f"mend {first}" not in buttons(explained(game, first))


def test_a_side_is_told_that_its_retyping_needs_consent(secretive):
    red, _, _ = secretive
    roll = typed_roll(red, 6)
    sheet = explained(red, roll)
    click(sheet, f"mend {roll}", value="2")
    assert "until the other players agree" in sent(sheet)
    click(sheet, f"retype {roll} {red.head}", value="2")
    assert red.at().proposal


def exported(console, **values):
    click(console, "export", **values)
    return base64.b64decode(re.search(r"base64,([^\"]+)", buttons(console)["export"].html)[1])


def checked(start, content, receipt=""):
    file = {"name": "<i>.jsonl", "type": "", "size": len(content), "content": memoryview(content)}
    start._checker.upload.value = [file | {"last_modified": datetime.now(UTC)}]
    click(start, "check", receipt=receipt)
    return start._checker._said.html


def test_the_badge_shows_the_audit_and_an_export_keeps_secrets_unless_asked(secretive):
    red, blue, _ = secretive
    red.note("Strike at dawn", private=True)
    blue.note("Run at dusk", private=True)
    with opened(red) as console:
        click(console, "audit")
        assert "The log passes its audit." in sent(console)
        sealed, unsealed = exported(console), exported(console, unsealed=True)
    assert b"Strike at dawn" not in sealed
    assert b"Strike at dawn" in unsealed
    assert b"Run at dusk" not in sealed + unsealed


def test_a_friends_export_is_checked_against_a_receipt(store, elsewhere):
    game = elsewhere.new("journal", "game")
    with opened(game) as console:
        click(console, "proof")
        early = exported(console)
        game.roll("d6", "Fog")
        click(console, "receipt")
        receipt, whole = re.search(r"decklog:1:[^<]+", sent(console))[0], exported(console)
    start = Start(store)
    click(start, "check", receipt="")
    assert "First choose the file" in sent(start)
    assert "over 10 MB" in sent(start)
    assert "passes its audit" in checked(start, whole, receipt)
    assert "passes its audit" in checked(start, early)
    assert "FAILS its audit" in checked(start, early, receipt)
    assert "is not a whole receipt" in checked(start, whole, "x")
    refusal = checked(start, b"Dear Tom")
    assert 'class="refused"' in refusal
    assert "&lt;i&gt;.jsonl" in refusal
    assert store.campaigns() == []


@pytest.mark.parametrize("dice", ["fair", "table"])
def test_the_rest_is_not_handed_over_without_asking(store, dice):
    game = store.new("dogger-bank", "game", dice=dice, side="umpire")
    while game.waiting:
        game.answer("fair")
    head = game.head
    with opened(game) as console:
        assert "play rest" not in buttons(console)
        click(console, "rest")
        assert ("in place of your own" in sent(console.orders)) == (dice == "table")
        click(console.orders, "cancel")
        assert "play rest" not in buttons(console)
    assert game.head == head


def test_the_header_names_the_campaign_and_its_scenario(store):
    briefing = widgets.Briefing(store.new("coronel", "Tom & I"))
    with closing(briefing.cursor):
        assert re.search("<h3>Tom &amp; I .*Coronel.*</h3>", sent(briefing))


def test_the_start_page_says_when_each_campaign_was_last_played(store):
    day = list(store.new("coronel", "game").log())[-1].time[:10]
    assert f"to act</td><td>last played {day}</td>" in sent(Start(store))


def form_labels(console):
    return re.findall(r"<label><span>([^<]+)</span>", buttons(console)["confirm"].html)


def pick_unit(console, name):
    console._clicked(next(u.at for u in units_in(console.cursor.moment.scene) if u.name == name), 1)


@pytest.fixture
def moving(store):
    """Coronel, with the British about to move."""
    game = store.new("coronel", "game", seed=1, side="umpire")
    while not any(offer.order.kind == "move" for offer in game.orders()):
        game.play(1)
    return game


def test_each_button_has_its_orders_label_or_else_its_kind(moving):
    with opened(moving) as console:
        assert 'data-act="choose done Finish moving">Finish moving<' in sent(console.orders)
    assert label_of(moving.orders()[0].but(label="")) == moving.orders()[0].order.kind


def test_a_picked_units_form_has_the_rule_sets_labels_and_present_values(moving):
    with opened(moving) as console:
        choose(console, "Move")
        assert form_labels(console) == ["Ship", "To", "Facing"]
        pick_unit(console, "Good Hope")
        choose(console, "Move")
        assert form_labels(console) == ["Ship", "To hex", "End facing"]
        assert "now 0709" in sent(console.orders)
        assert "Monmouth" not in sent(console.orders)


def test_a_form_shows_units_and_keeps_what_it_does_not_ask_for(store):
    game = store.new("hx84", "game", seed=1, side="umpire")
    while not (offers := [each for each in game.orders() if each.order.kind == "steer"]):
        game.play(1)
    asked = [OrderField("knots", "Speed", unit="knots", now="9")]
    form = order_fields(offers[0].order, asked, {})
    assert re.findall(r'name="(.*?)"', form) == ["field:knots"]
    assert "knots, now 9" in form
    order = {"kind": "steer", "ship": "Puck", "turn": 45}
    sent_back = order_from(order, {"field:knots": "5", "field:turn": "", "own": True})
    assert sent_back == {"kind": "steer", "ship": "Puck", "knots": "5"}


def played_until(store, scenario, label):
    """A campaign at the first moment when an order has this label, and that order."""
    game = store.new(scenario, "game", seed=1, side="umpire")
    while not (offers := [each for each in game.orders() if each.label == label]):
        game.play(1)
    return game, offers[0]


def own_order(game):
    """The one order that the automaton did not give."""
    given = (line.event for line in game.log() if line.kind == "order.given")
    (order,) = (event["order"] for event in given if not event.get("automaton"))
    return order


@pytest.mark.parametrize("by_map", [False, True])
def test_offers_of_one_kind_have_a_button_for_each_label(store, by_map):
    game, offer = played_until(store, "hx84", "Aim torpedoes")
    with opened(game) as console:
        pick_unit(console, offer.order.ship)
        for label, field in (("Aim guns", "Gun target"), ("Aim torpedoes", "Torpedo target")):
            choose(console, label)
            if by_map:
                pick_unit(console, offer.order.target)
            assert re.findall(r'<button class="on".*?>(.*?)<', sent(console.orders)) == [label]
            assert field in form_labels(console)
        click(console, "confirm")
    assert own_order(game)["torpedoes"] is True


@pytest.mark.parametrize(
    ("words", "turns"), [("straight on", []), ("45° to port in each of 2 squares", [-45, -45])]
)
def test_whole_tuples_are_a_menu_that_shows_words_and_sends_values(store, words, turns):
    game, offer = played_until(store, "e-boat-alley", "Move")
    with opened(game) as console:
        pick_unit(console, offer.order.vessel)
        choose(console, "Move")
        steer = re.search(r'<select name="field:turns".*?</select>', sent(console.orders))[0]
        values = {text: value for value, text in re.findall(r'value="(.*?)".*?>(.*?)<', steer)}
        click(console, "confirm", **{"field:turns": values[words]})
        assert not console.cursor.refused
    assert own_order(game).get("turns", []) == turns


def test_a_tuple_from_the_map_joins_the_menu_in_words():
    asked = [OrderField("turns", "Steer", [Helm(()), Helm((45,))])]
    form = order_fields(Move(vessel="Puffin"), asked, {"turns": [0, -45]})
    assert '<option value="0,-45" selected>straight on, then 45° to port<' in form


def test_a_tuple_whose_choices_are_its_items_is_typed():
    asked = [OrderField("turns", "Steer", [-45, 45])]
    assert '<input type="text" name="field:turns"' in order_fields(Move(vessel="Puffin"), asked, {})


def test_a_table_and_a_deck_are_pasted_in_and_used(secretive):
    red, blue, _ = secretive
    with closing(Console(red)) as console, closing(Console(blue)) as other:
        click(console, "free add-table", pasted="1-3 <b>Gale</b>\n4-6 Fog", name="sky")
        click(console, "free add-deck", pasted="Ambush x2", name="")
        assert "Give it a name." in sent(console)
        click(console, "free add-deck", pasted="Ambush x2", name="plots")
        form = {"purpose": "Dawn", "table": "sky", "modifier": "-5", "deck": "plots"}
        click(console, "free table", **form)
        assert "Gale" in list(red.log())[-1].text
        click(console, "free draw", **form, secret=True)
        other.cursor.n = blue.head
        assert "Ambush" in sent(console)
        assert 'name="secret" checked' in console.orders.widget.html
        assert "Ambush" not in sent(other)
        click(console, "free play plots\tAmbush", **form)
        red.draw("Dusk", deck="plots", dice="table")
        console.cursor.n = red.head
        click(console, "answer Ambush")
        red.roll("2dF", "Mood", dice="table")
        console.cursor.n = red.head
        click(console, "face -1")
        click(console, "face 0")
    assert red.decks()[0].discards == ("Ambush", "Ambush")
    assert list(red.log())[-1].text == "Mood: 2dF shows -1, 0 (typed in) — -1."
