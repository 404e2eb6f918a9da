"""The war for someone who plays with a mouse: what is asked, what glows, and what a click means."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import dist

from decklog.domain.boards.open_table import Point
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Button, Choice, MapInput, Prompt, UnitCard
from decklog.domain.scene import Shape, Spot
from decklog.domain.system import Offer, Order
from decklog.domain.systems.war.board import board_of, route_line
from decklog.domain.systems.war.display import battle_prompts, government, unit_cards
from decklog.domain.systems.war.display.map import within
from decklog.domain.systems.war.model import Phase, State
from decklog.domain.systems.war.order import free_forces, is_legal
from decklog.domain.systems.war.records import Force, Stance, Whereabouts
from decklog.domain.systems.war.rules import building, cards, forces, marching, menus, turns
from decklog.domain.systems.war.rules.additions import Add
from decklog.domain.systems.war.rules.couriers import courier_hours
from decklog.domain.systems.war.scenario import WarScenario

_STANCES = {
    Stance.FIGHT: "Be ready to fight",
    Stance.AVOID: "Avoid battle",
    Stance.INSIDE: "Keep inside the walls",
    Stance.STORM: "Storm the walls",
}
_FIRST = (forces.Split, forces.Merge, forces.Embark, building.Repair)
"""The orders for a force that are in plain sight whenever they apply."""
_MOST_BUTTONS = 3
"""With more forces than this to join or to board, they are chosen from a menu."""


class WarMapInput(MapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        """An event or a battle that waits for the side comes before its marches."""
        usual = government.with_menus(_orders_prompt(view, side, offers), view, side, offers)
        choice = next((o for o in offers if isinstance(o.order, cards.Choose)), None)
        return battle_prompts.over(usual, view, side, may_lead=not choice)

    def idle_prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        if side in view.now.dormant:
            text = f"{view.title(side)} has not yet entered the war."
            return Prompt(text, notes=government.ledgers(view))
        if side in view.now.beaten:
            return Prompt(f"{view.title(side)} is out of the war.")
        if not offers:
            return Prompt(notes=government.ledgers(view))
        choices = [offer for offer in offers if isinstance(offer.order, cards.Choose)]
        usual = government.with_menus(Prompt(others=choices), view, side, offers)
        return battle_prompts.over(usual, view, side, may_lead=side != UMPIRE)

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        force, first, rest = view.realms[side].forces[unit], list[Choice](), list[Choice]()
        for offer in offers:
            is_first = isinstance(offer.order, (*_FIRST, marching.Halt, marching.TakeStance))
            (first if is_first else rest).extend(_verbs(force, offer))
        landings = (forces.Land(cargo.name) for cargo in view.cargo(force))
        ashore = [Button(f"Land {o.force}", (o,)) for o in landings if is_legal(o, view, side)]
        if not any(isinstance(offer.order, marching.March) for offer in offers):
            return Prompt(others=(*ashore, *first), more=rest)
        text = f"Click where {unit} is to go: gold is in reach this turn."
        if not (spots := [*self.reach(view, side, unit)]):
            text = f"Click where {unit} is to go, which will take more than a turn."
        marks = (*_courses(view, [force]), *spots)
        return Prompt(text, others=(*ashore, *first), more=rest, marks=marks)

    def ready(self, view: State, side: str) -> Iterable[str]:
        """The forces that could march, and have nothing to do."""
        if view.now.phase is not Phase.ORDERS or view.realms[side].books.choices:
            return ()
        idle = (force for force in free_forces(view, side) if _is_idle(force))
        return (force.name for force in idle if view.rates(force))

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        force = view.realms[side].forces[unit]
        hours = 24 * view.calendar.turn_days - courier_hours(view, side, force.where)
        places = within(view, force, hours)
        return _spots(view, sorted(places.keys() - {force.where.place}))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        if not (force := view.realms[side].forces.get(unit)):
            place = _nearest(view.scenario, _places_to_choose(view, side), at)
            return cards.Choose(place) if place else None
        if view.now.phase is not Phase.ORDERS:
            return None
        place = _nearest(view.scenario, menus.destinations(view, force), at)
        place = place or _nearest(view.scenario, view.atlas.places, at)
        return _march(view, force, place) if place else None

    def pointed_at(self, view: State, side: str, unit: str, other: str) -> Order | None:
        """A force marches to the other's place, or follows it along a link."""
        if not (force := view.realms[side].forces.get(unit)):
            among, clicked = cards.Choose.among(view, side), view.realms[side].forces.get(other)
            meant = (other, clicked.where.place, clicked.commander) if clicked else ()
            return next((cards.Choose(name) for name in meant if name in among), None)
        reports = (each for each in view.reports() if f"{each.side} {each.name}" == other)
        found = view.realms[side].forces.get(other) or next(reports, None)
        if not found or view.now.phase is not Phase.ORDERS:
            return None
        if found.where.point == force.where.point:
            return None
        if found.where.toward and other in marching.Follow.in_sight(view, side):
            return marching.Follow(unit, other)
        return _march(view, force, found.where.toward or found.where.at)

    def pointed_in_form(self, view: State, side: str, order: Order, at: Point) -> Order | None:
        return order.put_at(view, at) if isinstance(order, Add) and order.places else None

    def cards(self, view: State) -> Mapping[str, UnitCard]:
        return unit_cards.cards(view)

    def movable(self, scenario: WarScenario, roster: str, seat: str) -> Iterable[str]:
        """The map knows a force only by its name, so one that shares its name stays put."""
        uses = Counter(force.name for force in scenario.forces)
        present = (f for f in scenario.forces if uses[f.name] == 1 and not (f.arrives or f.aboard))
        return (force.name for force in present if seat in (force.side, UMPIRE))

    def placed(self, scenario: WarScenario, roster: str, unit: str, at: Point) -> WarScenario:
        """A force starts at the nearest place that it could leave, and that is no other side's."""
        view, moved = State(scenario), next((f for f in scenario.forces if f.name == unit), None)
        if moved is None:
            return scenario
        types = tuple(sorted({each.type for each in moved.units}))
        ways = view.ways(Force(moved.side, unit, 0, Whereabouts(moved.at), moves_as=types))
        points = board_of(scenario).points
        own = (place.name for place in scenario.places if place.owner in ("", moved.side))
        nearest = sorted(own, key=lambda place: at.range_to(points[place]))
        place = next(filter(ways.neighbours, nearest), moved.at)
        return scenario.but(
            forces=tuple(
                f.but(at=place) if f.side == moved.side and unit in (f.name, f.aboard) else f
                for f in scenario.forces
            )
        )


