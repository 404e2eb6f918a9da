"""The console's story, and its reports."""

import io
from zipfile import ZipFile

import pytest

from decklog.console.screens.story import CHAPTERS
from tests.console.visitor import HOSTILE, Visitor
from tests.notes.camera import snapshot


@pytest.fixture
def game(store):
    game = store.new("coronel", "tale", seed=1).seen_by("british")
    game.seen_by("umpire").play(orders=40)
    return game


def reading(store, name="tale", seat="british", **parts):
    return Visitor(store, name, seat, screen="story", **parts).filled()


def test_a_passage_is_rewritten_hidden_and_bchoppyt_back(store, game):
    key = game.story().chapters[0].passages[0].key
    told, visitor = reading(store).words(".passage"), reading(store, edit=key)
    assert "seen by your seat alone (British)" in visitor.text
    visitor.press("Save", {"title": "Dusk", "text": f"It was *choppy*. {HOSTILE}"}, key="both")
    assert visitor.filled().words(".subheading, .passage em") == ["Dusk", "choppy"]
    assert HOSTILE in visitor.text
    assert not visitor.page.select("[onerror]")
    assert "choppy" not in reading(store, seat="german").text

    visitor.go(edit=key)
    visitor.filled().press("Leave it out")
    assert "choppy" not in visitor.filled().text
    visitor.press("Bring it back")
    assert visitor.filled().words(".passage") == told
    assert game.verify().ok


def test_an_edit_from_no_side_is_said_to_be_seen_by_all_and_is(store, game):
    visitor = reading(store, seat="player", edit="summary")
    assert "Everyone who reads" in visitor.text
    visitor.press("Save", {"text": "A short war."})
    assert "A short war." in reading(store, seat="german").text


def test_only_what_has_changed_is_written(store, game):
    head, chapter = game.head, game.story().chapters[0]
    reading(store, edit="summary").press("Save")
    blank = reading(store, edit="summary").press("Save", {"title": "New", "text": " "})
    assert "cannot be made blank" in blank.refusal
    assert game.head == head
    reading(store, edit=chapter.key).press("Save", {"title": HOSTILE})
    assert game.head == head + 1
    assert game.story().chapters[0] == chapter.but(
        title=HOSTILE, last=game.story().chapters[0].last
    )
    assert reading(store).words(".book h2")[0] == HOSTILE


def test_a_note_is_shown_with_its_photograph_and_can_be_left_out(store, game):
    n = game.note("From the bridge", photos={snapshot(): "Smoke"}).n
    visitor = reading(store, edit=f"n{n}")
    assert visitor.picture(visitor.page.select_one(".quoted img")).media_type == "image/jpeg"
    visitor.press("Leave it out")
    assert visitor.filled().words(".quoted, .left-out span") == ["From the bridge"]


def test_a_long_story_opens_at_its_end_and_its_pages_have_every_chapter_once(store):
    game = store.new("journal", "long")
    game.order("place", counter="Legion", at="A1")
    for turn in range(2 * CHAPTERS + 3):
        game.order("turn")
        game.order("move", counter="Legion", to=f"B{turn % 2 + 1}")
    titles, visitor = (
        [each.title for each in game.story().chapters],
        reading(store, "long", "player"),
    )
    read = visitor.words(".book h2")
    assert read == titles[-CHAPTERS:]
    while "Earlier chapters" in visitor.labels:
        visitor.press("Earlier chapters")
        read = visitor.filled().words(".book h2") + read
    assert read == titles
    read = visitor.words(".book h2")
    while "Later chapters" in visitor.labels:
        visitor.press("Later chapters")
        read += visitor.filled().words(".book h2")
    assert read == titles


@pytest.mark.parametrize("suffix", ["html", "pdf", "md", "bbcode", "csv"])
def test_a_report_is_made_in_each_format(store, game, suffix):
    visitor = reading(store, part="report")
    assert not visitor.press("Make the report", {"format": suffix}).refusal
    name, contents = visitor.download
    names = ZipFile(io.BytesIO(contents)).namelist() if name.endswith(".zip") else [name]
    assert f"tale.{suffix}" in names


def test_a_reports_options_take_effect(store, game):
    game.note("For our eyes", private=True)
    visitor = reading(store, part="report")

    def made(**typed):
        visitor.filled().press("Make the report", typed)
        return visitor.download and visitor.download.contents

    assert b"For our eyes" not in made()
    assert b"For our eyes" in made(private=True)
    assert visitor.reply.notice == "Before you share it: this report holds 1 private note."
    assert len(made(brief=True)) < len(made())
    assert made(battle="1") != made()
    assert not made(since="2001-01-01", until="2001-01-02")
    assert "Nothing was played between those dates" in visitor.reply.refusal


def test_hindsight_is_offered_only_once_the_secrets_are_open(store):
    game = store.new("guadalcanal", "night", seed=1, settings={"turns": 3})
    game.play(orders=6)
    assert "As it really was" not in reading(store, "night", "usn").labels
    assert "still secret" in reading(store, "night", "usn", told="truly").text
    game.play()
    assert "As it really was" in reading(store, "night", "usn").labels
    visitor = reading(store, "night", "usn", part="report")
    visitor.press("Make the report", {"told": "truly"})
    assert b"As it really was" in visitor.download.contents
