"""A club's store, ways to damage it, and what must hold of whatever is salvaged from it."""

import gzip
import warnings
from pathlib import Path
from random import Random
from typing import NamedTuple

import decklog
from decklog.domain.log.entries import heading
from decklog.service import seat_tokens

PAGE = 4096
RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
WEBHOOKS = ("https://chat.example/old", "https://chat.example/new")


class Club(NamedTuple):
    """The bytes of a store's files, each under its suffix, and the truth about it."""

    files: dict[str, bytes]
    links: dict[str, list[str]]
    good: list[str]
    revoked: list[str]


def files_of(path):
    parts = (Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", ".key"))
    return {part.name.removeprefix(path.name): part.read_bytes() for part in parts if part.exists()}


def links_of(store):
    campaigns = (store.open(each.name) for each in store.campaigns())
    return {each.about.id: [entry.link for entry in each.entries()] for each in campaigns}


def play_club(path, rounds, *, in_use=False):
    """Three campaigns are played in turn. If it is `in_use`, the last third is in the -wal file."""
    good, revoked = [], []
    for third in range(3):
        with decklog.connect(path) as store:
            if third == 0:
                store.new("hx84", "solo", seed=3)
                store.new("dogger-bank", "fleet", seed=3)
                store.new("journal", "fog", settings={"sides": "red,blue"})
            fog = store.open("fog", "red")
            good.append(fog.invite("red", f"Ann {third}"))
            revoked.append(fog.invite("blue", f"Bob {third}"))
            fog.set_webhook(WEBHOOKS[third // 2])
            for n in range(rounds):
                store.open("solo").play(2)
                store.open("fleet").play(2)
                fog.roll("d6", "Fog", secret=n % 2 == 0, key=f"{third} {n}")
            fog.note("It is long enough to need pages of its own. " * 200)
            fog.revoke(f"Bob {third}")
            links = links_of(store)
            files = files_of(path) if in_use and third == 2 else None
    return Club(files or files_of(path), links, good, revoked)


def released_club(path):
    files = {s: gzip.decompress((RELEASED / f"store.db{s}.gz").read_bytes()) for s in ("", ".key")}
    lay_out(path, files)
    with decklog.connect(path) as store:
        return Club(files, links_of(store), [], [])


def lay_out(path, files):
    for suffix, contents in files.items():
        Path(f"{path}{suffix}").write_bytes(contents)


def overwritten(data, start, patch):
    return (data[:start] + patch + data[start + len(patch) :])[: len(data)]


def _page(data, random):
    return random.randrange(len(data) // PAGE) * PAGE


def _flipped(data, random):
    at = random.randrange(len(data))
    return overwritten(data, at, bytes([data[at] ^ 1 << random.randrange(8)]))


def _repeated(harm, times):
    def repeat(data, random):
        for _ in range(times):
            data = harm(data, random)
        return data

    return repeat


def _zeroed(data, random):
    return overwritten(data, _page(data, random), bytes(PAGE))


HARMS = {
    "Up to 4,096 bytes cut off": lambda data, random: data[: -random.randint(1, PAGE)],
    "Cut anywhere": lambda data, random: data[: random.randrange(len(data))],
    "One page zeroed": _zeroed,
    "One page garbled": lambda data, r: overwritten(data, _page(data, r), r.randbytes(PAGE)),
    "Five pages zeroed": _repeated(_zeroed, 5),
    "512 bytes zeroed": lambda data, r: overwritten(data, r.randrange(len(data)), bytes(512)),
    "One bit flipped": _flipped,
    "Twenty bits flipped": _repeated(_flipped, 20),
}


class Outcome(NamedTuple):
    entries: int
    """How many of the original entries came back."""
    tokens: int
    """How many of the good tokens still work."""
    losses: list[str]


def harmed(club, harm, seed, suffix=""):
    return club.files | {suffix: HARMS[harm](club.files[suffix], Random(seed))}


def salvage_and_check(club, files, folder):
    """Salvages `damaged.db` into `new.db`, and asserts all that is promised of any damage."""
    folder.mkdir()
    lay_out(source := folder / "damaged.db", files)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", decklog.Advice)
            recovered, _, losses = decklog.connect(source)._salvage_to(folder / "new.db")
    except decklog.StoreError as fault:
        if "No campaign" not in str(fault):
            raise
        return Outcome(0, 0, [str(fault)])
    finally:
        assert files_of(source) == files
    with decklog.connect(folder / "new.db") as store:
        for each in recovered:
            campaign = store.open(each.name, "umpire")
            links, entries = club.links[campaign.about.id], list(campaign.entries())
            assert [entry.link for entry in entries[: each.kept]] == links[: each.kept]
            assert [heading(e).kind for e in entries[each.kept :][:1]] in ([], ["keeper.joined"])
            assert each.had == len(links) or (each.had < len(links) and not each.certain)
            assert each.kept == len(links) or any(f'"{each.name}"' in loss for loss in losses)
            if not (campaign.finished or campaign.waiting):
                assert campaign.roll("d6", "It goes on.").lines
                if campaign.about.has_automaton:
                    assert campaign.play(1).lines
            assert campaign.verify().ok
            webhook = store._database().last(campaign._session.log.webhook)
            assert webhook is None or webhook.value.url != WEBHOOKS[0]
        assert not any(seat_tokens.holder(store._database(), token) for token in club.revoked)
        tokens = sum(bool(seat_tokens.holder(store._database(), token)) for token in club.good)
    assert losses or (len(recovered), tokens) == (len(club.links), len(club.good))
    return Outcome(sum(each.kept for each in recovered), tokens, losses)
