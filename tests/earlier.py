"""Logs that release 0.1.0 wrote, each of which shows one of its faults."""

import gzip
from pathlib import Path


def written_by_0_1_0(name):
    """Unpacks one into the current folder."""
    packed = Path(__file__).parent / "data" / "0.1.0" / f"{name}.jsonl.gz"
    export = Path(packed.stem)
    export.write_bytes(gzip.decompress(packed.read_bytes()))
    return export
