"""Lists what programs may rely on. To record a release's: `uv run python -m tests.released.surface`

Each line is one promise, so that a later release may add lines and must lose none. The exception is
a line with `needs`, which is a demand on the caller: a later release may drop it, and not add one.
"""

import inspect
import io
import json
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import chdir, redirect_stdout, suppress
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import click
import msgspec

import decklog
from decklog import widgets
from decklog.cli import main
from decklog.cli.program import program
from decklog.reports import spreadsheet, templating
from decklog.reports.manuscript import Manuscript
from decklog.systems import installed

REFERENCE = Path(__file__).parents[2] / "docs" / "reference.md"


def surface():
    """It plays in the current folder, and the commands use the default store."""
    with decklog.connect("python.db") as store:
        return {
            *_command_line(),
            *_json(),
            *_python(store),
            *_http(store),
            *_templates(store),
            *_rule_sets(),
        }


def broken(recorded, present):
    """The promises that have gone, and the new demands on what was there before."""
    lost = {line for line in recorded - present if " needs " not in line}
    demands = (line for line in present - recorded if " needs " in line)
    return sorted(lost | {line for line in demands if line.partition(" needs ")[0] in recorded})


def _kind(value):
    kinds = {
        bool: "true or false",
        int | float | Fraction: "a number",
        str: "text",
        Path: "a path",
        Mapping: "a mapping",
        list | tuple: "a sequence",
    }
    is_record = hasattr(value, "_fields")
    return next((k for of, k in kinds.items() if isinstance(value, of) and not is_record), None)


# Python


def documented():
    """Each name in the reference's Python tables: its owner, itself, and any parameters."""
    page = REFERENCE.read_text("utf-8").partition("\n## Python\n")[2]
    for owner, cell in re.findall(r"^\| `([\w.]+)`[^|]*\|(?:[^|]*\|)?([^|]*)\|$", page, re.M):
        for name, call in re.findall(r"`(\w+)(\([^`]*\))?`", cell):
            yield owner, name, re.findall(r"\w+", call)


