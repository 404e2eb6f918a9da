from importlib import resources

import nbclient
import nbformat
import pytest

NOTEBOOKS = resources.files("decklog.notebooks")
SHOWS = {
    "console": "There is no campaign here yet",
    "marches": "There is no campaign here yet",
    "secrets": "There is no campaign here yet",
    "tour": "Convoy HX 84",
    "dispute": "Scharnhorst",
    "analysis": "<table",
    "convoy": "Convoy HX 84",
    "approaches": "Western Approaches",
    "portable": "Dogger Bank",
    "ca": "A night off Guadalcanal",
    "invasion": "England, 1066",
    "landing": "Schwein Lake",
    "journal": "Campaign journal",
}


@pytest.mark.parametrize("name", sorted(x.name for x in NOTEBOOKS.iterdir() if ".ipynb" in x.name))
def test_every_notebook_runs_in_an_empty_store(tmp_path, monkeypatch, name):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbclient.execute(nbformat.reads((NOTEBOOKS / name).read_text("utf-8"), as_version=4))
    outputs = [cell.get("outputs") for cell in notebook.cells]
    assert SHOWS[name.removesuffix(".ipynb")] in str([outputs, notebook.metadata.get("widgets")])
