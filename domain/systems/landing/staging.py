"""Makes a scenario for another campaign's opposed landing, and gives back the result."""

from collections.abc import Iterator

from decklog.domain.battles import Aftermath, Engagement, UnitCondition, UnitRecord
from decklog.domain.kit.apportion import apportion
from decklog.domain.systems.landing.scenario import (
    Contingent,
    House,
    LandingScenario,
    Listing,
    Objective,
)
from decklog.domain.systems.landing.state import State

MEN_TO_A_UNIT = 30
MOST_UNITS = 8
_SEA = ((0, 0), (96, 0), (96, 36), (72, 38), (48, 42), (24, 38), (0, 36))


def stage(engagement: Engagement) -> LandingScenario:
    """House: a straight beach, with the town a foot inland and its defenders in front of it."""
    afloat = engagement.terms["afloat"]
    sides = tuple(sorted(engagement.seats, key=lambda side: side != afloat))
    men = [sum(f.strength for f in engagement.units if f.side == side) for side in sides]
    scale = -(-max(men) // (MEN_TO_A_UNIT * MOST_UNITS))
    ships = _line("Ship", sides[0], men[0], scale, north=18, spacing=8)
    troops = _line("Company", sides[1], men[1], scale, north=52, spacing=3)
    return LandingScenario(
        title=engagement.terms["title"][:100],
        sides=sides,
        water=_SEA,
        objective=Objective(engagement.terms["place"], (48, 54)),
        units=(*ships, *troops),
        wind_from=180,
        gunpowder=engagement.terms["gunpowder"],
        house=House(moves=8, men_to_a_figure=scale),
        drawn_from=tuple(Contingent(u.id, u.side, u.type, u.strength) for u in engagement.units),
    )


def _line(
    name: str, side: str, men: int, scale: int, north: int, spacing: int
) -> Iterator[Listing]:
    units = -(-men // (MEN_TO_A_UNIT * scale))
    for n, share in enumerate(apportion(men, [1] * units)):
        yield Listing(
            f"{name} {n + 1}", side, (48 + spacing * (2 * n + 1 - units) // 2, north), share
        )


def aftermath(state: State) -> Aftermath:
    """Each side's survivors are shared among its forces. Men who have yielded are lost."""
    forces: list[UnitRecord] = []
    for side in state.scenario.sides:
        own = [force for force in state.scenario.drawn_from if force.side == side]
        shares = apportion(state.men(side), [force.strength for force in own]) if own else []
        afloat = apportion(sum(u.men for u in state.of(side) if u.ship), shares) if own else []
        forces += (
            UnitRecord(force.name, side, force.type, men, UnitCondition(men_afloat=aboard))
            for force, men, aboard in zip(own, shares, afloat, strict=True)
        )
    return Aftermath(state.winner, tuple(forces))
