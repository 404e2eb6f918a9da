"""Which snapshots are kept, and what they hold."""

from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import decklog
from decklog.domain.campaign import CampaignState
from decklog.remote.mirror import Mirror
from decklog.server.service import SeatAccess, ServerService
from decklog.store import snapshots
from decklog.store.rows import Opening, SeatToken, Snapshot, StreamRow
from tests.importers.test_maps import IN_MILES, scenario
from tests.toys import Feud, scenario_file, with_toys

INTERVAL = 10


@pytest.fixture(autouse=True)
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr("decklog.store.views.INTERVAL", INTERVAL)


@pytest.fixture
def folded(monkeypatch):
    """The numbers of the entries that have been folded into a view."""
    numbers, after = [], CampaignState.after

    def counted(view, entry, *others):
        numbers.append(entry.n)
        return after(view, entry, *others)

    monkeypatch.setattr(CampaignState, "after", counted)
    return numbers


def lengthen(campaign, entries, **options):
    end = campaign.head + entries
    while campaign.head < end:
        campaign.roll("d6", "Morale", **options)


def test_every_seats_snapshots_from_other_code_go_even_if_their_campaign_is_never_opened(
    either, store, secretive, monkeypatch
):
    lengthen(secretive[0], INTERVAL, secret=True)
    lengthen(store.new("journal", "club"), INTERVAL)
    database = store._database()
    assert len(database.snapshot_streams()) == 5
    monkeypatch.setattr(snapshots, "domain_version", lambda: "next")
    store.open("club").at()
    (kept,) = database.snapshot_streams()
    assert "/next/" in kept


def test_a_changed_rule_set_costs_other_campaigns_nothing(either, store, monkeypatch):
    for name in ("club", "other"):
        lengthen(store.new("journal", name), INTERVAL)
    monkeypatch.setattr(snapshots, "code_version", lambda system: "next")
    store.open("club").at()
    assert sorted("/next/" in each for each in store._database().snapshot_streams()) == [
        False,
        True,
    ]


def test_what_release_0_1_0_leaves_later_goes_with_the_next_snapshot(either, store):
    club, database = store.new("journal", "club"), store._database()
    lengthen(club, INTERVAL)
    ours = database.snapshot_streams()
    database.save_snapshots(
        StreamRow(f"{club.about.id}/0/fc5f4583e97e5a52/red", 400, Snapshot(b""))
    )
    lengthen(club, INTERVAL)
    assert database.snapshot_streams() == ours


def test_a_scanned_map_is_stored_once(either, store, folded):
    Image.frombytes("L", (400, 300), Random(1).randbytes(400 * 300)).save("scan.png")
    path = scenario('towns = "t.csv"\npicture = "scan.png"\npicture_width = 80', t_csv=IN_MILES)
    game, database = store.new(path, "mine", side="umpire"), store._database()
    lengthen(game, 2 * INTERVAL)
    (whole,) = (len(row.state) for row in database.rows() if len(row.state) > 50_000)
    kept = [database.last_snapshot(stream).value for stream in database.snapshot_streams()]
    assert max(len(each.packed) for each in kept) < whole / 10
    folded.clear()
    assert store.open("mine", "umpire").at().state == game.at().state
    assert len(folded) < INTERVAL


def test_the_places_of_a_large_map_are_stored_once(store, folded):
    random = Random(1)
    rows = (f"{random.randbytes(20).hex()},{n % 50},{n // 50}" for n in range(1_000))
    Path("places.csv").write_text("\n".join(("name,x,y", *rows)))
    Path("large.toml").write_text('system = "war"\nsides = ["red"]\nplaces = "places.csv"')
    game, database = store.new("large.toml", "mine", side="umpire"), store._database()
    lengthen(game, INTERVAL)
    kept = [database.last_snapshot(stream).value for stream in database.snapshot_streams()]
    assert max(len(each.packed) for each in kept) < 2_000
    folded.clear()
    assert store.open("mine", "umpire").at().state == game.at().state
    assert len(folded) < INTERVAL


def test_a_fuller_copy_outdates_only_the_snapshots_from_its_first_opened_entry(
    either, store, secretive, folded
):
    red, blue, nobody = secretive
    lengthen(blue, 3 * INTERVAL, secret=True)
    store.import_log(red.export("early"), "copy")
    hidden = red.order("place", counter="Ambush", at="C3", hidden=True).n
    lengthen(nobody, 3 * INTERVAL)
    store.import_log(blue.export("blue"), "copy")
    assert "Ambush" not in str(store.open("copy", "umpire").at().state)
    store.import_log(red.export("red"), "copy")
    folded.clear()
    assert "Ambush" in str(store.open("copy", "umpire").at().state)
    assert min(folded) == 3 * INTERVAL + 1 < hidden
    folded.clear()
    store.open("copy", "umpire").at()
    assert len(folded) < INTERVAL


def test_an_opening_that_does_not_say_where_it_began_outdates_every_snapshot(either, store, folded):
    club = store.new("journal", "club")
    lengthen(club, 2 * INTERVAL)
    store._database().append(f"{club.about.id}/openings", Opening(entries=3))
    folded.clear()
    store.open("club").at()
    assert min(folded) == 2


class EndlessFeud(Feud):
    """A war of one duel after another."""

    def to_move(self, view):
        return ("red",)


class Wire:
    """Stands in for HTTP, since a server's process would not have the toy rule sets."""

    def __init__(self, access):
        self._access = access

    def send(self, method, path, kind, after):
        return self._access.page(after, 1_000)


def test_a_players_copy_looks_back_only_to_the_last_battle_when_another_ends(folded, monkeypatch):
    with decklog.Store("club.db", with_toys(feud=EndlessFeud)) as store:
        umpire = store.new(scenario_file(Path(), "feud"), "feud", seed=1, side="umpire")
        lengthen(umpire, 3 * INTERVAL)
        key, service = umpire.about.id, ServerService(store)
        red = SeatToken("", key, "red", "Ann")
        copy = Mirror(
            Wire(SeatAccess(service, red, key)), service.summary(red, key), store._systems
        )
        starts, entries = [], copy.entries
        monkeypatch.setattr(copy, "entries", lambda n, m: starts.append(n) or entries(n, m))

        def fight():
            for _ in range(5):
                umpire.play(orders=1)
                copy.view("red")

        with closing(copy.database):
            fight()
            starts.clear()
            fight()
            assert copy.edition() == 2
            assert min(starts) >= 3 * INTERVAL
            assert list(entries()) == list(umpire.seen_by("red").entries())
