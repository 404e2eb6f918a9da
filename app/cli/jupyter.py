"""Opens the console: as plain pages, in JupyterLab with the notebooks, or in Voila."""

import os
import subprocess
import sys
import threading
import webbrowser
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from click import argument, option

from decklog.api.store import Store
from decklog.cli.options import command, open_store
from decklog.store.files import expanded, failing_as

FOLDER = Path("decklog-notebooks")
FIRST = "console.ipynb"

_OFFLINE = (
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)
# A browser that is killed would leave its kernel running.
_STOP_IDLE_KERNELS = (
    "--MappingKernelManager.cull_idle_timeout=600",
    "--MappingKernelManager.cull_interval=60",
)


@command(dashes=True, json=False)
@argument("words", nargs=-1, metavar="[NAME JUPYTER-OPTIONS]...", help="Default: the start page.")
@option("--dir", "folder", type=Path, default=FOLDER, metavar="DIR", help="For your notebooks.")
def lab(words: Sequence[str], folder: Path) -> None:
    """Open the notebooks in JupyterLab. Options such as --no-browser are passed on to it."""
    store = open_store()
    campaign, options = _split_name(store, words)
    open_lab(store, campaign, folder, options)


@command(dashes=True, json=False)
@argument("words", nargs=-1, metavar="[NAME VOILA-OPTIONS]...")
@option("--port", type=int, metavar="N", help="Default: 8866, or the next that is free.")
@option("--no-browser", is_flag=True, help="Only print the link.")
def app(words: Sequence[str], port: int | None, no_browser: bool) -> None:
    """Play in your browser. Given any other of Voila's options, it shows the widgets in Voila."""
    store = open_store()
    campaign, options = _split_name(store, words)
    if options:
        ours = [] if port is None else [f"--port={port}"]
        _open_voila(store, campaign, [*ours, *(["--no-browser"] if no_browser else []), *options])
        return
    from decklog.server import local  # Only this command needs it.

    def ready(link: str) -> None:
        print(f"Decklog is at {link}\nPress Ctrl+C here to stop it.", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    local.serve(store, campaign or "", port, ready)


def _open_voila(store: Store, campaign: str | None, options: Sequence[str]) -> None:
    notebook = str(resources.files("decklog.notebooks") / FIRST)
    print("Starting Decklog in your browser. Press Ctrl+C here to stop it.")
    arguments = [notebook, "--template=decklog", "--token", *_STOP_IDLE_KERNELS, *options]
    _exec_module(["decklog.notebooks.serving", *arguments], store, campaign, Path())


def _split_name(store: Store, words: Sequence[str]) -> tuple[str | None, Sequence[str]]:
    """Separates the campaign's name, if there is one, from the options that follow it."""
    if words and not words[0].startswith("-"):
        return store.open(words[0]).name, words[1:]
    return None, words


def open_lab(store: Store, campaign: str | None, folder: Path, options: Sequence[str] = ()) -> None:
    copy_notebooks(folder)
    arguments = ["jupyterlab", FIRST, *_OFFLINE, *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        arguments.append("--allow-root")
    print("Starting JupyterLab. Choose Run > Run All Cells there; press Ctrl+C here to stop it.")
    _exec_module(arguments, store, campaign, folder)


def _exec_module(module: Sequence[str], store: Store, campaign: str | None, folder: Path) -> None:
    """Replaces this process with `python -m module`, telling it the store and the campaign."""
    store.close()
    arguments = [sys.executable, "-m", *module]
    settings = store._repository.environment() | {"DECKLOG_CAMPAIGN": campaign or ""}
    for variable in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):
        folders = (os.environ.get(variable), str(resources.files("decklog.notebooks")))
        settings[variable] = os.pathsep.join(filter(None, folders))
    if key_file := os.environ.get("DECKLOG_KEY_FILE"):
        settings["DECKLOG_KEY_FILE"] = str(expanded(key_file).absolute())
    sys.stdout.flush()
    os.chdir(folder)
    if os.name == "posix":
        os.execve(sys.executable, arguments, os.environ | settings)
    sys.exit(subprocess.call(arguments, env=os.environ | settings))


def copy_notebooks(folder: Path) -> None:
    """Copies the notebooks into a folder. One that is there already is the user's, and stays."""
    with failing_as(f"The notebooks cannot be put in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in resources.files("decklog.notebooks").iterdir():
            if notebook.name.endswith(".ipynb") and not (folder / notebook.name).exists():
                (folder / notebook.name).write_bytes(notebook.read_bytes())
