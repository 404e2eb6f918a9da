from base64 import b64encode
from pathlib import Path

import pytest
from PIL import Image

import decklog
from decklog import BadInput, Refused
from decklog.service.note_commands import LARGEST_PHOTOGRAPH as LARGEST
from tests.notes.camera import developed, from_a_phone, grainy, snapshot


def photographs(campaign):
    return [photograph for note in campaign.journal().notes for photograph in note.photographs]


def test_a_phones_photograph_is_turned_upright_made_small_and_says_nothing_of_its_place(game):
    game.note(photos=from_a_phone())
    (kept,) = photographs(game)
    picture = developed(kept)
    assert picture.size == (1200, 1600)
    assert picture.getpixel((600, 10)) == pytest.approx((255, 0, 0), abs=4)
    assert not picture.getexif()
    assert [word for word in (b"Acme", b"Acacia", b"<gps>") if word in kept.jpeg] == []


@pytest.mark.parametrize(
    ("name", "mode", "colour", "seen"),
    [
        ("clear.png", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("clear.webp", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("deep.png", "I;16", 0x8000, (128, 128, 128)),
        ("deep.tiff", "I;16B", 0x8080, (128, 128, 128)),
        ("press.jpg", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("fax.tiff", "1", 1, (255, 255, 255)),
        ("new.avif", "RGB", (0, 0, 255), (0, 0, 255)),
    ],
)
def test_what_scanners_and_editors_save_keeps_its_colour(game, name, mode, colour, seen):
    Image.new(mode, (40, 30), colour).save(name)
    game.note(photos=name)
    assert developed(photographs(game)[0]).getpixel((5, 5)) == pytest.approx(seen, abs=4)


@pytest.mark.parametrize(
    ("contents", "why"),
    [
        (lambda: None, "There is no file bad.jpg"),
        (lambda: b"", "cannot be read as a picture"),
        (lambda: b"%PDF-1.7", "cannot be read as a picture"),
        (lambda: snapshot().read_bytes()[:900], "cannot be read as a picture"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*Export it as JPEG"),
    ],
)
def test_one_bad_file_stops_the_whole_note(game, contents, why):
    if (data := contents()) is not None:
        Path("bad.jpg").write_bytes(data)
    with pytest.raises(BadInput, match=why):
        game.note("Two views", photos=[snapshot(), "bad.jpg"])
    assert game.head == 2


def test_photographs_are_added_and_removed_within_the_limit(game):
    n = game.note(photos={snapshot(): "First"}).n
    assert not game.journal().notes[0].edited
    for refused, why in (
        ({"photos": [snapshot()] * 12}, "may have 12"),
        ({"photos": {snapshot(): "Two\nlines"}}, "one line"),
        ({"remove_photos": [n + 1]}, "Withdraw it instead"),
        ({"remove_photos": [1]}, "no photograph 1"),
    ):
        with pytest.raises((BadInput, Refused), match=why):
            game.edit_note(n, **refused)
    assert game.head == n + 1
    game.edit_note(n, photos={snapshot(): "Second"}, remove_photos=[n + 1])
    assert [each.caption for each in photographs(game)] == ["Second"]
    assert "First" not in repr(list(game.log()))


def test_only_an_export_and_a_page_hold_the_picture_itself(game, run):
    written = run("note", "club", "--photo", snapshot(), "--json").out
    picture = b64encode(photographs(game)[0].jpeg).decode()
    commands = (["log"], ["journal"], ["watch", "--after", 1, "--timeout", 0])
    printed = [run(word, "club", *more, "--json").out for word, *more in commands]
    for text in (written, *printed, game.table().to_csv()):
        assert "photograph" in text
        assert picture[:40] not in text
    assert picture in game.export("log.jsonl").read_text()
    assert picture in game.journal()._repr_html_()


def test_photographs_survive_export_import_and_a_copied_store(game, store, elsewhere):
    game.note("The table", photos={grainy(): "Grain"})
    (kept,) = photographs(game)
    assert len(kept.jpeg) <= LARGEST
    imported = elsewhere.import_log(game.export("log.jsonl"))
    store.copy_to("copy.db")
    with decklog.connect("copy.db") as copy:
        assert photographs(imported) == photographs(copy.open("club")) == [kept]
    assert imported.verify().ok


def test_photographs_go_by_post(secretive):
    red, blue, _ = secretive
    red.by_post("orders.jsonl").note("From afar", photos={snapshot(): "My table"})
    blue.receive("orders.jsonl", "red")
    assert [each.caption for each in photographs(blue)] == ["My table"]


def test_the_largest_note_passes_through_a_server_and_only_its_author_changes_it(secretive, start):
    server, host = start(), secretive[2]
    ann, bob, cy = (server.seat(host, *x) for x in (("red", "ann"), ("red", "bob"), ("blue", "cy")))
    n = ann.note("\x01" * 100_000, photos=[grainy()] * 12).n
    ann.note("Ours", private=True, photos=snapshot())
    assert photographs(cy) == photographs(host)
    assert (len(photographs(cy)), len(photographs(bob))) == (12, 13)
    with pytest.raises(Refused, match="Only its author, ann,"):
        bob.withdraw_note(n)
    ann.withdraw_note(n)
    assert photographs(cy) == []
    assert cy.verify().ok


def test_a_server_checks_each_photograph_and_writes_all_or_nothing(game, start):
    sound = snapshot().read_bytes()
    unsound = (
        b"<svg onload=alert(1)>",
        sound[:900] + b"\xff\xd9"[:1],
        sound + b"and a video",
        snapshot("a.png").read_bytes(),
        snapshot(size=(1601, 10)).read_bytes(),
        snapshot(comment="12 Acacia Avenue").read_bytes(),
        snapshot(exif=b"Exif\0\0MM\0*\0\0\0\x08\0\0").read_bytes(),
    )
    with start().http(game.invite("player")) as http:
        route = f"/campaigns/{http.get('/campaigns').json()[0]['key']}/journal"

        def send(*jpegs):
            pictures = [{"jpeg": b64encode(jpeg).decode()} for jpeg in jpegs]
            command = {"type": "note", "text": "Look", "photographs": pictures}
            return http.post(route, json={"command": command})

        for jpeg in unsound:
            assert "whole JPEG with no metadata" in send(sound, jpeg).json()["message"]
        assert game.head == 2
        assert send(sound).json() == {"first": 3, "last": 4}
