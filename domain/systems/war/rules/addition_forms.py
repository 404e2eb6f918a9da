"""A small form for each kind of thing that can be added to the world."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from decklog.domain.errors import BadField, BadInput, at_field
from decklog.domain.schema import conform
from decklog.domain.system import OrderField
from decklog.domain.systems.war import scenario as written
from decklog.domain.systems.war.atlas import ends
from decklog.domain.systems.war.checks.geography import USUAL_TAGS
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.rules import menus
from decklog.domain.systems.war.rules.menus import Values
from decklog.domain.words import listed

Form = Iterator[OrderField]
_MOST_UNITS = 50


class Addition(NamedTuple):
    """`blank` is a value for its key, which only tells the order which form it has.

    `parts` makes the order's fields from those of the `form`.
    """

    label: str
    blank: Any
    form: Callable[[State], Form]
    parts: Callable[[State, Values], Values]


def _name(example: str) -> OrderField:
    return OrderField("name", "Name", value=example)


def _number(name: str, label: str, value: int | None = None, unit: str = "") -> OrderField:
    return OrderField(name, label, unit=unit, control="number", value=value)


def _first_of(name: str, label: str, words: dict[str, str]) -> OrderField:
    return menus.menu(name, label, words, next(iter(words), ""))


def _side(view: State) -> OrderField:
    own = (side for side in view.scenario.sides if side in view.realms)
    return _first_of("side", "Side", menus.side_titles(view, own))


def _kinds(view: State) -> dict[str, str]:
    return menus.titles(view, sorted(view.atlas.kinds or ["road"], key=lambda k: k != "road"))


def _amounts(name: str, heading: str, words: dict[str, str]) -> Form:
    """A number box for each ledger, side or kind of link."""
    return (_number(f"{name} {key}", title).but(group=heading) for key, title in words.items())


def _amounts_in(name: str, values: Values) -> Values:
    pairs = ((key.partition(" "), value) for key, value in values.items() if value != "")
    return {key: value for (first, _, key), value in pairs if first == name and key}


def _given(values: Values, *keys: str) -> dict[str, Any]:
    return {key: values[key] for key in keys if values.get(key, "") != ""}


def _lines(text: object) -> Iterable[str]:
    return filter(None, map(str.strip, str(text).splitlines()))


# The map


def position_field(east: object, north: object) -> OrderField:
    """It has the name of the order's own field, so that a click replaces what has been typed."""
    label, unit = "Where: click the map", "miles east, north"
    return OrderField("places", label, unit=unit, value=f"{east}, {north}", required=True)


def _place_form(view: State) -> Form:
    yield _name("New Town")
    first = view.atlas.places[view.atlas.in_order[0]]
    yield position_field((first.x or 0) + 10, first.y or 0)
    yield menus.places(view, "near", "Joined to", first.name)
    yield _first_of("link", "By", _kinds(view) | {"": "Nothing"})
    owners = {"": "No one"} | menus.side_titles(view, view.scenario.sides)
    yield _first_of("owner", "Owner", owners)
    tags = menus.titles(view, (*USUAL_TAGS, *view.scenario.terrain))
    yield OrderField("tags", "It is", [*tags], control="ticks", words=tags)
    yield from _amounts("yields", "It yields each turn", menus.titles(view, view.scenario.ledgers))


def _place(view: State, values: Values) -> Values:
    near = view.atlas.places[view.atlas.names.find(str(values.get("near")))]
    place = _given(values, "name", "owner", "tags") | {"yields": _amounts_in("yields", values)}
    miles = str(values.get("places", "")).replace(",", " ").split()
    if len(miles) != 2:
        raise BadInput("Click the map where it is to be, or type two numbers, as in 12.5, 40.")
    with at_field("position"):
        place["x"], place["y"] = (str(conform(each, Decimal)) for each in miles)
    link = {"between": [near.name, values.get("name")], "kind": values.get("link")}
    return {"places": [place], "links": [link] if link["kind"] else []}


