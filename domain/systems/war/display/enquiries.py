"""Questions that a seat may put to its own view. None of them writes anything."""

from typing import Annotated, Any

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.boards.land import MILE, miles
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.system import Finding, Name
from decklog.domain.systems.war.board import route_line
from decklog.domain.systems.war.display import briefings, map, sheets
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.news import duration, in_words, whose
from decklog.domain.systems.war.records import Battle, Force, News, Report, Whereabouts
from decklog.domain.systems.war.rolls import row_chances
from decklog.domain.systems.war.rules import marching, turns, victory
from decklog.domain.systems.war.rules.battles import meaning
from decklog.domain.systems.war.scenario import Stops, Thing
from decklog.domain.words import counted, listed


class Nothing(Frozen):
    pass


class Journey(Frozen):
    force: Name
    to: Name
    via: Stops = ()
    invade: bool = False


class Reach(Frozen):
    """With no `days`, it is for one turn."""

    force: Name
    days: Annotated[int, Meta(ge=0, le=3_650)] = 0


class WhichBattle(Frozen):
    """With no number, it is the first that is due."""

    battle: int = 0


def _forces(view: State) -> dict[str, Force]:
    """To the umpire, a name that two sides share is written after the side's."""
    forces = {f"{force.side} {force.name}": force for force in view.forces()}
    names = [force.name for force in forces.values()]
    return {
        key if view.truth and names.count(f.name) > 1 else f.name: f for key, f in forces.items()
    }


def _force(typed: str, view: State) -> Force:
    if not view.realms:
        raise Refused("Say whose force that is, with --as SIDE.")
    forces = _forces(view)
    return forces[NameIndex(forces, "force of yours").find(typed)]


def _choices(view: State) -> dict[str, list[str]]:
    places = sorted(view.atlas.places)
    return {"force": list(_forces(view)), "to": places, "via": ["", *places]}


@kit.enquiry("route", "A force's quickest route to a place", _choices)
def route(view: State, given: Journey) -> Finding:
    force = _force(given.force, view)
    stops = tuple(view.atlas.names.find(name) for name in (*given.via, given.to))
    found = marching.checked_route(view.seen_by(force.side), force, stops, invades=given.invade)
    via, hour = list(found.places[:-1]), view.now.day * 24 + found.hours
    length = found.length // MILE if found.length % MILE == 0 else found.length / MILE
    by = f" by {listed(via)}" if via else ""
    lines = (
        f"{force.name} to {stops[-1]}{by}: {miles(found.length)} miles.",
        f"That is {duration(found.hours)}. At this turn's pace, it arrives on {view.date(hour)}.",
    )
    line = route_line(view, force.but(route=found.places), "plan")
    return Finding(
        {"hours": found.hours, "miles": length, "via": via}, lines, map.scene(view, line)
    )


@kit.enquiry("reach", "Where a force can get to", _choices)
def reach(view: State, given: Reach) -> Finding:
    force, days = _force(given.force, view), given.days or view.calendar.turn_days
    found = map.within(view.seen_by(force.side), force, 24 * days)
    places = sorted(found.keys() - {force.where.place}, key=lambda place: (found[place], place))
    how_many = counted(len(places), "place") if places else "no other place"
    lines = [f"In {counted(days, 'day')}, {force.name} can reach {how_many}."]
    lines += (f"{place}: {duration(found[place])}." for place in places)
    data = {"places": [{"name": place, "hours": found[place]} for place in places]}
    return Finding(data, tuple(lines), map.scene(view, *map.rings_round(view, places)))


