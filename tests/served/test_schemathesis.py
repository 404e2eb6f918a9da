"""Schemathesis sends our own server what its OpenAPI document allows, and what it does not.

DECKLOG_EXAMPLES makes the run longer and wider, and DECKLOG_SEED makes it another.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = int(os.environ.get("DECKLOG_EXAMPLES", 0))

# The rules refuse much that the document cannot rule out, so good requests need not be accepted.
SETTINGS = """
[checks]
positive_data_acceptance.enabled = false
[parameters]
"""


@pytest.mark.parametrize("campaign", ["real", "made up"] if EXAMPLES else ["real"])
@pytest.mark.parametrize("either", ["sqlite", "postgresql"][: 2 if EXAMPLES else 1], indirect=True)
def test_every_answer_is_as_the_document_says(either, campaign, store, start):
    game = store.new("journal", "club", settings={"sides": "red,blue"})
    game.note("Something to edit.")
    server, token = start(), store.invite_organiser("Cat")
    named = f'campaign = "{game.about.id}"' if campaign == "real" else ""
    Path("schemathesis.toml").write_text(SETTINGS + named)
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/v1/openapi.json"),
        f"--header=Authorization: Bearer {token}",
        f"--seed={os.environ.get('DECKLOG_SEED', 1)}",
        f"--max-examples={EXAMPLES or 5}",
        f"--phases={'coverage,fuzzing,stateful' if EXAMPLES else 'fuzzing'}",
        "--exclude-path-regex=/events$",  # Its answer has no end.
        "--generation-database=none",
        "--suppress-health-check=all",
        "--max-redirects=0",
        "--no-shrink",
        "--continue-on-failure",
    ]
    status = subprocess.run(command, env=os.environ | {"NO_PROXY": "*"}).returncode
    assert (status, game.verify().ok) == (0, True)
    assert game.head > 3 or campaign != "real"


def test_a_route_names_all_of_its_methods(store, start):
    key = store.new("journal", "club").about.id
    http = start().http(store.invite_organiser("Cat"))
    for method, status in (("OPTIONS", 204), ("PUT", 405)):
        answer = http.request(method, f"/campaigns/{key}/seats")
        allowed = sorted(answer.headers["Allow"].split(", "))
        assert (answer.status_code, allowed) == (status, ["DELETE", "GET", "OPTIONS", "POST"])


def test_a_key_that_no_database_could_hold_is_not_blamed_on_the_store(store, server):
    http = server.http(store.invite_organiser("Cat"))
    assert http.post("/campaigns/a%00b/notes", json={"text": "Lost."}).status_code == 403
