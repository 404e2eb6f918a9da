HOSTILE = '</title></svg><img src=x onerror="alert(1)"> & {{ 7*7 }}'


def test_users_text_stays_text_in_the_report_and_its_pictures(store, page):
    settings = {"title": HOSTILE, "description": HOSTILE, "places": [{"name": HOSTILE, "at": "B2"}]}
    journal = store.new("journal", HOSTILE, settings=settings)
    journal.order("place", counter=HOSTILE, at="F4")
    journal.roll("d6", HOSTILE)
    journal.note(HOSTILE + "\x00\x1b")
    page.goto(journal.report("report.html").absolute().as_uri())
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator("svg text", has_text=HOSTILE).count() >= 2
    assert page.locator("img").count() == 0


def test_a_report_fits_a_phone(store, page):
    hx = store.new("hx84", "hx", seed=3)
    hx.play(orders=150)
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(hx.report("report.html").absolute().as_uri())
    assert "Halifax" in page.locator(".chapter h3").first.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