@kit.enquiry(
    "situation", "The date, ledgers, forces and battles, as you know them", lambda view: {}
)
def situation(view: State, given: Nothing) -> Finding:
    """The umpire, and a reader of no side, have the ledgers by side."""
    ledgers: dict[str, Any] = view.now.ledgers | {
        s: r.books.ledgers for s, r in view.realms.items()
    }
    if view.realms and not view.truth:
        [side] = view.realms
        ledgers = ledgers[side]
    date = view.calendar.for_programs
    data = {
        "date": date(view.now.day),
        "turn": view.now.turn,
        "ledgers": ledgers,
        "forces": [_force_data(each, view) for each in view.everything_known()],
        "battles": [_battle_data(battle, view) for battle in view.knowledge.battles.values()],
    }
    lines = [turns.situation(view)]
    for sheet in (sheet for sheet in sheets.sheets(view) if sheet.title == "Ledgers"):
        lines += (f"{name}: {balance}." for name, balance, *_ in sheet.rows)
    lines += (
        f"{whose(f.side, f.name, view)}: {f.strength:,}, {sheets.where(f)}." for f in view.forces()
    )
    lines += (
        f"{whose(r.side, r.name, view)}: about {r.size:,}, {sheets.where(r)}, "
        f"on {view.date(r.hour)}."
        for r in view.reports()
    )
    return Finding(data, (*lines, *victory.terms(view)), map.scene(view))


def _whereabouts(where: Whereabouts) -> dict[str, Any]:
    return {"at": where.place or None, "link": [where.at, where.toward] if where.toward else None}


def _force_data(force: Force | Report, view: State) -> dict[str, Any]:
    units = [{"name": u.name, "strength": u.strength, "full": u.full} for u in force.units]
    data = {
        "name": force.name,
        "side": force.side,
        **_whereabouts(force.where),
        "seen": None,
        "units": units,
    }
    if isinstance(force, Force):
        return data
    seen = view.calendar.for_programs(force.hour // 24)
    return data | {"name": force.name if force.named else None, "seen": seen, "size": force.size}


def _battle_data(battle: Battle, view: State) -> dict[str, Any]:
    date = view.calendar.for_programs(battle.hour // 24)
    sides = [side for side in view.scenario.sides if side in battle.sides]
    return {"n": battle.n, **_whereabouts(battle.where), "date": date, "sides": sides}


@kit.enquiry(
    "briefing",
    "All that you know of a battle, with its odds",
    lambda view: {"battle": list(view.knowledge.battles)},
)
def briefing(view: State, given: WhichBattle) -> Finding:
    due, rules = view.knowledge.battles, view.scenario.battles
    if not (battle := due.get(str(given.battle or next(iter(due), "")))):
        others = f"Those that are due are numbered {listed(due)}." if due else "None is due."
        raise Refused(f"You know of no such battle. {others}")
    chances = row_chances(rules.dice, rules.results, sum(battle.edge.values()))
    odds = [
        {"result": meaning(row), "winner": row.winner.value, "chance": str(p)} for row, p in chances
    ]
    data = _battle_data(battle, view) | {"attacker": battle.leaders[0], "odds": odds}
    return Finding(data, tuple(briefings.briefing(view, battle)), map.scene(view))


class Whose(Frozen):
    name: Name


def _with_records(view: State) -> dict[str, tuple[str, Thing, str]]:
    """Each unit and character, with its side. One whose name is taken is written after its side."""
    found: dict[str, tuple[str, Thing, str]] = {}
    for side, realm in view.realms.items():
        units = [(Thing.UNIT, name) for name in (*(u.name for u in realm.units()), *realm.lost)]
        for kind, name in (*units, *((Thing.CHARACTER, name) for name in realm.characters)):
            found[f"{side} {name}" if name in found else name] = side, kind, name
    return found


@kit.enquiry(
    "record",
    "A unit's service record, or a character's career",
    lambda view: {"name": [*_with_records(view)]},
)
def record(view: State, given: Whose) -> Finding:
    if not view.realms:
        raise Refused("Say whose unit or character that is, with --as SIDE.")
    known = _with_records(view)
    side, kind, name = known[NameIndex(known, "unit or character of yours").find(given.name)]
    deeds = view.realms[side].deeds(kind, name)
    data = {
        "name": name,
        "side": side,
        "kind": kind.value,
        "record": [_deed_data(d, view) for d in deeds],
    }
    lines = sheets.service(view, deeds) or ["Nothing has yet been recorded."]
    return Finding(data, (f"{whose(side, name, view)}:", *lines), map.scene(view))


def _deed_data(deed: News, view: State) -> dict[str, Any]:
    date = view.calendar.for_programs((deed.hour or 0) // 24)
    return {
        "date": date,
        "kind": deed.kind,
        "places": list(deed.where),
        "text": in_words(deed, view),
    }
