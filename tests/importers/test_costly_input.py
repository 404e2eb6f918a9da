"""Files and names that could take far more work than their length suggests."""

import unicodedata
from pathlib import Path

import pytest

from decklog import BadInput
from decklog.domain import words
from decklog.importers.files import read_text
from decklog.importers.sheets import read_markdown


@pytest.mark.parametrize(
    "page",
    ["|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250, "> # a\nb\n" * 500],
    ids=["short rows", "quotations"],
)
def test_a_markdown_page_that_is_too_much_work_is_refused(page):
    with pytest.raises(BadInput, match="too many quotations or missing cells"):
        read_markdown(page, Path("ships.md"))


def test_a_run_of_accents_is_sorted_a_little_at_a_time(monkeypatch):
    lengths, normalize = [], unicodedata.normalize

    def measured(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", measured)
    text = "x" + "\N{COMBINING ACUTE ACCENT}\N{COMBINING GRAVE ACCENT BELOW}" * 5_000 + " swell"
    Path("note.md").write_text(text, "utf-8")
    assert sorted(read_text(Path("note.md"))) == sorted(words.loosely(text)) == sorted(text)
    assert words.has_words(text, "swell")
    assert max(lengths) <= 500


def test_a_long_text_keeps_each_letter_with_its_accent():
    assert words.normalised("NFC", "de\N{COMBINING ACUTE ACCENT}" * 2_000) == "dé" * 2_000


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("A heavy\nswell", "A heavy swell"),
        ("A heavy sea ran", "A heavy sea…"),
        ("x" * 14, "x" * 12 + "…"),
    ],
)
def test_a_quotation_is_cut_after_a_word_if_it_can_be(text, short):
    assert words.shortened(text, 13) == short
