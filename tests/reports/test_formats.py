"""What must hold of the report in each of its formats."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typst
from markdown_it import MarkdownIt
from PIL import Image
from pypdf import PdfReader

import decklog
from decklog.render import markdown, markdown_reader
from decklog.reports.drafting import ReportDraft
from decklog.reports.gathering import Report, ReportOptions

NAMES = ("Ålesund", "Błyskawica", "Θάλεια")
HOSTILE = '[b]x[/b] *y* <script>z</script> | #panic("a") {{ 7*7 }} ![i](j)'
NOTE = "We **lost**, see [it](https://example.org/a]b).\n\n- one\n- <script>two</script> [i]3[/i]"
FORMATS = ("html", "pdf", "md", "bbcode", "csv")


@pytest.fixture
def journal(store):
    Image.new("RGB", (300, 200), "teal").save("table.png")
    journal = store.new("journal", "j", seed=1, settings={"title": HOSTILE, "description": HOSTILE})
    for name, square in zip((*NAMES, HOSTILE), ("B2", "D4", "F6", "F2"), strict=True):
        journal.order("place", counter=name, at=square)
    journal.roll("d6", HOSTILE)
    journal.note(NOTE, photos=["table.png"])
    return journal


@pytest.fixture
def convoy(store):
    convoy = store.new("hx84", "hx", seed=1)
    convoy.play(orders=25)
    return convoy


def pdf_text(path):
    return "".join("".join(page.extract_text().split()) for page in PdfReader(path).pages)


def as_a_blog_shows(text):
    return MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"]).render(text)


def test_a_pdf_prints_names_and_markup_as_typed_with_no_font_installed(journal, monkeypatch):
    compile_ = typst.compile
    monkeypatch.setattr(
        typst, "compile", lambda *args, **given: compile_(*args, **given, ignore_system_fonts=True)
    )
    text = pdf_text(journal.report("r.pdf"))
    for name in NAMES:
        assert text.count(name) >= 3, "in the story, on the map and in the log"
    assert "".join(HOSTILE.split()) in text
    assert "Welost,seeit." in text
    assert "<script>two</script>[i]3[/i]" in text
    assert [image.image.size for p in PdfReader("r.pdf").pages for image in p.images] == [
        (300, 200)
    ]


def test_a_pdf_has_an_outline_and_links_from_the_story_to_the_appendix(convoy):
    pdf = PdfReader(convoy.report("r.pdf", brief=True))
    titles = [item.title for item in pdf.outline if not isinstance(item, list)]
    assert "Halifax" in titles[0]
    assert titles[-2:] == ["Sources", "The log"]
    appendix = pdf.get_destination_page_number(pdf.outline[-2])
    places = (link.get_object()["/Dest"] for link in pdf.pages[0]["/Annots"])
    named = (pdf.named_destinations[p].page if isinstance(p, str) else p[0] for p in places)
    assert sum(pdf.get_page_number(page.get_object()) >= appendix for page in named) > 10


def test_maps_keep_users_text_as_text(journal):
    (drawing,) = ReportDraft(Report(journal._session, ReportOptions())).drawings().values()
    words = {text.text for text in ElementTree.fromstring(drawing).iterfind(".//{*}text")}
    assert {*NAMES, HOSTILE} <= words


def test_markdown_keeps_users_text_as_text_and_a_note_as_markdown(journal):
    text = journal.report("my post.md").read_text("utf-8")
    page = as_a_blog_shows(text)
    shown = HOSTILE.replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    assert page.startswith(f"<h1>{shown}</h1>")
    assert "<script" not in page
    assert "{{" not in text
    assert "We <strong>lost</strong>" in page
    pictures = re.findall(r'<img src="my%20post-md-pictures/(.*?)"', page)
    assert [Image.open(Path("my post-md-pictures", p)).format for p in pictures] == ["PNG", "JPEG"]


@pytest.mark.parametrize(
    "text",
    ["1. a", "- a", " - a", "# a", "a\n\n    b", "> a", "a | b", "`a` &amp; \\*", "~~a~~", "---"],
)
def test_no_text_can_begin_a_block_or_part_a_cell_in_markdown(text):
    safe, typed = markdown.escaped(text), " ".join(text.split())
    table = ElementTree.fromstring(as_a_blog_shows(f"| h | h |\n|-|-|\n| {safe} | end |"))
    paragraph = ElementTree.fromstring(as_a_blog_shows(safe))
    assert [cell.text.strip() for cell in table.iter("td")] == [typed, "end"]
    assert (paragraph.tag, paragraph.text.strip()) == ("p", typed)


def test_a_note_reads_the_same_after_it_is_written_out_again():
    note = "*a* **b** ~~c~~\nd\n\n> e\n\n3. f\n4. g\n\n| h | i |\n|-|-|\n| j \\| k | l |"
    assert markdown_reader.as_html(
        markdown.written(markdown_reader.as_tree(note))
    ) == markdown_reader.as_html(note)


def test_a_note_of_any_shape_can_be_printed(store):
    journal = store.new("journal", "j")
    journal.note(
        f"{'> ' * 40}deep\n\n{'*a ' * 200}b{'*' * 200}\n\n-\n\n#\n\n|a|\n|-|\n\n```\n```\0"
    )
    journal.note("[](https://example.org) 0. x\n\n0. nought\n\n" + "- " * 9 + "listed")
    journal.note(f"[far](https://example.org/{'é' * 1500})")
    assert "listed" in pdf_text(journal.report("r.pdf"))


def test_bbcode_has_only_its_own_tags(journal):
    text = journal.report("r.bbcode").read_text("utf-8")
    assert HOSTILE in text.replace("\N{WORD JOINER}", "")
    assert not re.search(r"\[b\]x|\[i\]3|<script", text)
    assert "We [b]lost[/b], see [url=https://example.org/a%5Db]it[/url]." in text
    assert [Path(p).is_file() for p in re.findall(r"\[img\](.*?)\[/img\]", text)] == [True, True]


def test_every_footnote_names_entries_that_are_in_the_appendix(convoy):
    text = convoy.report("r.md").read_text("utf-8")
    notes = dict(re.findall(r"^\[\^(\d+)\]: Entr\w+ (.*)\.$", text, re.MULTILINE))
    assert len(notes) > 15
    assert set(re.findall(r"(?<!\n)\[\^(\d+)\]", text)) == set(notes)
    listed = set(re.findall(r"^- \*\*(\d+)\*\*", text, re.MULTILINE))
    assert set(re.findall(r"\d+", " ".join(notes.values()))) <= listed


def test_no_cell_of_the_csv_is_a_formula_however_the_columns_are_parted(store):
    journal = store.new("journal", "j")
    for purpose in ("=1+1", "+A1", "-2", "@SUM(A1)", "Θάλεια;=1+1"):
        journal.roll("d6", purpose)
    journal.order("turn", title="=HYPERLINK(1)")
    journal.note("a\n=1+1\t=2")
    data = journal.report("log.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfentry,time,")
    lines = data.decode("utf-8-sig").splitlines(keepends=True)
    rows = list(csv.DictReader(lines))
    assert [int(row["entry"]) for row in rows] == list(range(1, journal.head + 1))
    assert rows[3]["text"].startswith("'=1+1")
    for delimiter in ",;\t":
        cells = (cell.strip(' "') for row in csv.reader(lines, delimiter=delimiter) for cell in row)
        assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_same_campaign_gives_the_same_bytes(journal, suffix):
    first = journal.report(f"r.{suffix}").read_bytes()
    with decklog.connect() as again:
        assert again.open("j").report(f"r.{suffix}").read_bytes() == first
    assert b"/CreationDate" not in first


def test_old_pictures_go_and_a_users_own_files_stay(journal):
    journal.report("r.md")
    folder = Path("r-md-pictures")
    old_map, photograph = sorted(folder.iterdir())
    own = [folder / "mine.png", folder / "map-01-0123abcd.png"]
    for file in own:
        file.write_bytes(b"mine")
    journal.order("move", counter="Ålesund", to="C3")
    journal.report("r.md")
    assert not old_map.exists()
    assert {photograph, *own} < set(folder.iterdir())
    assert len(list(folder.iterdir())) == 4


def test_a_post_that_cannot_be_written_leaves_no_pictures(journal):
    Path("r.md").mkdir()
    with pytest.raises(decklog.BadInput, match="is a folder"):
        journal.report("r.md")
    assert not Path("r-md-pictures").exists()


def test_a_scanned_map_is_stored_once(store):
    Image.effect_noise((400, 300), 60).convert("RGB").save("scan.png")
    Path("towns.csv").write_text("name,x,y\nWestport,10,10\nEastburg,60,40\n")
    Path("march.toml").write_text(
        'system = "invasion"\ntitle = "A march"\ncapital = "Eastburg"\ngarrisons = [\n'
        '{ side = "invader", town = "Westport", troops = "80 heavy infantry" },\n'
        '{ side = "defender", town = "Eastburg", troops = "60 heavy infantry" }]\n'
        '[map]\ntowns = "towns.csv"\npicture = "scan.png"\npicture_width = 80\n'
    )
    march = store.new("march.toml", "march", seed=1)
    march.play()
    page = march.report("r.html").read_text("utf-8")
    assert page.count("data:image/jpeg") == 1
    assert page.count('<use href="#scan-') > 1
    assert len(re.search('data-frames="(.*?)"', page)[1]) < 20_000
    pdf = march.report("r.pdf").read_bytes()
    assert pdf.count(b"/DCTDecode") == 1


def test_five_voyages_fit_well_within_five_megabytes(store):
    atlantic = store.new("atlantic", "a", seed=1)
    atlantic.play()
    assert atlantic.finished
    assert atlantic.report("r.html").stat().st_size < 3_000_000
