"""`ca.victory`: the higher score wins."""

from decklog.domain.system import Score
from decklog.domain.systems.ca.scenario import IJN, SIDES, USN, enemy_of
from decklog.domain.systems.ca.state import Ship, State
from decklog.domain.words import listed

DRAW = "draw"


def cost(ship: Ship, state: State) -> int:
    """What she is worth to the enemy. A sunk ship scores in place of her hits."""
    points = state.profile(ship).points
    return points.sunk if ship.sunk else points.hit * (ship.p + ship.w)


def stragglers(side: str, state: State) -> list[Ship]:
    """Those that have not left by their edge, and so will count as sunk.

    Ruling: if the enemy has been swept from the map, that is only those which cannot move.
    """
    way_out = state.scenario.exit_of(side)
    ships = state.fleet(side) if way_out and way_out.required else []
    return [s for s in ships if state.fleet(enemy_of(side)) or not state.top_speed(s)]


def points_of(side: str, state: State, *, final: bool) -> int:
    enemy = enemy_of(side)
    late = stragglers(enemy, state) if final else []
    ships = (ship for ship in state.ships.values() if ship.side == enemy)
    return sum(cost(ship.but(sunk=True) if ship in late else ship, state) for ship in ships)


def outcome(state: State) -> str:
    usn, ijn = (points_of(side, state, final=True) for side in SIDES)
    return USN if usn > ijn else IJN if ijn > usn else DRAW


def score(state: State) -> Score:
    final, scenario = state.outcome is not None, state.scenario
    verdict = {None: "", DRAW: "It is a draw. ", USN: "The USN wins. ", IJN: "The IJN wins. "}
    points = ", ".join(f"{side.upper()} {points_of(side, state, final=final)}" for side in SIDES)
    lines = [f"{verdict[state.outcome]}Points, by {scenario.source_of('points')}: {points}."]
    for way in scenario.exits:
        late = [ship.name for ship in stragglers(way.side, state)]
        if late and final:
            lines.append(
                f"Counted as sunk, for not leaving by the {way.edge} edge: {listed(late)}."
            )
        elif late:
            lines.append(
                f"{way.side.upper()} ships that have not left by the {way.edge} edge by the end "
                f"of turn {scenario.turns} count as sunk."
            )
    losses = {}
    for side in SIDES:
        losses[f"{side.upper()} ships sunk"] = sum(
            s.sunk for s in state.ships.values() if s.side == side
        )
        losses[f"{side.upper()} points lost"] = points_of(enemy_of(side), state, final=final)
    return Score(tuple(lines), state.outcome, losses)
