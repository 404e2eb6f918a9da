"""Keeps the files of one request on disk, however they arrive."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from decklog.console.messages import LARGEST_UPLOAD, Files, Upload
from decklog.domain.errors import BadInput
from decklog.store.files import failing_as
from decklog.store.temp_folders import temp_folder

MOST_FILES = 200


class Uploads:
    """`files` has those of each field. They are deleted when it is closed."""

    def __init__(self) -> None:
        self.files: dict[str, list[Upload]] = {}
        self._cleanup, self._count, self._size = ExitStack(), 0, 0

    def begin(self, field: str, name: str) -> None:
        """Starts a file, to which the pieces that follow belong."""
        self._count += 1
        if self._count > MOST_FILES:
            raise BadInput(f"At most {MOST_FILES} files can be sent at once.")
        suffix = re.search(r"(\.[A-Za-z0-9]{1,10})?$", name)
        self._last = self._cleanup.enter_context(temp_folder()) / f"upload{suffix and suffix[0]}"
        self.files.setdefault(field, []).append(Upload(name, self._last))
        self.add(b"")

    def add(self, piece: bytes) -> None:
        self._size += len(piece)
        if self._size > LARGEST_UPLOAD:
            raise BadInput(f"The files come to over {LARGEST_UPLOAD // 1_000_000:,} MB.")
        with failing_as("The upload cannot be kept"), Path.open(self._last, "ab") as file:
            file.write(piece)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()


def naming_uploads(message: str, files: Files) -> str:
    """Calls each upload by the name that the player knows, and not by its temporary path."""
    for upload in (each for uploads in files.values() for each in uploads):
        message = message.replace(str(upload.path), upload.name)
    return message
