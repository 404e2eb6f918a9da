"""Hands a file to the player's browser, which may not be on the machine that made it."""

import base64
import io
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from decklog.render.text import escaped

_REFUSED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|)(\.|$)", re.IGNORECASE)
"""No name at all, or one that Windows keeps for a device."""


def download(name: str, write: Callable[[Path], object]) -> str:
    """A link to what `write` puts at the path that it is given. Several files make a zip."""
    stem, _, suffix = re.sub(r"[^\w.-]+", "-", name)[-80:].rpartition(".")
    stem = stem.strip(".-")
    name = f"{'_' * bool(_REFUSED.match(stem))}{stem}.{suffix}"
    with TemporaryDirectory() as folder:
        write(Path(folder) / name)
        files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        if files[1:]:
            name, contents = f"{Path(name).stem}.zip", _zipped(files, Path(folder))
        else:
            contents = files[0].read_bytes()
    address = f"data:application/octet-stream;base64,{base64.b64encode(contents).decode()}"
    link = f'<a download="{escaped(name)}" href="{address}">Save {escaped(name)}</a>'
    return f'<p class="advice prose">{link}</p>'


def _zipped(files: list[Path], folder: Path) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, file.relative_to(folder))
    return buffer.getvalue()
