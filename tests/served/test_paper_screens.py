"""The journal, the story and the rules, for a campaign on a server."""

from tests.notes.camera import snapshot
from tests.served.test_dice_screens import visiting


def test_a_player_writes_edits_reports_and_asks_for_a_correction(store, elsewhere, start):
    game = store.new("coronel", "game", seed=1)
    game.play(orders=10)
    visitor = visiting(elsewhere, start().seat(game, "british", "Ann"), screen="journal")
    visitor.press("Add to the journal", {"text": "Rain"}, files={"photographs": [snapshot()]})
    assert visitor.filled().words(".byline b") == ["Ann"]
    assert visitor.picture(visitor.page.select_one(".album img")).contents

    visitor.go(screen="story", edit="summary")
    visitor.filled().press("Save", {"title": "Dusk", "text": "A short war."})
    visitor.press("Make a report")
    visitor.filled().press("Make the report")
    assert b"A short war." in visitor.download.contents

    visitor.go(screen="rules", part="rewind")
    visitor.go(visitor.filled().page.select_one(".steps > a")["href"])
    visitor.filled().press("Ask to rewind", {"reason": "a slip"})
    assert game.to_consent == ("german",)


def test_a_spectator_may_read_them_and_is_offered_nothing_that_writes(store, elsewhere, start):
    game = store.new("coronel", "game", seed=1)
    game.play(orders=10)
    game.note("Rain")
    visitor = visiting(elsewhere, start().seat(game, "spectator"))
    for screen, shown in (("journal", "Rain"), ("story", "Rain"), ("rules", "Hitting")):
        visitor.go(
            screen=screen,
            part="house" if screen == "rules" else "",
            edit="summary" if screen == "story" else "",
        )
        assert shown in visitor.filled().text
        assert set(visitor.words("main [data-act], main .edit, main textarea")) <= {
            "Save as a page"
        }
