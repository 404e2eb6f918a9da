"""What is fuzzed. Each target takes bytes, works in the current folder, and has a list of seeds."""

import gzip
import io
import re
from contextlib import redirect_stdout, suppress
from datetime import date
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from markdown_it import MarkdownIt

import decklog
from decklog.audit import verifier
from decklog.domain import dates, overrides, schema
from decklog.domain.chance import cards, dice, formula, notation
from decklog.domain.log.receipts import Receipt
from decklog.importers import maps, scenarios, tables
from decklog.importers.homemade import decks, random_tables
from decklog.render import bbcode, markdown, markdown_reader
from decklog.systems import installed
from tests.audit.forgery import Forgery

TESTS = Path(__file__).parents[1].absolute()
CAMPAIGNS = TESTS.parent / "campaigns"
MARKUP = (
    *("*", "**", "_", "~~", "`", "```", "~~~", "> ", "- ", "1. ", "# ", "\n", "\n\n", "    ", "\t"),
    *("|", "\n|-|-|\n", "[", "]", "[r]", "(http://a/", ")", '"', "\n[r]: http://a/", "<http://a/"),
    *(">", "<script>", "[b]", "&#x202e;", "\\", "\n===\n", "WORD"),
)
BLOG = MarkdownIt("commonmark", {"html": True, "maxNesting": 100}).enable("table")
TARGETS = {}


def target(seeds):
    def register(function):
        TARGETS[function.__name__] = function, seeds
        return function

    return register


def text_of(data):
    """As the command line would give it."""
    return data.decode(errors="surrogateescape")


def saved(name, data):
    Path(name).unlink(missing_ok=True)  # Writing over a file would wait for the disk.
    Path(name).write_bytes(data)
    return Path(name)


def bundled(pattern):
    return [path.read_bytes() for path in sorted(CAMPAIGNS.glob(pattern))]


def pieces(*markup):
    return bytes(128 + MARKUP.index(each) for each in markup)


@target(lambda: [pieces(a, "WORD", b, "WORD", a, "WORD") for a in MARKUP for b in MARKUP[::3]])
def note(data):
    """A byte above 127 stands for a piece of markup, or for a word that must not be lost."""
    parts = (chr(byte) if byte < 128 else MARKUP[byte % len(MARKUP)] for byte in data)
    text = "".join(f"Zq{n}z" if part == "WORD" else part for n, part in enumerate(parts))[:100_000]
    tree = markdown_reader.as_tree(text)
    page, post, forum = markdown_reader.as_html(text), markdown.written(tree), bbcode.written(tree)
    blog = BLOG.render(post)
    for shown in (page, post, forum, blog):
        assert set(re.findall(r"Zq\d+z", text)) <= set(re.findall(r"Zq\d+z", shown))
        assert len(shown) < 50 * (len(text) + 400)
        assert not re.search("<script|<img|\u202e", shown)


@target(lambda: ["4d6kh3", "d66", "3d6x10 − 2", "(2d6!+dF)/2", "9d{1,2}r1>=2", "[[2D 5+]] # why"])
def roll(data):
    read = notation.parse(text_of(data)).formula
    low, high = formula.bounds(read)
    assert -(2**53) < low <= high < 2**53
    chances = decklog.odds(text_of(data))
    assert sum(chances.values()) == 1
    assert all(low <= int(total) <= high for total in chances)


@target(lambda: ["3 4", "3,4", "6+6", "QH", "10♠", "the queen of hearts"])
def faces_and_cards(data):
    with suppress(decklog.BadInput):
        assert all(1 <= face <= 6 for face in dice.parse_faces(text_of(data), 2, 6))
    assert cards.parse_card(text_of(data)) in cards.PACK


@target(lambda: ["2026-10-14", "Wed, 14th of October 2026", "10/14/2026 7:30 pm", "2026-W42-3"])
def day(data):
    read = date.fromisoformat(dates.read_date(text_of(data))).isoformat()
    assert read == dates.read_date(read)


@target(lambda: [(TESTS / "data" / "log-vector.receipt").read_bytes()])
def receipt(data):
    read = Receipt.parse(text_of(data))
    assert str(read) == "".join(text_of(data).split())
    read.is_genuine()


