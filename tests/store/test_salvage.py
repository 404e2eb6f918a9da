import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import decklog
from decklog import Refused, StoreError
from decklog.service import seat_tokens
from tests.store import damage
from tests.store.damage import PAGE, files_of, overwritten, salvage_and_check

SALVAGE = ("copy-store", "new.db", "--salvage")


@pytest.fixture(scope="module")
def clubs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clubs")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DECKLOG_KEY_FILE", raising=False)
        return [damage.play_club(folder / f"{u}.db", 2, in_use=u) for u in (False, True)]


@pytest.fixture
def club(clubs):
    return clubs[0]


@pytest.fixture
def in_use(clubs):
    return clubs[1]


@pytest.fixture
def new():
    with decklog.connect("new.db") as store:
        yield store


def entries_in(club):
    return sum(map(len, club.links.values()))


def without_pages(data, is_lost):
    pages = (data[start : start + PAGE] for start in range(0, len(data), PAGE))
    return b"".join(bytes(PAGE) if is_lost(page) else page for page in pages)


def garble(store, old, new=None):
    """Changes those bytes wherever they are in the store's file. By default they become zeros."""
    store.close()
    data = store.path.read_bytes()
    assert old in data
    store.path.write_bytes(data.replace(old, new or bytes(len(old))))


def test_a_store_of_the_first_release_that_has_lost_its_last_page(tmp_path):
    club = damage.released_club(tmp_path / "released.db")
    files = club.files | {"": club.files[""][:-PAGE]}
    outcome = salvage_and_check(club, files, tmp_path / "trial")
    assert entries_in(club) - 40 < outcome.entries < entries_in(club)
    assert len(decklog.connect(tmp_path / "trial" / "new.db").campaigns()) == len(club.links)


@pytest.mark.parametrize("harm", damage.HARMS)
def test_whatever_comes_back_is_true_playable_and_honestly_reported(club, tmp_path, harm):
    trials = (damage.harmed(club, harm, seed) for seed in range(4))
    outcomes = [salvage_and_check(club, f, tmp_path / str(n)) for n, f in enumerate(trials)]
    assert any(outcome.entries for outcome in outcomes)


@pytest.mark.parametrize(
    "is_lost",
    [
        lambda page: False,
        lambda page: page.startswith(b"SQLite"),
        lambda page: page[0] in (2, 10),
    ],
    ids=["nothing", "the header", "the index"],
)
def test_nothing_is_lost_with_pages_that_hold_no_rows(club, tmp_path, is_lost):
    files = club.files | {"": without_pages(club.files[""], is_lost)}
    assert salvage_and_check(club, files, tmp_path / "trial") == (entries_in(club), 3, [])


def test_a_write_ahead_log_is_read_and_left_as_it_is(in_use, tmp_path):
    assert salvage_and_check(in_use, in_use.files, tmp_path / "a") == (entries_in(in_use), 3, [])
    headless = in_use.files | {"": overwritten(in_use.files[""], 0, bytes(PAGE))}
    assert salvage_and_check(in_use, headless, tmp_path / "b").entries == entries_in(in_use)


@pytest.mark.parametrize(
    ("harm", "others"),
    [
        (lambda log: log[:-1], ("", ".key")),
        (lambda log: log[: -PAGE - 24], ("", ".key")),
        (lambda log: overwritten(log, len(log) - 2 * PAGE, bytes(2 * PAGE)), ("", ".key")),
        (lambda log: overwritten(log, 0, bytes(100)), ("", ".key", "-shm")),
        (lambda log: b"", ("", ".key", "-shm")),
    ],
)
def test_a_revocation_lost_from_a_write_ahead_log_still_holds(in_use, tmp_path, harm, others):
    files = {each: in_use.files[each] for each in others} | {"-wal": harm(in_use.files["-wal"])}
    outcome = salvage_and_check(in_use, files, tmp_path / "trial")
    assert (outcome.tokens, "is now revoked" in " ".join(outcome.losses)) == (0, True)


