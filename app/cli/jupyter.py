"""Starts JupyterLab on the user's own copies of the notebooks."""

import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import typer

from decklog.domain.errors import BadInput
from decklog.handle.store import Store

FOLDER = Path("decklog-notebooks")
FIRST = "replay.ipynb"

_OFFLINE = (
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


def open_lab(store: Store, campaign: str | None, folder: Path, options: Sequence[str] = ()) -> None:
    copy_notebooks(folder)
    store.close()
    command = [sys.executable, "-m", "jupyterlab", FIRST, *_OFFLINE, *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    settings = store.environment() | {"DECKLOG_CAMPAIGN": campaign or ""}
    configuration = (
        os.environ.get("JUPYTER_CONFIG_PATH"),
        str(resources.files("decklog.notebooks")),
    )
    settings["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, configuration))
    if key_file := os.environ.get("DECKLOG_KEY_FILE"):
        settings["DECKLOG_KEY_FILE"] = str(Path(key_file).expanduser().absolute())
    print(
        "Starting JupyterLab. Choose Run > Run All Cells there; press Ctrl+C here to stop it.",
        flush=True,
    )
    os.chdir(folder)
    if os.name == "posix":
        os.execve(sys.executable, command, os.environ | settings)
    raise typer.Exit(subprocess.call(command, env=os.environ | settings))


def copy_notebooks(folder: Path) -> None:
    """A notebook that is already there is the user's, and is left alone."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in resources.files("decklog.notebooks").iterdir():
            if notebook.name.endswith(".ipynb") and not (folder / notebook.name).exists():
                (folder / notebook.name).write_bytes(notebook.read_bytes())
    except OSError as fault:
        raise BadInput(f"The notebooks cannot be put in {folder}: {fault.strerror}.") from None
