"""A war played as a screen plays it: by clicks, buttons and forms."""

from random import Random

import pytest

from decklog.console.fields import form_of
from decklog.console.screens.log import faces
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadInput
from decklog.domain.map_input import Button, choices_in
from decklog.domain.narration.reading import worth_reading
from decklog.domain.scene import Spot, Unit
from decklog.domain.schema import plain
from decklog.domain.systems.war.board import board_of
from decklog.importers.bundled import bundled
from decklog.service import commands
from decklog.session.scenarios import ScenarioDraft
from decklog.session.turn import Turn, is_routine, label_of
from decklog.session.undo import undoable
from tests.console.visitor import Visitor
from tests.war.fields import SCENARIOS

STEPS = 80


class Screen:
    """One seat's screen. It is drawn afresh each time that it is looked at."""

    def __init__(self, campaign, seat, side=""):
        self.session, self.side = campaign._session.seen_by(seat), side

    @property
    def turn(self):
        return Turn(self.session, self.session.head, self.side)

    @property
    def state(self):
        return self.turn.view.game.state

    @property
    def prompt(self):
        return self.turn.prompt()

    def at(self, place):
        return board_of(self.state.scenario).points[place]

    def choices(self, unit=""):
        prompt = self.turn.unit_prompt(unit) if unit else self.prompt
        return {label_of(choice): choice for choice in choices_in(prompt)}

    def fields(self, offer):
        return {field.name: field for field in form_of(offer.order, self.turn.fields(offer))}

    def orders(self, choice, typed=None):
        if isinstance(choice, Button):
            return choice.orders
        shown = {name: field.value for name, field in self.fields(choice).items()}
        return [self.turn.filled(choice.order, shown | (typed or {}))]

    def press(self, label, typed=None, unit=""):
        self.give(*self.orders(self.choices(unit)[label], typed))

    def give(self, *orders):
        for order in orders:
            self.turn.giver.submit(commands.GiveOrder(plain(order), None))

    def march(self, force, place):
        self.give(self.turn.pointed(force, self.at(place)))


@pytest.fixture
def ambrey(store):
    return store.new("succession", "ambrey", seed="1", side="umpire")


@pytest.fixture
def met(store):
    """Blue's screen and red's, with a battle due at Midford."""
    war = store.new("blank", "met", seed="1", side="umpire")
    blue, red = Screen(war, "blue"), Screen(war, "red")
    for screen, force in (blue, "Western Army"), (red, "Eastern Army"):
        screen.march(force, "Midford")
        screen.press("Finish orders")
    return blue, red


def test_a_click_near_a_town_is_a_march_that_shows_its_route_and_can_be_undone(store):
    blue = Screen(store.new("blank", "a", side="umpire"), "blue")
    turn, (x, y) = blue.turn, blue.at("Eastwick")
    assert turn.ready == ["Western Army"]
    marks = turn.unit_prompt("Western Army").marks
    assert {mark.at for mark in marks} == set(map(blue.at, ["Midford", "Highmoor", "Eastwick"]))
    march = turn.pointed("Western Army", Point(x - 300, y + 200))
    assert is_routine(march)
    assert turn.outlook(turn.checked(march)).text == (
        "Western Army to Eastwick by Midford: 63.3 miles, in 6 days and 8 hours. "
        "It arrives on 7 April 1757."
    )
    blue.give(march)
    assert blue.turn.ready == []
    assert undoable(blue.session) == "march Western Army to Eastwick"


def test_a_click_on_another_force_marches_to_its_town_and_a_courier_shows_the_way(ambrey):
    serance = Screen(ambrey, "serance")
    march = serance.turn.pointed_at("Armée Royale", "Armée du Nord")
    assert march.to == "Lormière"
    assert not serance.prompt.marks
    serance.give(march)
    assert [line.points[-1] for line in serance.prompt.marks] == [serance.at("Lormière")]


def test_a_click_on_a_neutral_asks_before_it_invades(ambrey):
    serance = Screen(ambrey, "serance")
    march = serance.turn.pointed("Légion de Pontavre", serance.at("Castelvaro"))
    assert serance.turn.warning(march) == "To march in is to declare war on Valmarra. Invade?"


