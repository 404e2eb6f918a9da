from importlib import resources

import nbclient
import nbformat
import pytest

from decklog.widgets import Library, Replay


@pytest.mark.parametrize(
    ("name", "shows"),
    [
        *(
            (f"{n}.ipynb", "There is no campaign here yet")
            for n in ("replay", "marches", "secrets")
        ),
        ("portable.ipynb", "Dogger Bank: turns"),
        ("ca.ipynb", "A night off Guadalcanal: turns"),
    ],
)
def test_the_notebooks_run_even_with_no_campaign(tmp_path, monkeypatch, name, shows):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    text = resources.files("decklog.notebooks").joinpath(name).read_text()
    notebook = nbclient.execute(nbformat.reads(text, as_version=4))
    assert shows in str(notebook.metadata.widgets)


def test_the_replay_steps_between_events_and_follows_a_growing_log(store):
    hx = store.new("hx84", "hx", seed=3)
    hx.play(orders=10)
    replay = Replay(hx, 1)
    replay.next_event()
    replay.next_event()
    assert next(hx.log(replay.n)).kind == "convoy.enemy-sighted"
    replay.previous_event()
    assert next(hx.log(replay.n)).kind == "convoy.sailed"
    replay.n = hx.note("Later").n
    assert replay.n == hx.head


def test_the_library_opens_on_the_newest_campaign(store):
    for name in ("older", "newer"):
        store.new("journal", name)
    assert Library(store).campaign.name == "newer"


def test_a_campaign_shows_as_a_widget_with_a_still_picture_to_fall_back_on(store):
    bundle = store.new("hx84", "hx")._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert "<svg" in bundle["text/html"]
