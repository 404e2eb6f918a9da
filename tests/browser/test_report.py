import pytest
from PIL import Image
from playwright.sync_api import expect

import decklog

HOSTILE = '</title></svg></script><img src=x onerror="alert(1)"> & {{ 7*7 }}'


@pytest.fixture(scope="module")
def convoy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with decklog.connect(folder / "club.db") as store:
        hx = store.new("hx84", "hx", seed=1)
        hx.play(orders=40)
        return hx.report(folder / "report.html").as_uri()


def test_users_text_stays_text_in_the_report_its_pictures_and_its_replay(store, page):
    settings = {"title": HOSTILE, "description": HOSTILE, "places": [{"name": HOSTILE, "at": "B2"}]}
    journal = store.new("journal", HOSTILE, settings=settings)
    journal.order("place", counter=HOSTILE, at="F4")
    journal.roll("d6", HOSTILE)
    Image.new("RGB", (300, 200), "teal").save("table.png")
    journal.note(f"**So:** {HOSTILE}\x00\x1b", photos=["table.png"])
    journal.retitle("c1", HOSTILE)
    page.goto(journal.report("report.html").absolute().as_uri())
    page.locator("#replay input").press("End")
    assert page.locator("h1").inner_text() == HOSTILE
    for place in (".chapter h3", ".note strong:text('So:') >> ..", "#replay .caption b"):
        assert HOSTILE in page.locator(place).inner_text()
    for place in (".chapter", "#replay"):
        assert page.locator(f"{place} svg text", has_text=HOSTILE).count() == 2
    assert page.locator("script").count() == 1
    assert page.locator("img").evaluate_all("all => all.map(img => img.naturalWidth)") == [300]


def test_the_page_runs_no_script_but_its_own(convoy, browser):
    added = "const s = document.createElement('script'); s.text = 'window.ran = true';"
    tried = f"() => {{ {added} document.body.append(s); return window.ran; }}"
    with browser.new_page() as page:  # The usual page fails a test in which a script is blocked.
        page.goto(convoy)
        assert page.evaluate(tried) is None


def test_every_link_has_its_target_and_the_page_fits_a_phone(convoy, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(convoy)
    expect(page.locator("#replay")).to_be_visible()
    ids = page.locator("[id]").evaluate_all("all => all.map(each => each.id)")
    links = page.locator("a").evaluate_all("all => all.map(each => each.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert len(links) > 50
    assert set(links) <= set(ids)
    unlinked = "all => all.flatMap(p => [...p.childNodes]).filter(n => n.data?.trim()).length"
    assert page.locator(".told").evaluate_all(unlinked) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_sentence_shows_its_entries_in_place(convoy, page):
    page.goto(convoy)
    sentence = page.locator("#c2 .told .cited").first
    sentence.click()
    first = page.locator(f"{sentence.get_attribute('href')} span").inner_text()
    expect(page.locator("#evidence")).to_contain_text(first)
    expect(sentence).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()


def test_without_script_a_sentence_leads_to_the_log_and_back(convoy, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(convoy)
        assert not page.locator("#replay").is_visible()
        sentence = page.locator("#c2 .told .cited").first
        entry, back = sentence.get_attribute("href"), f"#{sentence.get_attribute('id')}"
        sentence.press("Enter")
        expect(page.locator(entry)).to_be_in_viewport()
        page.locator(f"{entry} a[href='{back}']").press("Enter")
        expect(sentence).to_be_in_viewport()


def test_the_replay_steps_and_plays_offline(convoy, page):
    page.context.set_offline(True)
    page.goto(convoy)
    slider, stage = page.locator("#replay input"), page.locator(".stage")
    expect(stage).to_contain_text("Halifax")
    page.get_by_label("Step forward").click()
    page.keyboard.press("ArrowRight")
    assert slider.input_value() == "2"
    page.get_by_role("button", name="Play").click()
    expect(slider).to_have_value("4")
    slider.press("End")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    slider.fill(str(int(slider.get_attribute("max")) // 2))
    expect(stage).not_to_contain_text("Halifax")
    expect(page.locator("#replay .caption")).to_contain_text("Diamonds")
