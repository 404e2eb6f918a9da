"""Finds a scenario's file, among the bundled ones or a player's own."""

from importlib import resources
from pathlib import Path
from typing import NamedTuple
from warnings import warn

from decklog.domain.errors import Advice, BadInput, NotFound
from decklog.domain.words import match_name, suggestion
from decklog.importers.files import unreadable
from decklog.store.files import expanded

FILE = "scenario.toml"


class Bundled(NamedTuple):
    name: str
    system: str
    title: str
    path: Path


def bundled() -> list[Bundled]:
    from decklog.importers.toml_files import read_toml  # Few commands read any TOML.

    files = ((name, path, read_toml(path)) for name, path in _bundled_files().items())
    return [Bundled(name, toml["system"], toml["title"], path) for name, path, toml in files]


def is_shadowed(typed: str) -> bool:
    """Whether a bundled scenario's name is also that of a scenario's folder here."""
    return bool(match_name(typed, _bundled_files())) and Path(typed, FILE).is_file()


def _bundled_folder() -> Path:
    return Path(str(resources.files("decklog.campaigns")))


def _bundled_files() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(_bundled_folder().glob(f"*/{FILE}"))}


def is_bundled(path: Path) -> bool:
    return path.is_relative_to(_bundled_folder())


def find(scenario: str | Path) -> Path:
    """The file that a bundled name, a folder or a path stands for."""
    known = _bundled_files()
    if isinstance(scenario, str) and (name := match_name(scenario, known)):
        if is_shadowed(scenario):
            advice = f'This is the bundled "{name}". For your own folder, write ./{scenario}'
            warn(Advice(advice), stacklevel=1)
        return known[name]
    path = expanded(scenario)
    try:
        if not (path.suffix or len(path.parts) > 1 or path.exists()):
            hint = suggestion(str(scenario), known)
            raise NotFound(f'There is no scenario or file called "{scenario}".{hint}')
        path = path / FILE if path.is_dir() else path
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not an ordinary file.")
    except OSError as fault:
        raise unreadable(path, fault) from None
    return path