def specimens(store):
    """One of each thing that the reference names, got as a program would get it."""
    hx = store.new("hx84", "specimen", seed=1)
    fleet = store.new("coronel", "fleet", seed=1, side="british")
    fleet.play(orders=120)
    branch, marches = hx.branch("twig"), store.new("hastings", "marches", side="invader").at()
    fire = store.new("coronel", "guns", seed=1, side="umpire")
    while not (shots := [each.order for each in fire.orders() if each.order.kind == "fire"]):
        fire.play(orders=1)
    note = hx.note("Uneasy.", photos=[_photograph()]).n
    hx.ruling(hx.dispute(note, "Why?").n, "No matter.", upheld=False)
    hx.invite("allies", "Ann")
    journal, luck, story = hx.journal(), fleet.luck(), fleet.story()
    sheets = [fleet.explain(line.n) for line in fleet.rolls(rule="damage")[:12]]
    sheet = next(each for each in sheets if each.changes and each.modifiers)
    preview, forecast = fire.odds(shots[0]), decklog.forecast("coronel", 2, seed=1, workers=1)
    torn = Path("torn.jsonl")
    torn.write_bytes(hx.export("whole.jsonl").read_bytes().replace(b"Uneasy", b"Serene"))
    with decklog.connect("restored.db") as other:
        restored = other.restore(store.backup("specimens.backup"))
    Path("sky.txt").write_text("1-3 Gale\n4-6 Fog\n", "utf-8")
    (table,) = decklog.tables("sky.txt")
    hx.add_pack(jokers=2)
    slow = store.new("coronel", "slow", seed=1)
    slow.set_deadline("3 days")
    cursor, console = widgets.Cursor(hx), widgets.Console(hx)
    cursor.close()
    console.close()
    return {
        "decklog": decklog,
        "decklog.widgets": widgets,
        "Store": store,
        "Campaign": hx,
        "Moment": marches,
        "Witness": hx.witness("Ann"),
        "Written": hx.note("Again."),
        "Rolled": hx.roll("2d6", "Fog"),
        "Drawn": hx.draw("Weather"),
        "RandomTable": table,
        "RandomRow": table.rows[0],
        "DeckCount": hx.decks()[0],
        "Pause": hx.roll("d6", "Rain", dice="table").waiting,
        "Line": next(hx.log()),
        "Entry": next(hx.entries()),
        "Offer": branch.orders()[0],
        "About": branch.about,
        "Parent": branch.about.parent,
        "Score": marches.score,
        "Sheet": marches.sheets[0],
        "Question": marches.questions[0],
        "Answer": decklog.ask("hastings", "route", from_="London", to="York"),
        "Bundled": decklog.scenarios()[0],
        "Stored": store.campaigns()[0],
        "Invited": hx.seats()[0],
        "Notified": slow.add_notification("http://127.0.0.1/never-called"),
        "Deadlines": slow.deadline,
        "Restored": restored,
        "Audit": hx.verify(),
        "Problem": decklog.verify(torn).problems[0],
        "Comparison": decklog.compare(hx, fleet),
        "Dispute": hx.disputes()[0],
        "Explanation": sheet,
        "Cause": sheet.chain[0],
        "Citation": sheet.citations[0],
        "Modifier": sheet.modifiers[0],
        "Row": sheet.table[0],
        "Change": sheet.changes[0],
        "Step": sheet.proof[0],
        "Luck": luck,
        "Group": luck.groups[0],
        "Count": luck.groups[0].counts[0],
        "Streak": luck.luckiest[0],
        "Preview": preview,
        "Prospect": preview.changes[0],
        "Forecast": forecast,
        "Loss": next(iter(forecast.losses.values())),
        "Journal": journal,
        "Evening": journal.evenings[0],
        "Note": journal.notes[0],
        "Photograph": journal.notes[0].photographs[0],
        "Story": story,
        "Chapter": story.chapters[0],
        "Passage": story.summary,
        "Sentence": story.summary.sentences[0],
        "Battle": story.battles[0],
        "Cursor": cursor,
        "Console": console,
        "Library": widgets.Library(store, lambda _: console),
    }


def _photograph():
    from PIL import Image

    Image.new("RGB", (8, 8)).save("table.jpg")
    return "table.jpg"


def _python(store):
    found, told = specimens(store), []
    found["Campaign"].verify(progress=lambda *values: told.append(values))
    yield f"python progress is told {', '.join(map(_kind, told[0]))}"
    for owner, name, parameters in documented():
        if not hasattr(found[owner], name):
            continue
        value, whole = getattr(found[owner], name), f"python {owner}.{name}"
        yield whole
        if inspect.isclass(value) and issubclass(value, Exception):
            yield from (f"{whole} is a {base.__name__}" for base in value.__mro__[1:-2])
        elif inspect.isroutine(value) or (inspect.isclass(value) and parameters):
            yield f"{whole} is called"
            yield from _signature(whole, value, parameters)
        elif kind := _kind(value):
            yield f"{whole} is {kind}"


def _signature(whole, function, promised):
    for place, p in enumerate(inspect.signature(function).parameters.values(), start=1):
        is_variadic = p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        if p.default is p.empty and not is_variadic:
            yield f"{whole} needs {f'argument {place}' if p.kind is p.POSITIONAL_ONLY else p.name}"
        if p.name not in promised:
            continue
        if is_variadic:
            yield f"{whole} takes any {'keywords' if p.kind is p.VAR_KEYWORD else 'arguments'}"
        elif p.kind is p.POSITIONAL_ONLY:
            yield f"{whole} takes argument {place}"
        else:
            yield f"{whole} takes {p.name}"
            if p.kind is not p.KEYWORD_ONLY:
                yield f"{whole} takes {p.name} as argument {place}"
        if p.default is not p.empty:
            yield f"{whole} has {p.name}={getattr(p.default, '__name__', p.default)!r}"


# The command line


