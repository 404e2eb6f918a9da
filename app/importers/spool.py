"""A copy of an export that is ours alone.

It can be read as often as an audit and an import need, cannot change between the two, and takes
disk and not memory.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile, gettempdir

import msgspec

from decklog.domain.errors import BadEntry, BadInput
from decklog.domain.log.entries import Entry

_CHUNK = 2**22
_decode = msgspec.json.Decoder(Entry).decode


class Spool:
    """It has `count` entries. If a line after those could not be read, that is its `fault`."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._file = SpooledTemporaryFile(_CHUNK)  # noqa: SIM115
        self.count = 0
        self.fault: BadEntry | None = None
        try:
            for entry in entries:
                self._file.write(entry.line() + b"\n")
                self.count += 1
            self._file.flush()
        except BadEntry as fault:
            self.fault = fault
        except OSError as fault:
            raise BadInput(
                f"The log needs a working copy in {gettempdir()}, which cannot be written: "
                f"{fault.strerror}. Make room, or name another folder in TMPDIR."
            ) from None

    def __iter__(self) -> Iterator[Entry]:
        """As the export was read, so it ends by raising any fault."""
        yield from map(_decode, islice(self._lines(), self.count))
        if self.fault:
            raise self.fault

    def cut(self, count: int) -> None:
        """Keeps only so many entries, and no fault."""
        self.count, self.fault = count, None

    def close(self) -> None:
        self._file.close()

    def _lines(self) -> Iterator[bytes]:
        place = 0
        while True:
            self._file.seek(place)
            if not (lines := self._file.readlines(_CHUNK)):
                return
            place = self._file.tell()
            yield from lines
