"""What is kept of release 0.1.0: logs that show its faults, and its stand-alone verifier."""

import gzip
from pathlib import Path

from decklog.audit import verifier

_KEPT = Path(__file__).parent / "data" / "0.1.0"
_FIRST_VERIFIER = {"__name__": "verifier"}
exec(gzip.decompress((_KEPT / "verifier.py.gz").read_bytes()), _FIRST_VERIFIER)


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