@cache
def games():
    store = decklog.connect("games.db")
    names = [
        "hx84",
        "e-boat-alley",
        "coronel",
        "komandorski",
        "hastings",
        "schwein-lake",
        "journal",
    ]
    return [
        store.new(name, name, seed=1)._session.log.view("umpire").game.current for name in names
    ]


@cache
def values():
    """One of each type that a state or a scenario holds."""
    roots = (overrides.root(each) for game in games() for each in (game.state, game.terms))
    return list({node.kind: (path, node) for top in roots for path, node in top.walk()}.values())


def value_seeds():
    for n, (_, node) in enumerate(values()):
        yield n.to_bytes(2) + overrides.shown(node.value).encode()
        yield n.to_bytes(2) + msgspec.json.encode(node.value)[:1_000]


@target(value_seeds)
def override(data):
    """Two bytes choose the type. `overrides.read` goes through `schema.conform`."""
    path, node = values()[int.from_bytes(data[:2]) % len(values())]
    if (read := overrides.read(text_of(data[2:]), node, path)) is not None:
        msgspec.convert(read, node.kind)


@target(lambda: [bytes([n]) + msgspec.json.encode(g.terms)[:4_000] for n, g in enumerate(games())])
def record(data):
    kind = games()[int.from_bytes(data[:1]) % len(games())].system.scenario_type
    try:
        value = msgspec.json.decode(data[1:])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return
    assert isinstance(schema.conform(value, kind), kind)


def table_seeds():
    return [
        'Ships\nName;Tons;Knots\n"Lion";26.270;27,5 kn\nTotal;26.270;\n',
        "# Ships\n\n| Name | Tons | Knots |\n|---|--:|--|\n| **Lion** | 26,270 | 27.5 |\n",
        "name\ttons\tknots\nLion\t1 000\t.5\nTiger\tn/a\t1.5E+01\n",
    ]


@target(table_seeds)
def table(data):
    synonyms = {"name": (), "tons": (), "knots": ()}
    read = tables.read_table(saved("table.txt", data), "ships", synonyms)
    tables.read_numbers(
        read, {"tons": tables.NumberColumn(True), "knots": tables.NumberColumn(False, "kn")}
    )


@target(lambda: ["10,042|9,5 kn", "10.042|.5", "1'000|−3", "10 042|1,065"])
def figure(data):
    rows = [tables.ImportedRow("", {}, {"n": cell}, {}) for cell in text_of(data).split("|")]
    kind = tables.NumberColumn(len(data) % 2 == 0, "kn")
    tables.read_numbers(tables.ImportedTable(Path("table.csv"), rows), {"n": kind})


def random_table_seeds():
    return [
        "Sky\n2d6,May,Jun,Chance\n2-4,Gale,Fog,17%\n5+,Sun,Sun,83%\n\nItem,Weight\nA,1.5\nB,2\n",
        "# Sky\n\n|dice: d4|Sky|d4|Sky|\n|-|-|-|-|\n|1|**Fog**|3|[[Sea]]|\n|2|Ice|4|`2d6`|",
        "Road (d100)\n01-05 Wolves, who\nfollow\n06–00: Fog\n\nDie 1:1 2:1\n1-3 AE DR\n4+ DR DE\n",
        '{"name":"A","formula":"1d7","results":[{"text":"<b>[[/r d6]]</b>","range":[1,3]},'
        '{"name":"B","documentUuid":"RollTable.b","weight":2,"range":[4,6]}]}',
        '{"contents":{"a":{"_id":"a","name":"A","dice":"1d6","rows":[{"min":1,"max":2,"text":"B"},'
        '{"roll":{"min":3,"max":6},"text":"[A](id:a)","oracle_rolls":[{"oracle":"a"}]}]}}}',
    ]


@target(random_table_seeds)
def random_table(data):
    assert all(each.rows for each in random_tables.read_tables(saved("tables", data)))


def deck_seeds():
    return [
        "id,deck,card,text,copies\n1,Land,Mud,Halt,3\n2,Sea,Fog,,x2\nTotal,,,,5\n",
        "# Fate\n- 3x Calm\n- Fever (2): Rest\n\n# Sea\n|Name|Qty|\n|-|-|\n|Fog|2|\n",
        '{"name":"Fate","cards":[{"name":"Fog","faces":[{"text":"<p>Halt</p>"}]},{"name":"Fog"}]}',
    ]


