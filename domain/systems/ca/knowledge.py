"""Divides a position into what each lane knows, and makes up what one side does not."""

from collections.abc import Iterator
from random import Random

from decklog.domain.boards.hex_grid import FACINGS, Hex
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.systems.ca import auxiliaries, evolve, night
from decklog.domain.systems.ca.facts import PositionTaken
from decklog.domain.systems.ca.scenario import SIDES
from decklog.domain.systems.ca.state import Berth, Phase, Plot, Ship, State

VERSION = 1
_COMPANY = 12
"""Unseen ships are dealt to one of this many hexes, nearest to where their force might be."""


def position(state: State) -> Iterator[tuple[str, Fact]]:
    def lane(side: str, *, told: bool = False) -> str:
        return OPEN if told or state.outcome else side

    for reader in (OPEN, *SIDES):
        own = {
            name
            for name, ship in state.ships.items()
            if lane(ship.side, told=not state.scenario.night) == reader
        }
        others = [name for name, ship in state.ships.items() if reader not in (OPEN, ship.side)]
        part = PositionTaken(
            VERSION,
            berths=tuple(berth for name, berth in state.berths.items() if name in own),
            contacts=tuple(state.contacts[name] for name in others if name in state.contacts),
            last_seen=tuple(state.last_seen[name] for name in others if name in state.last_seen),
            plots=tuple(p for p in state.plots.values() if lane(p.side, told=p.fired) == reader),
            acted=tuple(name for name in state.acted if name in own),
            aims=tuple(aim for aim in state.aims if aim.ship in own),
        )
        if reader == OPEN:
            ships = tuple(state.ships.values())
            public = {"pt_boat_used": state.pt_boat_used, "outcome": state.outcome}
            yield OPEN, part.but(turn=state.turn, ships=ships, **public)
        elif state.scenario.night or state.scenario.submarines:
            yield reader, part


def deal(view: State, random: Random) -> State:
    """Unspotted ships are put out of sight, within their reach of where they were last seen."""
    state, water = view, sorted(view.scenario.sea.water)
    for side in SIDES:
        unknown = [s for s in view.ships.values() if s.side == side and s.name not in view.berths]
        unseen = sorted(_out_of_sight(view), key=random.choice(water).range_to) if unknown else []
        for ship in unknown:
            seen = view.contacts.get(ship.name)
            state = state.with_berths(seen or _somewhere(ship, unseen, state, random))
    for side in SIDES:
        if view.scenario.night and not any(view[name].side == side for name in view.berths):
            state = evolve.apply(night.sighting(side, state), state)
        if _has_plotted(side, view) and side not in view.plots:
            turn = random.randint(auxiliaries.FIRST_TURN, view.scenario.turns)
            state = state.but(plots=state.plots | {side: Plot(side, random.choice(water), turn)})
    return state


def _out_of_sight(view: State) -> list[Hex]:
    watchers = (view[name] for name in view.berths if view[name].present)
    hexes = sorted(view.scenario.sea.water)
    for ship in watchers:
        at, sight = view.berths[ship.name].at, night.sight_of(ship, view.scenario)
        hexes = [h for h in hexes if at.range_to(h) > sight]
    return hexes


def _somewhere(ship: Ship, unseen: list[Hex], state: State, random: Random) -> Berth:
    """`unseen` has the likeliest first."""
    taken = {berth.at for berth in (state.berths | state.contacts).values()}
    hexes = [h for h in unseen if h not in taken] or sorted(state.scenario.sea.water - taken)
    if last := state.last_seen.get(ship.name):
        reach = state.profile(ship).performance.speed * (state.turn.number - last.turn + 1)
        hexes = [h for h in hexes if last.at.range_to(h) <= reach] or hexes
    at, speed = random.choice(hexes[:_COMPANY]), state.top_speed(ship)
    return Berth(ship.name, at, random.choice(FACINGS), speed, adrift=not speed)


def _has_plotted(side: str, view: State) -> bool:
    plotting = view.turn.phase is Phase.PLOT
    return view.scenario.submarines and not (
        plotting and view.turn.side in (side, view.scenario.first)
    )