def test_a_forces_forms_have_menus_and_ticks(ambrey):
    serance, army = Screen(ambrey, "serance"), "Armée Royale"
    assert "Halt" not in serance.choices(army)
    assert serance.fields(serance.choices(army)["Detach"])["units"].control == "ticks"
    serance.press("Detach", {"units": ["Gardes du Roi"], "name": "Guard"}, army)
    serance.press("March", {"to": "Ambrey", "via 0": "Pennyford"}, "Guard")
    serance.press("Wait", {"until": "3"}, "Guard")
    serance.press("Patrol", {"places 0": "Wexcombe", "places 1": "Chantelys"}, army)
    forces = serance.state.realms["serance"].forces
    task = forces["Guard"].despatch.task
    assert (task.stops, task.day) == (("Pennyford", "Ambrey"), 3)
    assert forces[army].despatch.task.stops == ("Wexcombe", "Chantelys")
    serance.press(f"Join {army}", unit="Guard")
    assert "Guard" not in serance.state.realms["serance"].forces


def test_the_main_button_agrees_to_what_the_other_side_proposed(met):
    blue, red = met
    blue.press("On our own table")
    assert red.prompt.main.label == "Agree to fight on our own table"
    red.give(*red.prompt.main.orders)
    assert red.state.knowledge.battles["1"].on_the_table


def test_a_side_that_insists_has_the_dice_decide(met):
    blue, red = met
    blue.press("On our own table")
    red.press("Propose to fight by dice instead")
    blue.press("Insist, and let the dice decide")
    assert not blue.state.knowledge.battles


def test_a_result_has_a_box_for_each_unit_and_is_confirmed_with_one_click(met):
    blue, red = met
    blue.press("On our own table")
    red.press("Agree to fight on our own table")
    fields = blue.fields(blue.prompt.main).values()
    boxes = {field.label: field.value for field in fields if field.control == "number"}
    assert boxes == dict.fromkeys(["1st Foot", "2nd Foot", "Guards", "Militia"], "1000")
    blue.press("Enter the result", {"winner": "blue", "strengths Guards": "620"})
    assert ("Guards", "620 of 1,000 left") in red.prompt.notes["Battle 1 at Midford"]
    assert red.fields(red.choices()["Enter another result"])["strengths Guards"].value == "620"
    red.give(*red.prompt.main.orders)
    assert red.state.own("Eastern Army", "red").strength == 1_620


def test_a_ships_damage_is_chosen_from_menus(store):
    war = store.new(SCENARIOS / "two-navies.toml", "navies", seed="1", side="umpire")
    umpire = Screen(war, "umpire", "umpire")
    one, other = ({f.side: f for f in umpire.state.forces()[::-1]}).values()
    Screen(war, one.side).march(one.name, other.where.at)
    while not umpire.state.truth.battles:
        Screen(war, "umpire").press("Finish orders")
    ship = one.units[0].name
    umpire.press("Enter the result of battle 1", {f"guns {ship}": "50", f"speeds {ship}": "75"})
    left = next(u for u in umpire.state.realms[one.side].units() if u.name == ship).condition
    assert (max(left.guns), left.speed) == (50, 75)


def test_a_proposal_of_peace_is_accepted_by_a_button_beside_the_main_one(ambrey):
    Screen(ambrey, "serance").press("Propose peace with Harnau")
    harnau = Screen(ambrey, "harnau")
    assert harnau.prompt.others[0].label == "Accept peace with Sérance"
    harnau.press("Accept peace with Sérance")
    assert harnau.state.relation("harnau", "serance") == "neutral"
    assert any(line.text.startswith("Sérance: ") for line in harnau.session.lines())


def test_every_form_of_the_umpires_is_small_and_works_as_it_opens(ambrey):
    umpire = Screen(ambrey, "umpire", "umpire")
    menus = umpire.prompt.menus
    assert "Treaties" not in menus  # It would hide those of the side that he orders for.
    *decrees, end = menus["Change by hand"]
    for offer in (*menus["Add to the world"], *decrees, end):
        assert len(umpire.fields(offer)) <= 16
        head = umpire.session.head
        umpire.press(offer.label)
        assert umpire.session.head > head
    assert umpire.state.outcome == "draw"


