"""The convoy's turn for a player with a mouse: the prompts, the buttons, and what a click means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product
from statistics import mode
from typing import Any

from decklog.domain import kit
from decklog.domain.boards.open_table import Point, centre_of, turn_between
from decklog.domain.errors import Refused
from decklog.domain.map_input import Button, Choice, MapInput, Prompt, UnitCard
from decklog.domain.offers import Offer, Order
from decklog.domain.scene import Line, Region, Shape, Spot
from decklog.domain.systems.convoy.display import clicks, sheets
from decklog.domain.systems.convoy.model import (
    KNOTS_TO_THE_INCH,
    YARDS_TO_THE_INCH,
    Phase,
    Ship,
    State,
    Weapon,
    in_port,
)
from decklog.domain.systems.convoy.rules import gunnery, movement, voyage
from decklog.domain.systems.convoy.rules.action import BreakOff, Fight, HandOver
from decklog.domain.systems.convoy.rules.elsewhere import EndAction, OwnTable, ReportDamage
from decklog.domain.systems.convoy.rules.formation import Station
from decklog.domain.systems.convoy.rules.gunnery import Aim, OpenFire
from decklog.domain.systems.convoy.rules.movement import CONVOY, Move, Steer
from decklog.domain.systems.convoy.rules.voyage import PORT, Advance, Sail
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, ConvoyScenario

_NEAR_A_SQUARE = 45
_COURSE_MARK, _NEAR_A_COURSE = 430, 1_400
"""The radius of a mark that steers the convoy, and how near to it a click must be, in yards."""
_COURSE_STEP = 45
_WIDEST_CONVOY, _CLEAR_OF_CONVOY = 5_000, 4_500
"""The marks are far enough outside the merchantmen, stragglers aside, to clear the screen."""


class ConvoyMapInput(MapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        if not view.action:
            return _at_sea(view) if view.voyage else _in_port(view)
        leaving = [offer for offer in offers if isinstance(offer.order, HandOver | BreakOff)]
        match view.action.phase:
            case Phase.MOVEMENT:
                return _moving(view, side).but(more=leaving)
            case Phase.FIRE:
                return _firing(view, side).but(more=leaving)
            case Phase.OWN_TABLE:
                return _own_table(view)
        others = [Button("My own table", (OwnTable(),), "Fight it with models, and report back.")]
        if leaving:
            others.append(Button("Automaton", (HandOver(),), HandOver.help()))
        fight = Button("Fight it here", (Fight(),), Fight.help())
        return Prompt("Fight here, on your own table, or by the automaton.", fight, others)

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        if unit not in view.ships:
            return Prompt()
        ship = view[unit]
        if not view.action:
            text = f"Click a station for {unit}, or a ship to change with."
            return Prompt(text, others=offers, marks=clicks.free_stations(view))
        match view.action.phase:
            case Phase.MOVEMENT:
                return _steering(ship, view, offers[0])
            case Phase.FIRE:
                return _aiming(ship, view, offers)
        return Prompt(others=offers)

    def ready(self, view: State, side: str) -> Iterable[str]:
        """Merchantmen hold their course unless they are told otherwise, so they do not glow."""
        if view.action and view.action.phase is Phase.MOVEMENT:
            return [ship.name for ship in movement.yet_to_move(side, view) if not ship.is_merchant]
        if view.action and view.action.phase is Phase.FIRE:
            return [ship.name for ship in view.on_table(side) if _has_yet_to_aim(ship, view)]
        if view.action and view.action.phase is Phase.OWN_TABLE:
            return [s.name for s in view.every_unit() if s.on_table and s.type.is_surface_ship]
        return ()

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        if not view.action:
            if not unit:
                return _way_at(view, at)
            station = clicks.station_at(view, at)
            return Station(unit, station) if station not in (None, view[unit].station) else None
        if view.action.phase is not Phase.MOVEMENT:
            return None
        if unit:
            return _towards(view[unit], at, view)
        course = clicks.nearest(_courses(view, side), at, _NEAR_A_COURSE)
        return None if course is None else Steer(CONVOY, course=course)

    def pointed_at(self, view: State, side: str, unit: str, other: str) -> Order | None:
        """A merchantman is not in the way of a ship that can reach her place."""
        if (there := view.ships.get(other)) is None:
            return None
        if not view.action:
            return Station(unit, there.station) if unit else None
        if view.action.phase is Phase.OWN_TABLE:
            return ReportDamage(other) if there.on_table else None
        if unit and view.action.phase is Phase.MOVEMENT and there.is_merchant:
            ship = view[unit]
            turn = turn_between(ship.heading, ship.position.bearing_to(there.position))
            if abs(turn) <= view.scenario.house.greatest_turn:
                is_near = ship.range_to(there) <= ship.best_pace
                return _towards(ship, there.position, view) if is_near else None
        return None

    def option_marks(self, view: State, options: Sequence[str]) -> Mapping[str, Spot]:
        if view.action:
            return {}
        squares = clicks.squares(view)
        return {way: squares[way].but(style="choice") for way in options if way in squares}

    def cards(self, view: State) -> Mapping[str, UnitCard]:
        return sheets.unit_cards(view)

    def movable(self, scenario: ConvoyScenario, roster: str, seat: str) -> Iterable[str]:
        return () if seat == AXIS else [ship.name for ship in scenario.ships]

    def starting_marks(self, scenario: ConvoyScenario, unit: str) -> Sequence[Shape]:
        return clicks.free_stations(in_port(scenario))

    def placed(self, scenario: ConvoyScenario, roster: str, unit: str, at: Point) -> Any:
        """A ship that has that station changes places with her."""
        state = in_port(scenario)
        if unit not in state.ships or not (station := clicks.station_at(state, at)):
            raise Refused("A ship starts at a station in the order of sailing, under the chart.")
        changes = {state[unit].station: station, station: state[unit].station}
        ships = (
            ship.but(station=changes.get(ship.station, ship.station)) for ship in scenario.ships
        )
        return scenario.but(ships=tuple(ships))


# On the chart


def _in_port(view: State) -> Prompt:
    tracks = voyage.tracks_left(view)
    buttons = [Button(f"Sail by {track}", (Sail(track),)) for track in tracks]
    more, marks = _restationing(view), _marked(view, (f"{track} 1" for track in tracks))
    if tracks[1:]:
        text = "Click a track to sail by it, or a ship to change her station."
        return Prompt(text, buttons[0], more=[*buttons[1:], *more], marks=marks)
    text = "Put to sea, or click a ship to change her station."
    return Prompt(text, buttons[0].but(label=Sail.label), more=more, marks=marks)


def _at_sea(view: State) -> Prompt:
    ways = voyage.ways_on(view)
    text = "Steam on to the fork, and then choose your way."
    if ways == (PORT,):
        text = f"Steam on into {view.scenario.destination}."
    elif not ways[1:]:
        text = f"Steam on to {ways[0]}, with {voyage.risk(ways[0], view)}."
    main = Button("Steam on", (Advance(),), Advance.help())
    return Prompt(text, main, more=_restationing(view), marks=_marked(view, ways))


def _marked(view: State, names: Iterable[str]) -> list[Shape]:
    squares = clicks.squares(view)
    return [squares[name].but(style="choice") for name in names]


def _restationing(view: State) -> list[Choice]:
    ships = view.in_play(ALLIES)
    order = Station(ships[0].name, ships[0].station)
    return [Offer(order, Station.help(), {"ship": sorted(kit.names(ships))}, Station.label)]


def _way_at(view: State, at: Point) -> Sail | Advance | None:
    places = {name: spot.at for name, spot in clicks.squares(view).items()}
    square = clicks.nearest(places, at, _NEAR_A_SQUARE) or ""
    if view.voyage:
        return Advance() if square in voyage.ways_on(view) else None
    track = square.rpartition(" ")[0]
    return Sail(track) if track in voyage.tracks_left(view) else None


# Moving


def _moving(view: State, side: str) -> Prompt:
    finish = Button("Finish moving", (Move(),), Move.help())
    movers, courses = movement.yet_to_move(side, view), _courses(view, side)
    if not courses:
        text = "Click a ship to steer her. The rest hold their course."
        return Prompt(text if movers else "Every ship has moved.", finish)
    marks: list[Shape] = []
    for course, at in courses.items():
        marks.append(Line((at.moved(course, -_NEAR_A_COURSE), at), "course"))
        marks.append(Spot(at, _COURSE_MARK, "choice"))
    whom = "a ship" if all(ship.is_merchant for ship in movers) else "an escort"
    text = f"Click {whom} to steer her, or a gold mark to turn the convoy."
    order = Steer(CONVOY).as_she_goes(view, side)
    steer = Offer(order, "Turn all the merchantmen together.", label="Steer convoy")
    return Prompt(text, finish, [steer], marks=marks)


def _courses(view: State, side: str) -> dict[int, Point]:
    """Where to click for each of the courses that the convoy is offered."""
    merchants = [ship for ship in movement.yet_to_move(side, view) if ship.is_merchant]
    if not merchants:
        return {}
    middle = centre_of([ship.position for ship in merchants])
    width = min(max(middle.range_to(ship.position) for ship in merchants), _WIDEST_CONVOY)
    heading, most = mode(ship.heading for ship in merchants), view.scenario.house.greatest_turn
    turns = (
        0,
        *(min(turn, most) for turn in range(_COURSE_STEP, most + _COURSE_STEP, _COURSE_STEP)),
    )
    courses = ((heading + way * turn) % 360 for turn, way in product(turns, (-1, 1)))
    places = {course: middle.moved(course, width + _CLEAR_OF_CONVOY) for course in courses}
    return {course: at for course, at in places.items() if view.area.holds(at)}


def _steering(ship: Ship, view: State, offer: Offer) -> Prompt:
    at, most = ship.position, view.scenario.house.greatest_turn
    present = Steer(ship.name).as_she_goes(view, ship.side)
    others: list[Choice] = [
        Button("Full ahead", (Steer(ship.name),), "Go on at her best speed."),
        Button("Stop", (Steer(ship.name, knots=Decimal()),)),
        offer.but(order=present, text="", label="Set helm and speed"),
    ]
    if ship.forced_turn is not None:
        line = Line((at, movement.run_of(ship, 0, ship.best_pace).to), "course")
        text = f"{ship.name} cannot be steered, so click how far she is to go."
        return Prompt(text, others=others, marks=[line])
    turns = (*range(-most, most, 5), most)
    rim = (view.area.nearest(at.moved(ship.heading + turn, ship.best_pace)) for turn in turns)
    text = f"Click where {ship.name} is to go."
    return Prompt(text, others=others, marks=[Region(((at, *rim),), "reach")])


def _towards(ship: Ship, at: Point, view: State) -> Steer:
    """Steers her as near to that point as her helm and her speed allow."""
    most, yards = view.scenario.house.greatest_turn, ship.position.range_to(at)
    turn = max(min(turn_between(ship.heading, ship.position.bearing_to(at)), most), -most)
    knots = min(KNOTS_TO_THE_INCH * yards // YARDS_TO_THE_INCH, int(ship.best_knots))
    return Steer(
        ship.name,
        turn if ship.forced_turn is None else 0,
        knots=Decimal(knots) if yards < ship.best_pace else None,
    )


# Firing


def _firing(view: State, side: str) -> Prompt:
    aims = [aim for aim in view.fight.aims if view[aim.firer].side == side]
    at_will = gunnery.at_will(side, view)
    marks = [
        Line((view[each.firer].position, view[each.target].position), "plan")
        for each in (*aims, *at_will)
    ]
    fire = Button("Open fire" if marks else "Hold fire", (OpenFire(),), OpenFire.help())
    if at_will:
        hold = Button("Aimed only" if aims else "Hold fire", (OpenFire(hold=True),))
        text = "Fire on the nearest enemy, or click a ship to aim her."
        return Prompt(text, fire, [hold], marks=marks)
    if any(_has_yet_to_aim(ship, view) for ship in view.on_table(side)):
        return Prompt("Click a ship to aim her torpedoes, if you wish.", fire, marks=marks)
    return Prompt("Every ship that can fire has her target.", fire, marks=marks)


def _has_yet_to_aim(ship: Ship, view: State) -> bool:
    aimed = {aim.weapon for aim in view.fight.aims if aim.firer == ship.name}
    if Weapon.GUNS not in aimed and gunnery.gun_targets(ship, view):
        return True
    return any(
        gunnery.tubes_facing(ship, t) not in aimed for t in gunnery.torpedo_targets(ship, view)
    )


def _aiming(ship: Ship, view: State, offers: Sequence[Offer]) -> Prompt:
    """Where ranges are to be estimated, a ring would give them away."""
    if view.scenario.options.estimate_range:
        text = "Aim to estimate the range, or click a target to leave it to the dice."
        return Prompt(text, others=offers)
    return Prompt(f"Click a target for {ship.name}.", marks=list(_rings(ship, view, offers)))


def _rings(ship: Ship, view: State, offers: Sequence[Offer]) -> Iterator[Shape]:
    for offer in offers:
        assert isinstance(offer.order, Aim)
        yards = gunnery.TORPEDO_RANGE if offer.order.torpedoes else view.gun_range(ship)
        if yards < gunnery.WHOLE_TABLE:
            yield Line(tuple(ship.position.moved(way, yards) for way in range(0, 361, 5)), "arc")


def _own_table(view: State) -> Prompt:
    ships = sorted(ship.name for ship in view.every_unit() if ship.on_table)
    damage = (
        Offer(ReportDamage(first), ReportDamage.help(), {"ship": ships}, ReportDamage.label)
        for first in ships[:1]
    )
    end = Offer(EndAction(), "Tick what was sunk or driven off.", label="End the action")
    return Prompt("Click each ship that was damaged, and then end the action.", end, list(damage))
