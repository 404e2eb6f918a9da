"""Nothing assumes a UTF-8 locale or POSIX. What Windows would do is only imitated here."""

import gc
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path, PureWindowsPath

import pytest

import decklog
from decklog.audit import verifier
from decklog.console.visit import download
from decklog.render import text
from decklog.server.service import ServerService
from decklog.store.sqlite import uri_of

C_LOCALE = {"LC_ALL": "C"}
ASCII = C_LOCALE | {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
STRICT = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "error::EncodingWarning"}


def typed(*words, settings, program=("-m", "decklog.cli"), status=0, piped=b""):
    command = [sys.executable, *program, *(word.encode() for word in words)]
    done = subprocess.run(command, env=os.environ | settings, input=piped, capture_output=True)
    assert (done.returncode, done.stderr) == (status, b"")
    return done.stdout


@pytest.mark.skipif(os.name != "posix", reason="only there are names given as bytes")
def test_names_and_paths_keep_their_accents_in_an_ascii_locale():
    def club(*words, **options):
        return typed("--store", "Klüb/ä.db", *words, settings=C_LOCALE | STRICT, **options)

    club("copy-scenario", "dogger-bank", "Übung")
    club("new", "Übung", "--name", "Großer Tag")
    club("note", "Großer Tag", "--file", "/dev/stdin", piped="Цусима ♥".encode())
    club("order", "Großer Tag", "standing", "lose=gun", "--as", "british")
    shown = club("order", "Großer Tag", "fire", "ship=Lion", "target=Blücher", "--as", "british")
    assert "Blücher" in shown.decode()
    club("report", "Großer Tag", "-o", "Bericht für.md")
    (report,) = Path().glob("*.md")
    assert os.fsencode(report.name) == "Bericht für.md".encode()
    assert all(each in report.read_text("utf-8") for each in ("Цусима ♥", "(Bericht%20f%C3%BCr-"))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every name can be spelt")
def test_a_roster_whose_name_the_locale_cannot_spell_is_refused_in_words():
    Path("s.toml").write_text('system = "portable"\ntitle = "T"\nroster = "Флот.csv"', "utf-8")
    script = "import decklog\ntry: decklog.connect().new('s.toml', 's')\n"
    script += "except decklog.BadInput as fault: print(ascii(fault))"
    assert b"no file can be reached" in typed(script, settings=ASCII, program=["-c"])


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("ascii", "Q:hearts: - Lodz, 2 * 5 Chuan"), ("cp1252", "Q:hearts: — Lódz, 2 × 5 Chuan")],
)
def test_a_stream_is_given_the_nearest_that_it_can_show(store, encoding, shown):
    store.new("journal", "j").note("Q♥ — Łódź, 2 × 5 船")
    printed = typed("log", "j", settings={"PYTHONIOENCODING": encoding})
    assert shown in printed.decode(encoding)


def test_the_standalone_verifier_can_name_any_file_on_any_stream():
    settings, program = {"PYTHONIOENCODING": "ascii"}, [verifier.__file__]
    assert b"FAILS" in typed("Blücher.jsonl", settings=settings, program=program, status=1)


def test_a_report_may_have_a_name_that_is_not_utf_8(store):
    report = store.new("coronel", "c").report(os.fsdecode(b"caf\xe9.md"))
    assert "(caf%E9-md-pictures/" in report.read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("con.html", "_con.html"),
        ("Aux.2.pdf", "_Aux.2.pdf"),
        ("???.pdf", "campaign.pdf"),
        ("a:b.c", "a-b.c"),
    ],
)
def test_a_download_has_a_name_that_windows_allows(name, offered):
    assert download(name, Path.touch).name == offered


def test_sqlite_accepts_the_address_of_a_store_on_a_windows_share():
    assert uri_of(PureWindowsPath(r"C:\my games\a#1.db")) == "file:///C:/my%20games/a%231.db"
    shared = uri_of(PureWindowsPath(r"\\club\games\a.db"))
    assert shared == "file:////club/games/a.db"
    with closing(sqlite3.connect(f"{shared}?mode=memory", uri=True)):
        pass


def test_a_suggested_command_is_quoted_for_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert text.quoted(r"C:\my games\club.db") == r'"C:\my games\club.db"'


@pytest.fixture
def deleted_while_open(monkeypatch):
    """The files that Windows would have refused to delete, as Linux lists them."""
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("the open files cannot be listed")
    found, rmtree = [], shutil.rmtree

    def watched(folder, *arguments, **options):
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                if descriptor.readlink().is_relative_to(folder):
                    found.append(descriptor.readlink().name)
        rmtree(folder, *arguments, **options)

    monkeypatch.setattr(shutil, "rmtree", watched)
    return found


def test_the_store_behind_an_export_is_closed_before_it_is_deleted(store, deleted_while_open):
    copy = decklog.read(store.new("journal", "j").export("j.jsonl"))
    path = copy._session.log.database.where
    del copy
    gc.collect()
    assert (path.parent.exists(), deleted_while_open) == (False, [])


@pytest.mark.parametrize(
    "harm", [(b"A thought", b"A forgery"), (b'"n":2', b"2"), (b"journal", b"x")]
)
def test_a_refused_upload_is_closed_before_it_is_deleted(store, deleted_while_open, harm):
    campaign = store.new("journal", "j")
    for _ in range(2):
        campaign.note("A thought")
    upload = campaign.export("j.jsonl")
    upload.write_bytes(upload.read_bytes().replace(*harm))
    with pytest.raises(decklog.BadInput):
        ServerService(store).import_log(None, upload, "copy")
    assert deleted_while_open == []
