#!/usr/bin/env python3
"""Checks the chain and the dice of an exported Decklog log, and any receipts for it.

    python verifier.py FILE [RECEIPT ...]

It uses only Python's standard library, so that you can read all that it does. It does not know
any game: to check that the rules called for these dice, use `decklog verify`.
"""

import hmac
import json
import sys
from collections.abc import Iterable
from hashlib import sha256, sha512
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PACK = [rank + suit for suit in "CDHS" for rank in [*map(str, range(2, 11)), *"JQKA"]]
CHAIN = 1024
WITNESSES = {"command": "the command", "page": "the host's own script", "file": "the saved file"}


def need(condition: object, why: str) -> None:
    if not condition:
        raise ValueError(why)


def unhex(text: str, size: int = 32) -> bytes:
    need(len(text) == 2 * size and bytes.fromhex(text).hex() == text, "a hex field is malformed")
    return bytes.fromhex(text)


def strictly(pairs: list[tuple[str, Any]]) -> Json:
    need(len(dict(pairs)) == len(pairs), "a key is given twice")
    return dict(pairs)


class Log:
    def __init__(self) -> None:
        self.links = [bytes(32)]
        self.first: Json = {}
        self.keepers: dict[str, Json] = {}
        self.host_keys: set[str] = set()
        self.seen: set[str] = set()
        self.sealed: dict[str, int] = {}  # The first sealed entry of each lane.
        self.lanes: dict[str, Json] = {}  # Each lane's pack, last answer and open request.
        self.waiting = 0  # The request that the witnesses have yet to answer, sealed or not.
        self.doubts: list[int] = []  # Requests that were cancelled or lost.
        self.claims: dict[int, str] = {}  # The kind that each witness claimed to be on joining.
        self.count = {"fair": 0, "table": 0, "sealed": 0}

    def add(self, entry: Json) -> None:
        n, lane, event = entry["n"], entry["lane"], entry.get("event")
        need(n == len(self.links), "it is out of order")
        if event is None:
            digest = unhex(entry["digest"])
        else:
            text = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            digest = sha256(unhex(entry["salt"], 16) + text.encode()).digest()
        self.links.append(sha256(self.links[-1] + digest + lane.encode()).digest())
        need(self.links[-1] == unhex(entry["link"]), "it does not match its link")
        need(
            (n == 1) == (bool(event) and entry["event"]["kind"] == "campaign.started"),
            "a log starts once",
        )
        self.first = self.first or entry["event"]
        need(lane in self.first["lanes"], "its lane is not one of the campaign's")
        if event is None:
            need(lane != "open", "it is sealed, but is in the open lane")
            self.sealed.setdefault(lane, n)
            self.count["sealed"] += 1
        else:
            self.read(event, lane, self.lanes.setdefault(lane, {}))

    def read(self, event: Json, lane: str, mine: Json) -> None:
        kind = event["kind"]
        self.watch(kind, event)
        if kind in ("keeper.joined", "keeper.left"):
            need(lane == "open", "keepers change in the open lane")
            self.change_keepers(event)
        elif kind == "lanes.opened":
            still = (n for opened, n in self.sealed.items() if opened in event["lanes"])
            need(all(n > event["through"] for n in still), "it opens an entry that is still sealed")
        elif kind == "campaign.rewound":
            need(not any("request" in each for each in self.lanes.values()), "a request is open")
            self.lanes.clear()
        elif kind == "answer.given":
            mine["answer"] = event["value"]
        elif kind == "chance.requested":
            need("request" not in mine, "the last request has not been answered")
            mine["request"] = (event, self.links[-1])
        elif kind in ("dice.rolled", "card.drawn"):
            self.chance(event, lane, mine)

    def watch(self, kind: str, event: Json) -> None:
        n = len(self.links) - 1
        if kind == "chance.requested":
            self.waiting = n
        elif kind == "order.paused" and event.get("wants") == "witness" and not event.get("afresh"):
            self.waiting = n + 1
        elif kind in ("keeper.joined", "keeper.left"):
            self.doubts += [self.waiting, *(each["n"] for each in event.get("abandoned", ()))]
            self.waiting = 0
        elif kind in ("order.resumed", "dice.rolled", "card.drawn"):
            self.waiting = 0

    def change_keepers(self, event: Json) -> None:
        for lane in self.lanes.values():
            lane.pop("request", None)
        self.keepers.pop(event["keeper"], None)
        if event["kind"] == "keeper.joined":
            promised = dict(event["commitments"])
            need(set(promised) == set(self.first["lanes"]), "its commitments miss a lane")
            self.first_use(promised.values())
            self.keepers[event["keeper"]] = {"key": event["key"], "promised": promised, "spent": {}}
            self.host_keys |= {event["key"]} if event["keeper"] == "host" else set()
            if kind := WITNESSES.get(str(event.get("runs_in"))):
                self.claims[len(self.links) - 1] = kind

    def first_use(self, values: Iterable[str]) -> None:
        for value in values:
            need(unhex(value) and value not in self.seen, "a share or commitment is used twice")
            self.seen.add(value)

    def chance(self, event: Json, lane: str, mine: Json) -> None:
        answer, request = mine.pop("answer", None), mine.pop("request", None)
        shown = event["faces"] if "faces" in event else [event["card"]]
        options = range(1, event["sides"] + 1) if "faces" in event else self.turn(event, lane, mine)
        possible = (type(each) is type(options[0]) and each in options for each in shown)
        need(all(possible), "it shows what it cannot")
        self.count[event["source"]] += 1
        if event["source"] == "table":
            need(not (event.get("shares") or request), "a typed throw has shares or a request")
            need(
                str(answer).replace(",", " ").split() == list(map(str, shown)), "it is not as typed"
            )
            return
        keepers = [share["keeper"] for share in event["shares"]]
        need("host" in keepers and keepers == sorted(self.keepers), "a keeper's share is missing")
        if request or keepers[1:]:
            asked = {**event, "count": len(event.get("faces", ()))}
            keys = ("rule", "purpose", "sides", "count", "shuffled")
            same = request and all((request[0].get(k) or 0) == (asked.get(k) or 0) for k in keys)
            need(same, "it is not what the witnesses were asked for")
        for share in event["shares"]:
            self.spend(share, lane, request[1] if request else b"")
        seed = sha256(
            b"decklog/seed" + b"".join(unhex(s["share"]) for s in event["shares"])
        ).digest()
        values = (hmac.digest(seed, k.to_bytes(8, "big"), "sha256") for k in range(len(shown)))
        due = [options[int.from_bytes(value, "big") % len(options)] for value in values]
        unknown_pack = lane in self.sealed and "card" in event and not event["shuffled"]
        need(due == shown or unknown_pack, f"it shows {shown}, but its shares give {due}")

    def turn(self, event: Json, lane: str, mine: Json) -> list[str]:
        """The cards that were left before this one."""
        need(
            event["shuffled"] or "pack" in mine or lane in self.sealed, "the pack was not shuffled"
        )
        left = PACK if event["shuffled"] else mine.get("pack", PACK)
        mine["pack"] = [card for card in left if card != event["card"]]
        return left

    def spend(self, share: Json, lane: str, request: bytes) -> None:
        keeper, following = self.keepers[share["keeper"]], share.get("next", "")
        keeper["spent"][lane] = spent = keeper["spent"].get(lane, 0) + 1
        self.first_use(filter(None, (share["share"], following)))
        if lane not in self.sealed:
            hashed = sha256(unhex(share["share"])).hexdigest()
            need(hashed == keeper["promised"][lane], "its share is not the one committed to")
            need(bool(following) == (spent % CHAIN == 0), "it renews the chain at the wrong share")
        keeper["promised"][lane] = following or share["share"]
        if share["keeper"] != "host":
            message = b"decklog/share" + request + bytes.fromhex(share["share"] + following)
            need(is_signed(keeper["key"], message, share["signature"]), "a witness did not sign it")

    def hold_to(self, receipt: str) -> None:
        statement, _, signature = receipt.rpartition(":")
        _, _, campaign, n, link, key = statement.split(":")
        need(is_signed(key, statement.encode(), signature), "its signature is false")
        need(campaign == self.first["campaign"] and key in self.host_keys, "it is for another log")
        need(int(n) < len(self.links), f"the log stops short of entry {n}")
        need(self.links[int(n)].hex() == link, f"the log has been rewritten by entry {n}")


