"""The story and the report in `decklog app`."""

from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.screen import HOSTILE, press, shoot


def test_a_passage_is_rewritten_and_the_report_saved(app):
    page, store = app.page, app.store
    game = store.new("hx84", "winter", seed=1)
    game.play(orders=30)
    story = page.locator(".story")

    def saved(button, link):
        press(page, button)
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        return download.value.path()

    app.visit("winter", "Allies")
    press(page, "Story and report")
    story.locator("p", has_text="cleared Halifax").get_by_role("button").click()
    page.get_by_label("Your words").fill(f"We **slipped** away. {HOSTILE}")
    shoot(page, "story-editing")
    press(page, "Save")
    expect(story).to_contain_text(f"We slipped away. {HOSTILE}")
    expect(story).not_to_contain_text("cleared Halifax")

    story.locator("h3", has_text="U-boats").get_by_role("button").click()
    press(page, "Hide it")
    expect(story.get_by_role("button", name="Bring back")).to_be_visible()
    report = saved("Make the report", "Save winter.html").read_text("utf-8")
    shoot(page, "story")
    assert "<strong>slipped</strong>" in report
    assert "the convoy ran into" not in report

    page.get_by_label("format").select_option("md")
    assert "winter.md" in ZipFile(saved("Make the report", "Save winter.zip")).namelist()
    assert saved("Make the sheets", "Save winter-sheets.pdf").read_bytes().startswith(b"%PDF")