@pytest.mark.parametrize("index_too", [False, True])
def test_a_revocation_whose_row_is_lost_still_holds(club, tmp_path, index_too):
    data = club.files[""].replace(b'"revoked":true', bytes(14))
    data = without_pages(data, lambda page: index_too and page[0] in (2, 10))
    outcome = salvage_and_check(club, club.files | {"": data}, tmp_path / "trial")
    assert (outcome.entries, outcome.tokens) == (entries_in(club), 0 if index_too else 3)


def test_a_token_whose_two_copies_differ_is_not_trusted(secretive, store, new):
    token = secretive[0].invite("red", "Ann")
    store.close()
    store.path.write_bytes(store.path.read_bytes().replace(b'"seat":"red"', b'"seat":"rex"', 1))
    store.copy_to("new.db", salvage=True)
    assert seat_tokens.holder(new._database(), token) is None


def test_the_webhook_is_kept_but_an_earlier_one_never_comes_back(store, run, new):
    for name in ("kept", "changed"):
        store.new("journal", name).set_webhook(damage.WEBHOOKS[0])
    store.open("changed").set_webhook(damage.WEBHOOKS[1])
    garble(store, damage.WEBHOOKS[1].encode())
    (loss,) = run(*SALVAGE, "--json").json["losses"]
    assert 'webhook of "changed" is now off' in loss
    rows = [new._database().last(new.open(n)._session.log.webhook) for n in ("kept", "changed")]
    assert [row and row.value.url for row in rows] == [damage.WEBHOOKS[0], None]


def test_a_command_that_was_lost_can_be_sent_again_and_one_that_was_kept_is_not_repeated(
    store, run, new
):
    club = store.new("journal", "club")
    rain, fog = club.roll("d6", "Rain", key="a"), club.roll("9d20", "Fog", key="b")
    garble(store, list(club.entries())[-1].link.encode())
    assert run(*SALVAGE, "--json").json == {
        "campaigns": 1,
        "recovered": [{"name": "club", "kept": 4, "had": 6, "certain": True}],
        "fresh_dice": [],
        "losses": ['"club" has lost 2 entries after entry 4. Entry 6 cannot be read.'],
    }
    again = new.open("club")
    assert (again.roll("d6", "Rain", key="a").n, again.head) == (rain.n, 4)
    assert again.roll("9d20", "Fog", key="b").faces == fog.faces


def test_a_shared_campaign_goes_on_with_fresh_dice(secretive, store, run, new):
    seen = secretive[0].roll("9d20", "Lost")
    garble(store, b"Lost")
    assert run(*SALVAGE, "--json").json["fresh_dice"] == ["fog"]
    assert new.open("fog", "red").roll("9d20", "Lost").faces != seen.faces


def test_a_campaign_whose_name_is_lost_is_called_after_its_title(store, run, new):
    title = store.new("journal", "first").about.title
    store.new("journal", title)
    garble(store, b'"name":"first"')
    assert f'now called "{title} 2"' in run(*SALVAGE).out
    assert new.open(f"{title} 2").roll("d6", "Rain").n == 4
    assert new.new("journal", "third").head == 2


def test_a_campaign_whose_beginning_is_lost_is_reported(store, run):
    store.new("journal", "sound")
    garble(store, next(store.new("journal", "gone").entries()).link.encode())
    (loss,) = run(*SALVAGE, "--json").json["losses"]
    assert loss == '"gone" is lost altogether. Entry 1 cannot be read.'


def test_a_sides_copy_keeps_what_was_opened_to_it_later(secretive, elsewhere, new):
    red, blue, _ = secretive
    blue.roll("d6", "Hidden", secret=True)
    elsewhere.import_log(red.export("red.jsonl"), "copy")
    elsewhere.import_log(red.seen_by("umpire").export("all.jsonl"), "copy")
    elsewhere.copy_to("new.db", salvage=True)
    assert new.open("copy", "umpire").sealed() == 0


