"""What must hold for a campaign to be playable, and what the rules would never have done."""

from collections.abc import Iterator

from decklog.domain.errors import BadInput
from decklog.domain.systems.convoy.model import HULL_HITS_TO_SINK, Action, Phase, Ship, State
from decklog.domain.systems.convoy.rules import formation, voyage
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS
from decklog.domain.words import listed


def faults(state: State) -> Iterator[str]:
    for ship in state.ships.values():
        yield from _faults_of_a_ship(ship, state)
    tracks = [track.name for track in state.scenario.tracks]
    for result in state.results:
        if result.track not in tracks:
            yield f'A result must be for a track ({listed(tracks, "or")}), not "{result.track}".'
    if state.winner:
        return
    if len(state.results) >= (state.scenario.voyages or 1):
        yield "Every voyage has been sailed, so the campaign needs a winner. To play on, rewind."
    elif state.voyage is None and not voyage.tracks_left(state):
        yield "There is no track left to sail."
    if state.action:
        yield from _faults_of_an_action(state.action, state)
    elif not any(ship.afloat for ship in state.units_of(ALLIES)):
        yield "The convoy needs a ship that is afloat. To end the campaign, set winner."


def _faults_of_a_ship(ship: Ship, state: State) -> Iterator[str]:
    if ship.side == ALLIES and not _is_a_station(ship.station):
        yield f"{ship.name} is in the convoy, so she needs a station, such as 21 or port-bow."
    if ship.side == ALLIES and not ship.type.is_surface_ship:
        yield f"{ship.name} is in the convoy, which has only surface ships."
    if ship.damage.turrets > ship.turrets:
        yield f"{ship.name} cannot lose more turrets than the {ship.turrets} that she has."
    if state.action is None:
        if ship.side == AXIS:
            yield f"{ship.name} can be on the Axis side only during an action."
    elif ship.on_table and ship.at is None:
        yield f"{ship.name} is in the action, so she needs a place on the table: set her at=X,Y."


def _faults_of_an_action(action: Action, state: State) -> Iterator[str]:
    if state.voyage is None or not state.voyage.route:
        yield "An action needs a voyage, with the square that it is fought in."
    if action.phase in (Phase.IN_PORT, Phase.AT_SEA):
        yield f'"{action.phase}" is not a phase of an action.'
    if action.phase is Phase.OWN_TABLE and not state.on_table(ALLIES) + state.on_table(AXIS):
        yield "An action on your own table needs a ship on it."
    for attack in (*action.aims, *action.shooting):
        for name in (attack.firer, attack.target):
            if state.ships[name].at is None:
                yield f"{name} is firing or fired at, so she needs a place on the table."


def _is_a_station(text: str) -> bool:
    try:
        return formation.read_station(text) == text
    except BadInput:
        return False


def breaches(view: State) -> Iterator[str]:
    sunk = sum(ship.tons for ship in view.ships.values() if ship.is_merchant and not ship.afloat)
    if view.voyage and sunk > view.tally.tons_sunk:
        yield f"Ships of {sunk:,} tons are lost, but tally.tons_sunk is {view.tally.tons_sunk:,}."
    for ship in (ship for ship in view.ships.values() if ship.afloat):
        if ship.damage.hull >= HULL_HITS_TO_SINK:
            yield f"{ship.name} is afloat with {ship.damage.hull} hull hits."
        if ship.at and not ship.withdrawn and not view.area.holds(ship.at):
            yield f"{ship.name} is off the table."
