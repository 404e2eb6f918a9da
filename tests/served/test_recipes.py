"""The manual's way to move a server to PostgreSQL, from a cluster that has never heard of it."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import decklog
from tests.postgres import programs

PAGE = Path(__file__).parents[2] / "docs" / "hosting.md"


def test_the_recipe_makes_its_role_and_database(cluster, store, start, run, monkeypatch):
    token = store.new("hx84", "november").invite("allies")
    monkeypatch.setenv("PGHOST", "127.0.0.1")
    monkeypatch.setenv("PGPORT", str(cluster.port))
    for user, line in re.findall(r"^runuser -u (\w+) -- (.*)", PAGE.read_text("utf-8"), re.M):
        # The role stands in for the system's user. This cluster's superuser is called club.
        monkeypatch.setenv("PGUSER", {"postgres": "club"}.get(user, user))
        program, *words = shlex.split(line.replace("/var/lib/decklog/", ""))
        if program.endswith("/decklog"):
            assert run(*words).status == 0
        else:
            subprocess.run([shutil.which(program) or programs() / program, *words], check=True)
    [url] = re.findall(r"`DECKLOG_STORE=(.*?)`", PAGE.read_text("utf-8"))
    with decklog.connect(start("--store", url).url, token) as club:
        game = club.open("november")
        assert (game.note("Moved.").n, game.verify().ok) == (store.open("november").head + 1, True)
