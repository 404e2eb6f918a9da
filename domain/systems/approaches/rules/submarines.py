"""Diving, and hunting a submerged boat with ASDIC and depth charges."""

from enum import StrEnum
from typing import Annotated, Any, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import Arc, arcs_of, distance
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Faces, Roll, Throw
from decklog.domain.chance.table import Source, bare_table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.approaches import chart
from decklog.domain.systems.approaches.model import ASDIC, DEEP, Harm, SeaTable, State, Vessel
from decklog.domain.systems.approaches.rules import activations, damage, seeing
from decklog.domain.systems.approaches.scenario import ALLIES
from decklog.domain.words import listed, match_name

MOST_MARKERS = 6
SONAR_RANGE, SONAR_SCORE = 3, 4
CONTACT, NO_ECHO = "contact", "no echo"


class Pattern(StrEnum):
    SUNK = "sunk"
    SURFACES = "surfaces"
    DEMORALISED = "demoralised"
    NOTHING = "nothing"


DIVING = Rule(
    "Diving",
    id="approaches.dive",
    published="Unless harmed, a submarine may dive after moving, which counts as evading.",
    ruling="She changes one level of depth in an activation.",
    house=f"She has at most {MOST_MARKERS} markers.",
)
SONAR = Rule(
    "ASDIC",
    id="approaches.sonar",
    published=f"It searches within {SONAR_RANGE} squares, but not astern. On {SONAR_SCORE}+ it "
    f"settles what is under a card, or takes a marker from a boat with more than {DEEP}.",
    ruling="Any working ASDIC may search, in place of firing.",
    failures=(NO_ECHO,),
)
DEPTH_CHARGES = Rule(
    "Depth charges",
    id=damage.DEPTH_CHARGE_RULE,
    published="A warship leaving a submerged boat's square may throw a d6 for each marker, and the "
    "highest counts. On 2 she surfaces. On 3 her crew breaks, and she stays deep.",
    ruling="On 1 she is sunk. That line is cut off in the published text.",
    failures=(Pattern.NOTHING,),
)


@kit.printed_with(DIVING)
def _under_water(view: State) -> kit.Passages:
    if view.scenario.options.diving_leaves_the_game:
        yield "That takes her out of the game."
    else:
        yield (
            f"One marker is periscope depth, and {DEEP} are deep, where she may add one a turn. "
            "She cannot move while under."
        )


def why_not_dive(vessel: Vessel, state: State) -> str | None:
    """Why she cannot end her move by diving, if there is a reason."""
    if vessel.markers or not state.class_of(vessel).submarine:
        return f"{vessel.name} is not a submarine on the surface."
    if vessel.harm is not Harm.SOUND:
        return f"{vessel.name} is {vessel.harm}, and cannot dive."
    return None


def change_depth(name: str, levels: int, table: SeaTable) -> None:
    """Takes her down, or with negative `levels` up."""
    boat = table.state[name]
    leaves = levels > 0 and table.state.scenario.options.diving_leaves_the_game
    boat = boat.but(markers=boat.markers + levels, speed=0, evading=levels > 0, gone=leaves)
    table.declare(DepthChanged(boat))


class ChangeDepth(activations.Manoeuvre):
    def check_for(self, vessel: Vessel, view: State) -> Self:
        super().check_for(vessel, view)
        if not vessel.markers:
            raise Refused(f"{vessel.name} is on the surface. A boat goes under with move dive=yes.")
        return self


class Dive(ChangeDepth, tag="dive"):
    """Take a submerged boat one level down."""

    label = "Go deeper"

    def check_for(self, vessel: Vessel, view: State) -> Self:
        super().check_for(vessel, view)
        if vessel.markers >= MOST_MARKERS:
            raise Refused(f"{vessel.name} can go no deeper.")
        return self

    def move(self, table: SeaTable) -> None:
        change_depth(self.vessel, 1, table)


class Rise(ChangeDepth, tag="rise"):
    """Bring a submerged boat one level up."""

    label = "Come up a level"

    def move(self, table: SeaTable) -> None:
        change_depth(self.vessel, -1, table)


class DepthChanged(kit.UnitUpdate, tag="approaches.depth-changed"):
    """`by` is the hunter that forced the change, if one did."""

    vessel: Vessel
    by: str = ""

    def tell(self, before: State) -> Telling:
        boat, charges = self.vessel, f"Depth charges from {self.by}"
        if boat.broken and not before[boat.name].broken:
            text = f"{charges} break the crew of {boat.name}, and she goes deep."
            return Telling(text, Weight.NEWS)
        if self.by and not boat.markers:
            return Telling(f"{charges} force {boat.name} to the surface.", Weight.NEWS)
        cause = f"Hunted by {self.by}, " if self.by else ""
        change = "dives out of the battle" if boat.gone else f"is now {boat.depth}"
        return Telling(f"{cause}{boat.name} {change}.", Weight.RESULT)


