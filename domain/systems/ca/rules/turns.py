"""The player-turn: gunnery, torpedoes, movement, speed, damage control, and the submarine."""

from collections.abc import Iterator
from itertools import takewhile

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.errors import Refused
from decklog.domain.printouts import NumberedList
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.ca.model import Berth, Phase, SeaTable, State, Turn
from decklog.domain.systems.ca.rules import (
    auxiliaries,
    combat,
    gunnery,
    movement,
    night,
    torpedoes,
    victory,
)
from decklog.domain.systems.ca.scenario import IJN, SIDES, USN, enemy_of
from decklog.domain.words import listed

_PHASES = (Phase.PT_BOAT, Phase.GUNNERY, Phase.TORPEDOES, Phase.MOVEMENT, Phase.SPEED)

PLAYER_TURN = Rule("The player-turn", id="ca.turn", parent="The order of the first four steps.")


class Done(kit.GameOrder, tag="done"):
    """End this phase. Declared fire is thrown for, and ships that have not moved go straight on."""

    ends_step = True

    def check(self, view: State, side: str) -> None:
        if view.turn.phase is Phase.PLOT and side not in view.plots:
            raise Refused("First plot your submarine.")


def opening(state: State) -> "PhaseBegun":
    first = state.scenario.first
    if state.scenario.submarines:
        return PhaseBegun(0, first, Phase.PLOT)
    return _first_phase(state.scenario.start.turn, first, state)


def after_plotting(side: str, table: SeaTable) -> None:
    if side == table.state.scenario.first:
        table.declare(PhaseBegun(0, enemy_of(side), Phase.PLOT))
    else:
        table.declare(_first_phase(table.state.scenario.start.turn, enemy_of(side), table.state))


def after_gunnery(side: str, table: SeaTable) -> None:
    gunnery.resolve(table)
    next_phase(side, table)


def after_moving(side: str, table: SeaTable) -> None:
    movement.finish(side, table)
    _look_out(table)
    next_phase(side, table)


def _look_out(table: SeaTable) -> None:
    if table.state.scenario.night:
        for looking in SIDES:
            table.declare(night.sighting(looking, table.state), lane=looking)


def next_phase(side: str, table: SeaTable) -> None:
    """Goes on with the same player-turn, which is the IJN's when the USN has sent its PT boat."""
    if victory.end_if_swept(table):
        return
    state, turn = table.state, table.state.turn
    phase = next(later_phases(state))
    table.declare(PhaseBegun(turn.number, turn.side, phase))
    if phase is Phase.MOVEMENT and turn.startled and state.in_play(USN):
        auxiliaries.evade(table)


def later_phases(state: State) -> Iterator[Phase]:
    """The phases that are still to come in this player-turn, as things stand."""
    turn = state.turn
    later = _PHASES[_PHASES.index(turn.phase) + 1 :]
    return (phase for phase in later if _is_needed(phase, turn.number, turn.side, state))


def end_player_turn(side: str, table: SeaTable) -> None:
    combat.control_damage(side, table)
    with table.thrown_by(enemy_of(side)):
        auxiliaries.submarine(enemy_of(side), table)
    state = table.state
    number = state.turn.number if side == state.scenario.first else state.turn.number + 1
    if number > state.scenario.turns:
        victory.end(table)
    elif not victory.end_if_swept(table):
        _bring_on(number, enemy_of(side), table)
        table.declare(_first_phase(number, enemy_of(side), table.state))


def _bring_on(number: int, side: str, table: SeaTable) -> None:
    """House: the ships that are due come on at the edge, as their own player-turn begins."""
    state = table.state
    due = [ship for ship in state.in_action(side) if 0 < ship.arrives <= number]
    if not due:
        return
    taken = {berth.at for name, berth in state.berths.items() if state[name].present}
    berths = []
    for berth in (state.berths[ship.name] for ship in due):
        if pose := state.scenario.sea.entry(berth.pose, taken):
            taken.add(pose.at)
            berths.append(berth.but(at=pose.at, facing=pose.facing))
    if berths:
        table.declare(CameOn(tuple(berths)), lane=night.lane_for(side, state))
        table.declare(Arrived(tuple(berth.ship for berth in berths), number))
        _look_out(table)


def _first_phase(number: int, side: str, state: State) -> "PhaseBegun":
    state = state.then(wrecks=(), startled="")
    return PhaseBegun(number, side, next(p for p in _PHASES if _is_needed(p, number, side, state)))