def _orders_prompt(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    by_kind = {type(offer.order): offer for offer in offers}
    if choice := by_kind.get(cards.Choose):
        places = _places_to_choose(view, side)
        text = f"{choice.label}{': click one of the gold places' if places else ''}."
        return Prompt(text, choice.but(label="Choose"), marks=[*_spots(view, places)])
    if turns.Begin in by_kind:
        return Prompt("Throw for the turn’s events.", Button("Begin the turn", (turns.Begin(),)))
    if turns.Done not in by_kind:
        return Prompt()
    text = "Finish your orders, or click a force to change its own."
    if any(map(_is_idle, free_forces(view, side))):
        text = "Click a force, and then where it is to go."
    elif not next(free_forces(view, side), None):
        text = "You have no force to give orders to."
    done = Button("Finish orders", (turns.Done(),), turns.Done.help())
    return Prompt(text, done, marks=[*_courses(view, free_forces(view, side))])


def _courses(view: State, among: Iterable[Force]) -> Iterator[Shape]:
    """The marches that couriers are still carrying. The map itself has only those under way."""
    for force in among:
        if force.despatch and (sent := marching.with_task(view, force, force.despatch.task)).route:
            yield route_line(view, sent, "course")


def _is_idle(force: Force) -> bool:
    task = marching.latest_task(force)
    is_at_the_walls = task.stance in (Stance.INSIDE, Stance.STORM)
    return not (task.stops or task.follows or task.repairs or is_at_the_walls)


def _verbs(force: Force, offer: Offer) -> Iterable[Choice]:
    """An offer's buttons. There is none for an order that would change nothing."""
    task, choices = marching.latest_task(force), offer.choices
    match order := offer.order:
        case marching.Halt():
            return [offer] if task.stops or task.follows else []
        case building.Repair():
            return [] if task.repairs else [offer]
        case marching.TakeStance():
            stances = (stance for stance in choices["to"] if stance is not task.stance)
            return [Button(_STANCES[to], (order.but(to=to),)) for to in stances]
        case forces.Merge() if len(choices["into"]) <= _MOST_BUTTONS:
            return [Button(f"Join {n}", (order.but(into=n),), offer.text) for n in choices["into"]]
        case forces.Embark() if len(choices["on"]) <= _MOST_BUTTONS:
            return [Button(f"Board {n}", (order.but(on=n),), offer.text) for n in choices["on"]]
    return [offer]


def _march(view: State, force: Force, place: str) -> Order:
    """If the only way is through a neutral, it is an invasion, which a screen asks about first."""
    if place == force.where.place:
        return marching.Halt(force.name)
    has_a_way = marching.route_for(view, force, (place,), invades=False)
    invades = not has_a_way and marching.route_for(view, force, (place,), invades=True)
    return marching.March(force.name, place, invade=bool(invades))


def _nearest(scenario: WarScenario, places: Iterable[str], at: Point) -> str:
    """The nearest of these places to a click, if it is near enough to have been meant."""
    board = board_of(scenario)
    most = max(board.size) if board.areas and not scenario.grid else board.spacing * 3 // 4
    points = board.points
    nearest = min(places, key=lambda place: dist(points[place], at), default="")
    return nearest if nearest and dist(points[nearest], at) <= most else ""


def _places_to_choose(view: State, side: str) -> list[str]:
    return [name for name, target in cards.Choose.among(view, side).items() if target.place]


def _spots(view: State, places: Iterable[str]) -> Iterator[Spot]:
    board = board_of(view.scenario)
    radius = min(board.size.x // 60, board.spacing // 3)
    return (Spot(board.points[place], radius, "choice") for place in places)
