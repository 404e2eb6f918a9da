"""A chat and a mail server on loopback, which keep what they are sent."""

import json
import threading
import time
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import NamedTuple


class Post(NamedTuple):
    path: str
    body: bytes
    status: int
    time: float

    @property
    def json(self):
        return json.loads(self.body)


class _Mock:
    def __init__(self, server):
        self._server, self.port, self.received = server, server.server_address[1], Queue()
        server.mock = self
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def next(self):
        return self.received.get(timeout=30)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Chat(_Mock):
    """It gives each status and `Retry-After` in `answers`, and then takes everything."""

    def __init__(self):
        super().__init__(ThreadingHTTPServer(("127.0.0.1", 0), _ChatHandler))
        self.url, self.answers = f"http://127.0.0.1:{self.port}/hook-secret", []

    def texts(self):
        """What has come so far."""
        return [self.next().json["content"] for _ in range(self.received.qsize())]


class _ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat, body = self.server.mock, self.rfile.read(int(self.headers["Content-Length"]))
        status, wait = chat.answers.pop(0) if chat.answers else (204, None)
        chat.received.put(Post(self.path, body, status, time.time()))
        self.send_response(status)
        if wait is not None:
            self.send_header("Retry-After", wait)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mail(_Mock):
    def __init__(self):
        super().__init__(ThreadingTCPServer(("127.0.0.1", 0), _MailHandler))
        self.url = f"mailto://127.0.0.1:{self.port}?from=club@example.org&to=ann@example.org"


class _MailHandler(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 mock\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                letter = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mock.received.put(message_from_bytes(letter, policy=policy.default))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")
