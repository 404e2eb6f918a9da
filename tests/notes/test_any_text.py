"""Whatever a player has written is shown, in full, at a cost in proportion to its length."""

import csv
import sys

import pytest
from pypdf import PdfReader

from decklog.render import bbcode, markdown, markdown_reader
from decklog.render.columns import in_columns
from tests.console.visitor import Visitor

STARS = "*" * 500 + "uneasy" + "*" * 500
ONE_LINK_OFTEN = f"[r]: https://example.org/{'x' * 4_000}\n\n{'[r] ' * 1_000}"
SHORT_ROWS = "|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250


def in_each_format(text):
    tree = markdown_reader.as_tree(text)
    return markdown_reader.as_html(text), markdown.written(tree), bbcode.written(tree)


def calls_made_by(function, *arguments):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return calls


def pdf_text(path):
    text = "".join("".join(page.extract_text().split()) for page in PdfReader(path).pages)
    return text.replace("\N{ZERO WIDTH SPACE}", "")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(STARS, id="emphasis"),
        pytest.param("> " * 20 + "uneasy", id="quotations"),
        pytest.param("- " * 10 + "deep\n\nuneasy", id="after lists"),
        pytest.param("*a " * 15 + "[b](https://example.org/uneasy)" + " c*" * 15, id="deep link"),
        pytest.param("| Ship |\n|-|\n| Lion | uneasy |", id="extra cell"),
        pytest.param("> | Ship |\n> |-|\n> | Lion | uneasy |", id="extra cell in a quotation"),
        pytest.param("~~~ An uneasy night ~~~\nWe sail.", id="after a fence"),
        pytest.param("[uneasy]: https://example.org", id="unused address"),
        pytest.param("[a]\n\n[a]: https://example.org\n[a]: https://uneasy.example", id="repeated"),
        pytest.param('[a](https://example.org "uneasy")', id="title"),
    ],
)
def test_no_word_is_lost(text):
    assert ["uneasy" in shown for shown in in_each_format(text)] == [True] * 3


def test_only_the_block_that_cannot_be_shown_is_plain_and_it_is_still_text():
    page = markdown_reader.as_html(f"*Before*\n\n{STARS}\n<b>\n\n**After**")
    assert page == (
        f"<p><em>Before</em></p>\n<p>{STARS}<br />\n&lt;b&gt;</p>\n<p><strong>After</strong></p>\n"
    )


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("- " * 9 + "a", "<li>a</li>"),
        ("> a\n" + "lazy\n" * 300, "lazy</p>\n</blockquote>"),
        ("1. | a | b |\n   |-|-|\n   | c \\| d |", "<td>c | d</td>\n<td></td>"),
        ("| a | b | c |\n|-|-|-|\n" + "|1|||\n" * 500, "<td>1</td>"),
        ("```python\nx\n```", '<code class="language-python">x'),
        ("[Map] " * 20 + f"\n\n[map]: https://example.org/{'x' * 80}", "Map</a></p>\n"),
    ],
    ids=["lists", "lazy lines", "short row", "empty cells", "language", "reference"],
)
def test_ordinary_markdown_is_still_markdown(text, markup):
    page = markdown_reader.as_html(text)
    assert markup in page
    assert "[map]" not in page


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(ONE_LINK_OFTEN, id="address"),
        pytest.param(f'[r]: https://a.example "{"x" * 2_000}"\n\n{"[r] " * 500}', id="title"),
        pytest.param(SHORT_ROWS, id="cells"),
        pytest.param("999999999. " * 5 + "a\n" * 1_000, id="indentation"),
    ],
)
def test_nothing_that_is_typed_once_is_written_out_many_times(text):
    for shown in in_each_format(text):
        assert len(text.strip()) <= len(shown) < 5 * len(text)


def test_four_times_as_many_quotations_are_about_four_times_the_work():
    few, many = (calls_made_by(markdown_reader.as_html, "> # a\nb\n" * n) for n in (100, 400))
    assert many < 5 * few


