"""The columns, the garrisons and the proof of distance, on the screen and as cards to print."""

from collections.abc import Iterator

from decklog.domain.boards.land import miles
from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, TickBox
from decklog.domain.scene import Sheet
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, Proof, State
from decklog.domain.systems.invasion.rules.columns import CYCLE
from decklog.domain.systems.invasion.scenario import INVADER, SIDES, Garrison
from decklog.domain.words import counted

COLUMNS = ("Side", "Name", "Troops", "Where", "Orders", "Since a rest or slow day")
GARRISONS = ("Side", "Town", "As disclosed", "Now", "Is")
PROOF = ("Side", "Column", "Day", "Road", "Open", "Counts as", "Allowed", "Pace", "Ends")
SPARE_COLUMNS = 3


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
    if force.engaged or not force.route:
        return "in contact" if force.engaged else "halted"
    orders = f"to {state.destination(force)}, {miles(sum(s.length for s in force.route))} miles"
    if force.forced:
        orders += ", forced"
    return f"{orders}, after {counted(force.wait, 'day')}" if force.wait else orders


def _present_in(garrison: Garrison, state: State) -> t.Troops:
    """Those who still hold its town, and have not taken the field."""
    present = (f.troops for f in state.of(garrison.side) if f.garrison and f.name == garrison.town)
    return next(present, {})


def _ranks_of(garrison: Garrison, state: State) -> list[str]:
    ranks = {"capital": garrison.town == state.scenario.capital, "citadel": garrison.citadel}
    return [rank for rank, applies in ranks.items() if applies]


def _column(force: Force, state: State) -> tuple[str, ...]:
    orders, tired = orders_of(force, state), counted(force.tired, "day") if force.tired else ""
    return force.side, force.name, t.in_words(force.troops), state.where(force), orders, tired


def _garrison(garrison: Garrison, state: State) -> tuple[str, ...]:
    now = t.in_words(_present_in(garrison, state))
    now = "present" if now == garrison.troops else "absent" if now == t.NONE else now
    return garrison.side, garrison.town, garrison.troops, now, ", ".join(_ranks_of(garrison, state))


def _proof(row: Proof) -> tuple[str, ...]:
    pace = "forced" if row.forced else "slow day" if row.slow else "full"
    figures = (miles(row.road), miles(row.across) if row.across else "", miles(row.used))
    return row.side, row.name, str(row.day), *figures, miles(row.allowance), pace, row.where


def cards(view: State) -> Iterator[CardGroup]:
    for side in SIDES:
        garrisons = [_garrison_card(g, view) for g in view.scenario.garrisons if g.side == side]
        key = "Under a box is the number of men left once it is crossed."
        yield CardGroup(f"The {side}’s garrisons", garrisons, key)
        columns = [_fleet_card(view)] if side == INVADER else []
        columns += [_column_card(force, view) for force in view.of(side) if not force.garrison]
        spare = _column_card(Force(side, "", {}, view.capital), view).rubbed_out()
        key = "Rub out the days after a slow one, or a halt."
        yield CardGroup(f"The {side}’s columns", columns + [spare] * SPARE_COLUMNS, key)


def _by_type(troops: t.Troops, state: State) -> dict[str, str]:
    return {t.title(kind): str(troops.get(kind, "")) for kind in state.arms}


def _garrison_card(garrison: Garrison, state: State) -> RecordCard:
    disclosed = t.read(garrison.troops, state.arms)
    now = _present_in(garrison, state)
    ranks = map(str.capitalize, _ranks_of(garrison, state))
    return RecordCard(
        garrison.town,
        (*ranks, t.in_words(disclosed)),
        tuple(
            BoxTrack.countdown(t.title(kind), men, now.get(kind, 0), most=7)
            for kind, men in disclosed.items()
        ),
        (TickBox("Absent", bool(disclosed) and not now),),
        {"Men now": str(t.men(now))},
    )


def _column_card(force: Force, state: State) -> RecordCard:
    days = BoxTrack.of("Days", ["full"] * (CYCLE - 1) + ["half"], force.tired)
    place = {"Where": state.where(force), "Orders": orders_of(force, state)}
    return RecordCard(force.name, tracks=(days,), blanks=_by_type(force.troops, state) | place)


def _fleet_card(state: State) -> RecordCard:
    at_sea = state.now.at_sea
    ships = {"Ships": str(t.ships_for(at_sea, state.arms) or ""), "Beach": state.now.beach}
    return RecordCard("At sea", blanks=_by_type(at_sea, state) | ships)