def _is_needed(phase: Phase, number: int, side: str, state: State) -> bool:
    """A phase with nothing to do is passed over, unless that would tell what a side can see."""
    dark, fleet = state.scenario.night, state.in_play(side)
    match phase:
        case Phase.PT_BOAT:
            return side == IJN and auxiliaries.pt_boat_is_ready(state) and bool(state.in_play(USN))
        case Phase.GUNNERY:
            return dark or any(gunnery.targets(ship, state) for ship in fleet)
        case Phase.TORPEDOES:
            state = state.then(number=number)
            armed = (ship for ship in fleet if torpedoes.loaded(ship, number))
            return any(dark or torpedoes.targets(ship, state) for ship in armed)
    return True


def situation(view: State) -> str:
    turn, side = view.turn, view.turn.side.upper()
    if view.outcome:
        return f"The action ended in turn {turn.number}."
    if turn.phase is Phase.PLOT:
        return f"The {side} is to plot its submarine."
    doing = f"the {side} {turn.phase} phase"
    if turn.phase is Phase.PT_BOAT:
        doing = "before the IJN fires, the USN may send its PT boat"
    when = f"Turn {turn.number} of {view.scenario.turns}"
    return f"{when}, night: {doing}." if view.scenario.night else f"{when}: {doing}."


def running_clocks(view: State) -> Iterator[str]:
    for ship in (ship for ship in view.every_unit() if ship.present):
        yield from (f"{ship.name}: {freak.name}, for her next turn." for freak in ship.freaks)
        for tubes in ship.tubes:
            if tubes.loads and tubes.ready > view.turn.number:
                beam = f" to {tubes.beam}" if tubes.beam else ""
                yield f"{ship.name} reloads{beam} by turn {tubes.ready}."
    for ship in view.every_unit():
        if 0 < ship.arrives <= view.scenario.turns:
            yield f"{ship.name} arrives in turn {ship.arrives}."
    for plot in view.plots.values():
        # She attacks as her enemy's player-turn ends, which may be halfway through the game-turn.
        has_had_her_chance = view.turn.side == plot.side != view.scenario.first
        if plot.turn >= view.turn.number + has_had_her_chance and not plot.fired:
            yield f"The {plot.side.upper()} submarine is due in turn {plot.turn}."


class CameOn(kit.GameFact, tag="ca.came-on"):
    """Where some late ships come on to the map. At night only their own side knows."""

    berths: tuple[Berth, ...]

    def apply(self, state: State) -> State:
        return state.with_berths(*self.berths)

    def tell(self, before: State) -> str:
        return f"At the edge of the map: {night.places_in_words(self.berths)}."


class Arrived(kit.GameFact, tag="ca.arrived"):
    ships: tuple[str, ...]
    turn: int

    def apply(self, state: State) -> State:
        return state.with_units(*(state[name].but(arrives=0) for name in self.ships))

    def tell(self, before: State) -> Telling:
        verb = "arrive" if self.ships[1:] else "arrives"
        return Telling(f"{listed(self.ships)} {verb}.", Weight.NEWS)


class PhaseBegun(kit.GameFact, tag="ca.phase-begun"):
    turn: int
    side: str
    phase: Phase

    def apply(self, state: State) -> State:
        turn = state.turn.but(phase=self.phase)
        if (self.turn, self.side) != (turn.number, turn.side):
            turn = Turn(self.turn, self.side, self.phase)
        return state.but(turn=turn, acted=(), aims=())

    def tell(self, before: State) -> Telling:
        weight = Weight.RESULT if self.turn > before.turn.number else Weight.DETAIL
        return Telling(situation(self.apply(before)), weight)


@kit.causes_of(combat.ATTACK)
def _the_launch(it: PastEvent[State]) -> Causes:
    """An attack's die is for the torpedoes that its order last fired. Gunfire has none."""
    return Causes(it.last(lambda each: each.is_a(torpedoes.TubesFired, auxiliaries.SubmarineFired)))


@kit.causes_of(combat.Attacked)
def _the_die_and_the_declarations(it: PastEvent[State]) -> Causes:
    """Gunfire also follows from each firer's last declaration in this phase."""
    attack = it.event
    assert isinstance(attack, combat.Attacked)
    if not attack.odds:
        return Causes(why="No die was thrown: the attack was too weak for the table.")
    if attack.torpedo:
        return Causes(it.throw())
    latest: dict[str, PastEvent[State]] = {}
    for each in takewhile(lambda each: not each.is_a(PhaseBegun), it.earlier()):
        if isinstance(each.event, gunnery.Aimed):
            latest.setdefault(each.event.aim.ship, each)
    return Causes(it.throw(), tuple(map(latest.get, attack.firers)))


@kit.printed_with(PLAYER_TURN)
def _steps(view: State) -> kit.Passages:
    steps = ["Gunnery.", "Torpedoes.", "Movement.", "Speed change.", "Damage control."]
    if view.scenario.submarines:
        steps.append("The enemy’s submarine, if it is due.")
    yield f"In this scenario the {view.scenario.first.upper()} plays first."
    yield NumberedList(steps)
