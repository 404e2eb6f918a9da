from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

import decklog
from decklog import BadInput, NotFound, Refused
from decklog.domain import notes
from decklog.projections.contents import Contents
from decklog.render.markdown_reader import as_html
from decklog.service import commands, host
from tests.audit.forgery import Forgery
from tests.notes.camera import snapshot


def told(campaign):
    return repr([(line.text, line.event) for line in campaign.log()])


def texts(campaign, *search, **only):
    return [note.text for note in campaign.journal(*search, **only).notes]


def test_an_edit_changes_only_what_is_given_and_the_old_words_stay_only_in_the_log(game):
    n = game.note("Teh fog lifts", date="2026/10/14", entry=2).n
    assert "Teh" in told(game)
    game.edit_note(n, "Thee fog lifts")
    last = game.edit_note(n, "The fog lifts").n
    (note,) = game.journal().notes
    assert (note.text, note.date, note.entry, note.edited) == (
        "The fog lifts",
        "2026-10-14",
        2,
        last,
    )
    assert "Teh" not in told(game)
    assert "Thee" not in told(game)
    assert "The fog lifts" in told(game)
    assert "Teh" in game.export("log.jsonl").read_text()
    game.edit_note(n, entry=0)
    assert game.journal().notes[0].entry == 0
    assert game.verify().ok


def test_a_withdrawn_note_takes_its_photographs_with_it_and_cannot_be_edited(game):
    n = game.note("Regrettable", photos={snapshot(): "Unflattering"}).n
    game.withdraw_note(n)
    assert texts(game) == []
    assert "Regrettable" not in told(game)
    assert "Unflattering" not in told(game)
    with pytest.raises(Refused, match=f"no note at entry {n}"):
        game.edit_note(n, "Again")


def test_the_journal_is_kept_while_an_order_waits_through_a_rewind_and_after_the_end(game):
    first, second = game.note("One").n, game.note("Two").n
    game.roll("d6", "Fog", dice="table")
    game.edit_note(first, "Won", photos=snapshot())
    game.answer(3)
    game.withdraw_note(second)
    game.rewind(second, "A cocked die")
    assert [x.kind for x in game.log() if x.undone and x.kind in notes.KINDS] == []
    game.order("end")
    game.edit_note(first, "Won, I think")
    assert texts(game) == ["Won, I think"]
    assert len(game.journal().notes[0].photographs) == 1
    assert game.verify().ok


def test_only_its_author_changes_a_note_or_the_umpire_an_open_one(secretive):
    red, blue, anyone = secretive
    said, thought = red.note("We hold").n, red.note("We do not", private=True).n
    umpire = red.seen_by("umpire")
    for seat, n in ((blue, said), (anyone, said), (umpire, thought)):
        with pytest.raises(Refused, match="Only its author, red,"):
            seat.withdraw_note(n)
    umpire.edit_note(said, "We hold, for now")
    assert [(note.by, note.text) for note in blue.journal().notes] == [("red", "We hold, for now")]
    assert umpire.verify().ok


def test_a_private_note_and_all_its_changes_stay_private_even_after_the_end(secretive):
    red, blue, _ = secretive
    n = red.note("Ambush", private=True, photos={snapshot(): "The wood"}).n
    red.edit_note(n, "Ambush at dawn", photos=snapshot())
    assert {entry.lane for entry in red.entries() if entry.n >= n} == {"red.notes"}
    red.order("end")
    assert (texts(red), texts(blue), texts(blue, "ambush")) == (["Ambush at dawn"], [], [])
    assert b"photograph" not in blue.export("blue.jsonl").read_bytes()
    assert decklog.verify("blue.jsonl").ok


def test_a_refusal_does_not_say_whether_a_sealed_entry_is_a_note(secretive):
    red, blue, _ = secretive
    for n in (red.note("Ambush", private=True).n, red.roll("d6", "When", secret=True).n):
        with pytest.raises(
            Refused, match=rf"^There is no note at entry {n} that you can change\.$"
        ):
            blue.edit_note(n, "Probe")


def test_an_open_note_is_not_tied_to_a_secret_entry(secretive):
    red, blue, _ = secretive
    roll = red.roll("d6", "When to spring it", secret=True).n
    with pytest.raises(Refused, match="only a private note"):
        red.note("Ha", entry=roll)
    with pytest.raises(Refused, match="only a private note"):
        red.edit_note(red.note("Ha").n, entry=roll)
    with pytest.raises(Refused, match="sealed from you"):
        blue.note("Hm", entry=roll, private=True)
    red.note("Soon", entry=roll, private=True)
    assert "When to spring it" in repr(red.journal())


