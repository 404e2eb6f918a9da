"""`ca.radar`, and what each side can see at night."""

from decklog.domain.log.lanes import OPEN
from decklog.domain.systems.ca.facts import Sighted
from decklog.domain.systems.ca.scenario import USN, CaScenario
from decklog.domain.systems.ca.state import Berth, Ship, State

USN_RADAR, USN_RADAR_FROM = 30, "1942-09-01"
IJN_RADAR, IJN_RADAR_FROM = 15, "1944-07-01"
IJN_RADAR_CLASSES = ("BB-1", "BB-3", "CA-2")


def lane_for(side: str, state: State) -> str:
    """Where the side's moves and declarations go."""
    return side if state.scenario.night else OPEN


def sight_of(ship: Ship, scenario: CaScenario) -> int:
    """Radar is never damaged. House: without it, she sees as far as the scenario's `eyes`."""
    if ship.navy == USN:
        radar = USN_RADAR * (scenario.date >= USN_RADAR_FROM)
    else:
        fitted = ship.counter.upper() in IJN_RADAR_CLASSES and scenario.date >= IJN_RADAR_FROM
        radar = IJN_RADAR * fitted
    return max(radar, scenario.eyes)


def sighting(side: str, state: State) -> Sighted:
    """One set spots for the whole side. Ruling: so does one lookout, and land hides nothing."""
    lookouts = [(state.berths[s.name].at, sight_of(s, state.scenario)) for s in state.fleet(side)]
    enemies = (state.berths[s.name] for s in state.ships.values() if s.side != side and not s.left)
    seen = (b for b in enemies if any(at.range_to(b.at) <= sight for at, sight in lookouts))
    return Sighted(side, tuple(map(_as_seen, seen)))


def _as_seen(berth: Berth) -> Berth:
    """Her wake would tell where she had been while out of sight."""
    return berth.but(wake=())