def test_without_its_key_a_campaign_is_recovered_and_can_be_taken_over(store, run, new):
    store.new("journal", "club")
    store.close()
    Path("club.db.key").write_text("torn", "utf-8")
    assert 'decklog take-over "club"' in run(*SALVAGE).out
    new.open("club").take_over()
    assert new.open("club").roll("d6", "Rain").n == 5


def test_the_message_of_a_damaged_store_names_a_remedy_that_works(club, store, run):
    damage.lay_out(store.path, club.files | {"": club.files[""][:-PAGE]})
    assert f"decklog {' '.join(SALVAGE)}" in run("list").err.replace("NEW", "new")
    told = run(*SALVAGE).out
    assert ("Recovered 3 campaigns" in told, "Only a receipt can show" in told) == (True, True)


@pytest.mark.parametrize(
    ("old", "new"), [(b"CREATE TABLE", b"CREATE T\xffBLE"), (b"state BLOB", b"slate BLOB")]
)
def test_a_schema_that_cannot_be_read_names_the_remedy_too(store, run, old, new):
    store.new("journal", "club")
    garble(store, old, new)
    assert "--salvage" in run("list").err


def test_a_lost_reply_of_the_automaton_can_be_made_again(store, run, new):
    wolves = store.new("western-approaches", "wolves", settings={"automaton": "axis"}, seed=1)
    allies, umpire = wolves.seen_by("allies"), wolves.seen_by("umpire")
    for _ in range(25):
        allies.order(allies.orders()[-1].order)
    reply = [e for e in umpire.entries() if b'"automaton":true' in bytes(e.event)][-1]
    garble(store, reply.link.encode())
    assert 'decklog play "wolves" --side axis' in run(*SALVAGE).out
    assert new.open("wolves").play(side="axis").lines
    assert new.open("wolves", "allies").orders()


def test_a_campaign_that_waits_for_its_witness_goes_on(secretive, store, new):
    red, blue, _ = secretive
    blue.witness("Bob").step()
    assert red.roll("d6", "Fog").waiting.kind == "witness"
    store.copy_to("new.db", salvage=True)
    witness = new.open("fog", "blue").witness("Bob")
    while witness.step():
        pass
    assert (new.open("fog").waiting, new.open("fog").verify().ok) == (None, True)


def test_it_can_salvage_into_postgresql(club, store, cluster):
    damage.lay_out(store.path, club.files)
    copied = store.copy_to(cluster.new_database(), salvage=True)
    assert [each.name for each in copied] == ["solo", "fleet", "fog"]


def test_it_writes_only_to_an_empty_store(club, store, new):
    damage.lay_out(store.path, club.files)
    new.invite_organiser("Ann")
    for target, why in ((store.path, "is the damaged store"), ("new.db", "is not empty")):
        with pytest.raises(Refused, match=why):
            store.copy_to(target, salvage=True)
    assert (files_of(store.path), new.campaigns()) == (club.files, [])


@pytest.mark.parametrize(
    ("harm", "why"),
    [
        (lambda data: b"Dear Sir, " * 2000, "No campaign in"),
        (lambda data: overwritten(data, 63, b"\x02"), "newer Decklog"),
    ],
)
def test_nothing_is_made_from_what_cannot_be_read(club, store, harm, why):
    store.path.write_bytes(harm(club.files[""]))
    with pytest.raises(StoreError, match=why):
        store.copy_to("new.db", salvage=True)
    assert list(Path().iterdir()) == [Path("club.db")]


def test_a_store_that_is_being_written_is_refused(club, store, monkeypatch):
    def meanwhile(*_):
        with closing(sqlite3.connect(store.path)) as other:
            other.execute("CREATE TABLE later (x)")

    damage.lay_out(store.path, club.files)
    monkeypatch.setattr(shutil, "copyfile", meanwhile)
    with pytest.raises(StoreError, match="changed while it was being read"):
        store.copy_to("new.db", salvage=True)
