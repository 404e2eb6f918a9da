"""The columns, the garrisons as disclosed, and the proof of distance."""

from collections.abc import Iterator

from decklog.domain.boards.land import miles
from decklog.domain.scene import Sheet
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import INVADER, Garrison
from decklog.domain.systems.invasion.state import Force, Proof, State
from decklog.domain.systems.invasion.wording import destination
from decklog.domain.words import counted

COLUMNS = ("Side", "Name", "Troops", "Where", "Orders", "Since a rest or slow day")
GARRISONS = ("Side", "Town", "As disclosed", "Now", "Is")
PROOF = ("Side", "Column", "Day", "Road", "Open", "Counts as", "Allowed", "Pace", "Ends")


def sheets(view: State) -> Iterator[Sheet]:
    rows = [_column(force, view) for force in view.forces if not force.garrison]
    if at_sea := view.now.at_sea:
        ships = counted(t.ships_for(at_sea, view.arms), "ship")
        rows.append((INVADER, "The fleet", t.in_words(at_sea), f"at sea, in {ships}", "", ""))
    if rows:
        yield Sheet("Columns", COLUMNS, tuple(rows))
    yield Sheet("Garrisons", GARRISONS, tuple(_garrison(g, view) for g in view.scenario.garrisons))
    if proof := sorted(view.now.proof, key=lambda row: (row.side, row.name, row.day)):
        yield Sheet("Proof of the latest marches, in miles", PROOF, tuple(map(_proof, proof)))


def orders_of(force: Force, state: State) -> str:
    orders = "in contact" if force.engaged else "halted"
    if force.route and not force.engaged:
        to, left = destination(force, state), sum(s.length for s in force.route)
        orders = f"to {to}, {miles(left)} miles" + ", forced" * force.forced
        orders += f", after {counted(force.wait, 'day')}" * bool(force.wait)
    return orders


def present_in(garrison: Garrison, state: State) -> t.Troops:
    """Those who still hold its town, and have not taken the field."""
    present = (f.troops for f in state.of(garrison.side) if f.garrison and f.name == garrison.town)
    return next(present, {})


def ranks_of(garrison: Garrison, state: State) -> list[str]:
    return ["capital"] * (garrison.town == state.scenario.capital) + ["citadel"] * garrison.citadel


def _column(force: Force, state: State) -> tuple[str, ...]:
    orders, tired = orders_of(force, state), counted(force.tired, "day") * bool(force.tired)
    return force.side, force.name, t.in_words(force.troops), state.where(force), orders, tired


def _garrison(garrison: Garrison, state: State) -> tuple[str, ...]:
    now = t.in_words(present_in(garrison, state))
    now = "present" if now == garrison.troops else "absent" if now == t.NONE else now
    return garrison.side, garrison.town, garrison.troops, now, ", ".join(ranks_of(garrison, state))


def _proof(row: Proof) -> tuple[str, ...]:
    pace = "forced" if row.forced else "slow day" if row.slow else "full"
    figures = (miles(row.road), miles(row.across) if row.across else "", miles(row.used))
    return row.side, row.name, str(row.day), *figures, miles(row.allowance), pace, row.where
