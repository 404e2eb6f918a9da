"""The memory for reading a campaign with 200 photographs against 20, and for one huge picture.

Each job is done in a new process. A cold one finds no projection and no player's copy.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path
from random import Random
from time import sleep
from unittest.mock import patch

from PIL import Image

import decklog
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from benchmarks.processes import apart, watched
from decklog.cli import main
from decklog.importers.pictures import read_photograph, read_picture
from tests.served.servers import Server

MANY, FEW, TO_A_NOTE = 200, 20, 10
HUGE = 10_000, 7_400
NAME = "album"

COMMANDS = {
    "`log`": ("log", NAME),
    "`search`": ("search", NAME, "table"),
    "`journal --search`": ("journal", NAME, "--search", "table"),
    "`show`": ("show", NAME),
}


def measure(bench: Bench) -> Iterator[Figure]:
    with patch.dict(os.environ, XDG_DATA_HOME=str(bench.folder / "data")):
        yield from _albums(bench)
    yield from _huge_pictures(bench)


def _albums(bench: Bench) -> Iterator[Figure]:
    many, few = bench.size(MANY), bench.size(FEW)
    ours, theirs = (dict(_peaks(bench.folder / f"album-{n}", n)) for n in (many, few))
    for job, peak in ours.items():
        work = f"{job}, with {many} photographs, peak memory"
        yield Figure(work, peak, f"with {few}", theirs[job], most=1.2, unit="MB")


def _peaks(folder: Path, photographs: int) -> Iterator[tuple[str, float]]:
    token = _write_album(folder / "written" / "club.db", photographs)
    for number, (job, words) in enumerate(COMMANDS.items()):
        store = shutil.copytree(folder / "written", folder / str(number)) / "club.db"
        for state in ("cold", "warm"):
            yield f"{job}, {state}", apart(partial(_run, f"--store={store}", *words)).megabytes
    with closing(Server("--store", str(store))) as server, watched(server.process.pid) as serving:
        words = (f"--store={server.url}", f"--token={token}", *COMMANDS["`log`"])
        yield "A distant player's first `log`", apart(partial(_run, *words)).megabytes
    yield "The server that answers it", serving.megabytes


def _write_album(path: Path, photographs: int) -> str:
    """Writes notes with photographs of about 400 kB each, and returns a player's token."""
    with decklog.connect(path) as store:
        album, picture = store.new("journal", NAME), path.with_name("table.png")
        Image.frombytes("RGB", (880, 660), Random(1).randbytes(880 * 660 * 3)).save(picture)
        for done in range(0, photographs, TO_A_NOTE):
            album.note("The table", photos=[picture] * min(TO_A_NOTE, photographs - done))
        return album.invite("player")


def _run(*words: str) -> None:
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        try:
            main(list(words))
        except SystemExit as end:
            assert not end.code  # noqa: PT017


def _huge_pictures(bench: Bench) -> Iterator[Figure]:
    size = bench.size(HUGE[0]), bench.size(HUGE[1])
    readers: dict[str, Callable[[Path], object]] = {
        "a photograph": read_photograph,
        "a scanned map": read_picture,
    }
    for kind in ("JPEG", "PNG"):
        path = bench.folder / f"huge.{kind}"
        apart(partial(_draw, path, size))
        whole = apart(partial(_decode, path)).megabytes
        for use, read in readers.items():
            work = f"A {kind} of {size[0] * size[1] / 1e6:.0f} megapixels as {use}, peak memory"
            peak = apart(partial(read, path)).megabytes
            yield Figure(work, peak, "decoding it and no more", whole, most=1.2, unit="MB")


def _draw(path: Path, size: tuple[int, int]) -> None:
    shades = Image.radial_gradient("L"), Image.linear_gradient("L"), Image.new("L", (256, 256))
    Image.merge("RGB", shades).resize(size).save(path)


def _decode(path: Path) -> None:
    with Image.open(path) as picture:
        picture.load()
        sleep(0.05)  # Its memory is watched from outside.
