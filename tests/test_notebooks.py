"""The notebooks that list a store's campaigns. `.ci/try_release.py` runs every notebook."""

from importlib import resources

import nbclient
import nbformat
import pytest

NOTEBOOKS = resources.files("decklog.notebooks")
EMPTY = "There is no campaign here yet"


@pytest.mark.parametrize(
    ("name", "words"), [("console", "Start a campaign"), ("marches", EMPTY), ("secrets", EMPTY)]
)
def test_a_notebook_runs_on_an_empty_store(tmp_path, monkeypatch, name, words):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    text = (NOTEBOOKS / f"{name}.ipynb").read_text("utf-8")
    notebook = nbclient.execute(nbformat.reads(text, as_version=4))
    assert words in str(notebook.metadata["widgets"])
