"""Logs that a release wrote must open and pass in every later one. They are never made again.

If one fails its audit after a change to the rules, that system's `version` must go up.
"""

import gzip
import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "data" / "released"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_log_opens_whole(name, store):
    original = gzip.decompress((FOLDER / f"{name}.jsonl.gz").read_bytes())
    Path("log").write_bytes(original)
    store.import_log("log", name)
    campaign = store.open(name, "umpire")
    assert list(campaign.at().score.lines) == EXPECTED[name]
    assert len(list(campaign.log())) == original.count(b"\n")
    assert campaign.export("again").read_bytes() == original
