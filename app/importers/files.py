"""Text files, in whatever encoding an editor or a spreadsheet saved them."""

import codecs
import re
from pathlib import Path

from decklog.domain.errors import BadField, BadInput, NotFound
from decklog.domain.words import normalised

LARGEST = 20_000_000
DEEPEST = 20
"""Lists and tables inside one another."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def unreadable(path: Path, fault: OSError) -> BadInput:
    if isinstance(fault, FileNotFoundError):
        return NotFound(f"There is no file {path}.")
    return BadInput(f"{path} cannot be read: {fault.strerror}.")


def beside(scenario: Path, name: object, field: tuple[str, ...]) -> Path:
    """A file that a scenario names. It may be a stranger's, so it reads only its own folder."""
    if not isinstance(name, str) or not name or "\0" in name:
        raise BadField(field, "expected the name of a file.")
    folders = scenario.parent.resolve(), scenario.resolve().parent
    try:
        path = _as_on_windows(scenario.parent, name)
        if not any(map(path.resolve().is_relative_to, folders)):
            raise BadField(field, "the file must be in the scenario's own folder.")
        if not path.exists():
            raise BadField(field, f"there is no file {path}.")
    except (OSError, RuntimeError, UnicodeError):  # Too long, a circle of links, or unspellable.
        raise BadField(field, f'no file can be reached by the name "{name[:60]}".') from None
    if not path.is_file():
        raise BadField(field, f"{path} is not an ordinary file.")
    return path


def _as_on_windows(folder: Path, name: str) -> Path:
    """Where no file has the very name, a backslash is a slash and capitals do not matter."""
    path = folder / name
    if path.exists():
        return path
    path = folder / name.replace("\\", "/")
    alike = [p for p in path.parent.glob("*") if p.name.casefold() == path.name.casefold()]
    return alike[0] if len(alike) == 1 else path


def encoding_marked(start: bytes) -> str | None:
    """The encoding that a file's first bytes announce, if it is not UTF-8."""
    return next((encoding for mark, encoding in _MARKS if start.startswith(mark)), None)


def read_text(path: Path, *, exactly: bool = False, largest: int = LARGEST) -> str:
    """Accents are put in one form, unless it is to be read `exactly`."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as fault:
        raise unreadable(path, fault) from None
    if len(data) > largest:
        raise BadInput(f"{path} is over {largest // 1_000_000} MB, far too big for what it holds.")
    text = _decoded(data)
    if text is None or "\0" in text:
        raise BadInput(f"{path} is not a text file. Save it as UTF-8 text, or a roster as CSV.")
    text = re.sub(r"\r\n?", "\n", text)
    return text if exactly else normalised("NFC", text)


def _decoded(data: bytes) -> str | None:
    try:
        return data.decode(encoding_marked(data) or "utf-8-sig")
    except UnicodeDecodeError:
        return None if encoding_marked(data) else _legacy(data)


def _legacy(data: bytes) -> str | None:
    """Western Windows text is the likeliest, and a few accents are too little to guess by."""
    import charset_normalizer

    if not re.search(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]", data):
        return data.decode("cp1252")
    guess = charset_normalizer.from_bytes(data).best()
    return None if guess is None else str(guess)
