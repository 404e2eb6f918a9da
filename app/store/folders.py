"""Where Decklog keeps things for one user."""

import os
from pathlib import Path

import platformdirs


def expanded(typed: str | Path) -> Path:
    """`~` is the home folder. Unlike `Path.expanduser`, it leaves `~no-such-user` as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def user_folder() -> Path:
    return platformdirs.user_data_path("decklog", appauthor=False)


def default_store() -> Path:
    return user_folder() / "decklog.db"
