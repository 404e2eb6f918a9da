"""The player's own voice."""

import pytest

import decklog
from decklog.story.reading import Reading
from decklog.story.story import in_words


@pytest.fixture
def voyage(store):
    """One quiet leg has been sailed."""
    campaign = store.new("hx84", "hx", dice="table")
    campaign.order("sail")
    quiet_leg(campaign)
    return campaign


def quiet_leg(campaign):
    campaign.order("advance")
    campaign.answer(6, 6)


def passages(campaign, **options):
    chapters = campaign.story(**options).chapters
    return {p.key: in_words(p) for chapter in chapters for p in chapter.passages}


def sailing(campaign):
    return campaign.story().as_told[0].passages[0].key


def test_a_rewritten_passage_survives_more_play_and_the_new_play_is_still_told(voyage):
    key = sailing(voyage)
    voyage.rewrite(key, "We slipped out *at dawn*.")
    assert passages(voyage) == {key: "We slipped out *at dawn*."}
    quiet_leg(voyage)
    since = "The first two legs of the crossing passed without a sighting."
    assert passages(voyage) == {key: f"We slipped out *at dawn*. {since}"}


def test_rewritten_words_still_cite_the_play_that_they_replace(voyage):
    told = voyage.story().chapters[0].passages[0]
    edit = voyage.rewrite(told.key, "Mine.")
    cited = sorted({n for each in told.sentences for n in each.entries})
    assert voyage.story().chapters[0].passages[0].stands_for == (*cited, edit.n)


def test_a_chapter_is_retitled_hidden_and_restored(voyage):
    before = voyage.story().chapters
    voyage.retitle("[C1]", "Farewell to Nova Scotia")
    assert voyage.story().chapters[0].title == "Farewell to Nova Scotia"
    voyage.hide("c1")
    assert voyage.story().chapters == ()
    assert voyage.story().changed == ("c1",)
    voyage.unedit("c1")
    assert [c.but(last=0) for c in voyage.story().chapters] == [c.but(last=0) for c in before]
    assert voyage.story().changed == ()


def test_a_rewritten_chapter_keeps_its_notes(voyage):
    note = voyage.note("Cold.")
    voyage.rewrite("c1", "Nothing happened.")
    assert passages(voyage) == {"c1": "Nothing happened.", f"n{note.n}": "Cold."}


def test_the_summary_can_be_rewritten(voyage):
    voyage.rewrite("summary", "A dull start.")
    assert in_words(voyage.story().summary) == "A dull start."


def test_a_rewind_does_not_lose_a_players_words(voyage):
    key = sailing(voyage)
    voyage.rewrite(key, "Mine.")
    voyage.rewind(2, "wrong track")
    told = passages(voyage)
    assert told.pop(key) == "Mine."
    assert list(told.values()) == ["Play was taken back to entry 2: “Wrong track.”"]


def test_edits_travel_with_an_export(voyage, elsewhere):
    voyage.rewrite(sailing(voyage), "Mine.")
    assert passages(elsewhere.import_log(voyage.export("hx.jsonl"))) == passages(voyage)


def test_a_sides_edits_and_private_notes_are_in_no_one_elses_story(secretive):
    red, blue, nobody = secretive
    key = str(red.roll("d6", "Weather").n)
    red.rewrite(key, "Red's version.")
    red.note("Red's plan.", private=True)
    assert list(passages(red).values()) == ["Red's version.", "Red's plan."]
    for other in (blue, nobody, red.seen_by("umpire")):
        assert [text[:16] for text in passages(other).values()] == ["Weather. The die"]


def test_an_unknown_passage_is_refused_and_nothing_is_written(voyage):
    head = voyage.head
    with pytest.raises(decklog.NotFound, match='no passage "999"'):
        voyage.hide(999)
    assert voyage.head == head


def test_the_commands(voyage, run, tmp_path):
    key = run("story", "hx", "--json").json["chapters"][0]["passages"][0]["key"]
    (tmp_path / "mine.md").write_text("Från Ålesund.", "cp1252")
    assert run("edit", "hx", key, "--file", "mine.md").status == 0
    assert f"[{key}] Från Ålesund." in run("story", "hx").out
    assert "Give one of" in run("edit", "hx", key, "--hide", "--restore").err


def test_a_chapter_with_every_passage_hidden_leaves_no_bare_heading(voyage):
    voyage.hide(sailing(voyage))
    assert voyage.story().chapters == ()


def test_hidden_words_are_in_no_report_and_a_sides_edits_bring_a_warning(secretive):
    red = secretive[0]
    key = red.roll("d6", "Weather").n
    red.rewrite(key, "An ambush.")
    with pytest.warns(decklog.Advice, match="your own changes to the story"):
        assert "An ambush" in red.report("shown.csv").read_text("utf-8")
    red.hide(key)
    assert "An ambush" not in red.report("hidden.csv").read_text("utf-8")


def test_an_edit_reads_the_play_only_if_it_must(store, monkeypatch):
    hx = store.new("hx84", "hx", seed=1)
    hx.play(orders=20)
    note = hx.note("Uneasy.").n
    first, second, *_ = (p.key for c in hx.story().chapters for p in c.passages if not p.note)
    readings, read = [], Reading.__init__
    monkeypatch.setattr(Reading, "__init__", lambda *a, **k: readings.append(read(*a, **k)))

    hx.retitle("c1", "Halifax")
    hx.rewrite(first, "We sailed.")
    afresh = store.open("hx")
    for key in ("summary", f"n{note}", first):
        assert len(afresh.hide(key).lines) == 1
    with pytest.raises(decklog.NotFound):
        afresh.hide("the beginning")
    assert readings == []

    afresh.hide(second)
    assert readings == []

    afresh.play(orders=1)
    afresh.story()
    assert len(readings) == 1
