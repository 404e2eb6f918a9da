"""Lists and copies the bundled scenarios, and finds a scenario's file from what was typed."""

import tomllib
from contextlib import ExitStack
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple
from warnings import warn

from decklog.domain.errors import Advice, BadInput, NotFound
from decklog.domain.words import find_name, match_name, suggestion
from decklog.importers.files import reading
from decklog.store.files import expanded

FILE = "scenario.toml"


class Bundled(NamedTuple):
    name: str
    system: str
    title: str
    path: Path


def bundled() -> list[Bundled]:
    """Lists the scenarios that come with Decklog."""
    found = []
    for name, path in _bundled_files().items():
        toml = tomllib.loads(path.read_text("utf-8"))
        found.append(Bundled(name, toml["system"], toml["title"], path))
    return found


class Advertised(NamedTuple):
    """A bundled scenario as the start page offers it."""

    name: str
    title: str
    line: str
    length: str


@cache
def catalogue() -> list[Advertised]:
    titles = {each.name: each.title for each in bundled()}
    listed = tomllib.loads((_bundled_folder() / "catalogue.toml").read_text("utf-8"))
    return [Advertised(name, titles[name], **words) for name, words in listed.items()]


def is_shadowed(typed: str) -> bool:
    """Says whether a bundled scenario's name is also that of a scenario's folder here."""
    return bool(match_name(typed, _bundled_files())) and Path(typed, FILE).is_file()


def _bundled_folder() -> Path:
    return Path(str(resources.files("decklog.campaigns")))


def _bundled_files() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(_bundled_folder().glob(f"*/{FILE}"))}


def is_bundled(path: Path) -> bool:
    return path.is_relative_to(_bundled_folder())


def find(scenario: str | Path) -> Path:
    """Returns the file that a bundled name, a folder or a path stands for."""
    known = _bundled_files()
    if isinstance(scenario, str) and (name := match_name(scenario, known)):
        if is_shadowed(scenario):
            advice = f'This is the bundled "{name}". For your own folder, write ./{scenario}'
            warn(Advice(advice), stacklevel=1)
        return known[name]
    path = expanded(scenario)
    with reading(path):
        if not (path.suffix or len(path.parts) > 1 or path.exists()):
            hint = suggestion(str(scenario), known)
            raise NotFound(f'There is no scenario or file called "{scenario}".{hint}')
        path = path / FILE if path.is_dir() else path
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not an ordinary file.")
    return path


def copy_out(name: str, folder: Path) -> list[Path]:
    """Copies all of a bundled scenario's files or none, and overwrites nothing.

    Returns the copies, with the scenario's own file last.
    """
    known = _bundled_files()
    scenario = known[find_name(name, known, "bundled scenario")]
    others = sorted(p for p in scenario.parent.iterdir() if p.is_file() and p != scenario)
    copies = {folder / source.name: source for source in (*others, scenario)}
    try:
        with ExitStack() as undo:
            for missing in [p for p in (*reversed(folder.parents), folder) if not p.is_dir()]:
                missing.mkdir()
                undo.callback(missing.rmdir)
            for copy, source in copies.items():
                with copy.open("xb") as file:
                    undo.callback(copy.unlink)
                    file.write(source.read_bytes())
            undo.pop_all()
    except FileExistsError as fault:
        why = f"{fault.filename} is already there, so nothing was copied. Name another folder."
        raise BadInput(why) from None
    except OSError as fault:
        raise BadInput(f"Nothing was copied to {folder}: {fault.strerror}.") from None
    return list(copies)
