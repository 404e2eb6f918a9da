"""Past a limit, the refusal is quick and clear, and takes little memory."""

import json
import struct
import subprocess
import sys
import zlib
from pathlib import Path

CAPPED = """
import json, resource, sys
import decklog.importers.maps, PIL.Image
from decklog.cli import main

with open("/proc/self/statm") as sizes:
    cap = int(sizes.read().split()[0]) * resource.getpagesize() + 200_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for words in json.load(sys.stdin):
    try:
        main(words)
    except SystemExit as exit:
        print(exit.code)
"""
JOURNAL = 'system = "journal"\ntitle = "Big"\n'
MAP = """system = "invasion"
[map]
towns = [{ name = "A", x = 1, y = 1 }, { name = "B", x = 9, y = 9 }]
picture_width = 10
"""


def checking(name, text):
    Path(name).write_text(text, "utf-8")
    return ["check", name]


def mapping(key, name, contents):
    Path(name).write_bytes(contents)
    return checking(f"{name}.toml", f'{MAP}{key} = "{name}"')


def hollow(name, size):
    with Path(name).open("wb") as file:
        file.truncate(size)
    return name


def png_that_claims(side):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def test_what_is_too_big_is_refused_under_a_cap_on_memory(store):
    store.new("journal", "j")
    line = b'{"type":"LineString","coordinates":[[0,0],[1,1]]},'
    refusals = [
        (["check", hollow("huge.toml", 10**10)], "over 1 MB"),
        (checking("deep.toml", "a = " + "[" * 100_000), "line 1: this is nested more than 20 deep"),
        (checking("dotted.toml", "a." * 100_000 + "a = 1"), "nested more than 20 deep"),
        (checking("number.toml", "a = 0x" + "f" * 100_000), "more than 200 characters"),
        (checking("list.toml", "a = [" + "1," * 10_001 + "]"), "a: this may have at most 10,000"),
        (checking("many.toml", "[a.b.c.d]\n" * 30_000), "at most 100,000 keys and values"),
        (checking("quotes.toml", "a = " + "“x" * 100_000), "not valid TOML"),
        (checking("places.toml", JOURNAL + "[[places]]\nname = 1\nat = 1\n" * 1_001), "most 1,000"),
        (
            ["new", "coronel", "--name=c", "--set", "sea.land=" + "0101-2620," * 200],
            "100,000 hexes",
        ),
        (mapping("coast", "deep.json", b"[" * 100_000), "nested more than 20 deep"),
        (mapping("coast", "many.json", b"[" + b"[]," * 5_000_000), "more than 500,000 points"),
        (mapping("roads", "roads.json", b"[" + line * 20_001 + b"0]"), "more than 20,000 shapes"),
        (mapping("picture", "vast.png", png_that_claims(12_000)), "too many pixels"),
        (["note", "j", "Hm", "--photo", hollow("huge.jpg", 10**10)], "over 200 MB"),
        (["note", "j", "--file", hollow("huge.txt", 10**10)], "over 20 MB"),
        (["note", "j", "x" * 100_001], "may have 100,000 characters"),
        (["roll", "j", "999999999d6", "--for", "Luck"], "1 to 1,000 dice"),
        (["roll", "j", "d6" + " " * 100_000 + "?", "--for", "Luck"], "is not a roll"),
    ]
    commands = json.dumps([words for words, _ in refusals])
    ran = subprocess.run(
        [sys.executable, "-c", CAPPED], input=commands, capture_output=True, text=True, check=False
    )
    assert ran.stdout.split() == ["2"] * len(refusals), ran.stderr[-2000:]
    for message, (_, why) in zip(ran.stderr.splitlines(), refusals, strict=True):
        assert why in message
