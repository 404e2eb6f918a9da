"""Orders a second through a server, beside a bare route that makes one insert."""

import gc
import json
import os
import socket
import sqlite3
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from multiprocessing import get_context
from unittest.mock import patch

import psycopg
import uvicorn
from litestar import Litestar, post

import decklog
from benchmarks.bench import Bench, Missing
from benchmarks.figures import Figure
from decklog.cli import BETWEEN_COLLECTIONS
from tests.postgres import Cluster, programs
from tests.served.servers import Server

CLIENTS, ORDERS, ROUNDS = 8, 100, 9


def bare_server(target: str, listener: socket.socket) -> None:
    """Serves with the same framework and durability, but with no token, rules or chain."""
    gc.set_threshold(BETWEEN_COLLECTIONS)  # As the `decklog` command does.
    own, shared = threading.local(), target.startswith("postgresql")

    @post("/", sync_to_thread=True, status_code=200)
    def insert(body: bytes) -> dict[str, int]:
        if not hasattr(own, "database"):
            own.database = _connect(target)
        own.database.execute(f"INSERT INTO bare VALUES ({'%s' if shared else '?'})", (body,))
        return {"first": 1, "last": 1}

    _connect(target).execute("CREATE TABLE bare (body bytea)")
    uvicorn.Server(uvicorn.Config(Litestar([insert]), log_level="error")).run([listener])


def _connect(target: str) -> sqlite3.Connection | psycopg.Connection:
    if target.startswith("postgresql"):
        return psycopg.connect(target, autocommit=True)
    database = sqlite3.connect(target, timeout=60, isolation_level=None)
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
    return database


def load(port: int, seats: list[tuple[str, str]]) -> tuple[float, float]:
    """Returns the orders a second, and the 99th percentile of their latency."""

    def client(seat: tuple[str, str]) -> list[float]:
        times, (route, token) = [], seat
        with closing(HTTPConnection("127.0.0.1", port)) as http:
            for _ in range(ORDERS):
                order = {"kind": "roll", "dice": "2d6", "purpose": "A benchmark"}
                body, began = (
                    json.dumps({"order": order, "key": os.urandom(8).hex()}),
                    time.perf_counter(),
                )
                http.request("POST", route, body.encode(), {"Authorization": f"Bearer {token}"})
                answer = http.getresponse()
                assert (answer.status, b"last" in answer.read()) == (200, True)
                times.append(time.perf_counter() - began)
        return times

    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        times = [took for each in pool.map(client, seats) for took in each]
    return len(times) / (time.perf_counter() - began), statistics.quantiles(times, n=100)[-1]


def compare(label: str, ours: str, bare: str) -> Iterator[Figure]:
    with decklog.connect(ours) as store:
        games = [store.new("journal", f"game {n}") for n in range(CLIENTS)]
        seats = [(f"/v1/campaigns/{game.about.id}/orders", game.invite("player")) for game in games]
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    baseline = get_context("spawn").Process(target=bare_server, args=(bare, listener))
    baseline.start()
    with closing(Server("--store", ours)) as server, listener:
        port = listener.getsockname()[1]
        rounds = [
            (load(server.port, seats), load(port, [("/", "")] * CLIENTS)) for _ in range(ROUNDS + 1)
        ]
    baseline.terminate()
    served, plain = sorted(rounds[1:], key=lambda pair: pair[0][0] / pair[1][0])[ROUNDS // 2]
    work, baseline_is = f"Orders through a server on {label}", "a bare route"
    yield Figure(work, served[0], baseline_is, plain[0], least=1 / 3, unit="a second")
    yield Figure("The slowest in a hundred of those", served[1], baseline_is, plain[1])


def measure(bench: Bench) -> Iterator[Figure]:
    with patch.dict(os.environ, DECKLOG_KEY_FILE=str(bench.folder / "club.key")):
        yield from compare("SQLite", str(bench.folder / "club.db"), str(bench.folder / "bare.db"))
        if not programs():
            raise Missing("PostgreSQL")
        with closing(Cluster()) as cluster:
            yield from compare("PostgreSQL", cluster.new_database(), cluster.new_database())
