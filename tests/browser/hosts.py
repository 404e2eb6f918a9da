"""The programs that show the console: `decklog app`, and JupyterLab or Voila."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from tests.served.servers import start_command

ADDRESS = re.compile(r"(http://127.0.0.1:\d+/\w*\?token=\w+)\s")


class App:
    """A running `decklog app`, on the test's own store. Its `link` has its key."""

    def __init__(self, *words):
        self._words, self.port = words, 0
        self.start()

    def start(self):
        """Started again, it has the same port."""
        self._out, self._log = (tempfile.NamedTemporaryFile("w+") for _ in range(2))  # noqa: SIM115
        words = ["app", *self._words, "--no-browser", f"--port={self.port}"]
        self.process, banner = start_command(words, self._out, self._log)
        assert "Decklog is at" in banner, self._log.read()
        self.link = re.search(r"http://\S+", banner)[0]
        self.port = int(re.search(r":(\d+)/", self.link)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def link_to(self, **parts):
        return f"{self.link}&{urlencode(parts)}"

    def stop(self):
        self.process.terminate()
        self.process.join(60)
        assert not self.process.is_alive(), "Decklog did not stop"
        assert "Traceback" not in (log := self._log.read()), log


class Jupyter:
    """A running JupyterLab or Voila. Its address includes its token."""

    def __init__(self, process, log):
        self.process, self._log = process, log
        self.address = self.wait_until(ADDRESS.search)[1]

    def log(self):
        return self._log.read_text("utf-8", "replace")

    def wait_until(self, finds):
        """Waits until a function finds something in the log, and returns what it found."""
        deadline = time.monotonic() + 90
        while not (found := finds(self.log())):
            assert self.process.poll() is None, self.log()
            assert time.monotonic() < deadline, self.log()
            time.sleep(0.05)
        return found


@contextmanager
def started(folder, *words, settings):
    """Runs `decklog lab` or `decklog app` on a free port, with none of the user's settings."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("DECKLOG_")}
    private = {f"JUPYTER_{d}_DIR": str(folder / d) for d in ("CONFIG", "DATA", "RUNTIME")}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", "decklog.cli", *words, "--no-browser", f"--port={port}"],
            cwd=folder,
            env=inherited | private | {"IPYTHONDIR": str(folder / "ipython")} | settings,
            stdin=subprocess.DEVNULL,
            stderr=log,
        ) as process,
    ):
        try:
            yield Jupyter(process, folder / "log")
        finally:
            process.terminate()
            process.wait(60)
