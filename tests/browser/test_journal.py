"""The journal in `decklog app`."""

from playwright.sync_api import expect

from decklog.widgets.chart import units_in
from tests.browser.screen import HOSTILE, click_map, press, shoot
from tests.notes.camera import from_an_iphone


def test_a_note_with_a_photograph_is_written_tied_edited_and_withdrawn(app):
    page, store = app.page, app.store
    game = store.new("coronel", "autumn", seed=1)
    game.play(orders=20)
    game.note(f"## Painting night\n{HOSTILE}", date="2020-10-14")
    head, scene = game.head, game.at().scene

    def upload(file):
        with page.expect_file_chooser() as chooser:
            page.get_by_text("Add photographs").click()
        chooser.value.set_files(file)

    app.visit("autumn", "British")
    press(page, "Journal")
    expect(page.locator(".evenings")).to_contain_text(HOSTILE)

    page.get_by_placeholder("What happened?").fill("The **squadrons** close.")
    ship = min(units_in(scene), key=lambda unit: unit.at.x)
    assert click_map(page, scene, ship.at)
    page.get_by_label(f"About entry {head}").check()
    upload({"name": "minutes.jpg", "mimeType": "image/jpeg", "buffer": b"Present: all"})
    expect(page.locator(".decklog-drawer .refused")).to_contain_text("minutes.jpg cannot be")
    upload(from_an_iphone())
    page.get_by_placeholder("Caption").fill("Sunset")
    shoot(page, "journal-writing")
    press(page, "Add to the journal")
    expect(page.locator(".evenings figcaption")).to_have_text("Sunset")
    shoot(page, "journal")
    note = game.journal("squadrons").notes[0]
    assert (note.by, note.unit, note.entry) == ("british", ship.name, head)

    press(page, "Edit")
    expect(page.get_by_placeholder("What happened?")).to_have_value(note.text)
    page.get_by_placeholder("What happened?").fill("The fleets close.")
    page.get_by_placeholder("Caption").fill("Dusk")
    press(page, f"Save note {note.n}")
    expect(page.locator(".evenings figcaption")).to_have_text("Dusk")
    expect(page.locator(".evenings")).to_contain_text("The fleets close.")
    expect(page.locator(".log")).not_to_contain_text("squadrons")

    page.get_by_text("Withdraw", exact=True).click()
    press(page, "Yes, withdraw it")
    expect(page.locator(".evenings article")).to_have_count(1)
    press(page, "Close")
    page.get_by_placeholder("Search the log").fill("fleets")
    press(page, "Find")
    expect(page.locator(".log")).to_contain_text("No entry has those words.")
