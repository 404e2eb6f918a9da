"""Fits a roster to a rule set, and joins it to the scenario's own units."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from msgspec import inspect

from decklog.domain.errors import BadField
from decklog.domain.system import AnySystem
from decklog.domain.words import loosely, spoken
from decklog.importers.figures import Figure
from decklog.importers.grids import few, quoted
from decklog.importers.rosters import Keys, is_escort, read_roster
from decklog.importers.ship_classes import ESCORT, own_class, usual_class
from decklog.importers.tables import REMARKS, Table

Unit = dict[str, Any]


def enlist(path: Path, system: AnySystem, scenario: dict[str, Any]) -> Table:
    """Puts the roster's units first in the scenario's list, in place of any that they name."""
    own = scenario.get(system.roster, [])
    if not isinstance(own, list):
        raise BadField((system.roster,), "expected a list.")
    keys, classes = _keys(system), system.roster_hints.classes(scenario)
    tallies = system.roster_hints.tallies(scenario)
    counts = {kind: Figure(whole=True) for kinds in tallies.values() for kind in kinds}
    table = read_roster(path, {**keys, **counts}, classes)
    for key, kinds in tallies.items():
        _gather(table, key, kinds)
    first = next(iter(keys))
    named = {loosely(row.fields.get(first, "")) for row in table.rows}
    namesakes = {_name(unit, first): unit for unit in own if _name(unit, first) in named}
    kept = [unit for unit in own if _name(unit, first) not in named]
    lent = _borrow(table, first, namesakes) if "class" in keys else {}
    if replaced := [unit[first] for name, unit in namesakes.items() if name not in lent]:
        table.assumed.append(f"These replace the scenario's own: {few(replaced)}.")
    if classes:
        _reclass(table, classes)
    if REMARKS in keys:
        _keep_as_remarks(table)
    else:
        table.leave_other_columns()
    units = (lent.get(loosely(row.fields.get(first, "")), {}) | row.fields for row in table.rows)
    scenario[system.roster] = [*units, *kept]
    return table


def _keys(system: AnySystem) -> Keys:
    record: Any = inspect.type_info(system.scenario_type)
    units = next(field.type for field in record.fields if field.name == system.roster)
    fields = sorted(units.item_type.fields, key=lambda field: field.name != "name")
    return {field.encode_name: _figure(field.type) for field in fields}


def _figure(kind: inspect.Type) -> Figure | None:
    match kind:
        case inspect.UnionType(types=(inner, _)):
            return _figure(inner)
        case inspect.IntType():
            return Figure(whole=True)
        case inspect.DecimalType():
            return Figure()
    return None


def _name(unit: object, key: str) -> str | None:
    return loosely(str(unit[key])) if isinstance(unit, dict) and key in unit else None


def _gather(table: Table, key: str, kinds: Collection[str]) -> None:
    for row in table.rows:
        counts = {kind: row.fields.pop(kind) for kind in kinds if kind in row.fields}
        if bad := [kind for kind, count in counts.items() if not count.isdecimal()]:
            why = f'expected a whole number, but found "{counts[bad[0]][:60]}".'
            raise table.fault(row, bad[0], why)
        if items := [f"{count} {spoken(kind)}" for kind, count in counts.items() if count != "0"]:
            row.fields[key] = ", ".join(filter(None, (row.fields.get(key), *items)))


def _borrow(table: Table, key: str, namesakes: Mapping[str | None, Unit]) -> dict[str, Unit]:
    """A row that does not say what a ship is leaves that to the scenario, if it knows her."""
    lent = {}
    for row in table.rows:
        name = loosely(row.fields.get(key, ""))
        if name in namesakes and (is_escort(row) or not row.fields.keys() & {"class", "tons"}):
            row.fields.pop("class", None)
            lent[name] = namesakes[name]
        elif is_escort(row):
            row.fields["class"] = ESCORT
    if lent:
        ships = few(f"{u[key]} ({u['class']})" if "class" in u else u[key] for u in lent.values())
        table.assumed.append(f"The scenario supplies the class and other details of {ships}.")
    return lent


def _reclass(table: Table, classes: Collection[str]) -> None:
    """One that the rules have nothing like is left for them to refuse."""
    stand_ins = {}
    for row in table.rows:
        if (typed := row.fields.get("class")) and (own := own_class(typed, classes)):
            row.fields["class"] = own
            if usual_class(own) != usual_class(typed):
                stand_ins[typed] = own
    table.assumed += (
        f'These rules have no class "{typed}", so it is played as {spoken(own)}.'
        for typed, own in stand_ins.items()
    )


def _keep_as_remarks(table: Table) -> None:
    if headings := table.other_headings():
        table.skipped.append(f"Kept as remarks, with no effect on play: {quoted(headings)}.")
    for row in table.rows:
        if extras := [f"{heading}: {text}" for heading, text in row.others.items()]:
            row.fields[REMARKS] = "; ".join(filter(None, (row.fields.get(REMARKS), *extras)))
