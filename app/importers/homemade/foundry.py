"""Reads Foundry VTT's RollTable and Cards documents, as exported or as packed in a module."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from decklog.domain.chance import notation
from decklog.domain.chance.decks import MOST_CARDS
from decklog.domain.chance.formula import Pool
from decklog.domain.chance.random_tables import LONGEST_TEXT
from decklog.domain.frozen import Frozen
from decklog.domain.log.homemade import Card, Deck, RandomRow, RandomTable
from decklog.domain.words import loosely
from decklog.importers.homemade import ranges
from decklog.importers.homemade.calls import Calls
from decklog.importers.homemade.cards import gathered
from decklog.importers.homemade.drafts import (
    AsRead,
    Draft,
    FaultInFile,
    as_name,
    check_row_count,
    told_apart,
)
from decklog.importers.homemade.json_items import Item
from decklog.importers.homemade.markup import html_words

_LINK = re.compile(r"[@&](\w{1,30})\[([^][]*+)\](?:\{([^{}]*+)\})?")
_ROLL = re.compile(r"\[\[(/\w{1,20} )?((?:[^][]|\[[^][]*+\])*+)\]\](?:\{([^{}]*+)\})?")
_FLAVOUR = re.compile(r"\[[^][]*+\]|#.*")
_LONGEST_HTML = 5 * LONGEST_TEXT


class _Result(
    Frozen,
    rename={
        "kind": "documentCollection",
        "uuid": "documentUuid",
        "target": "documentId",
        "old_target": "resultId",
    },
):
    text: str | int | None = None
    name: str | None = None
    description: str | None = None
    range: tuple[int | None, ...] | None = None
    weight: float | None = None
    collection: str | None = None
    kind: str | None = None
    uuid: str | None = None
    target: str | None = None
    old_target: str | None = None


class _RollTable(Frozen):
    results: list[_Result]
    formula: str | int | None = None
    replacement: bool | None = True


class _Face(Frozen):
    name: str | None = None
    text: str | None = None


class _Card(Frozen):
    name: str | None = None
    description: str | None = None
    faces: list[_Face] = []


class _Cards(Frozen):
    cards: list[_Card]


def is_table(item: Item) -> bool:
    return isinstance(item.fields.get("results"), list)


def is_deck(item: Item) -> bool:
    return isinstance(item.fields.get("cards"), list)


def tables_in(items: list[Item]) -> Iterator[Draft[RandomTable]]:
    items = [*filter(is_table, _current(items))]
    names = told_apart([_name(item) for item in items])
    known = {str(item.fields.get("_id")): name for item, name in zip(items, names, strict=True)}
    calls = Calls()
    for item, name in zip(items, names, strict=True):
        read = partial(_table, item, name, known, calls)
        yield Draft(_name(item), item.place, read, doubtful=not item.fields["results"])


def decks_in(items: list[Item]) -> Iterator[Draft[Deck]]:
    for item in filter(is_deck, _current(items)):
        yield Draft(_name(item), item.place, partial(_deck, item), not item.fields["cards"])


def _current(items: list[Item]) -> list[Item]:
    """A module's `.db` file has a line for each change, so only the last for each id counts."""
    latest = {}
    for item in items:
        has_id = item.place.startswith("line") and item.fields.get("_id")
        latest[str(has_id or item.place)] = item
    return [*latest.values()]


def _name(item: Item) -> str:
    return as_name(str(item.fields.get("name") or ""))


def _table(item: Item, name: str, known: dict[str, str], calls: Calls) -> AsRead[RandomTable]:
    table, notes = item.shaped(_RollTable), list[str]()
    check_row_count(item.place, len(table.results))
    formula = _FLAVOUR.sub("", str(table.formula or "")[:1_000]).strip()
    texts, places = defaultdict(list), dict[ranges.Span, str]()
    spans = _spans(item, table, formula, notes)
    for n, (result, span) in enumerate(zip(table.results, spans, strict=True), start=1):
        place = places.setdefault(span, item.place_of(f"result {n}"))
        words = _result_words(result, place)
        target = (result.uuid or "").rpartition(".")[2] or result.target or result.old_target
        is_call = "RollTable" in f"{result.kind}{result.collection}{result.uuid}"
        label = as_name(_words(result.name or result.text, place)) if is_call else ""
        if called := known.get(target or "", label):
            words = calls.call(name, called) or words
        texts[span].append(words)
    rows = [RandomRow(*span, "; ".join(filter(None, each)) or "—") for span, each in texts.items()]
    if len(rows) < len(spans):
        notes.append("Results that have the same range are joined in one row.")
    if not all(map(any, texts.values())):
        notes.append("A result that has no words is given as a dash.")
    if table.replacement is False:
        notes.append("Foundry draws each result only once, but here any may come up again.")
    dice = _dice(formula, rows, notes)
    notes += ranges.notes_on_reach(rows, dice)
    return AsRead(RandomTable("", dice, tuple(rows)), [*places.values()], notes)