def test_an_open_note_is_not_tied_to_a_hidden_unit_and_cannot_find_one(secretive):
    red, blue, _ = secretive
    red.order("place", counter="Ambush", at="F4", hidden=True)
    with pytest.raises(Refused, match="only a private note"):
        red.note("Ha", unit="ambush")
    with pytest.raises(Refused, match="only a private note"):
        red.edit_note(red.note("Ha").n, unit="ambush")
    with pytest.raises(NotFound, match="no unit called"):
        blue.note("Is there one?", unit="Ambush", private=True)
    red.note("Soon", unit="ambush", private=True)
    assert texts(red, unit="Ambush") == ["Soon"]


def test_units_and_battles_are_found_as_people_type_them(store):
    game = store.new("hx84", "game", seed=3).seen_by("allies")
    game.play(orders=100)
    battle = game.story().battle(1)
    game.note("Her finest hour", unit="jervis bay", battle=1)
    game.note("The weather")
    note = game.journal().notes[0]
    assert (note.unit, note.battle) == ("Jervis Bay", battle.first)
    assert f"Jervis Bay · {battle.title}" in repr(game.journal())
    assert (texts(game, unit="JERVIS-BAY"), texts(game, unit="Maidan")) == ([note.text], [])
    with pytest.raises(NotFound, match='Did you mean "Jervis Bay"'):
        game.note("Lost", unit="Jarvis Bay")


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": "x" * 100_001}, "100,000 characters"),
        ({"date": "03/04/2026"}, "Name the month"),
        ({"date": "2026-02-30"}, "not a date"),
        ({"entry": 99}, "no entry 99"),
        ({"entry": -1}, "no entry -1"),
        ({"battle": "Jutland"}, "no battle"),
    ],
)
def test_a_bad_note_is_refused_and_so_is_the_same_edit(game, given, why):
    head = game.note("Sound").n
    with pytest.raises(BadInput, match=why):
        game.note(**{"text": "Words"} | given)
    with pytest.raises(BadInput, match=why):
        game.edit_note(head, **given)
    assert game.head == head


@pytest.mark.parametrize(
    ("words", "found"),
    [("blyskawica ALESUND", 1), ("θαλεια", 1), ("jetty", 1), ("alesund bergen", 0)],
)
def test_a_search_needs_every_word_but_not_its_case_or_accents(game, words, found):
    game.note("Błyskawica and Θάλεια reach Ålesund", photos={snapshot(): "The jetty"})
    assert len(texts(game, words)) == found


@pytest.fixture
def clock(monkeypatch):
    """Sets the host's clock to a local time."""
    now = host._now

    def set_to(local):
        time = datetime.fromisoformat(local).astimezone().isoformat()
        monkeypatch.setattr(host, "_now", lambda player="": now(player)._replace(time=time))

    return set_to


def test_notes_are_grouped_into_evenings_that_may_run_past_midnight(store, clock):
    clock("2026-10-14T22:00")
    game = store.new("coronel", "game", seed=1)
    game.play(orders=20)
    clock("2026-10-15T00:30")
    game.note("Late", date="2026-10-15")
    clock("2026-10-21T19:00")
    game.note("Again", date=date(2026, 10, 21))
    game.note("Painting", date="2026-10-01")
    painting, first, second = game.journal().evenings
    assert [(e.date, [note.text for note in e.notes]) for e in (painting, first, second)] == [
        ("2026-10-01", ["Painting"]),
        ("2026-10-14", ["Late"]),
        ("2026-10-21", ["Again"]),
    ]
    assert (painting.so_far, second.first) == ((), first.last + 1)
    assert game.at(first.last).situation in second.so_far
    assert texts(game, date="2026-10-14") == ["Late"]


def test_a_note_sent_again_with_its_key_the_next_day_is_written_once(game):
    days = (date.today() + timedelta(days) for days in (0, 1))
    first, again = (
        game._session.submit(commands.WriteNote("Once", today=str(d)), "k", None) for d in days
    )
    assert first.n == again.n == game.head


def test_a_note_with_no_date_has_that_of_its_entry(game):
    log = Forgery(game.export("log.jsonl"))
    log.add("note.written", by="player", text="Plain")
    log.add("note.written", by="player", text="Terse", time="20260102T120000Z")
    journal = decklog.read(log.relink().save()).journal()
    assert [note.date for note in journal.notes] == ["2026-01-01", "2026-01-02"]


