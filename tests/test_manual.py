"""The examples in the README and the manual run as they are printed."""

import re
import shlex
import shutil
import tomllib
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from PIL import Image

import decklog
from decklog.cli.program import program
from decklog.systems import installed
from tests.served.servers import Server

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


def lay_out_files(page):
    """The reader's own: each table under the name last given before it, and any photograph."""
    text = PAGES[page].read_text("utf-8")
    for name, table in re.findall(r"`(\w+\.csv)`[^`]*```csv\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(table, "utf-8")
    for name in re.findall(r"--photo (\w+\.jpg)", text):
        Image.new("RGB", (8, 8)).save(name)


@contextmanager
def invited():
    """A real server and token, in place of those that a page makes up."""
    with decklog.connect() as store:
        wolves = store.new("western-approaches", "wolves", settings={"automaton": "axis"})
        token = wolves.invite("allies", "Ann")
    with closing(Server()) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DECKLOG_STORE", server.url)
        patch.setenv("DECKLOG_TOKEN", token)
        yield


@with_examples("console")
def test_commands(page, run, request):
    def type_in(lines):
        for line in lines:
            ran = run(*shlex.split(line.removeprefix("$ decklog ")))
            assert (line, ran.status, ran.err) == (line, 0, "")

    if page == "adding-a-system.md":
        request.getfixturevalue("blockade")
    lay_out_files(page)
    for lines in map(str.splitlines, blocks(page, "console")):
        if lines[0].startswith("$ export DECKLOG_STORE=https:"):
            with invited():
                type_in(lines[1:])
        else:
            type_in(lines)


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


def tokens(path):
    return MarkdownIt().enable("table").parse(path.read_text("utf-8"))


def anchors(path):
    """Those that GitHub makes of a page's headings."""
    titles = (b.content for a, b in pairwise(tokens(path)) if a.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def leads_somewhere(link, page):
    file, _, anchor = unquote(link).partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    spans = (span for token in tokens(PAGES[page]) for span in token.children or ())
    links = filter(None, (span.attrs.get("href") or span.attrs.get("src") for span in spans))
    relative = (link for link in links if "://" not in link)
    assert [link for link in relative if not leads_somewhere(link, PAGES[page])] == []


def test_the_reference_has_every_command():
    reference = PAGES["reference.md"].read_text("utf-8")
    names = program.list_commands(None)
    assert [name for name in names if not re.search(rf"\| `{name}[ `]", reference)] == []
