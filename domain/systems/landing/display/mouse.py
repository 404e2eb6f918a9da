"""A landing by mouse: what the turn asks for, where a unit can go, and what a click means."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import product

from decklog.domain import scene as s
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import Refused
from decklog.domain.map_input import Button, Choice, MapInput, Prompt, UnitCard
from decklog.domain.offers import Offer
from decklog.domain.systems.landing.model import INCH, State, Unit, inches, place, point, set_out
from decklog.domain.systems.landing.rules import fighting, movement
from decklog.domain.systems.landing.rules.movement import Join, Move, PutAshore
from decklog.domain.systems.landing.scenario import LandingScenario
from decklog.domain.words import capitalised, counted, listed, side_title

_AROUND = range(0, 360, 3)
_STEP = INCH // 10
_OFFING = 3 * INCH // 2
"""How far short of the shore a click on dry land leaves a ship. She can land men from there."""
_SEA_ROOM = 6 * INCH
_NEAR = 6
"""The most inches by which a click may miss a beach, or a unit's own element as it is set out."""


class LandingMapInput(MapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        units = view.in_play(side)
        text = "Every unit has done what it can, so end your turn."
        if any(_deeds_left(unit, view) for unit in units):
            text = "Click a glowing unit to move it or fire."
        elif any(not unit.range_to(enemy) for unit in units for enemy in view.enemies(side)):
            text = "End your turn, to fight hand to hand."
        advance = tuple(_advance(view, side))
        names = listed(order.unit for order in advance)
        everyone = Button("All advance", advance, f"Moves {names} towards {view.goal_name}.")
        return Prompt(text, offers[0], [everyone] if advance[1:] else [])

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        ours = view[unit]
        clicks = {
            "move": f"the green to {'sail' if ours.ship else 'march'}",
            "fire": "an enemy to fire",
            "land": "the shore to land",
        }
        *first, last = [clicks[deed] for deed in _deeds_left(ours, view)] or [""]
        left = f"{', '.join(first)}, or {last}" if first else last
        return Prompt(
            f"Click {left}." if left else f"{unit} may still join the troops beside it.",
            others=list(_verbs(ours, view)),
            more=[*_forms(ours, view, offers)],
            marks=list(self.reach(view, side, unit)),
        )

    def ready(self, view: State, side: str) -> list[str]:
        return [unit.name for unit in view.in_play(side) if _deeds_left(unit, view)]

    def reach(self, view: State, side: str, unit: str) -> Iterator[s.Shape]:
        ours = view[unit]
        if movement.can_move(ours):
            yield s.Region((tuple(_limits(ours, view)),), "reach")
        for weapon in fighting.weapons_ready(ours, view):
            far = fighting.reach(weapon, view) + ours.radius
            yield s.Line(tuple(ours.at.moved(way, far) for way in (*_AROUND, 0)), "arc")
        if beach := _beach(ours, view):
            inland = beach.moved(ours.at.bearing_to(beach), 4 * INCH)  # This is clear of her bows.
            yield s.Spot(beach if view.water.holds(inland) else inland, 3 * INCH // 2, "choice")

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | PutAshore | None:
        """A click beyond a unit's reach moves it as near as it can get."""
        if not unit:
            return None
        ours = view[unit]
        beach = _beach(ours, view)
        if beach and at.range_to(beach) <= _NEAR * INCH and not view.water.holds(at):
            return PutAshore(unit)
        if not movement.can_move(ours):
            return None
        to = Point(round(at.x, -1), round(at.y, -1))
        if movement.obstacle(ours, to, view):
            to = _nearest(ours, at, view)
        return Move(unit, place(to)) if ours.at.range_to(to) > _STEP else None

    def cards(self, view: State) -> dict[str, UnitCard]:
        return {unit.name: list(_card(unit, view)) for unit in view.units}

    def starting_place(self, scenario: LandingScenario, at: Point) -> tuple[int, ...]:
        return tuple(round(each / INCH) for each in at)

    def placed(
        self, scenario: LandingScenario, roster: str, unit: str, at: Point
    ) -> LandingScenario:
        """A ship is kept on the water and troops ashore, since that is what tells them apart."""
        state = set_out(scenario)
        is_ship, (x, y) = state.named(unit).ship, self.starting_place(scenario, at)
        near = product(range(x - _NEAR, x + _NEAR + 1), range(y - _NEAR, y + _NEAR + 1))
        for spot in sorted(near, key=lambda spot: at.range_to(point(spot))):
            if state.area.holds(point(spot)) and state.water.holds(point(spot)) == is_ship:
                units = (u.but(at=spot) if u.name == unit else u for u in scenario.units)
                return scenario.but(units=tuple(units))
        raise Refused(f"{unit} must start on the table, {'afloat' if is_ship else 'on dry land'}.")


def _deeds_left(unit: Unit, view: State) -> list[str]:
    weapons = fighting.weapons_ready(unit, view)
    deeds = {
        "move": movement.can_move(unit),
        "fire": any(fighting.targets(unit, weapon, view) for weapon in weapons),
        "land": movement.can_land(unit, view),
    }
    return [deed for deed, is_possible in deeds.items() if is_possible]


def _advance(view: State, side: str) -> Iterator[Move]:
    """Moves towards the objective. Ships keep clear of each other, so that each can be clicked."""
    ships = {unit.name: unit.at for unit in view.in_play(side) if unit.ship}

    def berth(ship: Unit) -> Point:
        near = 2 * _SEA_ROOM + max(view.house.ship_move, view.house.into_the_wind) * INCH
        others = [at for n, at in ships.items() if n != ship.name and ship.at.range_to(at) < near]

        def cost(to: Point) -> int:
            crowding = sum(max(_SEA_ROOM - to.range_to(at), 0) for at in others)
            return to.range_to(view.goal) + 10 * crowding

        return movement.best_move(ship, cost, view)

    for unit in filter(movement.can_move, view.in_play(side)):
        if not (unit.ship or view.is_at_the_objective(unit)):
            yield Move(unit.name, view.scenario.objective.name)
        elif unit.ship and not movement.can_land(unit, view) and (to := berth(unit)) != unit.at:
            ships[unit.name] = to
            yield Move(unit.name, place(to))


def _beach(unit: Unit, view: State) -> Point | None:
    return movement.beach_beside(unit.at, view) if movement.can_land(unit, view) else None


def _furthest(unit: Unit, bearing: int, view: State) -> Point:
    """The furthest that a unit may move on a bearing, before the shore or the table's edge."""
    lengths = range(movement.allowance(unit, bearing, view) - 1, 0, -_STEP)

    def is_clear(length: int) -> bool:
        return not movement.obstacle(unit, unit.at.moved(bearing, length), view)

    first = 0 if is_clear(lengths[0]) else bisect_left(lengths, True, key=is_clear)
    return unit.at.moved(bearing, lengths[first]) if lengths[first:] else unit.at


def _limits(unit: Unit, view: State) -> Iterator[Point]:
    """The edge of a unit's reach. It has a corner on each side of the wind's eye."""
    wind, close = view.scenario.wind_from, movement.CLOSE_TO_THE_WIND
    corners = {(wind + way * (close + beyond)) % 360 for way in (-1, 1) for beyond in (0, 1)}
    return (_furthest(unit, bearing, view) for bearing in sorted({*_AROUND, *corners}))


def _nearest(unit: Unit, at: Point, view: State) -> Point:
    """Where a unit can go that is nearest to a place beyond its reach."""
    to = min((unit.at, *_limits(unit, view)), key=at.range_to)
    bearing, far = unit.at.bearing_to(to), unit.at.range_to(to)
    if unit.ship and not view.water.holds(to.moved(bearing, 2 * _STEP)):
        offshore = unit.at.moved(bearing, max(far - _OFFING, 0))
        return to if movement.obstacle(unit, offshore, view) else offshore
    return to


def _verbs(unit: Unit, view: State) -> Iterator[Button]:
    if movement.can_land(unit, view):
        men = counted(movement.boatload(unit, view), "man")
        yield Button(f"Land {men}", (PutAshore(unit.name),))
    if movement.can_move(unit):
        for enemy in view.enemies(unit.side):
            gap = unit.range_to(enemy)
            to = unit.at.moved(unit.at.bearing_to(enemy.at), gap + 2 * _STEP)
            if gap and not (unit.but(at=to).range_to(enemy) or movement.obstacle(unit, to, view)):
                yield Button(
                    f"{'Board' if enemy.ship else 'Charge'} {enemy.name}",
                    (Move(unit.name, place(to)),),
                    "They fight hand to hand when you end your turn.",
                )
        if not view.is_at_the_objective(unit):
            advance = Move(unit.name, view.scenario.objective.name)
            yield Button(f"Make for {view.goal_name}", (advance,))
    for host in movement.comrades(unit, view):
        yield Button(f"Join {host.name}", (Join(unit.name, host.name),))


def _forms(unit: Unit, view: State, offers: Sequence[Offer]) -> Iterator[Choice]:
    for offer in offers:
        if isinstance(offer.order, Move):
            yield offer.but(label="Move towards", text="It goes as near as it can in one move.")
        elif isinstance(offer.order, PutAshore) and movement.boatload(unit, view) > 1:
            yield offer.but(label="Land some men")


def _card(unit: Unit, view: State) -> Iterator[tuple[str, str]]:
    yield side_title(unit.side), capitalised(unit.sort)
    if unit.why_out:
        yield "Fate", f"She {unit.why_out}"
        return
    yield "Men", f"{unit.men:,}"
    if unit.cannon:
        yield "Cannon", str(unit.cannon)
    if unit.ship:
        yield "Holes", f"{unit.holes} of {view.house.holes_to_sink}"
    ranges = (
        f"{fighting.weapon_name(each, view)} {inches(fighting.reach(each, view))}″"
        for each in fighting.weapons_ready(unit, view)
    )
    yield "Can fire", ", ".join(ranges) or "nothing more this turn"
    if view.is_at_the_objective(unit):
        yield "Is at", view.goal_name
