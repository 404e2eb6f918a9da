"""The examples in the README and the manual run as they are printed."""

import re
import shlex
from pathlib import Path

import pytest

from decklog.cli import program

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def with_examples(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)])


@with_examples("console")
def test_commands(page, run):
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
