"""The card that a screen shows for each force on the map, and for each report of one."""

from collections.abc import Iterable, Iterator

from decklog.domain.map_input import UnitCard
from decklog.domain.systems.war.display import sheets
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.news import at
from decklog.domain.systems.war.records import Force, Report, Unit, Whereabouts
from decklog.domain.words import commas, listed

_MOST_UNITS = 16
Rows = Iterator[tuple[str, str]]


def cards(view: State) -> dict[str, UnitCard]:
    """On the umpire's map, two sides' forces of one name share a card."""
    found: dict[str, list[tuple[str, str]]] = {}
    cargo: dict[tuple[str, str], list[Force]] = {}
    for force in view.forces():
        cargo.setdefault((force.side, force.aboard), []).append(force)
    for force in view.forces():
        rows = _force(view, force, cargo.get((force.side, force.name), ()))
        found.setdefault(force.name, []).extend(row for row in rows if row[1])
    for report in view.reports():
        found[f"{report.side} {report.name}"] = [row for row in _report(view, report) if row[1]]
    return {**found}


def _force(view: State, force: Force, cargo: Iterable[Force]) -> Rows:
    yield "Side", view.title(force.side) if len(view.realms) > 1 else ""
    yield "Where", _where(force.where)
    yield "Strength", f"{force.strength:,}" if force.units else f"a dummy of {force.looks_like:,}"
    leader = view.leader(force)
    yield "Commander", commas((force.commander, leader and sheets.traits_of(view, leader)))
    battle = view.battle_of(force)
    yield "Orders", f"held by battle {battle.n}" if battle else sheets.orders_of(view, force)
    yield "State", sheets.state_of(view, force)
    yield "Aboard", listed(f"{each.name} ({each.strength:,})" for each in cargo)
    yield from _units(view, force.units)


def _report(view: State, report: Report) -> Rows:
    is_exact = view.is_current(report)
    yield "Side", view.title(report.side)
    yield "Where", _where(report.where)
    yield "Strength", f"{'' if is_exact else 'about '}{report.size:,}"
    yield "Seen", "" if is_exact else view.date(report.hour)
    yield "Commander", report.commander
    yield from _units(view, report.units)


def _where(where: Whereabouts) -> str:
    if not where.toward:
        return at(where.places)
    return f"{int(where.share * 100)}% of the way from {where.at} to {where.toward}"


def _units(view: State, units: tuple[Unit, ...]) -> Rows:
    for unit in units[:_MOST_UNITS]:
        strength = f"{unit.strength:,}" + (
            f" of {unit.full:,}" if unit.strength < unit.full else ""
        )
        yield (
            unit.name,
            commas((view.scenario.title_of(unit.type), strength, sheets.damage_of(unit))),
        )
    if rest := units[_MOST_UNITS:]:
        yield f"{len(rest):,} more", f"{sum(unit.strength for unit in rest):,}"
