import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parents[1] / "data" / "odds.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["rule"])
def test_the_reference_odds_match_exactly(case, run):
    given = (f"{key}={value}" for key, value in case["given"].items())
    assert run("odds", case["rule"], *given, "--json").json == case["odds"]