def test_the_umpire_adds_a_place_and_changes_one_unit(ambrey):
    umpire = Screen(ambrey, "umpire", "umpire")
    umpire.press("Add a place", {"name": "Neustadt", "near": "Ambrey", "yields treasury": "5"})
    assert [*umpire.state.atlas.graph["Neustadt"]] == ["Ambrey"]
    assert umpire.state.atlas.places["Neustadt"].yields == {"treasury": 5}
    who = {"who": "Sérance: Armée Royale: Gardes du Roi"}
    umpire.press("Change a force’s strength", who | {"strength": "-200"})
    assert umpire.state.own("Armée Royale", "serance").strength == 8_400
    with pytest.raises(BadInput, match="Fill in the strength"):
        umpire.press("Change a force’s strength", {"strength": ""})


def test_a_click_on_a_town_or_its_garrison_chooses_where_a_card_falls(ambrey):
    serance = Screen(ambrey, "serance")
    while "Gentlemen volunteers" not in str(serance.prompt.notes):
        ambrey.order("decree", draw="fortunes", side="serance", reason="a test")
    serance.press("Play a card", {"card": "Gentlemen volunteers"})
    assert serance.at("Lormière") in [mark.at for mark in serance.prompt.marks]
    choice = serance.turn.pointed("", serance.at("Lormière"))
    assert choice == serance.turn.pointed_at("", "Armée du Nord")
    serance.give(choice)
    assert serance.state.own("Lormière Hussars", "serance").where.at == "Lormière"


def test_troops_board_by_their_own_button_and_land_by_their_ships(ambrey):
    serance, troops, fleet = Screen(ambrey, "serance"), "Chasseurs des Bois", "Escadre du Ponant"
    ambrey.order("decree", force=troops, move_to="Port-Salin", reason="a test")
    serance.press(f"Board {fleet}", unit=troops)
    assert serance.state.own(troops, "serance").aboard == fleet
    serance.press(f"Land {troops}", unit=fleet)
    assert troops in serance.turn.ready


def test_a_side_that_is_out_is_told_so_and_an_onlooker_has_only_open_ledgers(ambrey):
    valmarra = Screen(ambrey, "valmarra")
    valmarra.press("Concede")
    assert valmarra.prompt.text == "Valmarra is out of the war."
    assert not valmarra.choices()
    onlooker = Screen(ambrey, None)
    assert not onlooker.choices()
    assert onlooker.prompt.notes["Ledgers"][0] == ("Sérance", "15 prestige")


def test_a_force_is_set_out_at_the_nearest_place_that_suits_it():
    draft = ScenarioDraft.of(next(each.path for each in bundled() if each.name == "blank"))
    assert draft.movable("blue") == ["Western Army"]
    points = board_of(draft.scenario).points
    for click, place in ("Highmoor", "Highmoor"), ("Eastwick", "Midford"):
        assert draft.placed("Western Army", points[click]).scenario.forces[0].at == place


@pytest.mark.parametrize("scenario", ["succession", "fezia", "solomons"])
def test_whatever_is_offered_is_accepted(store, scenario):
    war, random = store.new(scenario, "run", seed="3", side="umpire"), Random(3)
    umpire, given = Screen(war, "umpire"), set()
    for _ in range(STEPS):
        game = umpire.session.view().game
        if game.battle or not game.to_move():
            break
        screen = Screen(war, random.choice(game.to_move()))
        turn, unit = screen.turn, random.choice([*screen.turn.ready[:3], ""])
        on_the_map = {u.name for u in turn.view.game.scene().units if isinstance(u, Unit)}
        assert on_the_map <= turn.view.game.system.map_input.cards(screen.state).keys()
        prompt = turn.unit_prompt(unit) if unit else turn.prompt()
        clicks = [turn.pointed(unit, m.at) for m in prompt.marks if isinstance(m, Spot)]
        choices = [prompt.main, *prompt.others, *prompt.more, *prompt.menus.get("Treaties", ())]
        pressed = [order for choice in filter(None, choices) for order in screen.orders(choice)]
        for order in (*clicks, *pressed):
            assert turn.outlook(turn.checked(order)).text
        usual = clicks or screen.orders(prompt.main or prompt.others[0])
        order = random.choice([o for o in pressed if is_routine(o)] + list(usual) * 8)
        screen.give(order)
        given.add(order.kind)
    assert {"march", "done"} < given


