"""Where Decklog keeps things for one user."""

import os
from pathlib import Path

import platformdirs

from decklog.domain.errors import BadInput


def expanded(typed: str | Path) -> Path:
    """`~` is the home folder. Unlike `Path.expanduser`, it leaves `~no-such-user` as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def make_folder(folder: Path) -> None:
    """One that a player has named."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise BadInput(f"The folder {folder} cannot be made: {fault.strerror}.") from None


def user_folder() -> Path:
    return platformdirs.user_data_path("decklog", appauthor=False)


def default_store() -> Path:
    return user_folder() / "decklog.db"
