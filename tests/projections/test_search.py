import pytest

import decklog
from tests.projections.answers import keep_a_war


@pytest.fixture
def journal(store):
    return store.new("journal", "j", seed=1)


def test_case_accents_punctuation_and_the_ends_of_words_are_ignored(either, journal):
    notes = {
        "Blücher's 8.2-inch guns": ("BLUCHER", "blü", "guns blücher's", "8.2-inch"),
        "Straße nach Łódź": ("strasse", "lodz"),
        "Бой у Цусимы": ("цусим", "БОЙ"),
        "日本海海戦に勝った": ("海戦", "勝"),
        "He said \"NEAR\" OR 'not' -- a:b* \\ 100% & more": (
            '"near" or',
            "NOT said",
            "a:b* more",
            "100% &",
        ),
    }
    written = {text: journal.note(text).n for text in notes}
    for text, searches in notes.items():
        for words in searches:
            assert [line.n for line in journal.search(words)] == [written[text]], words
    assert journal.search("ucher") == journal.search("blucher lodz") == []


def test_it_covers_the_play_and_the_notes_a_page_at_a_time(either, store):
    _, blue = keep_a_war(store)
    blue.note("A fine body of men.", unit="Guards")
    every, pages = blue.search("guards", limit=1_000), [blue.search("guards", limit=20)]
    while pages[0]:
        pages.insert(0, blue.search("guards", before=pages[0][0].n, limit=20))
    assert [len(page) for page in pages] == [0, 5, 20, 20]
    assert [line for page in pages for line in page] == every
    assert {"dice.rolled", "journal.moved", "note.written"} <= {line.kind for line in every}


@pytest.mark.parametrize("endings", [3, 40])
def test_a_stem_finds_each_of_its_endings_however_many(either, journal, endings):
    ns = [journal.note(f"U{number} was seen").n for number in range(endings)]
    journal.note("V1 was seen")
    assert [line.n for line in journal.search("u seen")] == ns


def test_a_note_is_found_only_as_it_now_stands(either, journal):
    first, second = journal.note("The old wording").n, journal.note("The old regret").n
    assert len(journal.search("old")) == 2
    edit = journal.edit_note(first, "The new wording").n
    journal.withdraw_note(second)
    assert journal.search("old") == []
    assert [line.n for line in journal.search("wording")] == [edit]


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        ({"words": " *? "}, "at least one word"),
        ({"words": "a " * 21}, "at most 20"),
        ({"words": "a", "limit": 0}, "limit must be at least 1"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(journal, asked, why):
    with pytest.raises(decklog.BadInput, match=why):
        journal.search(**asked)


def test_a_very_long_word_and_odd_pages_are_harmless(either, journal):
    n = journal.note("ж" * 5_000).n
    assert [line.n for line in journal.search("ж" * 4_000, before=10**30, limit=10**30)] == [n]
    assert journal.search("ж", before=n) == journal.search("ж", before=-5) == []


def test_rolls_are_paged_and_a_name_is_matched_whole(journal):
    purposes = ("Lion fires", "Sea Lion fires", "Lion at sea", "Lionheart fires", "Sea Lion sinks")
    ns = [journal.roll("d6", purpose).n for purpose in purposes]
    assert [line.n for line in journal.rolls(ship="lion", limit=2)] == [ns[2], ns[4]]
    assert [line.n for line in journal.rolls(ship="sea lion", limit=2)] == [ns[1], ns[4]]
    assert [line.n for line in journal.rolls(ship="lion", before=ns[2])] == ns[:2]


def test_the_command_line_says_how_to_get_the_page_before(run, store):
    _, blue = keep_a_war(store, evenings=3)
    first, second, third = (note.n for note in blue.journal().notes)
    page = run("search", "war", "quiet", "konigs", "--limit", 2).out
    assert page.splitlines() == [
        f"{second:>5}  Note by Blue: A quiet evening at Königsberg, number 2.",
        f"{third:>5}  Note by Blue: A quiet evening at Königsberg, number 3.",
        "",
        f"For earlier matches, run it again with: --before {second}",
    ]
    assert [x["n"] for x in run("search", "war", "quiet", "--before", second, "--json").json] == [
        first
    ]
    assert run("search", "war", "bridge").out == "No entry has those words.\n"
    assert run("search", "war", "bridge", "--as", "red", "--json").json
    assert run("reindex", "war", "--json").json == {"head": blue.head}


def test_the_last_evenings_and_chapters_can_be_read_alone(run, store):
    _, blue = keep_a_war(store)
    blue.hide(blue.story().chapters[-2].key)
    evenings, chapters = blue.journal().evenings, blue.story().chapters
    for count in (1, 2, 3, 100):
        assert blue.journal(last=count).evenings == evenings[-count:]
        assert blue.story(last=count).chapters == chapters[-count:]
    assert blue.journal(date=evenings[2].date).evenings == evenings[2:3]
    assert blue.journal("quiet", last=1).evenings == evenings[5:6]
    assert len(run("journal", "war", "--last", 2, "--json").json["evenings"]) == 2
    assert len(run("story", "war", "--last", 2, "--json").json["chapters"]) == 2
    assert run("story", "war", "--last", 0).err.endswith("Ask for at least one chapter.\n")
