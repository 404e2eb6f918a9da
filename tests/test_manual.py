"""The examples in the README and the manual run as they are printed."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from decklog.cli.program import program
from decklog.systems import installed

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def with_examples(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)])


@pytest.fixture
def blockade(tmp_path, monkeypatch):
    """The example rule set, as if it had been installed with the entry point that it declares."""
    example = shutil.copytree(ROOT / "examples" / "blockade", tmp_path / "examples" / "blockade")
    project = tomllib.loads((example / "pyproject.toml").read_text("utf-8"))["project"]
    points = (f"{k} = {v}\n" for k, v in project["entry-points"]["decklog.systems"].items())
    (record := example / "blockade-1.dist-info").mkdir()
    (record / "entry_points.txt").write_text("".join(("[decklog.systems]\n", *points)), "utf-8")
    monkeypatch.syspath_prepend(example)
    installed.cache_clear()
    yield
    installed.cache_clear()


@with_examples("console")
def test_commands(page, run, request):
    if page == "adding-a-system.md":
        request.getfixturevalue("blockade")
    for line in "".join(blocks(page, "console")).splitlines():
        ran = run(*shlex.split(line.removeprefix("$ decklog ")))
        assert (line, ran.status, ran.err) == (line, 0, "")


@with_examples("toml")
def test_scenarios(page, store):
    for n, block in enumerate(blocks(page, "toml")):
        Path("example.toml").write_text(block, "utf-8")
        campaign = store.new("example.toml", f"example {n}", seed=1)
        assert campaign.play(orders=3).lines
        assert campaign.verify().ok


@with_examples("python")
def test_python(page, capsys):
    for block in blocks(page, "python"):
        exec(block, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", PAGES[page].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


def test_the_reference_has_every_command():
    reference = PAGES["reference.md"].read_text("utf-8")
    names = program.list_commands(None)
    assert [name for name in names if not re.search(rf"\| `{name}[ `]", reference)] == []
