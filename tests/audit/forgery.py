"""Edits an export as a forger would, with the standard library alone."""

import json
from hashlib import sha256
from pathlib import Path

import decklog


def digest(entry):
    if "event" not in entry:
        return bytes.fromhex(entry["digest"])
    event = json.dumps(entry["event"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return sha256(bytes.fromhex(entry["salt"]) + event.encode()).digest()


class Forgery:
    def __init__(self, path):
        self.entries = [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line]

    def find(self, kind, **fields):
        wanted = {"kind": kind, **fields}.items()
        return next(e for e in self.entries if wanted <= e.get("event", {}).items())

    def seal(self, entry):
        entry["digest"] = digest(entry).hex()
        del entry["event"], entry["salt"]

    def add(self, kind, lane="open", **fields):
        event = {"kind": kind, "time": "2026-01-01T12:00:00Z", **fields}
        self.entries.append(
            {"n": len(self.entries) + 1, "lane": lane, "salt": "00" * 16, "event": event}
        )
        return self.entries[-1]

    def relink(self):
        link = bytes(32)
        for n, entry in enumerate(self.entries, start=1):
            link = sha256(link + digest(entry) + entry["lane"].encode()).digest()
            entry |= {"n": n, "link": link.hex()}
        return self

    def save(self, path="forged.jsonl"):
        Path(path).write_text("".join(json.dumps(entry) + "\n" for entry in self.entries))
        return Path(path)

    def problems(self, *receipts):
        return {p.n: p.why for p in decklog.verify(self.save(), receipts).problems}
