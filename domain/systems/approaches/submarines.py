"""`approaches.sonar` and `approaches.depth-charge`, and a boat's changes of depth."""

from enum import StrEnum

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import Arc, arcs_of, distance
from decklog.domain.chance.dice import Faces, Roll, Throw
from decklog.domain.systems.approaches import damage, seeing
from decklog.domain.systems.approaches.facts import DecoyFound, DepthChanged
from decklog.domain.systems.approaches.scenario import ALLIES, enemy_of
from decklog.domain.systems.approaches.state import ASDIC, DEEP, Harm, SeaTable, State, Vessel

SONAR_RANGE = 3
CONTACT = "contact"
SONAR = Roll("approaches.sonar", 1, 6, {1: "no echo", 4: CONTACT})
MOST_MARKERS = 6


class Pattern(StrEnum):
    SUNK = "sunk"
    SURFACES = "surfaces"
    DEMORALISED = "demoralised"
    NOTHING = "nothing"


class DepthCharges(Throw[Pattern]):
    """A die for each marker, of which the highest counts. Ruling: a 1 sinks her."""

    needs = ((1, 1, "sunk"), (2, 2, "surfaces"), (3, 3, "demoralised"), (4, 6, "nothing"))
    reading = "highest"

    def __init__(self, markers: int) -> None:
        super().__init__("approaches.depth-charge", markers, 6)

    def read(self, faces: Faces) -> Pattern:
        return list(Pattern)[min(max(faces), 4) - 1]


def can_reach(vessel: Vessel, at: Point) -> bool:
    """It does not reach astern."""
    if distance(vessel.at, at) > SONAR_RANGE:
        return False
    return at == vessel.at or Arc.REAR not in arcs_of(vessel.at, vessel.heading, at)


def echoes(vessel: Vessel, state: State) -> list[str]:
    """The boats and cards that are worth her searching. Ruling: any working ASDIC will do."""
    if not damage.has_working(ASDIC, vessel, state):
        return []
    enemies = state.afloat(enemy_of(vessel.side))
    places = {boat.name: boat.at for boat in enemies if boat.markers > DEEP}
    if vessel.side == ALLIES:
        places |= {card.letter: card.at for card in state.cards}
    return [name for name, at in places.items() if can_reach(vessel, at)]


def search(name: str, target: str, table: SeaTable) -> None:
    state = table.state
    is_card = any(card.letter == target for card in state.cards)
    if table.roll(SONAR, f"{name} searching {'card ' * is_card}{target}") != CONTACT:
        return
    if not is_card:
        table.declare(DepthChanged(state[target].but(markers=state[target].markers - 1), name))
    elif hidden := next((h for h in state.hidden if h.card == target), None):
        seeing.reveal(hidden, name, table)
    else:
        table.declare(DecoyFound(target, name))


def change_depth(name: str, levels: int, table: SeaTable) -> None:
    """Going under counts as evading. Option: it takes her out of the game."""
    boat = table.state[name]
    leaves = levels > 0 and table.state.scenario.options.diving_leaves_the_game
    boat = boat.but(markers=boat.markers + levels, speed=0, evading=levels > 0, gone=leaves)
    table.declare(DepthChanged(boat))


def drop_charges(name: str, on: str, table: SeaTable) -> None:
    boat = table.state[on]
    match table.roll(DepthCharges(boat.markers), f"{name} depth-charging {on}"):
        case Pattern.SUNK:
            damage.suffer(on, Harm.SINKING, name, table)
        case Pattern.SURFACES:
            table.declare(DepthChanged(boat.but(markers=0, evading=False), name))
        case Pattern.DEMORALISED:
            table.declare(
                DepthChanged(boat.but(markers=max(boat.markers, DEEP), broken=True), name)
            )
