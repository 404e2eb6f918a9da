"""How the automaton plays. It needs no chance: the same position always gets the same order.

Raiders close to a range that suits their guns, finish off the ships that they have hurt, and run
when they are hurt themselves. The convoy turns away, while its escorts go between it and the
raiders or close in to cover it against U-boats.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

from decklog.domain.boards.open_table import Point, centre_of, turn_between
from decklog.domain.system import Order
from decklog.domain.systems.convoy.model import Phase, Ship, State, Weapon, yards_at
from decklog.domain.systems.convoy.rules import action, gunnery, movement, voyage
from decklog.domain.systems.convoy.rules.raids import HUNTING_RANGE, can_hunt
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS

Cost = Callable[[Point], int]
"""How bad a place is to end the move in."""

HULL_HITS_TO_RETIRE = 3
BIG_GUN_RANGE = 12_000
EMERGENCY_TURN = 45
SCREEN_REACH = 6_000
"""How far from the middle of the convoy an escort goes to meet a raider."""


def decide(state: State, side: str) -> Order | None:
    """The next order, or None while the action is being fought somewhere else."""
    if state.voyage is None:
        starts = [f"{track} 1" for track in voyage.tracks_left(state)]
        return voyage.Sail(safest(starts, state).removesuffix(" 1"))
    if state.action is None:
        return voyage.Advance()
    match state.action.phase:
        case Phase.CONTACT:
            return action.Fight()
        case Phase.MOVEMENT:
            return _raid(state) if side == AXIS else _defend(state)
        case Phase.FIRE:
            return _lay_next(side, state) or gunnery.OpenFire()
    return None


def safest(squares: Sequence[str], state: State) -> str:
    """The square from which the fewest contacts are to be expected on the way to port."""
    import networkx  # It is slow to load, and replaying a campaign has no need of it.

    numbers, chart = state.scenario.numbers(), networkx.DiGraph(voyage.legs(state.scenario))

    def chance(square: str) -> int:
        return sum(a + b <= numbers.get(square, 0) for a in range(1, 7) for b in range(1, 7))

    def danger(square: str) -> float:
        """Each square is counted as the convoy leaves it."""
        return networkx.dijkstra_path_length(chart, square, voyage.PORT, lambda at, *_: chance(at))

    return min(squares, key=danger)


def _raid(state: State) -> Order:
    prey = [ship for ship in state.on_table(ALLIES) if not ship.is_doomed]
    if not prey or not any(_can_fight(raider) for raider in state.in_play(AXIS)):
        return action.BreakOff()
    for raider in _steerable(AXIS, state):
        if _can_fight(raider):
            return _helm(raider, _stalking(raider, prey, state), state)
        return _helm(raider, _fleeing(prey), state, may_leave=True)
    return movement.Move()


def _defend(state: State) -> Order:
    if action.pursuer(state) is None:
        return action.BreakOff()
    movers = _steerable(ALLIES, state)
    charges = [s for s in state.on_table(ALLIES) if s.is_merchant and not s.is_doomed]
    raiders = [raider for raider in state.on_table(AXIS) if not raider.is_disarmed]
    if not charges:
        return movement.Move()
    middle = centre_of([ship.position for ship in charges])
    threat = min(raiders, key=lambda raider: middle.range_to(raider.position), default=None)
    if guide := next((ship for ship in movers if ship.is_merchant), None):
        away = threat.position.bearing_to(middle) if threat else guide.heading
        turn = turn_between(guide.heading, away) // 15 * 15
        most = min(EMERGENCY_TURN, state.scenario.house.greatest_turn)
        return movement.Steer(movement.CONVOY, max(-most, min(most, turn)))
    for escort in movers:
        if threat is None and can_hunt(escort):
            cost = _covering(escort, charges, state)
        elif threat and not escort.is_disarmed:
            cost = _screening(escort, middle, threat, state)
        elif escort.heading != charges[0].heading or escort.pace != state.convoy_pace():
            cost = middle.range_to
        else:
            continue
        return _helm(escort, cost, state)
    return movement.Move()


def _steerable(side: str, state: State) -> list[Ship]:
    return [ship for ship in movement.yet_to_move(side, state) if ship.forced_turn is None]


def _can_fight(raider: Ship) -> bool:
    if not raider.type.is_surface_ship:
        return True
    armed = raider.turrets_left or (raider.has_tubes and len(raider.salvos_fired) < 2)
    return bool(armed) and raider.damage.hull < HULL_HITS_TO_RETIRE and not raider.is_doomed


def _fighting_range(ship: Ship, state: State) -> int:
    """Well inside her reach, because her target also moves."""
    if ship.has_tubes and not (ship.salvos_fired and ship.turrets_left):
        return gunnery.TORPEDO_RANGE * 2 // 3
    return min(state.gun_range(ship) * 3 // 4, BIG_GUN_RANGE)


def _stalking(raider: Ship, prey: list[Ship], state: State) -> Cost:
    """Keeps the nearest merchantman at her own range, and shuns escorts that she outranges."""
    quarry = min(prey, key=lambda ship: (not ship.is_merchant, raider.range_to(ship)))
    wanted = _fighting_range(raider, state)
    guns = ((ship.position, state.gun_range(ship)) for ship in prey if ship.turrets_left)
    dangers = [(place, reach) for place, reach in guns if reach < state.gun_range(raider)]

    def cost(at: Point) -> int:
        exposed = sum(at.range_to(place) <= reach for place, reach in dangers)
        return abs(at.range_to(quarry.position) - wanted) + 1_000 * exposed

    return cost


def _fleeing(enemies: list[Ship]) -> Cost:
    middle = centre_of([ship.position for ship in enemies])
    return lambda at: -at.range_to(middle)


def _screening(escort: Ship, middle: Point, threat: Ship, state: State) -> Cost:
    """Goes out along the raider's bearing until her guns bear, but never far from the convoy."""
    out = middle.range_to(threat.position) - _fighting_range(escort, state)
    bearing = middle.bearing_to(threat.position)
    post = middle.moved(bearing, max(0, min(out, SCREEN_REACH)))
    return post.range_to


