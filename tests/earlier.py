"""What is kept of release 0.1.0: logs that show its faults, and its stand-alone verifier."""

import gzip
from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from decklog.audit import verifier

_KEPT = Path(__file__).parent / "data" / "0.1.0"
_FIRST_VERIFIER = {"__name__": "verifier"}
exec(gzip.decompress((_KEPT / "verifier.py.gz").read_bytes()), _FIRST_VERIFIER)

# The verifiers check signatures in plain Python, and every seat's export has the same ones.
_VERIFIERS = (vars(verifier), _FIRST_VERIFIER)
for _names in _VERIFIERS:
    _names["is_signed"] = cache(_names["is_signed"])


def check_signatures_quickly(monkeypatch):
    """For a log with hundreds of them. Shorter logs try the verifiers' own arithmetic."""

    def is_signed(key, message, signature):
        public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        public.verify(bytes.fromhex(signature), message)  # It raises if the signature is false.
        return True

    for names in _VERIFIERS:
        monkeypatch.setitem(names, "is_signed", is_signed)


def written_by_0_1_0(name):
    """Unpacks one of its exports into the current folder."""
    export = Path(f"{name}.jsonl")
    export.write_bytes(gzip.decompress((_KEPT / f"{export}.gz").read_bytes()))
    return export


def passes(game):
    """Whether the seat's log passes the audit, today's verifier, and that of the first release."""
    export = str(game.export(f"{game.side}.jsonl"))
    return (game.verify().problems, verifier.main(export), _FIRST_VERIFIER["main"](export)) == (
        (),
        0,
        0,
    )


def passes_everywhere(seats):
    return all(map(passes, seats.values()))
