"""Takes a file from the player's browser, which sends its contents and not its path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from decklog.domain.errors import BadInput


@contextmanager
def uploaded(name: str, content: bytes) -> Iterator[Path]:
    """A file to read. A complaint about it is put in the name that the player knows."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(content)
        try:
            yield path
        except BadInput as fault:
            why = str(fault).replace(str(path), name)
            raise BadInput(why.replace(f'"{path.name}#', f'"{name}#')) from None
