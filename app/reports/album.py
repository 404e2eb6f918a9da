"""Writes a text file with a folder of pictures beside it.

A picture's name ends in its own hash. So a new one never replaces what the old text still shows,
and one left by an earlier run can be told from any file that a user has added or altered.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from decklog.domain.errors import BadInput
from decklog.store.files import write_file


def folder_for(path: Path) -> Path:
    return path.with_name(f"{path.stem}-{path.suffix[1:]}-pictures")


def name_for(file: str, picture: bytes) -> str:
    return f"{Path(file).stem}{_mark(picture)}{Path(file).suffix}"


def write(path: Path, text: str, pictures: Mapping[str, bytes]) -> Path:
    """All of it is written, or else all is left as it was."""
    folder = folder_for(path)
    try:
        wanted: Collection[str] = _ours(folder)
        try:
            if pictures:
                folder.mkdir(exist_ok=True)
            for name, picture in pictures.items():
                if not (folder / name).exists():
                    write_file(folder / name, [picture])
            written = write_file(path, [text.encode()])
            wanted = pictures
        finally:
            _keep_only(wanted, folder)
    except OSError as fault:
        raise BadInput(f"The folder {folder} cannot be written: {fault.strerror}.") from None
    return written


def _keep_only(wanted: Collection[str], folder: Path) -> None:
    for name in _ours(folder).difference(wanted):
        (folder / name).unlink()
    with suppress(OSError):  # It is left unless it is empty.
        folder.rmdir()


def _ours(folder: Path) -> set[str]:
    files = (file for kind in ("png", "jpg") for file in folder.glob(f"*-????????.{kind}"))
    return {f.name for f in files if f.is_file() and f.stem.endswith(_mark(f.read_bytes()))}


def _mark(picture: bytes) -> str:
    return f"-{sha256(picture).hexdigest()[:8]}"