# Ed25519 verification, as RFC 8032 defines it, on the curve -x² + y² = 1 + Dx²y² modulo P.

P, ORDER = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
Point = tuple[int, int, int]  # (x, y, z) stands for (x / z, y / z), since dividing is slow.


def point(encoded: bytes) -> Point:
    odd, y = divmod(int.from_bytes(encoded, "little"), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    x = x if x * x % P == square else x * pow(2, (P - 1) // 4, P) % P
    need(y < P and x * x % P == square, "a key or signature is not on the curve")
    return (x if x % 2 == odd else P - x), y, 1


def plus(a: Point, b: Point) -> Point:
    t, z = D * a[0] * b[0] * a[1] * b[1] % P, a[2] * b[2] % P
    x, y = a[0] * b[1] + a[1] * b[0], a[1] * b[1] + a[0] * b[0]
    under_x, under_y = (z * z + t) % P, (z * z - t) % P
    return x * z * under_y % P, y * z * under_x % P, under_x * under_y % P


def same(a: Point, b: Point) -> bool:
    return all((a[i] * b[2] - b[i] * a[2]) % P == 0 for i in (0, 1))


def times(number: int, a: Point) -> Point:
    total = (0, 1, 1)
    for bit in f"{number:b}":
        total = plus(total, total)
        total = plus(total, a) if bit == "1" else total
    return total


def is_signed(key: str, message: bytes, signature: str) -> bool:
    r, s = unhex(signature, 64)[:32], int.from_bytes(unhex(signature, 64)[32:], "little")
    k = int.from_bytes(sha512(r + unhex(key) + message).digest(), "little") % ORDER
    base = point((4 * pow(5, -1, P) % P).to_bytes(32, "little"))
    return s < ORDER and same(times(s, base), plus(point(r), times(k, point(unhex(key)))))


def main(path: str, *receipts: str) -> int:
    log, where = Log(), "The file"
    try:
        with Path(path).open(encoding="utf-8-sig", newline="\n") as file:
            for line in filter(str.strip, file):
                where = f"Entry {len(log.links)}"
                log.add(json.loads(line, object_pairs_hook=strictly))
        need(log.first, "it is empty")
        for receipt in receipts:
            where = "A receipt"
            log.hold_to(receipt)
    except Exception as fault:  # A file can be malformed in any way.
        print(f"FAILS. {where}: {fault}.".encode("ascii", "backslashreplace").decode())
        return 1
    fair, typed, sealed = log.count.values()
    print(
        f"Passes: {len(log.links) - 1} entries, {sealed} sealed; {fair} fair throws, {typed} typed."
    )
    for n in sorted(set(log.doubts) - {0}):
        print(f"The request at entry {n} was cancelled or lost: a throw may have been made twice.")
    for n, kind in log.claims.items():
        print(f"The witness of entry {n} claimed to be {kind}, as the host recorded it.")
    if log.first.get("practice"):
        print("It is a practice campaign, whose dice anyone can foresee.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
