"""The deadline on a page that is left open."""

from playwright.sync_api import expect


def test_a_phone_shows_the_deadline_and_notices_when_it_passes(sit, store):
    game = store.new("coronel", "slow", settings={"automaton": ""})
    game.set_deadline("365 days")
    notice = sit("slow", phone=True, seat="british").page.locator(".deadline-notice")
    expect(notice).to_contain_text("The deadline is")
    expect(notice).to_be_in_viewport(ratio=1)
    game.set_deadline(None)
    game.set_deadline("2 seconds")
    expect(notice.get_by_role("button", name="Go on without")).to_be_in_viewport()
