"""The console's journal."""

import io
from pathlib import Path

import pytest
from PIL import Image

from decklog import NotFound
from decklog.session.session import session_of
from tests.console.visitor import HOSTILE, Visitor
from tests.notes.camera import from_an_iphone, grainy, snapshot


@pytest.fixture
def game(store):
    game = store.new("coronel", "autumn", seed=1)
    game.play(orders=20)
    return game


def reading(store, name="autumn", seat="british", **parts):
    return Visitor(store, name, seat, screen="journal", **parts).filled()


def test_a_note_with_a_photograph_is_written_tied_edited_and_withdrawn(store, game):
    visitor, battle = reading(store), game.story().battles[0]
    typed = {"text": "The **squadrons** close.", "unit": "Glasgow", "entry": "12"}
    typed |= {"battle": visitor.words("[name=battle] option")[1], "photographs.0": "Sunset"}
    visitor.press("Add to the journal", typed, files={"photographs": [from_an_iphone()]})
    (note,) = game.journal().notes
    assert (note.by, note.unit, note.entry, note.battle) == ("british", "Glasgow", 12, battle.first)
    assert visitor.filled().words(".note strong, figcaption") == ["squadrons", "Sunset"]
    shown = visitor.picture(visitor.page.select_one(".album img"))
    assert Image.open(io.BytesIO(shown.contents)).format == "JPEG"

    visitor.press("Edit")
    assert visitor.filled().words("form[data-draft^=edit] textarea") == [note.text]
    caption = f"caption {note.photographs[0].n}"
    visitor.press("Save the note", {"text": "The fleets close.", caption: "Dusk"})
    assert visitor.filled().words(".note .prose, figcaption") == ["The fleets close.", "Dusk"]
    (edited,) = game.journal().notes
    assert (edited.unit, edited.entry, edited.battle) == (note.unit, note.entry, note.battle)
    assert edited.photographs[0].jpeg == note.photographs[0].jpeg

    assert "stay in the log" in visitor.find("Withdraw")["data-ask"]
    visitor.press("Withdraw")
    assert game.journal().notes == ()
    assert game.verify().ok


def test_an_edit_drops_ties_and_photographs(store, game):
    n = game.seen_by("british").note("Rain", unit="Glasgow", entry=5, battle=1, photos=snapshot()).n
    dropped = {"unit": "", "entry": "", "battle": "", f"remove {n + 1}": True}
    reading(store, edit=n).press("Save the note", dropped)
    (note,) = game.journal().notes
    assert (note.unit, note.entry, note.battle, note.photographs) == ("", 0, 0, ())


def test_three_large_photographs_go_in_once_though_they_are_sent_twice(store, game):
    visitor, files = reading(store), {"photographs": [grainy()] * 3}
    assert files["photographs"][0].stat().st_size > 4_000_000
    for _ in range(2):
        assert not visitor.press("Add to the journal", files=files, key="once").refusal
    assert [len(note.photographs) for note in game.journal().notes] == [3]


def test_bad_photographs_are_refused_in_words_and_nothing_is_written(store, game):
    Path("minutes.jpg").write_text("Present: all")
    visitor, head = reading(store), game.head
    for files, why in ((["minutes.jpg"], "minutes.jpg cannot be"), ([snapshot()] * 13, "have 12")):
        reply = visitor.press("Add to the journal", {"text": "Hm"}, files={"photographs": files})
        assert why in reply.refusal
    assert game.head == head


def test_a_private_note_and_its_photograph_are_kept_from_the_other_side(store, secretive):
    red = reading(store, "fog", "red")
    typed = {"text": "An ambush", "private": True}
    red.press("Add to the journal", typed, files={"photographs": [snapshot()]})
    image = red.filled().page.select_one(".album img")
    red.press("Save as a page")
    assert "private notes" in red.reply.notice
    blue = reading(store, "fog", "blue")
    assert "ambush" not in blue.text
    with pytest.raises(NotFound):
        blue.picture({"data-picture": image["data-picture"].replace("seat=red", "seat=blue")})


def test_only_its_author_is_offered_a_notes_buttons(store, game):
    n = game.seen_by("german").note("Ours").n
    assert {"Edit", "Withdraw"} <= set(reading(store, seat="german").labels)
    assert not {"Edit", "Withdraw", "Save the note"} & set(reading(store, edit=n).labels)


def test_evenings_come_latest_first_and_are_searched_and_saved(store, game):
    for day in range(1, 6):
        game.note(f"Painting, night {day}", date=f"2020-10-0{day}")
    visitor = reading(store)
    assert visitor.words(".note .prose") == ["Painting, night 5", "Painting, night 4"]
    visitor.press("Earlier evenings")
    assert len(visitor.filled().words(".note")) == 5
    assert "Earlier evenings" not in visitor.labels
    visitor.go(words="night 2")
    assert visitor.filled().words(".evening h2") == ["Friday 2 October 2020"]
    visitor.press("Save as a page")
    assert visitor.download.name == "autumn-journal.html"
    assert b"night 2" in visitor.download.contents
    assert b"night 3" not in visitor.download.contents


def test_hostile_text_stays_text(store):
    game = store.new("journal", "odd")
    game.order("place", counter=HOSTILE, at="A1")
    n = game.note(HOSTILE, unit=HOSTILE, photos={snapshot(): HOSTILE}).n
    for parts in ({}, {"edit": n}, {"words": HOSTILE, "about": HOSTILE}):
        visitor = reading(store, "odd", "player", **parts)
        assert HOSTILE in visitor.text
        assert not visitor.page.select("[onerror]")


@pytest.mark.parametrize(
    "scenario", ["hx84", "guadalcanal", "e-boat-alley", "hastings", "schwein-lake", "fezia"]
)
def test_every_unit_that_is_offered_is_accepted(store, scenario):
    game = store.new(scenario, "game", seed=1)
    game.play(orders=25)
    visitor = reading(store, "game", session_of(game).about.sides[0])
    options = visitor.page.select("[name=unit] option")[1:]
    assert options
    for option in options:
        typed = {"text": "Hm", "unit": option["value"], "private": "private" in option.text}
        assert not visitor.act("journal.write", typed).refusal