def test_the_prompt_names_every_side_that_would_be_fought_and_their_whole_strength(ambrey):
    for side, force in [
        ("serance", "Armée Royale"),
        ("veerland", "Vrijkorps"),
        ("harnau", "Hauptarmee"),
    ]:
        Screen(ambrey, side).march(force, "Ambrey")
    umpire = Screen(ambrey, "umpire")
    while not Screen(ambrey, "serance").state.knowledge.battles:
        umpire.give(*umpire.orders(umpire.prompt.main))
    prompt = Screen(ambrey, "serance").prompt
    assert "met Veerland and Harnau at Ambrey, about 9,000 in 2 forces." in prompt.text
    assert ("The defence", "about 9,000 in 2 forces") in prompt.notes["Battle 1 at Ambrey"]


def test_a_box_of_a_result_that_is_cleared_is_refused_by_name(met):
    blue, red = met
    blue.press("On our own table")
    red.press("Agree to fight on our own table")
    assert blue.fields(blue.prompt.main)["strengths Guards"].required
    with pytest.raises(BadInput, match="Fill in what Guards has left"):
        blue.press("Enter the result", {"strengths Guards": ""})


def test_a_decree_that_is_put_off_beyond_the_end_says_so(ambrey):
    umpire = Screen(ambrey, "umpire", "umpire")
    offer, last = umpire.choices()["Change a force’s strength"], umpire.state.scenario.victory.turns
    for turns, is_late in (last - 1, False), (last, True):
        [order] = umpire.orders(offer, {"in_turns": str(turns)})
        assert ("never happen" in umpire.turn.outlook(umpire.turn.checked(order)).text) is is_late


def test_a_click_gives_the_position_of_a_new_place(store, ambrey):
    umpire, visitor = Screen(ambrey, "umpire", "umpire"), Visitor(store, "ambrey", "umpire")
    x, y = umpire.at("Ambrey")
    visitor.press("Add a place")
    visitor.click((x + 300, y - 200))
    visitor.act(
        "orders.confirm",
        {f["name"]: f["value"] for f in visitor.page.select(".order-form input[type=text]")}
        | {"near": visitor.page.select_one("[name=near] [selected]")["value"], "link": "road"},
    )
    assert umpire.at("New Town") == (x + 300, y - 200)
    assert [*umpire.state.atlas.graph["New Town"]] == ["Ambrey"]


def test_conceding_comes_last_in_the_menu(store):
    blue = Screen(store.new("blank", "a", side="umpire"), "blue")
    assert [*blue.choices()][-1] == "Concede"


def test_the_umpire_reads_of_a_battle_once(store, met):
    umpire = Screen(store.open("met", side="umpire"), "umpire", "umpire")
    umpire.press("Have it fought by dice")
    every = [*umpire.session.lines()]
    written, read = (" ".join(x.text for x in some) for some in (every, worth_reading(every)))
    assert [text.count("The dice for the battle") for text in (written, read)] == [2, 1]
    assert "no news for" in written
    assert "no news for" not in read


def test_padding_is_neither_drawn_nor_read(ambrey):
    every = [*Screen(ambrey, "umpire").session.lines()]
    spare = [line for line in every if line.text.startswith("The spare dice")]
    assert spare
    assert not [*worth_reading(spare), *filter(faces, spare)]


def test_the_result_of_a_battle_on_screen_is_at_hand_until_the_next_order(met):
    blue, red = met
    blue.press("Have the automaton fight it on screen (Landing)")
    red.press("Have the automaton fight it on screen (Landing)")
    assert "Midford" in str(blue.prompt.notes["The last battle"])
    blue.press("Finish orders")
    assert "The last battle" not in blue.prompt.notes
    assert "The last battle" in red.prompt.notes
