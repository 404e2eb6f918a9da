"""The saved checker's verifier must agree with verifier.py, on all of the audit's forgeries."""

import gzip
import re
from hashlib import sha256
from inspect import getsource
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import decklog
from decklog.audit import verifier
from decklog.domain.log.shares import Keeper, witnessed_message
from tests.audit import test_forgeries, test_receipts
from tests.audit.forgery import Forgery
from tests.audit.tampering import TAMPERINGS
from tests.browser.checker import opened_from_disk, verified
from tests.browser.screen import HOSTILE, shoot

TESTS = Path(__file__).parents[1]
VECTOR = test_forgeries.VECTOR
RECEIPT = VECTOR.with_suffix(".receipt").read_text().strip()
export, log, journal = test_forgeries.export, test_forgeries.log, test_receipts.journal


@pytest.fixture(scope="module")
def offline(browser, tmp_path_factory):
    with (
        browser.new_context(offline=True) as context,
        opened_from_disk(context, tmp_path_factory.mktemp("checker")) as page,
    ):
        yield page


@pytest.fixture
def both(offline, capsys):
    """Checks that the two give one verdict, and returns where the log failed, if it did."""

    def both(path, receipts=()):
        capsys.readouterr()
        verifier.main(str(path), *receipts)
        said, found = capsys.readouterr().out, verified(offline, Path(path), receipts)
        if failure := found["failure"]:
            assert said.startswith(f"FAILS. {failure['where']}:")
            return failure["where"]
        assert said.startswith(
            "Passes: {head} entries, {sealed} sealed; {fair} fair throws, {table} typed.".format(
                head=found["head"], **found["count"]
            )
        )
        assert sorted(found["doubts"]) == list(
            map(int, re.findall(r"request at entry (\d+)", said))
        )
        return None

    return both


class TestTheAuditsOwnCases:
    """They are run again here, and each file that they audit goes to both verifiers as well."""

    @pytest.fixture(autouse=True)
    def also_to_both(self, both, monkeypatch):
        audit = decklog.verify

        def verify(path, receipts=()):
            both(path, receipts)
            return audit(path, receipts)

        monkeypatch.setattr(decklog, "verify", verify)


for _name, _test in (vars(test_forgeries) | vars(test_receipts)).items():
    if _name.startswith("test_") and re.search(r"\.problems\(|decklog\.verify", getsource(_test)):
        setattr(TestTheAuditsOwnCases, _name, staticmethod(_test))


def test_the_vector_passes_and_only_with_its_own_receipt(both, journal):
    assert both(VECTOR, [RECEIPT]) is None
    for false in (RECEIPT[:-4] + "0000", RECEIPT[:90], journal.receipt()):
        assert both(VECTOR, [RECEIPT, false]) == "A receipt"


def test_an_export_passes_with_windows_line_ends(both, journal):
    exported = Path(journal.export("log")).read_bytes()
    Path("saved.jsonl").write_bytes(exported.replace(b"\n", b"\r\n"))
    assert both("saved.jsonl") is None


def test_every_tampering_with_every_entry_of_the_vector(both):
    caught = set()
    for tamper, field in TAMPERINGS.items():
        for n in range(2, len(Forgery(VECTOR).entries) + 1):
            forged = Forgery(VECTOR)
            event = forged.entries[n - 1].get("event", {})
            if field in event and event["kind"] != "chance.requested":
                tamper(forged, forged.entries[n - 1], n)
                caught |= {tamper.__name__} if both(forged.relink().save()) else set()
    assert caught >= {"die", "card", "repeated", "sealed"}


@pytest.mark.parametrize(
    "change",
    [{"sides": 10**30}, {"sides": 2**52, "faces": ["1"]}, {"faces": [True]}, {"faces": [1.0]}],
)
def test_an_impossible_die(both, journal, change):
    forged = Forgery(journal.export("log"))
    forged.find("dice.rolled")["event"] |= change
    assert both(forged.relink().save()) == "Entry 5"


def test_logs_of_the_first_release_pass(both):
    packed = [*TESTS.glob("data/0.1.0/*.jsonl.gz"), *TESTS.glob("released/0.1.0/*-paused.jsonl.gz")]
    assert len(packed) > 10
    for each in packed:
        Path("old.jsonl").write_bytes(gzip.decompress(each.read_bytes()))
        assert both("old.jsonl") is None, each.name


def test_any_text_and_any_witnesss_name(both, journal):
    for name in ("😀", "ﬁnn"):  # JavaScript would sort these the other way round.
        journal.witness(name).step()
    journal.note('"a": {1.5} \\ \u2028 é 😀\n\tend')
    journal.roll("d6", "Fog?")
    for name in ("😀", "ﬁnn"):
        journal.witness(name).step()
    assert (len(journal.rolls()), both(journal.export("log"))) == (2, None)


def test_its_shares_are_pythons_even_where_a_chain_is_renewed(offline):
    keeper, link = Keeper(bytes(range(32)), "c", name="Ann"), "ab" * 32
    found = offline.evaluate(
        """async ([secret, link]) => {
          const keeper = new Keeper("Ann", secret, "c"), shares = [];
          for (const spent of [0, 1023, 1024]) shares.push(await keeper.share("red", spent, link));
          return [await keeper.publicKey(), await keeper.commitments(["red"]), shares];
        }""",
        [keeper.secret.hex(), link],
    )
    shares = [keeper.share("red", spent) for spent in (0, 1023, 1024)]
    assert found[:2] == [keeper.public_key(), keeper.joining(["red"]).commitments]
    assert [(each["share"], each.get("next", ""), each["signature"]) for each in found[2]] == [
        (each.share, each.next, keeper.sign(witnessed_message(link, each))) for each in shares
    ]


def test_someone_checks_an_export_with_no_network(offline, journal, run):
    said = run("verifier", "-o", "mine.html").out
    assert sha256(Path("mine.html").read_bytes()).hexdigest() in said
    offline.goto(Path("mine.html").resolve().as_uri())
    offline.wait_for_selector("body[aria-busy=false]")
    verdict, witness = offline.locator("#verdict"), journal.witness(HOSTILE)
    witness.step()
    journal.roll("d6", "Fog?")
    witness.step()
    receipt = journal.receipt()

    offline.get_by_label("Choose an export").set_input_files(journal.export("club.jsonl"))
    expect(verdict).to_contain_text("“club.jsonl” passes")
    for words in ("does not run the rules", "rebuild the whole log", HOSTILE, "Decklog’s command"):
        expect(verdict).to_contain_text(words)
    offline.get_by_label("Your receipts").fill(f"{receipt[:70]}\n  {receipt[70:]}")
    expect(verdict).to_contain_text(f"Entries 1 to {journal.head} have not changed")
    shoot(offline, "checker")
    faults = Axe().run(offline).response["violations"]
    assert [each["id"] for each in faults if each["impact"] in ("serious", "critical")] == []

    forged = Forgery("club.jsonl")
    forged.entries[-1]["event"]["time"] = "2001-01-01T00:00:00Z"
    offline.get_by_label("Choose an export").set_input_files(forged.relink().save())
    expect(verdict).to_contain_text(f"the log has been rewritten by entry {journal.head}")
    expect(verdict).not_to_contain_text("What that proves")
