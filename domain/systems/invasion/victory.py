"""House: whoever holds the capital at the end wins."""

from collections.abc import Collection

from decklog.domain.system import Score
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.facts import CapitalTaken
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of
from decklog.domain.systems.invasion.state import InvasionTable, State, strength


def see_who_holds_the_capital(table: InvasionTable, entered_by: Collection[str] = ()) -> None:
    """It falls to a side that is in it or has just marched through, if no holder is then near."""
    state = table.state
    capital, holder = state.at(state.scenario.capital), state.now.holder
    inside = any(force.position.place == capital.place for force in state.of(enemy_of(holder)))
    near = (capital.at.range_to(f.position.at) <= state.contact_range for f in state.of(holder))
    if (inside or enemy_of(holder) in entered_by) and not any(near):
        take_the_capital(enemy_of(holder), table)


def take_the_capital(side: str, table: InvasionTable) -> None:
    if table.state.now.holder != side:
        table.declare(CapitalTaken(side))


def is_decided(state: State) -> bool:
    """Whether the other side has no one left with whom to take the capital."""
    if state.now.holder == DEFENDER:
        return not (state.of(INVADER) or state.now.at_sea)
    return not state.of(DEFENDER)


def score(state: State) -> Score:
    now, capital = state.now, state.scenario.capital
    if now.winner:
        how = f"holding {capital}" if now.winner == now.holder else "by concession"
        first = f"The {now.winner} wins, {how}."
    else:
        meetings = state.scenario.house.meetings
        first = f"The {now.holder} holds {capital}. Whoever holds it after meeting {meetings} wins."
    losses = {f"{side}'s men lost": t.men(now.lost.get(side, {})) for side in SIDES}
    return Score((first, *(_muster(side, state) for side in SIDES)), now.winner, losses)


def _muster(side: str, state: State) -> str:
    forces = state.of(side)
    counts = {
        "in garrison": strength([force for force in forces if force.garrison]),
        "at sea": state.now.at_sea if side == INVADER else {},
        "in the field": strength([force for force in forces if not force.garrison]),
        "lost": state.now.lost.get(side, {}),
    }
    figures = ", ".join(f"{t.men(troops):,} {where}" for where, troops in counts.items() if troops)
    return f"The {side}'s men: {figures or 'none'}."
