"""The Dice screen, and its tray: free rolls and cards, and the campaign's own tables and decks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings

from markupsafe import Markup

from decklog.analysis.results import per_cent
from decklog.console.messages import Values
from decklog.console.screens import disputes, log, orders, proof
from decklog.console.screens.controls import own_pause
from decklog.console.visit import Visit, act, panel
from decklog.domain.chance import notation
from decklog.domain.chance.cards import PACK
from decklog.domain.chance.distribution import chances_of
from decklog.domain.errors import BadInput
from decklog.domain.log.events import FAIR_ONLY
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.lines import LogLine
from decklog.domain.narration.throws import CHANCES
from decklog.domain.play import free
from decklog.domain.schema import conform
from decklog.domain.words import find_name, listed, shortened
from decklog.importers.files import uploaded
from decklog.projections.search import SearchIndex, tag
from decklog.service import commands
from decklog.session import shelf

PARTS = {"": "Tray", "rolls": "Rolls", "disputes": "Disputes", "luck": "Luck", "proof": "Proof"}
COMMON = ("d6", "2d6", "3d6", "d4", "d8", "d10", "d12", "d20", "d100")
_RESULTS = ("roll.read", "card.moved")
_RECENT, _RECENT_BESIDE_MAP = 8, 1
_THROWS_READ = 120
_MOST_TOTALS = 60
_RARE = 0.0005


class Recent(NamedTuple):
    """A free roll or draw: its order's entry, its throws, and what came of them in words."""

    n: int
    throws: list[LogLine]
    text: str
    is_secret: bool


@panel
def page(visit: Visit) -> Markup:
    part = "disputes" if visit.address["explain"] else visit.address["part"]
    bodies = {"rolls": disputes.rolls, "disputes": disputes.docket}
    bodies |= {"luck": proof.luck_page, "proof": proof.proof_page}
    part = part if part in bodies else ""
    body = bodies[part](visit) if part else _tray(visit, compact=False)
    return visit.render("dice", parts=PARTS, part=part, body=body)


@panel
def tray(visit: Visit) -> Markup:
    """The tray for the column beside the map. It leaves a pause to the orders' own pad."""
    return _tray(visit, compact=True)


def _tray(visit: Visit, *, compact: bool) -> Markup:
    session, now = visit.session, visit.session.view(visit.head)
    tables = shelf.tables_of(session)
    chosen = now.shelf.table(str(visit.draft("table").get("table", "")))
    decks = [(count, now.shelf.deck(count.name)) for count in shelf.decks_of(session)]
    who_can, ways_on = proof.ways_on(visit)
    return visit.render(
        "tray",
        who_can=who_can,
        ways_on=ways_on,
        compact=compact,
        now=now,
        pause=own_pause(visit),
        pack=PACK,
        common=COMMON,
        may_roll=visit.may_write and not now.waiting,
        may_hide=session.seat != PLAYER and not now.finished,
        own=orders.dice_for(visit) == "table",
        own_label="Ask to use my own dice" if now.dice == FAIR_ONLY else "My own dice",
        tables=tables,
        table=chosen or next(iter(tables), None),
        decks=decks,
    )


@panel
def recent(visit: Visit) -> Markup:
    """The latest free rolls and draws that this seat may see, the last first."""
    session, most = visit.session, _RECENT_BESIDE_MAP if visit.address["compact"] else _RECENT
    free_throws = tag("rule", free.ROLL.partition(".")[0])
    numbers = SearchIndex(session.log, session.seat).tagged([free_throws], "", None, _THROWS_READ)
    last_throws: dict[int, int] = {}
    for line in session.log.lines_at(session.seat, numbers):
        if line.event and not line.undone:
            last_throws[line.event["cause"]] = line.n
    rolls = [_recent(visit, *each) for each in list(last_throws.items())[: -most - 1 : -1]]
    explain = f"{visit.address.to('dice')}&explain="
    return visit.render("recent_rolls", rolls=rolls, explain=explain, shown=log.faces)


def _recent(visit: Visit, order: int, last_throw: int) -> Recent:
    """A result is written within two entries of the last throw."""
    given, *rest = visit.session.lines(order, min(last_throw + 2, visit.head))
    lines = [line for line in rest if line.event and line.event.get("cause") == order]
    throws = [line for line in lines if line.kind in CHANCES]
    is_secret = bool(given.event and given.event["order"].get("secret"))
    return Recent(order, throws, _outcome(lines), is_secret)


def _outcome(lines: list[LogLine] | tuple[LogLine, ...]) -> str:
    results = [line for line in lines if line.kind in _RESULTS]
    named = [line for line in results if line.event and line.event.get("card")]
    told = named or results or [line for line in lines if line.kind in CHANCES]
    return shortened(" ".join(line.text for line in told), 600)


@act
def roll(visit: Visit) -> None:
    dice = str(visit.values["dice"] or visit.values["notation"]).strip()
    if not dice:
        raise BadInput("Type the dice to roll, such as 2d6+1.")
    _give(visit, {"kind": "roll", "dice": dice, **_terms(visit, "A roll")})


