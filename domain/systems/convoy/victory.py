"""`convoy.victory`: by the ships that get home, and by points."""

from decklog.domain.system import Score
from decklog.domain.systems.convoy.facts import Disabled, Lost
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Fate, Ship
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.words import counted

TONS_TO_THE_POINT = 1_000


def worth(ship: Ship, state: State) -> int:
    """Her points, apart from tonnage. Ruling: a ship scores once."""
    return 0 if ship.scored or ship.is_merchant else state.scenario.points.get(ship.rating, 0)


def lose(name: str, fate: Fate, table: ConvoyTable) -> None:
    ship = table.state.ships[name]
    table.declare(Lost(name, fate, ship.tons if ship.is_merchant else 0, worth(ship, table.state)))


def score_the_disabled(table: ConvoyTable) -> None:
    """Ruling: disabled is stopped for good, or without weapons, when the action ends.

    By then a ship that is stopped for good has sunk or been abandoned, and has scored.
    """
    for ship in table.state.ships.values():
        if ship.is_disarmed and not ship.is_merchant and not ship.scored:
            table.declare(Disabled(ship.name, worth(ship, table.state)))


def points(state: State) -> dict[str, int]:
    """Ruling: tonnage is totalled, then rounded down."""
    tally = state.tally
    tonnage = tally.tons_sunk // TONS_TO_THE_POINT
    return {ALLIES: tally.allies_points, AXIS: tally.axis_points + tonnage}


def ships_home(state: State) -> tuple[int, int]:
    """The merchantmen that have got home, and those that set out, in the finished voyages.

    When the survivors sail on there is only one convoy, and it must come through every voyage.
    """
    results = state.results
    if results and state.scenario.options.survivors_sail_on:
        return results[-1].home, results[0].sailed
    return sum(result.home for result in results), sum(result.sailed for result in results)


def winner(state: State) -> str:
    home, sailed = ships_home(state)
    return ALLIES if 2 * home > sailed else AXIS


def score(state: State) -> Score:
    home, sailed = ships_home(state)
    afloat = len(state.merchants()) if state.voyage else 0
    at_sea = state.voyage.sailed - afloat if state.voyage else 0
    losses = {"merchantmen lost": sailed - home + at_sea, "tons sunk": state.tally.tons_sunk}
    return Score((_by_ships(state), _by_points(state)), state.winner, losses)


def _by_ships(state: State) -> str:
    home, sailed = ships_home(state)
    if state.winner:
        verdict = "the Allies win" if state.winner == ALLIES else "the Axis wins"
        return f"By ships, {verdict}: {home} of {sailed} merchantmen got home."
    parts = [f"{home} of {sailed} merchantmen home"] if state.results else []
    if state.voyage:
        parts.append(f"{len(state.merchants())} of {state.voyage.sailed} afloat on this voyage")
    so_far = ", and ".join(parts) or "the convoy has yet to sail"
    return f"By ships: {so_far}. The Allies need more than half to get home."


def _by_points(state: State) -> str:
    allies, axis = points(state)[ALLIES], points(state)[AXIS]
    totals = f"Allies {allies}, Axis {axis}, with {counted(state.tally.tons_sunk, 'ton')} sunk"
    if not state.winner:
        return f"By points: {totals}."
    verdict = "the Allies win" if allies > axis else "the Axis wins" if axis > allies else "a draw"
    return f"By points, {verdict}: {totals}."
