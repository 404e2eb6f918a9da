"""Proof for a guest, in JavaScript: a script for the served pages, and a file that stands alone.

Both are the files in this folder, joined and otherwise unchanged.
"""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib import resources

from markupsafe import Markup

from decklog.console import templating

_SHARED = ("bytes", "chain", "storage", "server", "mirror", "keeper", "witness", "guard", "panels")


def page_script() -> str:
    return _joined(*_SHARED, "page")


@cache
def checker() -> bytes:
    """The HTML file that verifies and witnesses. A release's is the same wherever it is made."""
    script = '\n"use strict";\n\n' + _joined(*_SHARED, "verifier", "verdict", "file")
    style = templating.static("base.css") + templating.static("proof.css") + _read("file.css")
    return templating.render(
        "checker",
        script=Markup(script),
        script_hash=_hash_of(script),
        style=Markup(style),
        style_hash=_hash_of(style),
    ).encode()


def _joined(*names: str) -> str:
    return "\n".join(_read(f"{name}.js") for name in names)


def _read(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


def _hash_of(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