def test_four_times_as_long_a_cell_is_about_four_times_the_work():
    short, long = (calls_made_by(in_columns, [("é" * n,)], 20) for n in (500, 2_000))
    assert long < 5 * short


def test_a_long_cell_does_not_lengthen_every_row():
    rows = in_columns([("x" * 100_000, "a"), *[("y", "b")] * 100])
    assert sum(len(line) for row in rows for line in row) < 200_000
    assert "".join(rows[0]).count("x") == 100_000


def test_an_entity_cannot_spell_a_control_character():
    assert markdown_reader.as_html("a&#x202e;b") == "<p>a\N{REPLACEMENT CHARACTER}b</p>\n"


def test_a_list_in_bbcode_keeps_its_first_number():
    assert bbcode.written(markdown_reader.as_tree("1941. A bad year.")) == "1941. A bad year."


@pytest.fixture
def awkward(game):
    for text in (STARS, ONE_LINK_OFTEN, SHORT_ROWS, "**" * 18 + "deep" + "**" * 18):
        game.note(text)
    game.note("> " * 18 + "quoted\n\n" + "- " * 9 + "listed\n\n" + "|b" * 30 + "\n" + "|-" * 30)
    game.rewrite("summary", STARS.replace("uneasy", "rewritten"))
    return game


@pytest.mark.parametrize("suffix", ["html", "pdf", "md", "bbcode", "csv"])
def test_every_report_shows_awkward_notes(awkward, suffix):
    path = awkward.report(f"r.{suffix}")
    text = pdf_text(path) if suffix == "pdf" else path.read_text("utf-8")
    for word in ("uneasy", "deep", "quoted", "listed", "rewritten", "x" * 1_000):
        assert word in text
    assert path.stat().st_size < 500_000


def test_the_journal_and_the_server_show_awkward_notes(store, awkward, start):
    http = start().http(awkward.invite("spectator"))
    served = http.get(f"/campaigns/{awkward._session.log.listing.stream}/report").text
    journal = awkward.journal()
    drawn = str(Visitor(store, awkward.name, "player", screen="journal").later("journal.evenings"))
    for shown in (served, drawn, repr(journal), journal.save("j.html").read_text("utf-8")):
        assert STARS in shown
        assert len(shown) < 500_000


def test_a_long_word_stays_on_the_page_and_an_address_still_works(game):
    address = f"https://example.org/{'0' * 100}"
    game.note(f"{'W' * 19}{'i' * 400} [far]({address}) [farther]({address}{'1' * 8_000})")
    pdf = PdfReader(game.report("r.pdf"))
    lines = [line for page in pdf.pages for line in page.extract_text().splitlines()]
    assert 0 < max(line.count("ii") for line in lines) < 50
    links = (link.get_object() for page in pdf.pages for link in page.get("/Annots", ()))
    assert {link["/A"]["/URI"] for link in links if "/A" in link} == {address}
    assert "1" * 1_000 in pdf_text("r.pdf")


def test_a_line_of_characters_that_take_no_room_can_be_printed(game):
    game.note("uneasy" + "\N{ZERO WIDTH SPACE}" * 40_000)
    game.dispute(1, "cocked" + "\N{SOFT HYPHEN}" * 40_000)
    text = pdf_text(game.report("r.pdf"))
    assert "uneasy" in text
    assert "cocked" in text


def test_a_long_text_goes_on_in_further_rows_of_the_csv(game):
    text = "a" + "\n" * 31_991 + "b=1 " * 17_000 + "end"
    n = game.note(text).n
    with game.report("r.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [row["text"] for row in csv.DictReader(file) if row["entry"] == str(n)]
    assert max(map(len, cells)) <= 32_000
    assert cells[1].startswith("'=1 ")
    assert "".join(cells).replace("'", "") == f"Note: {text}"


def test_an_entry_that_is_often_disputed_is_not_quoted_in_full_each_time(game):
    grounds = "It was cocked. " * 2_000
    first = game.dispute(1, grounds).n
    for _ in range(10):
        game.dispute(first, "No.")
    assert game.report("r.html").read_text("utf-8").count(grounds.strip()) == 2