def _command_line():
    commands = {name: program.get_command(None, name) for name in program.list_commands(None)}
    for name, command in {"decklog": program, **commands}.items():
        yield (whole := f"command {name}")
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for each in command.params:
            is_argument = each in arguments
            flags = [*each.opts, *each.secondary_opts]
            for word in [f"argument {arguments.index(each) + 1}"] if is_argument else flags:
                takes = f"{whole} takes {word}"
                yield takes if is_argument else f"{takes} {'alone' if each.is_flag else 'VALUE'}"
                yield from [f"{takes} many times"] * (each.multiple or each.nargs < 0)
                yield from (f"{takes} as {value}" for value in getattr(each.type, "choices", ()))
                yield from [f"{whole} needs {word}"] * each.required
                if isinstance(each.default, str | int | Path) and each.default:
                    yield f"{whole} has {word} {each.default}"


SESSION = """
scenarios
copy-scenario hx84 mine
check mine
roster ships.csv
odds
templates style
verifier
demo --seed 1
new hx84 --name hx --seed 1
list
orders hx
order hx sail --odds
order hx sail
order hx advance --dice table
show hx
answer hx 3 4
retype hx 4 3
roll hx 2d6 --for Fog
draw hx --for Weather
log hx
watch hx --after 1 --timeout 0
correct hx Puck.tons=1000 --reason Refitted
amend hx house.moves=8 --reason Shorter
rewind hx --to 2 --reason Again
branch hx --name other
forecast hx --runs 1 --workers 1 -o forecast.html
verify hx
verify torn.jsonl
receipt hx
compare hx other
new journal --name club --set sides=red,blue
note club Uneasy --photo table.jpg
edit-note club @note Calm
journal club -o journal.html
withdraw-note club @note
dispute club 2 Why --as red
dispute club
ruling club @dispute dismissed No --as umpire
invite club red
invite club blue
organiser Ann
seats club
webhook club off
notify club
deadline club 3d
deadline club
witness club --name Ann --once
witness club --dismiss Ann
new coronel --name fleet --seed 1
play fleet --orders 120
rolls fleet --rule damage
explain fleet @rolls -o sheet.html
luck fleet -o luck.html
story fleet
edit fleet summary --hide
report fleet -o fleet.csv
sheets fleet -o fleet.pdf --only rules
new coronel --name guns --seed 1
ask guns
route hastings London York
export club -o club.jsonl --as umpire
import club.jsonl --name copy
take-over copy
backup club.backup
copy-store copy.db
restore club.backup
"""
"""`@note` is the entry that `note` gave, and `@rolls` the first throw with a modifier."""

_OWN_KEYS = re.compile(
    r"(state|event|scenario|counts|choices|keys|order|odds|first_odds|news|outcomes|intervals)$"
)
"""Objects whose keys are a rule set's, or are data."""


def _json():
    Path("ships.csv").write_text("Name,Class,Tons,Knots\nPuck,freighter,1065,9\n", "utf-8")
    Path("torn.jsonl").write_text("{}\n", "utf-8")
    _photograph()
    entries = {}
    for line in SESSION.strip().splitlines():
        name, *words = (str(entries.get(word, word)) for word in line.split())
        for value in _printed(name, *words):
            yield from _keys(f"json {name} ", value)
            if name == "rolls":
                value = next(roll for roll in value if roll["event"].get("modifiers"))
            if "n" in value:
                entries[f"@{name}"] = value["n"]


def _printed(*words):
    with redirect_stdout(io.StringIO()) as out, suppress(SystemExit):
        main([*words, "--json"])
    assert out.getvalue(), f"decklog {' '.join(words)} was refused"
    return [json.loads(line) for line in out.getvalue().splitlines()]


def _keys(path, value):
    if isinstance(value, list):
        for each in value:
            yield from _keys(f"{path}[]", each)
    elif isinstance(value, dict) and not _OWN_KEYS.search(path):
        for key, each in value.items():
            within = f"{path}.{'*' if path.endswith('losses') else key}"
            yield within
            yield from [f"{within} is {_kind(each)}"] * (each is not None)
            yield from _keys(within, each)