def _link_form(view: State) -> Form:
    yield menus.places(view, "from", "From", view.atlas.in_order[0])
    yield menus.places(view, "to", "To", view.atlas.in_order[-1])
    yield _first_of("link", "Kind", _kinds(view))
    yield _number("miles", "Length, if it is not straight", unit="miles")


def _link(view: State, values: Values) -> Values:
    pair, kind = ends(str(values.get("from")), str(values.get("to"))), values.get("link")
    if any((ends(*each.between), each.kind) == (pair, kind) for each in view.scenario.links):
        raise BadInput(f"{listed(pair)} have such a link already.")
    link = {"between": [values.get("from"), values.get("to")], "kind": kind}
    return {"links": [link | _given(values, "miles")]}


def _terrain_form(view: State) -> Form:
    yield _first_of("name", "Ground", menus.titles(view, (*view.atlas.tags, *view.atlas.kinds)))
    yield _number("defence_percent", "Defenders count as", 150, "%")
    yield _number("contact_on", "Forces meet on", 1, "or more on a d6")
    yield OrderField("night", "Battles there are at night", control="tick")


def _works_form(view: State) -> Form:
    yield _name("fortress")
    yield _number("turns", "Built in", 1, "turns")
    yield from _amounts("cost", "Cost", menus.titles(view, view.scenario.ledgers))


# Forces


def _unit_form(view: State, name: str = "New Regiment") -> Form:
    yield _name(name)
    yield _side(view)
    yield menus.places(view, "at", "At", view.atlas.in_order[0])
    if view.scenario.unit_types:
        yield _first_of("type", "Type", menus.titles(view, view.scenario.unit_types))
    yield _number("strength", "A unit’s strength, if not the usual")


def _unit(view: State, values: Values) -> Values:
    unit = _given(values, "name", "side", "at", "type", "strength")
    return {"units": [unit | {"force": values.get("name")}]}


def _force_form(view: State) -> Form:
    yield from _unit_form(view, "New Army")
    yield _number("count", "Units", 2, "or 0 for a dummy").but(least=0, most=_MOST_UNITS)
    yield _number("arrives", "Arrives in turn", view.now.turn).but(least=view.now.turn)


def _force(view: State, values: Values) -> Values:
    """Its units are alike, and are numbered."""
    with at_field("units"):
        count = conform(values.get("count") or "0", written.Turns)
        if count > _MOST_UNITS:
            raise BadField((), f"this form adds at most {_MOST_UNITS}.")
    unit, force = (
        _given(values, "type", "strength"),
        _given(values, "name", "side", "at", "arrives"),
    )
    units = [unit | {"name": f"{values.get('name')} {n + 1}"} for n in range(count)]
    looks_like = 0 if units else unit.get("strength", 0)
    return {"forces": [force | {"units": units, "looks_like": looks_like}]}


def _character_form(view: State) -> Form:
    yield _name("A new general")
    yield _side(view)
    yield OrderField("rank", "Rank")
    yield _number("skill", "Skill in battle", 0)


def _character(view: State, values: Values) -> Values:
    character = _given(values, "name", "side", "rank") | {"traits": _given(values, "skill")}
    return {"characters": [character]}


def _type_form(view: State) -> Form:
    yield _name("militia")
    yield _number("strength", "Strength of a new unit", 500)
    yield _number("value", "Fighting value of each point", 1)
    yield _number("sight", "Sight", 0, "links")
    yield _number("carries", "Each point carries", 0)
    rates = _amounts("miles_a_day", "Miles a day, or blank where it cannot go", _kinds(view))
    yield from (rate if rate.name.endswith(written.SEA) else rate.but(value=12) for rate in rates)
    yield from _amounts("cost", "Cost", menus.titles(view, view.scenario.ledgers))
    yield from _amounts("upkeep", "Upkeep", menus.titles(view, view.scenario.ledgers))


# Books and events


def _ledger_form(view: State) -> Form:
    yield _name("victory points")
    yield OrderField("open", "Every side can see it", control="tick")
    yield from _amounts("start", "To start with", menus.side_titles(view, view.scenario.sides))


