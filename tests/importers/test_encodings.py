"""Text as editors and spreadsheets save it."""

import codecs
from pathlib import Path

import pytest

from decklog import Advice, BadInput
from decklog.importers.files import read_text

NAMES = ["Göta", "España", "Tromsø", "Città", "Þór", "Kœnig", "King’s Lynn", "8×11"]


def saved(data):
    Path("ships.csv").write_bytes(data)
    return Path("ships.csv")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_without_comment(encoding):
    for text in (*NAMES, "Цусима", "那智", "OTTO", "# coding: cp1252\né"):
        assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8])
def test_an_empty_file_is_empty_text(data, caplog):
    assert (read_text(saved(data)), caplog.text) == ("", "")


def test_utf_16_may_have_either_byte_order():
    assert read_text(saved(codecs.BOM_UTF16_BE + "Göta".encode("utf-16-be"))) == "Göta"


@pytest.mark.parametrize("name", NAMES)
def test_one_accent_in_windows_text_is_read_rightly(name):
    text = f"name,tons\n{name},1065\n"
    assert read_text(saved(text.encode("cp1252"))) == text


def test_the_player_is_told_when_the_encoding_is_a_guess():
    with pytest.warns(Advice, match=r"ships.csv is read as windows-1252.*save it as UTF-8"):
        read_text(saved("name\nАврора\n".encode("cp1251")))


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "name".encode("utf-16-le")])
def test_what_cannot_be_read_as_text_is_refused(data):
    with pytest.raises(
        BadInput, match=r"not a text file: it has a NUL character. Save it as UTF-8"
    ):
        read_text(saved(data))