def test_a_passage_edit_goes_in_its_writers_most_private_lane(secretive):
    red, blue, anyone = secretive
    for seat in (red, anyone, red.seen_by("umpire")):
        seat._session.submit(commands.EditPassage("c1", "retitle", f"By {seat.side}"), None, None)
    assert [entry.lane for entry in red.entries()][-3:] == ["red.notes", "open", "umpire.notes"]
    assert [edit.text for edit in Contents(blue._session.log, "blue").edits()] == ["By None"]
    assert red.seen_by("umpire").verify().ok
    for bad in (("c1", "retitle", "Two\nlines"), ("c1", "rewrite", " "), ("k" * 999, "hide")):
        with pytest.raises(BadInput):
            red._session.submit(commands.EditPassage(*bad), None, None)


@pytest.mark.parametrize(
    ("kind", "lane", "fields", "why"),
    [
        ("note.edited", "open", {"by": "blue", "note": 6, "text": "We yield"}, "Only its author"),
        ("note.edited", "red.notes", {"by": "red", "note": 6, "text": "Hm"}, "lane"),
        ("note.withdrawn", "open", {"by": "red", "note": 2}, "no note at entry 2"),
        ("note.withdrawn", "open", {"by": "green", "note": 6}, "No seat"),
        ("photograph.removed", "open", {"by": "red", "note": 6, "photograph": 2}, "no photograph"),
        ("photograph.added", "open", {"by": "red", "note": 6, "jpeg": "AAAA"}, "whole JPEG"),
        ("note.written", "open", {"by": "red", "text": "Hm", "entry": 9}, "no entry 9"),
        ("note.written", "open", {"by": "red", "text": "Hm", "date": "soon"}, "not a date"),
        ("passage.edited", "blue.notes", {"by": "red", "key": "1", "alteration": "hide"}, "lane"),
    ],
)
def test_the_audit_fails_what_the_host_would_have_refused(secretive, kind, lane, fields, why):
    red = secretive[0]
    assert red.note("We hold").n == 6
    log = Forgery(red.export("log.jsonl"))
    log.add(kind, lane, **fields)
    assert why in log.relink().problems()[7]


def test_markdown_runs_nothing_and_loads_nothing():
    page = as_html(
        "**Bold**\nnext <script>x</script> ![map](https://example.org/m.png) [a](javascript:x)"
        " [b](data:text/html,x) [c](/etc/passwd) [club](mailto:club@example.org)"
    )
    assert "<strong>Bold</strong><br />" in page
    assert "<script" not in page
    assert "<img" not in page
    assert page.count("<a ") == 2
    assert 'href="mailto:club@example.org"' in page


def test_the_command_line_writes_edits_reads_and_withdraws(game, run):
    Path("note.txt").write_bytes("# Ålesund\r\n\r\n- fog\r\n".encode("utf-16"))
    photos = ("--photo", snapshot(), "--caption", "<b>Quay</b>")
    n = run("note", "club", "--file", "note.txt", "--entry", 2, *photos, "--json").json["n"]
    (note,) = run("journal", "club", "--search", "alesund", "--json").json["evenings"][0]["notes"]
    assert note["text"] == "# Ålesund\n\n- fog"
    assert set(note["photographs"][0]) == {"n", "caption", "bytes"}
    assert f"[Photograph {n + 1}: <b>Quay</b>]" in run("journal", "club").out
    run("journal", "club", "-o", "journal.html")
    assert "&lt;b&gt;Quay" in Path("journal.html").read_text("utf-8")
    assert "2 captions for 1 photograph" in run("note", "club", *photos, "--caption", "More").err
    assert "Put --photo before each" in run("note", "club", *photos, snapshot("b.jpg")).err
    assert "change nothing" in run("edit-note", "club", n).err
    assert run("edit-note", "club", n, "- rain", "--untie", "--remove-photo", n + 1).status == 0
    assert [(x.text, x.entry, x.photographs) for x in game.journal().notes] == [("- rain", 0, ())]
    run("withdraw-note", "club", n)
    assert "No note was found." in run("journal", "club", "--search", "rain").out


def test_a_note_with_no_proper_time_fails_the_audit(game):
    log = Forgery(game.export("log.jsonl"))
    log.add("note.written", by="player", text="Timeless", time="once")
    assert "no time" in log.relink().problems()[3]
