"""Where Decklog keeps things for one user."""

from pathlib import Path

import platformdirs


def user_folder() -> Path:
    return platformdirs.user_data_path("decklog", appauthor=False)


def default_store() -> Path:
    return user_folder() / "decklog.db"
