"""Real server processes on loopback, and a relay that records what passes through it."""

import re
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

import httpx

import decklog


class Server:
    def __init__(self, *options, port=0, rate=100_000):
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        command = [
            sys.executable,
            "-m",
            "decklog.cli",
            *options,
            "serve",
            f"--port={port}",
            f"--rate={rate}",
        ]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._log, text=True
        )
        self.banner = self.process.stdout.readline()
        assert "Serving" in self.banner, self.log()
        self.url = re.search(r"http://\S+", self.banner)[0]
        self.port = int(self.url.rpartition(":")[2])
        assert httpx.get(f"{self.url}/health", timeout=60, trust_env=False).is_success
        self._stores = []

    def seat(self, campaign, seat, player=None, url=None):
        """A newly invited player's handle."""
        self._stores.append(decklog.connect(url or self.url, campaign.invite(seat, player)))
        return self._stores[-1].open(campaign.name)

    def http(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=f"{self.url}/v1", headers=headers, timeout=30, trust_env=False)

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def close(self):
        for store in self._stores:
            store.close()
        self.process.terminate()
        self.process.communicate(timeout=60)
        return self.process.returncode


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
