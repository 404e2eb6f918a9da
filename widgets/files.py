"""Sends files to the player's browser, which may be on another machine."""

import base64
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from decklog.render.text import escaped

_REFUSED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|)(\.|$)", re.IGNORECASE)
"""No name at all, or one that Windows keeps for a device."""


def download(name: str, write: Callable[[Path], object]) -> str:
    """A link to what `write` puts at the path that it is given. Several files make a zip."""
    stem, _, suffix = re.sub(r"[^\w.-]+", "-", name)[-80:].rpartition(".")
    stem = stem.strip(".-")
    name = f"_{stem}.{suffix}" if _REFUSED.match(stem) else f"{stem}.{suffix}"
    with TemporaryDirectory() as folder, TemporaryDirectory() as spare:
        write(Path(folder, name))
        file, *others = (path for path in Path(folder).rglob("*") if path.is_file())
        if others:
            file = Path(shutil.make_archive(f"{spare}/{Path(name).stem}", "zip", folder))
            name = file.name
        contents = file.read_bytes()
    address = f"data:application/octet-stream;base64,{base64.b64encode(contents).decode()}"
    link = f'<a download="{escaped(name)}" href="{address}">Save {escaped(name)}</a>'
    return f'<p class="advice prose">{link}</p>'