def _covering(escort: Ship, charges: list[Ship], state: State) -> Cost:
    """Seeks the place from which she could hunt for most of the ships that have least cover."""
    placed = [s for s in state.on_table(ALLIES) if can_hunt(s) and s.name in state.fight.steered]
    need = [
        (ship.position, 12 // (1 + sum(ship.range_to(h) <= HUNTING_RANGE for h in placed)))
        for ship in charges
    ]
    return lambda at: -sum(want for ship, want in need if at.range_to(ship) <= HUNTING_RANGE)


def _helm(ship: Ship, cost: Cost, state: State, *, may_leave: bool = False) -> movement.Steer:
    """The best of a few turns and speeds that keeps her on the table and clear of other ships.

    Ties go to the gentler turn and the higher speed.
    """
    most = state.scenario.house.greatest_turn
    turns = sorted((t for t in range(-180, 180, 15) if abs(t) <= most), key=abs)
    best = int(ship.best_knots)
    speeds = [None, *(Decimal(knots) for knots in (best * 2 // 3, best // 3) if knots)]
    paces = {knots: ship.best_pace if knots is None else yards_at(knots) for knots in speeds}
    ends = {
        (turn, knots): ship.position.moved(ship.heading + turn, pace)
        for turn in turns
        for knots, pace in paces.items()
    }
    others = [s.at for s in state.ships.values() if s.at and s.in_action and s is not ship]
    area, berth = state.area, state.scenario.house.spacing // 2

    def is_crowded(at: Point) -> bool:
        return any(abs(at.x - x) < berth and abs(at.y - y) < berth for x, y in others)

    helms = [helm for helm, at in ends.items() if may_leave or area.holds(at)] or list(ends)
    helms.sort(key=lambda helm: cost(ends[helm]))
    turn, knots = next((helm for helm in helms if not is_crowded(ends[helm])), helms[0])
    return movement.Steer(ship.name, turn, knots=knots)


def _lay_next(side: str, state: State) -> Order | None:
    """The next weapon that has a target and has not been aimed."""
    laid = {(attack.firer, attack.weapon) for attack in state.fight.aims}
    coming: Counter[str] = Counter()
    for attack in state.fight.aims:
        coming[attack.target] += attack.shots
    for ship in state.on_table(side):

        def appeal(target: Ship, ship: Ship = ship) -> tuple[int, ...]:
            armed = target.working_turrets > 0
            shoots_back = armed and target.range_to(ship) <= state.gun_range(target)
            wasted = target.is_doomed or coming[target.name] >= 3 * (4 - target.damage.hull)
            return not wasted, shoots_back, target.is_merchant, target.damage.hull, target.tons

        if (ship.name, Weapon.GUNS) not in laid and (targets := gunnery.gun_targets(ship, state)):
            return gunnery.Aim(ship.name, max(targets, key=appeal).name)
        targets = [
            target
            for target in gunnery.torpedo_targets(ship, state)
            if (ship.name, gunnery.tubes_facing(ship, target)) not in laid and not target.is_doomed
        ]
        if targets:
            return gunnery.Aim(ship.name, max(targets, key=appeal).name, torpedoes=True)
    return None
