"""Who sits where, and passing one computer from player to player."""

from tests.console.visitor import Visitor


def test_a_solo_game_opens_in_its_players_seat(store):
    store.new("hx84", "solo")
    assert Visitor(store, "solo").address["seat"] == "allies"


def test_with_several_players_a_seat_is_asked_for_and_then_remembered(store):
    store.new("guadalcanal", "night")
    visitor = Visitor(store, "night")
    assert visitor.reply.map is None
    assert not visitor.find("IJN").has_attr("data-ask")
    visitor.press("IJN")
    assert Visitor(store, "night").address["seat"] == "ijn"


def test_another_sides_secrets_and_the_automatons_seat_ask_first(store):
    store.new("guadalcanal", "night", settings={"automaton": "ijn"})
    visitor = Visitor(store, "night", "usn", screen="seats")
    assert "The automaton plays IJN" in visitor.find("IJN")["data-ask"]
    assert "secrets" in visitor.find("Umpire")["data-ask"]
    assert not visitor.find("USN").has_attr("data-ask")


def test_passing_the_computer_covers_the_map_first(store):
    game = store.new("guadalcanal", "night")
    (first,) = game.at().to_move
    other = {"usn": "ijn", "ijn": "usn"}[first]
    visitor = Visitor(store, "night", other)
    assert "Your move" not in visitor.reply.title
    visitor.press(f"Pass to {first.upper()}")
    assert (visitor.reply.map, visitor.page.select(".log, .tabs")) == (None, [])
    visitor.press(f"Show {first.upper()}’s map")
    assert visitor.address["seat"] == first
    assert "Your move" in visitor.reply.title


def test_the_computer_is_not_passed_to_a_player_who_is_elsewhere(store):
    game = store.new("guadalcanal", "night")
    (first,) = game.at().to_move
    game.invite(first, "Ann")
    visitor = Visitor(store, "night", {"usn": "ijn", "ijn": "usn"}[first])
    assert not [label for label in visitor.labels if label.startswith("Pass")]


def test_the_umpire_orders_for_each_side_that_is_to_move(store):
    game = store.new("succession", "war")
    visitor = Visitor(store, "war", "umpire")
    for left in (3, 2):
        visitor.press(visitor.words(".prompt .main")[0])
        assert len(game.at().to_move) == left


def test_an_invited_friends_seat_says_whose_it_is_and_asks_first(store):
    store.new("guadalcanal", "night").invite("ijn", "Fred")
    visitor = Visitor(store, "night")
    assert "Played by Fred." in visitor.text
    assert "the secrets of Fred" in visitor.find("IJN")["data-ask"]
    assert not visitor.find("USN").has_attr("data-ask")