# The server, the templates and the rule sets


def _http(store):
    from decklog.server.serving import application

    document = application(store, rate=1).openapi_schema.to_schema()

    def fields(whole, schema, *, sent):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        properties = schema.get("properties", {})
        if tag := properties.get("type", {}).get("const"):
            yield (whole := f"{whole}({tag})")
        yield from [f"{whole} is {schema.get('type')}"] * ("type" in schema)
        yield from (f"{whole} may be {value}" for value in schema.get("enum", ()))
        yield from (f"{whole} needs {key}" for key in schema.get("required", ()) if sent)
        for each in schema.get("oneOf", ()):
            yield from fields(whole, each, sent=sent)
        if "items" in schema:
            yield from fields(f"{whole}[]", schema["items"], sent=sent)
        for key, each in properties.items():
            yield f"{whole}.{key}"
            yield from fields(f"{whole}.{key}", each, sent=sent)

    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield (whole := f"http {method.upper()} {path}")
            for each in route.get("parameters", ()):
                yield f"{whole} takes {each['name']} in its {each['in']}"
                yield from [f"{whole} needs {each['name']}"] * each["required"]
            for body in route.get("requestBody", {}).get("content", {}).values():
                yield f"{whole} body"
                yield from fields(f"{whole} body", body["schema"], sent=True)
            status, answer = min(route["responses"].items())
            for media, body in answer["content"].items():
                yield f"{whole} gives {status} {media}"
                yield from fields(f"{whole} answer", body["schema"], sent=False)


def _templates(store):
    yield from (f"template {name}" for name in templating.NAMES)
    yield from _record("template report", msgspec.inspect.type_info(Manuscript))
    yield from (f"spreadsheet column {i} is {c}" for i, c in enumerate(spreadsheet.COLUMNS, 1))
    campaign, fill = store.new("journal", "templates"), templating.Templates.fill
    with mock.patch.object(templating.Templates, "fill", autospec=True, side_effect=fill) as spy:
        for suffix in ("html", "md", "bbcode"):
            campaign.report(f"report.{suffix}")
    for (_, name, _, filters), values in spy.call_args_list:
        yield from (f"template {name} has the filter {each}" for each in filters)
        yield from (f"template {name} has the variable {each}" for each in values)


def _record(whole, kind, within=()):
    """The fields of a msgspec type, and theirs."""
    for each in getattr(kind, "types", ()):
        yield from _record(whole, each, within)
    if hasattr(kind, "item_type"):
        yield from _record(f"{whole}[]", kind.item_type, within)
    if hasattr(kind, "fields") and kind.cls not in within:
        for field in kind.fields:
            yield f"{whole}.{field.encode_name}"
            yield from _record(f"{whole}.{field.encode_name}", field.type, (*within, kind.cls))


def _rule_sets():
    def keys(whole, record):
        yield whole
        for field in msgspec.structs.fields(record):
            yield f"{whole} takes {field.encode_name}"
            yield from [f"{whole} needs {field.encode_name}"] * field.required

    scenarios = decklog.scenarios()
    yield from (f"scenario {each.name} is for {each.system}" for each in scenarios)
    for system in (installed()[name] for name in {each.system for each in scenarios}):
        for order in system.orders:
            yield from keys(f"order {system.name} {order.__struct_config__.tag}", order)
        for name, enquiry in system.enquiries.items():
            yield from keys(f"question {system.name} {name}", enquiry.given)
        for name, case in system.odds_cases.items():
            yield from keys(f"odds {name}", case.given)


if __name__ == "__main__":
    warnings.simplefilter("ignore", decklog.Advice)
    record = Path(__file__).absolute().with_name(f"surface-{version('decklog')}.txt")
    if record.exists():
        sys.exit(f"{record} exists. A release's surface is never replaced.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"DECKLOG_STORE": "club.db", "XDG_DATA_HOME": folder}
        os.environ.pop("DECKLOG_KEY_FILE", None)
        lines = sorted(surface())
    record.write_text("".join(f"{line}\n" for line in lines), "utf-8")
