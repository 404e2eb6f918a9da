"""The log beside the map."""

from decklog.console.screens.log import BLOCK
from tests.console.visitor import HOSTILE, Visitor


def test_it_scrolls_back_to_the_start_and_leaves_out_no_result(store):
    game = store.new("hx84", "game", seed=1)
    game.play(orders=80)
    assert game.head > 3 * BLOCK
    visitor = Visitor(store, "game")
    shown = visitor.words(".log .n")
    while visitor.page.select('[data-later="log.earlier"]'):
        visitor.page = visitor.later("log.earlier")
        shown = visitor.words(".n") + shown
    numbers = list(map(int, shown))
    assert numbers == sorted(set(numbers))
    assert {line.n for line in game.log() if line.weight} <= set(numbers)


def test_a_run_of_sealed_entries_is_one_line(store, secretive):
    red, _, _ = secretive
    red.note("Dusk")
    before = red.head
    for _ in range(10):
        red.roll("d6", "Spies", secret=True)
    assert (
        Visitor(store, "fog", "blue").words(".run > summary")[-1]
        == f"{red.head - before} entries hidden from you"
    )


def test_dice_are_drawn_and_lead_to_their_sheet(store):
    rolled = store.new("journal", "game").roll("3d6", HOSTILE)
    visitor = Visitor(store, "game")
    (thrown,) = visitor.page.select(".log .thrown")
    assert [int(die["aria-label"]) for die in thrown.select(".die")] == list(rolled.faces)
    assert thrown["href"].endswith(f"explain={rolled.n}")
    assert not visitor.page.select("img")


def test_an_edited_note_and_an_undone_order_are_told_afresh(store):
    game = store.new("journal", "game")
    note = game.note("The first words").n
    game.order("place", counter="Scout", at="A1")
    visitor = Visitor(store, "game")
    game.edit_note(note, "Other words")
    visitor.go()
    assert "The first words" not in visitor.text
    visitor.press("↶ Undo")
    assert any("Scout" in line for line in visitor.words(".undone"))


def test_it_is_searched(store):
    game = store.new("coronel", "game", seed=1)
    game.note("The admiral is uneasy")
    game.play(orders=60)
    visitor = Visitor(store, "game", "british")
    assert "is uneasy" not in visitor.text
    visitor.go(words="UNEASY admiral")
    assert "is uneasy" in visitor.text
    visitor.go(words="kraken")
    assert "No entry has the words" in visitor.text
    visitor.go(words="?!")
    assert visitor.reply.map
    assert "at least one word" in visitor.text


def test_an_undo_across_the_end_of_a_turn_is_one_line(store):
    game = store.new("journal", "game")
    game.order("place", counter="Scout", at="A1")
    before = Visitor(store, "game").words(".log .turn > summary")
    game.order("turn")
    visitor = Visitor(store, "game")
    assert visitor.words(".log .turn > summary") != before
    visitor.press("↶ Undo")
    assert visitor.words(".log .turn > summary") == before
    assert visitor.text.count("entries taken back") == 1
