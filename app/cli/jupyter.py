"""Starts JupyterLab on the user's own copies of the notebooks, or Voila on the console."""

import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Annotated

from click import Context

from decklog.api.store import Store
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import store_of
from decklog.domain.errors import BadInput
from decklog.store.files import expanded

commands = Commands()

FOLDER = Path("decklog-notebooks")
FIRST = "console.ipynb"

_OFFLINE = (
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


@commands.command(dashes=True)
def lab(
    context: Context,
    words: Annotated[
        list[str] | None,
        Argument(metavar="NAME JUPYTER-OPTIONS", help="Default: the start page."),
    ] = None,
    folder: Annotated[
        Path, Option("--dir", metavar="DIR", help="Where your notebooks are kept.")
    ] = FOLDER,
) -> None:
    """Open the notebooks in JupyterLab. Options such as --no-browser are passed on to it."""
    store, options = store_of(context), words or []
    open_lab(store, _named(store, options), folder, options)


@commands.command(dashes=True)
def app(
    context: Context,
    words: Annotated[list[str] | None, Argument(metavar="NAME VOILA-OPTIONS")] = None,
) -> None:
    """Play in your browser, with no code in sight. Options such as --port=8866 go to Voila."""
    store, options = store_of(context), words or []
    open_app(store, _named(store, options), options)


def _named(store: Store, words: list[str]) -> str | None:
    """Takes the campaign's name, if there is one, from the front of the words."""
    return store.open(words.pop(0)).name if words and words[0][:1] != "-" else None


def open_lab(store: Store, campaign: str | None, folder: Path, options: Sequence[str] = ()) -> None:
    copy_notebooks(folder)
    command = ["jupyterlab", FIRST, *_OFFLINE, *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    print("Starting JupyterLab. Choose Run > Run All Cells there; press Ctrl+C here to stop it.")
    _become(command, store, campaign, folder)


def open_app(store: Store, campaign: str | None, options: Sequence[str] = ()) -> None:
    """A browser that is killed leaves its kernel running, so idle ones are stopped."""
    notebook = str(resources.files("decklog.notebooks") / FIRST)
    culling = (
        f"--MappingKernelManager.cull_{each}" for each in ("idle_timeout=600", "interval=60")
    )
    print("Starting Decklog in your browser. Press Ctrl+C here to stop it.")
    _become(
        [
            "decklog.notebooks.serving",
            notebook,
            "--template=decklog",
            "--token",
            *culling,
            *options,
        ],
        store,
        campaign,
        Path(),
    )


def _become(module: Sequence[str], store: Store, campaign: str | None, folder: Path) -> None:
    store.close()
    command = [sys.executable, "-m", *module]
    settings = store._environment() | {"DECKLOG_CAMPAIGN": campaign or ""}
    for variable in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):
        folders = (os.environ.get(variable), str(resources.files("decklog.notebooks")))
        settings[variable] = os.pathsep.join(filter(None, folders))
    if key_file := os.environ.get("DECKLOG_KEY_FILE"):
        settings["DECKLOG_KEY_FILE"] = str(expanded(key_file).absolute())
    sys.stdout.flush()
    os.chdir(folder)
    if os.name == "posix":
        os.execve(sys.executable, command, os.environ | settings)
    sys.exit(subprocess.call(command, env=os.environ | settings))


def copy_notebooks(folder: Path) -> None:
    """A notebook that is already there is the user's, and is left alone."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in resources.files("decklog.notebooks").iterdir():
            if notebook.name.endswith(".ipynb") and not (folder / notebook.name).exists():
                (folder / notebook.name).write_bytes(notebook.read_bytes())
    except OSError as fault:
        raise BadInput(f"The notebooks cannot be put in {folder}: {fault.strerror}.") from None
