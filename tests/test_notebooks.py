"""The notebooks that list a store's campaigns. `.ci/try_release.py` runs every notebook."""

from importlib import resources

import nbclient
import nbformat
import pytest

NOTEBOOKS = resources.files("decklog.notebooks")


@pytest.mark.parametrize("name", ["console", "marches", "secrets"])
def test_a_notebook_says_when_the_store_is_empty(tmp_path, monkeypatch, name):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    text = (NOTEBOOKS / f"{name}.ipynb").read_text("utf-8")
    notebook = nbclient.execute(nbformat.reads(text, as_version=4))
    assert "There is no campaign here yet" in str(notebook.metadata["widgets"])