def _spans(item: Item, table: _RollTable, formula: str, notes: list[str]) -> list[ranges.Span]:
    """Foundry rolls by the ranges. The weights count only if the ranges were never worked out."""
    given = [result.range or () for result in table.results]
    unset = len({*given}) == 1 and given[1:] and formula not in ("1", "1d1", "d1")
    if not any(given) or (unset and given[0] in ((1, 1), (0, 0))):
        weights = [result.weight or 1 for result in table.results]
        if not all(0 < weight < 10**7 for weight in weights):
            raise FaultInFile(
                item.place, "a result's weight must be above 0, and under ten million."
            )
        notes.append("The results have no ranges of their own, so they go by their weights.")
        return ranges.shared_out([*map(Fraction, weights)])
    for n, span in enumerate(given, start=1):
        if len(span) != 2 or None in span:
            raise FaultInFile(item.place_of(f"result {n}"), "its range needs two numbers.")
    return [(span[0], span[1]) for span in given]


def _dice(formula: str, rows: list[RandomRow], notes: list[str]) -> str:
    """Foundry rolls again if a total has no row, which for one die is the same as a smaller die."""
    low, *_, high = ranges.ends_of(rows)
    fitted = ranges.one_die(high - low + 1, "1d") + (f"{low - 1:+}" if low != 1 else "")
    if not notation.is_dice(fitted):
        fitted = "1d100"
    if not notation.is_dice(formula):
        dice = fitted if low == 1 else ranges.likely_dice(rows) or fitted
        why = f'The formula "{formula[:40]}" cannot be rolled' if formula else "There is no formula"
        notes.append(f"{why}, so it is rolled on {dice}, to suit its rows.")
        return dice
    match notation.parse(formula).formula:
        case Pool(count=1, die=die) if die.digits > 1:
            return formula if low > 10 else fitted
        case Pool(count=1, die=die) if not ranges.covers(rows, formula) and low <= die.sides:
            low, high = max(low, 1), min(high, die.sides)
            dice = ranges.one_die(max(high - low + 1, 1), "1d") + (f"+{low - 1}" if low > 1 else "")
            notes.append(f"Its formula, {formula}, overshoots its rows, so it is rolled on {dice}.")
            return dice
    return formula


def _result_words(result: _Result, place: str) -> str:
    name, text = _words(result.name, place), _words(result.description or result.text, place)
    return (
        text if loosely(text).startswith(loosely(name)) else ": ".join(filter(None, (name, text)))
    )


def _words(html: str | int | None, place: str) -> str:
    text = "" if html is None else str(html)
    if len(text) > _LONGEST_HTML:
        raise FaultInFile(place, f"its text has over {_LONGEST_HTML:,} characters.")
    return html_words(_ROLL.sub(_rolled, _LINK.sub(_label, text.replace("&amp;Ref", "&Ref"))))


def _label(link: re.Match[str]) -> str:
    return link[3] or link[2].rpartition(".")[2]


def _rolled(roll: re.Match[str]) -> str:
    """An inline roll stays one. Its label is kept too, unless that only repeats the dice."""
    written, label = _FLAVOUR.sub("", roll[2]).strip(), roll[3] or ""
    if len(written) > 100 or not notation.is_dice(written):
        return label or written
    if ranges.dice_in(label):
        return label
    return f"[[{written}]] {label}".strip()


def _deck(item: Item) -> AsRead[Deck]:
    cards, given = [], item.shaped(_Cards).cards
    if len(given) > MOST_CARDS:
        raise FaultInFile(item.place, f"a deck may have {MOST_CARDS:,} cards, not {len(given):,}.")
    for n, card in enumerate(given, start=1):
        place, face = item.place_of(f"card {n}"), (*card.faces, _Face())[0]
        texts = dict.fromkeys(_words(text, place) for text in (face.text, card.description))
        name = _words(card.name or face.name, place)
        cards.append((place, Card(name, " ".join(filter(None, texts)))))
    return gathered(cards, [])