@target(deck_seeds)
def deck(data):
    assert all(each.cards for each in decks.read_decks(saved("decks", data)))


ROSTERS = ("hx84", "coronel", "komandorski")


@target(lambda: [bytes([n]) + bundled(f"{s}/roster.csv")[0] for n, s in enumerate(ROSTERS)])
def roster(data):
    name = ROSTERS[int.from_bytes(data[:1]) % len(ROSTERS)]
    scenarios.load(name, installed(), saved("roster.csv", data[1:]))


def scenario_seeds():
    """Each one's roster and map are copied to where the scenario will be."""
    for path in sorted(CAMPAIGNS.glob("*/scenario.toml")):
        text = path.read_text("utf-8")
        for file in set(path.parent.glob("*.*")) - {path}:
            copy = saved(f"{path.parent.name}-{file.name}", file.read_bytes())
            text = text.replace(f'"{file.name}"', f'"{copy}"')
        yield text


@target(scenario_seeds)
def scenario(data):
    scenarios.load(saved("scenario.toml", data), installed())


def shape_seeds():
    point = '{"type":"MultiPoint","coordinates":[[1.5,50],[2,51]]}'
    return [
        f'{{"features":[{{"properties":{{"name":"Dover"}},"geometry":{point}}}]}}',
        '{"geometries":[{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}]}',
        '[{"type":"LineString","coordinates":[[0,0],[1e2,-1]]}]',
    ]


@target(shape_seeds)
def shapes(data):
    for kind in ("Point", "LineString", "Polygon"):
        with suppress(decklog.BadInput):
            maps.read_features(saved("shapes.geojson", data), kind)


def export_seeds():
    yield (TESTS / "data" / "log-vector.jsonl").read_bytes()
    for path in sorted(TESTS.glob("released/*/*-paused.jsonl.gz")):
        lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
        if len(opening := b"".join(lines[:20])) < 30_000:
            yield opening


def relinked(data):
    """The chain is mended where it can be, or else hardly any input would get past it."""
    path = saved("log.jsonl", data)
    with suppress(Exception):
        Forgery(path).relink().save(path)
    return path


@target(export_seeds)
def export(data):
    if decklog.verify(path := relinked(data)):
        campaign = decklog.read(path)
        list(campaign.log())
        repr(campaign.journal())


@target(export_seeds)
def stand_alone(data):
    with redirect_stdout(io.StringIO()):
        assert verifier.main(str(relinked(data))) in (0, 1)


def with_two_sides(store):
    return store.new("journal", "fog", seed=1, settings={"sides": "red,blue"}, side="red")


def order_seeds():
    with decklog.connect("orders.db") as store:
        post = with_two_sides(store).by_post("seed.jsonl")
        post.order("place", counter="Scout", at="B2")
        post.roll("2d6", "Morale")
        post.note("We *hold*.", date="2026-10-14")
        post.dispute(1, "No.")
        post.rewind(3, "A slip.")
        post.correct({"turn": "2"}, "A slip.")
    _, *commands = Path("seed.jsonl").read_bytes().splitlines(keepends=True)
    return [*commands, b"".join(commands), Path("seed.jsonl").read_bytes()]


@target(order_seeds)
def orders(data):
    """Unless the input has its own first line, it is given one that suits the campaign."""
    with TemporaryDirectory(dir=".") as folder, decklog.connect(f"{folder}/club.db") as store:
        red, file = with_two_sides(store), Path(folder, "orders.jsonl")
        red.by_post(file).note("A first line.")
        first = b"" if b'"decklog"' in data else file.read_bytes().splitlines(keepends=True)[0]
        host = red.seen_by("umpire")
        host.receive(saved(file, first + data), "red")
        assert host.verify()


def backup_seeds():
    with decklog.connect("backed-up.db") as store:
        with_two_sides(store).roll("d6", "Morale")
        return [gzip.decompress(store.backup("seed.backup").read_bytes().partition(b"\n")[2])]


@target(backup_seeds)
def backup(data):
    """The input is what lies inside the compression, whose checksum would stop any other."""
    path = saved("club.backup", b"decklog-backup-1\n" + gzip.compress(data, 1))
    with TemporaryDirectory(dir=".") as folder, decklog.connect(f"{folder}/club.db") as store:
        store.restore(path)
        for stored in store.campaigns():
            list(store.open(stored.name, "umpire").log())
