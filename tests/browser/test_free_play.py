"""A player's own tables, decks and dice in `decklog app`."""

from playwright.sync_api import expect

from tests.browser.screen import HOSTILE, press, shoot


def test_a_table_and_a_deck_are_pasted_in_and_played_by_mouse(app):
    page = app.page
    game = app.store.new("journal", "silesia", settings={"sides": "prussia,austria"})
    app.visit("silesia", "Prussia")
    log = page.locator(".log")
    for name, pasted, kind in ("sky", "1-3 Gale\n4-6 Fog", "table"), ("plots", "Spy x2", "deck"):
        page.get_by_text("Add a table or a deck").click()
        page.locator("[name=pasted]").fill(pasted)
        page.get_by_placeholder("Its name").fill(name)
        press(page, f"Add as a {kind}")
        expect(log).to_contain_text(f"adds the {kind} “{name}”")

    page.get_by_text("A free roll").click()
    page.get_by_placeholder("What is it for?").fill(HOSTILE)
    page.locator("[name=modifier]").fill("5")
    press(page, "Roll on it")
    expect(log).to_contain_text("on sky, with +5 — Fog")
    page.get_by_placeholder("What is it for?").fill("Plans")
    page.get_by_label("Secret").check()
    press(page, "Draw a card")
    expect(page.locator(".orders")).to_contain_text("In your hand: Spy")
    expect(page.get_by_label("Secret")).to_be_checked()
    shoot(page, "hand")
    press(page, "Play")
    expect(log).to_contain_text("Prussia plays “Spy”")

    page.get_by_placeholder("What is it for?").fill("Mood")
    page.locator("[name=notation]").fill("dF")
    page.get_by_label("My own dice").check()
    press(page, "Roll")
    expect(page.locator(".faces")).to_have_text("-10+1")
    press(page, "-1")
    expect(log).to_contain_text("Mood: 1dF shows -1 (typed in).")

    page.get_by_text("Add a table or a deck").click()
    page.locator("[name=pasted]").fill("1-2 Gale\n4-6 Fog")
    press(page, "Add as a table")
    expect(page.locator(".orders .refused")).to_contain_text("no row has 3")
    expect(page.locator("[name=pasted]")).to_have_value("1-2 Gale\n4-6 Fog")
    assert game.verify().ok
