"""The manual's own Caddyfile, between Chromium and a server. Nothing leaves loopback."""

import os
import re
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import FLAGS, NAMES
from tests.browser.screen import DESK, PATIENCE, Player
from tests.postgres import free_port
from tests.served.servers import Server

RECIPE = Path(__file__).parents[2] / "docs" / "internet.md"
NAME = "club.example"

# These go above the recipe, so that Caddy signs its own certificate and asks nothing of anyone.
ON_LOOPBACK = """{{
    local_certs
    skip_install_trust
    ocsp_stapling off
    admin off
    auto_https disable_redirects
    default_bind 127.0.0.1
    https_port {port}
}}
"""


@contextmanager
def caddy_before(server, folder):
    """Runs Caddy, and gives its port."""
    if not shutil.which("caddy"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Caddy is not installed")
    [recipe] = re.findall(r"```caddyfile\n(.*?)```", RECIPE.read_text("utf-8"), re.DOTALL)
    assert "127.0.0.1:8484" in recipe
    port, log = free_port(), folder / "caddy.log"
    recipe = recipe.replace(":8484", f":{server.port}")
    (folder / "Caddyfile").write_text(ON_LOOPBACK.format(port=port) + recipe, "utf-8")
    own = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command = [shutil.which("caddy"), "run", "--config", folder / "Caddyfile"]
    with log.open("w") as out, subprocess.Popen(command, env=own, stderr=out) as caddy:
        try:
            deadline = time.monotonic() + 60
            while "certificate obtained successfully" not in log.read_text("utf-8"):
                assert caddy.poll() is None, log.read_text("utf-8")
                assert time.monotonic() < deadline, log.read_text("utf-8")
                time.sleep(0.02)
            yield port
        finally:
            caddy.kill()


def chromium_that_finds_the_club_at(port, browser):
    flags = [each.replace("rules=", f"rules=MAP {NAME} 127.0.0.1:{port}, ") for each in FLAGS]
    program = next(filter(None, map(shutil.which, NAMES)))
    return closing(browser.browser_type.launch(executable_path=program, args=flags))


def photograph(n):
    """Noise, which makes a large file of few pixels."""
    path, size = Path(f"table-{n}.jpg"), (1_200, 850)
    noise = Image.frombytes("RGB", size, Random(n).randbytes(3 * size[0] * size[1]))
    noise.save(path, quality=100, subsampling=0)
    assert path.stat().st_size >= 4_000_000
    return path


def test_a_guest_is_invited_follows_the_game_and_sends_photographs(browser, store, run, tmp_path):
    game = store.new("journal", "club")
    organiser = run("organiser", "Ann", "--address", f"https://{NAME}", "--json").json
    with (
        closing(Server()) as server,
        caddy_before(server, tmp_path) as port,
        chromium_that_finds_the_club_at(port, browser) as chromium,
    ):
        page = chromium.new_page(viewport=DESK, ignore_https_errors=True)
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(organiser["link"])
        Player(page).sees("body", "Save a backup")
        page.goto(f"https://{NAME}/?campaign=club&seat=player&screen=players")
        page.get_by_label("Their name").fill("Bob")
        page.get_by_label("Their seat").select_option("player")
        page.get_by_role("button", name="Make their link").click()
        link = page.locator("p.link").inner_text()

        page.context.clear_cookies()
        with page.expect_response(re.compile("/events")) as stream:
            page.goto(link)
            page.wait_for_url(re.compile(r"\?campaign="))
        assert stream.value.headers["server"] == "Caddy"
        assert page.url.startswith(f"https://{NAME}/?campaign=club")
        [cookie] = page.context.cookies()
        assert (cookie["domain"], cookie["secure"], cookie["httpOnly"]) == (NAME, True, True)

        guest = Player(page)
        game.note("Fog in the Channel.")
        guest.sees("main", "Fog in the Channel.")

        page.goto(f"{page.url}&screen=journal")
        guest.settle()
        page.locator("textarea[name=text]").first.fill("The table at dusk.")
        page.locator("[name=photographs]").first.set_input_files([*map(photograph, range(3))])
        guest.press("Add to the journal")
        guest.sees("body", "The note is in the journal")
        assert [len(note.photographs) for note in game.journal().notes] == [0, 3]
    assert link.partition("#")[2] not in server.log() + (tmp_path / "caddy.log").read_text("utf-8")
    assert "Traceback" not in server.log()
