"""The turn as it is played with a mouse: what each phase asks, and what a click means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from decklog.domain.boards.hex_grid import FACINGS, Hex
from decklog.domain.boards.hex_sea import OFF
from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.kit import names
from decklog.domain.kit.hex_chart import HexChart, HexMapInput
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Button, Choice, Prompt, UnitCard
from decklog.domain.offers import Offer, Order
from decklog.domain.scene import Spot
from decklog.domain.systems.ca.display import sheets
from decklog.domain.systems.ca.display.map import range_marks, submarine_name
from decklog.domain.systems.ca.model import Aim, Phase, Ship, State
from decklog.domain.systems.ca.rules import auxiliaries, gunnery, movement, torpedoes, turns
from decklog.domain.systems.ca.rules.movement import ChangeSpeed, Move
from decklog.domain.systems.ca.scenario import CaScenario

_DONE = turns.Done()


class CaMapInput(HexMapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        if side == UMPIRE:
            return Prompt(more=offers)
        own = [offer for offer in offers if offer.order != _DONE]
        return _PROMPTS[view.turn.phase](view, side, own)

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        ship = view[unit]
        match view.turn.phase:
            case Phase.GUNNERY:
                return _her_guns(ship, view, offers[0])
            case Phase.TORPEDOES:
                tubes, chart = view.profile(ship).torpedoes, HexChart(view.scenario.sea)
                marks = tuple(range_marks(view.berths[unit], tubes, chart))
                return Prompt(f"Click the ship that {unit} is to torpedo.", marks=marks)
            case Phase.MOVEMENT:
                return _her_move(ship, view, offers[0])
        return _her_speed(ship, view)

    def ready(self, view: State, side: str) -> Iterable[str]:
        match view.turn.phase:
            case Phase.GUNNERY:
                return [ship.name for ship in _undeclared(side, view) if _best_fire(ship, view)]
            case Phase.TORPEDOES:
                return [ship.name for ship in view.in_play(side) if torpedoes.targets(ship, view)]
            case Phase.MOVEMENT:
                return names(movement.yet_to_act(side, view))
            case Phase.SPEED:
                return [s.name for s in movement.yet_to_act(side, view) if movement.speeds(s, view)]
        return ()

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        chart = HexChart(view.scenario.sea)
        if view.turn.phase is Phase.PLOT:
            return _plot_in(_nearest(view.scenario.sea.water, at, chart), side, view)
        if view.turn.phase is not Phase.MOVEMENT:
            return None
        if not unit:
            return _steer_for(at, side, view)
        helm = movement.Helm(view[unit], view)
        ends = {pose.at for pose in helm.ends() if helm.steps}
        there = _nearest(ends, at, chart) if ends else None
        is_near = there and there.range_to(Hex.named(chart.name_at(at))) <= 1
        return Move(unit, str(there)) if is_near else None

    def pointed_at(self, view: State, side: str, unit: str, other: str) -> Order | None:
        if view.turn.phase is Phase.PT_BOAT and other in _destroyers_in_sight(side, view):
            return auxiliaries.PtBoat(other)
        return None

    def cards(self, view: State) -> Mapping[str, UnitCard]:
        cards = {ship.name: sheets.unit_card(ship, view) for ship in view.every_unit()}
        for side, plot in view.plots.items():
            where = (f"{side.upper()} submarine", f"in {plot.at}, for turn {plot.turn}")
            cards[submarine_name(plot)] = [*cards.get(submarine_name(plot), ()), where]
        return cards

    def before_play(self, view: State) -> State:
        """No enemy is shown as sighted, or a side could scout by trying places for its ships."""
        contacts = {name: berth for name, berth in view.contacts.items() if name in view.berths}
        return view.but(contacts=contacts, last_seen={})

    def placed(self, scenario: CaScenario, roster: str, unit: str, at: Point) -> CaScenario:
        """She takes the nearest free water, since a refusal would name a hidden ship there."""
        taken = {Hex.named(ship.at) for ship in scenario.ships if ship.name != unit}
        chart = HexChart(scenario.sea)
        there = str(_nearest(scenario.sea.water - taken, at, chart))
        ships = (ship.but(at=there) if ship.name == unit else ship for ship in scenario.ships)
        return scenario.but(ships=tuple(ships))


def _nearest(hexes: Iterable[Hex], point: Point, chart: HexChart) -> Hex:
    return min(hexes, key=lambda at: (point.range_to(chart.centre(at)), at))


def _finish(label: str, help: str = "", phases: int = 1) -> Button:
    """A button that ends this phase, or this and the next so many."""
    return Button(label, (_DONE,) * phases, help)


def _rest_of_turn(label: str, view: State) -> Button:
    help = "Ships that have not moved go straight on, and all keep their speed."
    return _finish(label, help, 1 + len(list(turns.later_phases(view))))


# The submarine and the PT boat


def _plotting(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    if not (plot := view.plots.get(side)):
        return Prompt("Click the hex where your submarine is to lie in wait.", more=offers)
    again = (o.but(order=_plot_in(plot.at, side, view), label="Change the plot") for o in offers)
    return Prompt(
        f"Your submarine fires from {plot.at} in turn {plot.turn}, unless you click elsewhere.",
        _finish("Finish plotting"),
        tuple(again),
        marks=[HexChart(view.scenario.sea).ring(plot.at, auxiliaries.RANGE)],
    )


def _plot_in(at: Hex, side: str, view: State) -> Order:
    plot = view.plots.get(side)
    return auxiliaries.PlotSubmarine(
        str(at), plot.turn if plot else auxiliaries.earliest_turn(view)
    )


def _destroyers_in_sight(side: str, view: State) -> list[str]:
    return [name for name in view.in_sight(side) if auxiliaries.is_destroyer(view[name], view)]


def _pt_boat(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    if not (prey := _destroyers_in_sight(side, view)):
        return Prompt("Your PT boat has no destroyer in sight to attack.", _finish("Continue"))
    chart, berths = HexChart(view.scenario.sea), view.in_sight(side)
    return Prompt(
        "Click a ringed destroyer to send your one PT boat at her.",
        _finish("Keep it for later"),
        offers,
        marks=[Spot(chart.centre(berths[name].at), 56, "choice") for name in prey],
    )


# Guns and torpedoes


def _undeclared(side: str, view: State) -> list[Ship]:
    declared = {aim.ship for aim in view.aims}
    return [ship for ship in view.in_play(side) if ship.name not in declared]


def _best_fire(ship: Ship, view: State) -> gunnery.Fire | None:
    """Her fire at the enemy on whom she is strongest, and of those the nearest."""
    at = view.berths[ship.name].at
    ranked = sorted(
        gunnery.targets(ship, view),
        key=lambda enemy: (-gunnery.strength(ship, enemy.at, view), at.range_to(enemy.at)),
    )
    legal = (b for b in ranked if not gunnery.objection_to_aim(Aim(ship.name, (b.ship,)), view))
    return next((gunnery.Fire(ship.name, enemy.ship) for enemy in legal), None)


def _fire_at_will(side: str, view: State) -> Iterator[Order]:
    for ship in _undeclared(side, view):
        if fire := _best_fire(ship, view):
            view = gunnery.Aimed(Aim(fire.ship, fire.targets)).apply(view)
            yield fire


def _may_torpedo(side: str, view: State) -> bool:
    """Whether loaded tubes have an enemy in range. Gunfire may yet clear a line that is blocked."""
    return any(
        view.berths[ship.name].at.range_to(enemy.at) <= view.profile(ship).torpedoes.extended
        for ship in view.in_play(side)
        if torpedoes.loaded(ship, view.turn.number)
        for enemy in view.in_sight(side).values()
    )


def _gunnery(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    has_torpedo_phase = Phase.TORPEDOES in turns.later_phases(view)
    if view.aims:
        is_idle = has_torpedo_phase and not _may_torpedo(side, view)
    else:
        is_idle = has_torpedo_phase and not any(
            torpedoes.targets(s, view) for s in view.in_play(side)
        )
    phases, rest = 2 if is_idle else 1, tuple(_fire_at_will(side, view))
    aim = Button("Aim the rest" if view.aims else "Aim them all", rest, "Each takes her best shot.")
    others, text = [aim] if rest else [], "Click a ship, and then her target."
    if view.aims:
        fire = _finish("Open fire", "Throw for all the fire that has been declared.", phases)
        return Prompt(text if rest else "Every ship that can fire has a target.", fire, others)
    if rest:
        return Prompt(text, aim, [_finish("Hold all fire", phases=phases)])
    if has_torpedo_phase and not is_idle:
        return Prompt("Your guns have no target.", _finish("Go on to torpedoes"))
    return _no_target("Nothing to fire at", view, phases)


def _no_target(why: str, view: State, phases: int = 1) -> Prompt:
    move = _finish("Move ships", phases=phases)
    return Prompt(
        f"{why}: move your ships, or steam on to end the turn.",
        move,
        [_rest_of_turn("Steam on", view)],
    )


def _torpedoes(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    if not any(torpedoes.targets(ship, view) for ship in view.in_play(side)):
        return _no_target("Nothing to torpedo", view)
    return Prompt("To fire torpedoes, click a ship, and then her target.", _finish("Move ships"))


def _her_guns(ship: Ship, view: State, offer: Offer) -> Prompt:
    if isinstance(offer.order, gunnery.Hold):
        return Prompt(f"{ship.name} has her target, which holding fire takes back.", offer)
    others = []
    if pair := next(gunnery.splits(ship, view), None):
        others.append(offer.but(order=gunnery.Fire(ship.name, *pair), label="Split her fire"))
    guns, chart = view.profile(ship).performance, HexChart(view.scenario.sea)
    marks = tuple(range_marks(view.berths[ship.name], guns, chart))
    return Prompt(f"Click the ship that {ship.name} is to fire at.", others=others, marks=marks)


# Movement and speed


def _movement(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    end = _rest_of_turn("End turn", view)
    if not (courses := movement.steered(side, None, view)):
        return Prompt("Every ship has moved.", _finish("Finish moving"), [end])
    return Prompt(
        "Click a ship to move her, or the sea to steer them all that way.",
        _finish("Finish moving", "Ships that have not moved go straight on."),
        [end],
        offers,
        movement.course_lines(courses.values(), view),
    )


def _steer_for(at: Point, side: str, view: State) -> Order | None:
    """Steers all that have yet to move on the bearing of a point from the middle of them."""
    chart = HexChart(view.scenario.sea)
    places = [chart.centre(view.berths[s.name].at) for s in movement.yet_to_act(side, view)]
    if not places:
        return None
    bearing = Point(*(sum(axis) // len(places) for axis in zip(*places, strict=True))).bearing_to(
        at
    )
    return movement.Steer(min(FACINGS, key=lambda way: abs(turn_between(way.degrees, bearing))))


def _her_move(ship: Ship, view: State, offer: Offer) -> Prompt:
    helm, name = movement.Helm(ship, view), ship.name
    ahead = helm.berth.at.ahead(helm.berth.facing)
    leaders = [s for s in movement.yet_to_act(ship.side, view) if view.berths[s.name].at == ahead]
    if leaders and helm.speed and not helm.steps:
        text = f"{leaders[0].name} is dead ahead of {name}, so move her first."
        return Prompt(text, more=[offer.but(label="Give up her move")])
    verbs: list[Choice] = []
    for label, hexsides in (("Turn to port", -1), ("Straight on", 0), ("Turn to starboard", 1)):
        if helm.steering(facing := helm.berth.facing.turned(hexsides)):
            words = label if helm.steps or hexsides else "Stay where she is"
            verbs.append(Button(words, (Move(name, facing=facing),), f"She ends facing {facing}."))
    if helm.leaving():
        verbs.append(Button("Leave the map", (Move(name, OFF),)))
    if not (helm.steps and (ends := helm.ends())):
        return Prompt(f"{name} has nowhere to go on the map.", others=verbs, more=[offer])
    return Prompt(
        f"Click the shaded hex where {name} is to end her move.",
        others=[*verbs, offer.but(label="Choose hex and facing")],
        marks=[HexChart(view.scenario.sea).reach(pose.at for pose in ends)],
    )


def _speed(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    speeds = {ship.name: view.berths[ship.name].speed for ship in movement.yet_to_act(side, view)}
    slower = tuple(
        ChangeSpeed(name, now - 1)
        for name, now in speeds.items()
        if now - 1 in movement.speeds(view[name], view)
    )
    others: list[Choice] = [offer.but(label="All speed up") for offer in offers]
    if slower:
        others.append(Button("All slow down", slower, "Every ship that can goes one slower."))
    text = "Click a ship to change her speed for the next turn."
    return Prompt(text if others else "Every ship has her speed.", _finish("End turn"), others)


def _her_speed(ship: Ship, view: State) -> Prompt:
    now = view.berths[ship.name].speed
    buttons = [
        Button(f"{'Speed up' if to > now else 'Slow'} to {to}", (ChangeSpeed(ship.name, to),))
        for to in reversed(movement.speeds(ship, view))
    ]
    return Prompt(f"Choose a new speed for {ship.name}, who is making {now}.", others=buttons)


_PROMPTS = {
    Phase.PLOT: _plotting,
    Phase.PT_BOAT: _pt_boat,
    Phase.GUNNERY: _gunnery,
    Phase.TORPEDOES: _torpedoes,
    Phase.MOVEMENT: _movement,
    Phase.SPEED: _speed,
}
