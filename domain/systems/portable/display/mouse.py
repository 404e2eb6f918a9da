"""The turn for a player with a mouse: the prompts, the buttons, and what a click means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from decklog.domain import kit
from decklog.domain.boards.hex_grid import FACINGS, Hex
from decklog.domain.boards.hex_sea import OFF
from decklog.domain.boards.open_table import Point
from decklog.domain.kit.hex_chart import HexChart, HexMapInput
from decklog.domain.map_input import Button, Choice, Prompt, UnitCard
from decklog.domain.offers import Offer
from decklog.domain.scene import Spot
from decklog.domain.systems.portable.display import sheets
from decklog.domain.systems.portable.model import Phase, Ship, State
from decklog.domain.systems.portable.rules import gunnery, movement
from decklog.domain.systems.portable.rules.damage import ALWAYS
from decklog.domain.systems.portable.rules.movement import Course, Move, Steam

_NEAR_A_HEX = 130
"""A click means a hex whose middle is as near as this. Neighbours' middles are 104 apart."""
_DOT, _DOT_FROM_MIDDLE, _NEAR_A_DOT = 5, 38, 15


class PortableMapInput(HexMapInput):
    def option_words(self, options: Sequence[str]) -> Mapping[str, str]:
        return {each: f"{each}, for this ship" for each in options if each.startswith(ALWAYS)}

    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        offered = {offer.order.kind: offer for offer in offers}
        done, more = offered["done"], [offered["standing"]]
        if view.turn.step is Phase.FIRE:
            if again := offered.get("again"):
                text = "Keep last turn's targets for +1, or click a ship to aim her."
                return Prompt(text, again.but(label="Fire again"), [done], more)
            if any(gunnery.possible(side, view)):
                return Prompt("Click a ship, and then her target.", done, more=more)
            return Prompt("No ship has a shot, so finish firing.", done, more=more)
        if not movement.yet_to_move(side, view):
            return Prompt("Every ship has moved.", done, more=more)
        together: list[Choice] = []
        if steam := offered.get("steam"):
            if steam.order == Steam():
                together.append(Button("All ahead", (Steam(),), "The rest go on at full speed."))
            together.append(steam.but(label="All turn"))
        return Prompt("Click a ship, and then where she is to go.", done, together, more)

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        chart, ship = HexChart(view.scenario.sea), view[unit]
        if view.turn.step is Phase.FIRE:
            ranges = {gunnery.reach(salvo, view) for salvo in view.turn.ready if salvo.ship == unit}
            rings = [chart.ring(ship.at, reach) for reach in sorted(ranges)]
            return Prompt(f"Click a target for {unit}.", marks=rings)
        courses = movement.courses(ship, view)
        reach = chart.reach(course.end for course in courses if not course.leaving)
        dots = [Spot(at, _DOT, "choice") for at in _dots(ship, courses, chart)]
        text = f"Click a hex for {unit}, or a dot to face that way in it."
        if ship.breaking_off:
            text = f"{unit} must break off, so click a hex for her."
        form = offers[0].but(text="", label="Plot a move")
        return Prompt(text, others=[*_verbs(ship, view), form], marks=[reach, *dots])

    def ready(self, view: State, side: str) -> Iterable[str]:
        if view.turn.step is Phase.FIRE:
            return dict.fromkeys(shot.salvo.ship for shot in gunnery.possible(side, view))
        return kit.names(movement.yet_to_move(side, view))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | None:
        """A dot gives its hex and facing. Any other click gives the nearest hex in her reach."""
        if not unit or view.turn.step is not Phase.MOVE:
            return None
        chart, ship = HexChart(view.scenario.sea), view[unit]
        if Hex.named(chart.name_at(at)) in view.occupied() - {ship.at}:
            return None
        courses = movement.courses(ship, view)
        for dot, course in _dots(ship, courses, chart).items():
            if at.range_to(dot) <= _NEAR_A_DOT:
                return Move(unit, course.destination, course.facing)
        course = min(courses, key=lambda course: at.range_to(chart.centre(course.end)))
        is_near = at.range_to(chart.centre(course.end)) <= _NEAR_A_HEX
        return Move(unit, course.destination) if is_near else None

    def cards(self, view: State) -> Mapping[str, UnitCard]:
        return {ship.name: sheets.unit_card(ship, view) for ship in view.every_unit()}


def _dots(ship: Ship, courses: Sequence[Course], chart: HexChart) -> dict[Point, Course]:
    """A dot by each hexside that she could end facing. In her own hex she would hide them."""
    return {
        chart.centre(course.end).moved(course.facing.degrees, _DOT_FROM_MIDDLE): course
        for course in courses
        if not course.leaving and course.end != ship.at
    }


def _verbs(ship: Ship, view: State) -> Iterator[Button]:
    courses, ahead = movement.courses(ship, view), movement.steaming(ship, None, view)
    if ahead and ahead.path[1:] and not ahead.leaving:
        yield Button("Full ahead", (Move(ship.name, ahead.destination, ahead.facing),))
    here = {course.facing for course in courses if course.end == ship.at}
    for facing in sorted(here, key=lambda f: (f is not ship.facing, FACINGS.index(f))):
        label = "Stay" if facing is ship.facing else f"Face {facing}"
        yield Button(label, (Move(ship.name, str(ship.at), facing),), "She stays in her hex.")
    if any(course.leaving for course in courses):
        yield Button("Leave the map", (Move(ship.name, OFF),))