@act
def roll_on_table(visit: Visit) -> None:
    values = visit.values
    how = {
        "table": values["table"],
        "column": values["column"],
        "modifier": values["modifier"] or 0,
    }
    _give(visit, {"kind": "roll", **how, **_terms(visit, "A roll")})


@act
def draw(visit: Visit) -> None:
    """A deck's cards may go to the `hand`, which is a secret draw."""
    values, terms = visit.values, _terms(visit, "A card")
    how = {
        "deck": values["deck"],
        "count": values["count"] or 1,
        "shuffle": bool(values["shuffle"]),
    }
    _give(
        visit, {"kind": "draw", **how, **terms, "secret": terms["secret"] or bool(values["hand"])}
    )


@act
def move(visit: Visit) -> None:
    """The move is made in the open, so a purpose that is marked secret is left out."""
    terms, order = _terms(visit, ""), {key: visit.values[key] for key in ("move", "deck", "card")}
    purpose = "" if terms["secret"] else terms["purpose"]
    written = visit.submit(commands.GiveOrder({"kind": "deck.move", "purpose": purpose, **order}))
    visit.say(_outcome(written.lines))


@act
def again(visit: Visit) -> None:
    """Gives an earlier free roll or draw again. One that was secret stays so."""
    n = conform(visit.values["n"], int)
    order = (next(visit.session.lines(n, n)).event or {}).get("order")
    if not (isinstance(order, dict) and order.get("kind") in ("roll", "draw")):
        raise BadInput(f"Entry {n} is not a free roll or draw.")
    _give(visit, order | {"secret": order.get("secret") or _terms(visit, "")["secret"]})


@act
def odds(visit: Visit) -> None:
    typed = str(visit.values["notation"])
    chances, rows, at_least = chances_of(notation.parse(typed).formula), [], 1.0
    for total, chance in sorted(chances.items()):
        if len(chances) <= _MOST_TOTALS or chance >= _RARE:
            rows.append((total, float(chance), per_cent(chance), per_cent(round(at_least, 12))))
        at_least -= float(chance)
    mean = sum(total * float(chance) for total, chance in chances.items())
    visit.dialog = visit.render("roll_odds", dice=typed, rows=rows, mean=mean)


def _choices(visit: Visit) -> Values:
    """The tray's first form says how everything in it is thrown."""
    return {"own": orders.dice_for(visit) == "table"} | visit.draft("tray") | visit.request.values


def _terms(visit: Visit, usual_purpose: str) -> dict[str, Any]:
    chosen = _choices(visit)
    purpose = str(chosen.get("purpose", "")).strip() or usual_purpose
    may_hide = visit.session.seat != PLAYER and not visit.session.view().finished
    return {"purpose": purpose, "secret": may_hide and bool(chosen.get("secret"))}


def _give(visit: Visit, order: dict[str, Any]) -> None:
    written = visit.submit(commands.GiveOrder(order, "table" if _choices(visit)["own"] else "fair"))
    if not written.waiting:
        visit.say(_outcome(written.lines))


@act
def add(visit: Visit) -> None:
    """Adds the tables or the decks in a file, or in what has been pasted."""
    is_table = find_name(str(visit.values["what"]), ("table", "deck"), "kind") == "table"
    name = str(visit.values["name"]).strip()
    with _source(visit) as (path, usual_name):
        with catch_warnings(action="ignore"):  # Adding it gives the same advice.
            found = shelf.tables(path) if is_table else shelf.decks(path)
        if not name and any(each.name.startswith(path.stem) for each in found):
            name = usual_name if len(found) == 1 else ""
            if len(found) == 1 and not name:
                raise BadInput("Give it a name.")
        adding = shelf.add_tables if is_table else shelf.add_decks
        written = adding(visit.session, path, name or None, visit.key)
    told = [line.text for line in written.lines] or ["The campaign has that already."]
    visit.notices[:] = [
        each.replace(str(path), usual_name or "What you pasted")
        for each in (shortened(" ".join(told), 400), *visit.notices)
    ]


@contextmanager
def _source(visit: Visit) -> Iterator[tuple[Path, str]]:
    """Yields a file, and the name for its contents if they have none of their own."""
    files, pasted = visit.files.get("file"), str(visit.values["pasted"])
    if bool(files) == bool(pasted.strip()):
        raise BadInput(f"Paste it in, or choose a file{', but not both' if files else ''}.")
    if files:
        yield files[0].path, Path(files[0].name).stem
    else:
        with uploaded("What you pasted", pasted.encode(errors="replace")) as path:
            yield path, ""


@act
def add_pack(visit: Visit) -> None:
    jokers, name = conform(visit.values["jokers"] or 0, int), str(visit.values["name"]).strip()
    written = shelf.add_pack(visit.session, jokers, name, visit.key)
    visit.say(listed(line.text for line in written.lines) or "The campaign has that already.")


@act
def remove(visit: Visit) -> None:
    kind = commands.SetTables if visit.values["what"] == "table" else commands.SetDecks
    visit.submit(kind(remove=(str(visit.values["name"]),)))