def can_reach(vessel: Vessel, at: Point) -> bool:
    """Whether that square is within the range and arcs of her ASDIC."""
    if distance(vessel.at, at) > SONAR_RANGE:
        return False
    return at == vessel.at or Arc.REAR not in arcs_of(vessel.at, vessel.heading, at)


def searchable(vessel: Vessel, state: State) -> list[str]:
    """The boats and cards that she may search now."""
    if activations.so_far(vessel, state).used or not damage.has_working(ASDIC, vessel, state):
        return []
    places = {boat.name: boat.at for boat in state.enemies(vessel.side) if boat.markers > DEEP}
    if vessel.side == ALLIES:
        places |= {card.letter: card.at for card in state.cards}
    return [name for name, at in places.items() if can_reach(vessel, at)]


class Search(activations.VesselOrder, tag="search"):
    """In place of firing, search a card or a submerged boat with ASDIC."""

    label = "Search with ASDIC"
    target: Name

    @classmethod
    def choices_for(cls, vessel: Vessel, view: State) -> dict[str, Any]:
        return {"target": kit.Legal(searchable(vessel, view))}

    def form_for(self, vessel: Vessel, view: State) -> kit.Form:
        cards = {card.letter: card.map_name for card in view.cards}
        yield OrderField("target", "Search", searchable(vessel, view), words=cards)

    def outlook_for(self, vessel: Vessel, view: State) -> Outlook:
        boat = view.seen(self.target)
        finds = f"brings {boat.name} up a level" if boat else f"settles card {self.target}"
        there = boat.at if boat else view.card(self.target).at
        marks = [chart.line((vessel.at, there), "plan")]
        return Outlook(f"A throw of {SONAR_SCORE} or more on a d6 {finds}.", marks)

    def check_for(self, vessel: Vessel, view: State) -> Self:
        name = vessel.name
        if not damage.has_working(ASDIC, vessel, view):
            raise Refused(f"{name} has no working ASDIC.")
        if activations.so_far(vessel, view).used:
            raise Refused(f"A search is in place of firing, and {name} has done one or the other.")
        echoes = searchable(vessel, view)
        if target := match_name(self.target, echoes):
            return self.but(target=target)
        raise Refused(
            f"ASDIC reaches a card, or a boat with more than two markers, within {SONAR_RANGE} and "
            f"not astern. For {name} that is {listed(echoes, 'or') or 'nothing'}."
        )

    def attack(self, table: SeaTable) -> list[str]:
        # Her lookouts may just have settled the card.
        if self.target not in searchable(table.state[self.vessel], table.state):
            return []
        _search(self.vessel, self.target, table)
        return [ASDIC]


def _search(name: str, target: str, table: SeaTable) -> None:
    state, die = table.state, Roll(SONAR.id, 1, 6, {1: NO_ECHO, SONAR_SCORE: CONTACT})
    is_card = any(card.letter == target for card in state.cards)
    what = f"card {target}" if is_card else target
    if table.roll(die, f"{name} searching {what}") != CONTACT:
        return
    if not is_card:
        table.declare(DepthChanged(state[target].but(markers=state[target].markers - 1), name))
    elif hidden := state.under(target):
        seeing.reveal(hidden, name, table)
    else:
        table.declare(DecoyFound(target, name))


class DecoyFound(kit.GameFact, tag="approaches.decoy-found"):
    wording = "{by} finds that card {card} is a decoy."
    decided_by = (SONAR,)
    card: str
    by: str

    def apply(self, state: State) -> State:
        return state.without_card(self.card)


class DepthCharges(Throw[Pattern]):
    """A die for each marker, of which the highest counts."""

    needs = ((1, 1, "sunk"), (2, 2, "surfaces"), (3, 3, "demoralised"), (4, 6, "nothing"))
    reading = "highest"

    def __init__(self, markers: int) -> None:
        super().__init__(DEPTH_CHARGES.id, markers, 6)

    def read(self, faces: Faces) -> Pattern:
        return list(Pattern)[min(max(faces), 4) - 1]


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


@kit.causes_of(DepthChanged, seeing.Revealed)
def _the_hunters_throw(it: PastEvent[State]) -> Causes:
    was_hunted = isinstance(it.event, DepthChanged | seeing.Revealed) and it.event.by
    return Causes(it.throw(SONAR.id, DEPTH_CHARGES.id) if was_hunted else None)


class Boat(Frozen):
    markers: Annotated[int, Meta(ge=1, le=MOST_MARKERS)]


@kit.odds_of(DEPTH_CHARGES.id, "A pattern of depth charges")
def _one_pattern(given: Boat, source: Source) -> str:
    return bare_table(source).roll(DepthCharges(given.markers), "Depth charges")
