"""Starting from a position, such as that of a campaign played on paper until now."""

from decklog.domain.errors import BadField
from decklog.domain.systems.convoy import chart, own_table, victory
from decklog.domain.systems.convoy.evolve import apply
from decklog.domain.systems.convoy.facts import Lost, PositionTaken
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Start
from decklog.domain.systems.convoy.ships import Fate
from decklog.domain.systems.convoy.state import State, Tally, Voyage, in_port
from decklog.domain.systems.convoy.voyage import tracks_left
from decklog.domain.words import field_name

VERSION = 1


def position_of(state: State) -> PositionTaken:
    ships = tuple(state.ships.values())
    return PositionTaken(
        VERSION,
        ships,
        state.results,
        state.voyage,
        state.action,
        state.tally,
        state.winner,
        state.past,
    )


def starting_state(scenario: ConvoyScenario, start: Start) -> State:
    """The state that `start` describes, or a `BadField` if it cannot be."""
    tally = Tally(start.tons_sunk, start.allies_points, start.axis_points)
    state = in_port(scenario).but(tally=tally)
    for i, result in enumerate(start.voyages):
        path = ("start", "voyages", i)
        track = field_name(result.track, tracks_left(state), "unsailed track", (*path, "track"))
        if result.home > result.sailed:
            raise BadField((*path, "home"), "more ships got home than sailed.")
        state = state.but(results=(*state.results, result.but(track=track)))
    if len(state.results) >= (scenario.voyages or 0):
        raise BadField(("start", "voyages"), "this leaves no voyage to play.")
    sailed = len(state.merchants())
    if state.results and scenario.options.survivors_sail_on:
        sailed = state.results[-1].home
    state = _with_casualties(state, start)
    if not state.merchants():
        raise BadField(("start", "ships"), "this leaves no merchantman afloat.")
    return state.but(voyage=_voyage(state, start, sailed))


def _with_casualties(state: State, start: Start) -> State:
    seen = set()
    for i, casualty in enumerate(start.ships):
        path = ("start", "ships", i)
        ship = state.ships[field_name(casualty.name, state.ships, "ship", (*path, "name"))]
        if ship.name in seen:
            raise BadField((*path, "name"), f"{ship.name} is listed twice.")
        seen.add(ship.name)
        damage = own_table.as_reported(ship, casualty)
        if objection := own_table.objection(ship, damage):
            raise BadField(path, objection)
        state = state.with_ships(ship.but(damage=damage))
        if casualty.sunk:
            tons = ship.tons if ship.is_merchant else 0
            state = apply(Lost(ship.name, Fate.SUNK, tons, victory.worth(ship, state)), state)
    return state


def _voyage(state: State, start: Start, sailed: int) -> Voyage | None:
    if not start.track:
        if start.square:
            raise BadField(("start", "track"), "this is needed, to go with the square.")
        return None
    track = field_name(start.track, tracks_left(state), "unsailed track", ("start", "track"))
    if start.square in ("", "0"):
        return Voyage(track, sailed)
    typed = f"{track} {start.square}" if start.square.isdigit() else start.square
    square = field_name(typed, chart.numbers(state.scenario), "square", ("start", "square"))
    own = chart.squares_of(next(t for t in state.scenario.tracks if t.name == track))
    return Voyage(track, sailed, tuple(own[: own.index(square) + 1] if square in own else [square]))