def _condition_form(view: State) -> Form:
    yield _name("fever")
    yield _number("speed_percent", "Speed", 100, "%")
    yield _number("value_percent", "Fighting value", 100, "%")
    yield _number("sight", "Change in sight", 0, "links")
    kinds = _kinds(view)
    yield OrderField("closes", "It closes", [*kinds], control="ticks", words=kinds)


def _table_form(view: State) -> Form:
    yield _name("omens")
    yield OrderField("rows", "A line for each face of the die", control="prose", value="Good\nBad")


def _table(view: State, values: Values) -> Values:
    lines = enumerate(_lines(values.get("rows", "")), start=1)
    rows = [{"roll": str(face), "text": text} for face, text in lines]
    return {"tables": {str(values.get("name")): {"dice": f"d{len(rows)}", "rows": rows}}}


def _deck_form(view: State) -> Form:
    yield _name("rumours")
    yield OrderField("cards", "A line for each card", control="prose", value="All quiet")


def _deck(view: State, values: Values) -> Values:
    cards = [{"name": name} for name in _lines(values.get("cards", ""))]
    return {"decks": {str(values.get("name")): {"cards": cards}}}


def _event_form(view: State) -> Form:
    yield OrderField("text", "Announce", value="A new turn begins.")
    for key, label, names in (
        ("roll", "Roll on", view.scenario.tables),
        ("draw", "Draw from", view.scenario.decks),
    ):
        if names:
            yield _first_of(key, label, {"": "—"} | menus.titles(view, names))
    each = {kind: f"Each {kind}" for kind in ("side", "force", "place")}
    yield _first_of("each", "For", {"world": "The whole world"} | each)
    yield _number("every", "Once in", 1, "turns")


def _event(view: State, values: Values) -> Values:
    event = _given(values, "text", "roll", "draw", "each") | {"when": _given(values, "every")}
    return {"each_turn": [event]}


def _named(key: str, keys: tuple[str, ...], *tables: str) -> Callable[[State, Values], Values]:
    """Makes the parts for something that is filed by its name. The `tables` are from `_amounts`."""

    def parts(view: State, values: Values) -> Values:
        amounts = {table: _amounts_in(table, values) for table in tables}
        return {key: {str(values.get("name")): _given(values, *keys) | amounts}}

    return parts


ADDITIONS = {
    "places": Addition("Add a place", (written.Place("?"),), _place_form, _place),
    "links": Addition("Add a link", (written.Link(("?", "?")),), _link_form, _link),
    "forces": Addition("Add a force", (written.WrittenForce("?", "?"),), _force_form, _force),
    "units": Addition("Add a unit", (written.WrittenUnit("?"),), _unit_form, _unit),
    "characters": Addition(
        "Add a character", (written.WrittenCharacter("?"),), _character_form, _character
    ),
    "ledgers": Addition(
        "Add a ledger", {"?": written.Ledger()}, _ledger_form, _named("ledgers", ("open",), "start")
    ),
    "unit_types": Addition(
        "Add a type of unit",
        {"?": written.UnitType()},
        _type_form,
        _named(
            "unit_types", ("strength", "value", "sight", "carries"), "miles_a_day", "cost", "upkeep"
        ),
    ),
    "terrain": Addition(
        "Add a rule for terrain",
        {"?": written.Terrain()},
        _terrain_form,
        _named("terrain", ("defence_percent", "contact_on", "night")),
    ),
    "works": Addition(
        "Add a kind of works",
        {"?": written.Works()},
        _works_form,
        _named("works", ("turns",), "cost"),
    ),
    "conditions": Addition(
        "Add a condition",
        {"?": written.Condition()},
        _condition_form,
        _named("conditions", ("speed_percent", "value_percent", "sight", "closes")),
    ),
    "tables": Addition(
        "Add a table", {"?": written.EventTable("d6", (written.Row("1-6"),))}, _table_form, _table
    ),
    "decks": Addition(
        "Add a deck", {"?": written.EventDeck((written.EventCard("?"),))}, _deck_form, _deck
    ),
    "each_turn": Addition("Add a regular event", (written.TurnEvent(),), _event_form, _event),
}
"""By the key of the order that each fills. A new place may have a link too, so it comes first."""
