"""Real server processes on loopback, and a relay that records what passes through it."""

import multiprocessing
import os
import re
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress

import httpx

import decklog
from decklog.cli import main

# Importing is nearly all of a server's start, so each is forked from a process that has done it.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        "decklog.cli.program",
        "decklog.server.serving",
        "decklog.server.local",
        "decklog.store.postgres",
        "httpx",
    ]
)


def _run(words, environment, out, err):
    """Runs the `decklog` command, and appends what it prints to two files."""
    os.environ.clear()
    os.environ.update(environment)
    for stream, path in ((sys.stdout, out), (sys.stderr, err)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream.fileno())
    sys.argv[1:] = words
    main()


def start_command(words, out, err):
    """Starts the `decklog` command, and waits for it to print a line. Returns both."""
    process = _PROCESSES.Process(
        target=_run, args=(words, dict(os.environ), out.name, err.name), daemon=True
    )
    process.start()
    banner = ""
    while "\n" not in banner and process.is_alive():
        time.sleep(0.01)
        banner += out.read()
    return process, banner


class Server:
    def __init__(self, *options, port=0, rate=100_000):
        self._out, self._log = (tempfile.NamedTemporaryFile("w+") for _ in range(2))  # noqa: SIM115
        words = [*options, "serve", f"--port={port}", f"--rate={rate}"]
        self.process, self.banner = start_command(words, self._out, self._log)
        assert "Serving" in self.banner, self.log()
        self.url = re.search(r"http://\S+", self.banner)[0]
        self.port = int(self.url.rpartition(":")[2])
        with self.http(None) as http:
            assert http.get(f"{self.url}/health", timeout=60).is_success
        self._stores = []

    def seat(self, campaign, seat, player=None, url=None):
        """A newly invited player's handle."""
        self._stores.append(decklog.connect(url or self.url, campaign.invite(seat, player)))
        return self._stores[-1].open(campaign.name)

    def http(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Plain HTTP needs no certificates, which are slow to load.
        return httpx.Client(
            base_url=f"{self.url}/v1", headers=headers, timeout=30, trust_env=False, verify=False
        )

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def close(self):
        for store in self._stores:
            store.close()
        self.process.terminate()
        self.process.join(timeout=60)
        assert not self.process.is_alive(), "The server did not stop"
        return self.process.exitcode


class Relay:
    """`received` is every byte that the server has sent. `edit` may alter them on the way."""

    def __init__(self, port):
        self.received, self.edit, self.lose_answer_to = bytearray(), lambda data: data, None
        self._port, self._listener = port, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = (
                    self._listener.accept()[0],
                    socket.create_connection(("127.0.0.1", self._port)),
                )
                losing = threading.Event()
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for pump in (self._up, self._down):
                    threading.Thread(target=pump, args=(near, far, losing), daemon=True).start()

    def _up(self, near, far, losing):
        with suppress(OSError):
            while data := near.recv(65_536):
                if self.lose_answer_to and self.lose_answer_to in data:
                    self.lose_answer_to = None
                    losing.set()
                far.sendall(data)
            far.shutdown(socket.SHUT_RDWR)

    def _down(self, near, far, losing):
        with suppress(OSError), near, far:
            while (data := far.recv(65_536)) and not losing.is_set():
                self.received += data
                near.sendall(self.edit(data))
            near.shutdown(socket.SHUT_RDWR)
