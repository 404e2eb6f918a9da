"""An action on the table: the steps of each move, and how the action ends."""

from enum import StrEnum

from decklog.domain import kit
from decklog.domain.errors import Refused
from decklog.domain.printouts import NumberedList, house
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.convoy.model import ConvoyTable, Damage, Phase, Ship, State, side_name
from decklog.domain.systems.convoy.rules import clocks, gunnery, raids, victory, voyage
from decklog.domain.systems.convoy.rules.enemy import bearing_in_words
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Type
from decklog.domain.words import counted

ACTION = Rule(
    "Each move of an action",
    id="convoy.action",
    house="The enemy may always break off, and the convoy when nothing can reach or catch it.",
)
EACH_MOVE = (
    (Phase.MOVEMENT, AXIS),
    (Phase.MOVEMENT, ALLIES),
    (Phase.FIRE, AXIS),
    (Phase.FIRE, ALLIES),
)


class Ending(StrEnum):
    ENEMY_GONE = "enemy-gone"
    CONVOY_GONE = "convoy-gone"
    ENEMY_BROKE_OFF = "enemy-broke-off"
    CONVOY_BROKE_OFF = "convoy-broke-off"
    TIME = "time"
    ELSEWHERE = "elsewhere"
    REPORTED = "reported"


def begin(side: str, table: ConvoyTable) -> None:
    state = table.state
    if state.scenario.wolf_packs and all(s.type is Type.U_BOAT for s in state.units_of(AXIS)):
        table.declare(PhaseBegun(0, Phase.ELSEWHERE, ALLIES))
    else:
        _play_from(1, 0, table)


def next_phase(side: str, table: ConvoyTable) -> None:
    action = table.state.fight
    _play_from(action.move, EACH_MOVE.index((action.phase, side)) + 1, table)


def _play_from(move: int, step: int, table: ConvoyTable) -> None:
    """Goes on to the next phase in which a side has something to decide, or to the end."""
    while True:
        for phase, side in EACH_MOVE[step:]:
            if _has_a_decision(side, phase, table.state):
                table.declare(PhaseBegun(move, phase, side))
                return
        if table.state.fight.move != move:
            table.declare(PhaseBegun(move, *EACH_MOVE[-1]))
        gunnery.exchange_fire(table)
        with table.thrown_by(AXIS):
            raids.attack_with_boats(table)
            raids.attack_with_aircraft(table)
        clocks.end_of_move(move, table)
        if why := _ending(table.state):
            end(why, move + 1, table)
            return
        move, step = move + 1, 0


def _has_a_decision(side: str, phase: Phase, state: State) -> bool:
    ships = state.on_table(side)
    if phase is Phase.MOVEMENT:
        return any(ship.best_pace for ship in ships)
    return any(gunnery.gun_targets(s, state) or gunnery.torpedo_targets(s, state) for s in ships)


def _ending(state: State) -> Ending | None:
    if not state.in_play(AXIS):
        return Ending.ENEMY_GONE
    if not state.in_play(ALLIES):
        return Ending.CONVOY_GONE
    return Ending.TIME if state.fight.move >= state.scenario.house.moves else None


def end(why: Ending, next_clock: int, table: ConvoyTable) -> None:
    """`next_clock` is the first move whose clocks have yet to run."""
    clocks.play_out(next_clock, table)
    victory.score_the_disabled(table)
    table.declare(ActionEnded(why))
    voyage.steam_on(table)


def pursuer(state: State) -> Ship | None:
    """A raider that the convoy cannot get away from, if there is one."""

    def threatens(raider: Ship) -> bool:
        if not raider.type.is_surface_ship:
            return True
        reach = state.gun_range(raider) if raider.turrets_left else 0
        reach = max(reach, gunnery.TORPEDO_RANGE if raider.has_tubes else 0)
        near = any(raider.range_to(ship) <= reach for ship in state.on_table(ALLIES))
        return reach > 0 and (near or raider.best_pace > state.convoy_pace())

    return next(filter(threatens, state.in_play(AXIS)), None)


def situation(view: State) -> str:
    if view.winner:
        return "The campaign is over."
    fleet = counted(len(view.merchants()), "merchantman")
    if view.voyage is None:
        return f"The convoy is in port, with {fleet}."
    if view.action is None:
        route = view.voyage.route
        where = f"is in {route[-1]}" if route else f"has sailed by the {view.voyage.track} track"
        return f"The convoy {where}, with {fleet}."
    action = view.action
    if action.phase in (Phase.CONTACT, Phase.ELSEWHERE):
        return f"Contact with {action.enemy}, {bearing_in_words(action.bearing)}."
    if action.phase is Phase.OWN_TABLE:
        return f"The action with {action.enemy} is being fought on the player's own table."
    doing = "to move" if action.phase is Phase.MOVEMENT else "to fire"
    moves = view.scenario.house.moves
    return (
        f"Move {action.move} of {moves} against {action.enemy}: {side_name(action.side)} {doing}."
    )


class Fight(kit.GameOrder, tag="fight"):
    """Play the action move by move."""

    ends_step = True
    wording = "fight move by move"


class HandOver(kit.GameOrder, tag="hand-over"):
    """Let the automaton play your side for the rest of this action."""

    wording = "hand over to the automaton"

    def warning(self, view: State, side: str) -> str:
        if view.fight.phase is Phase.CONTACT:
            return ""
        return "Let the automaton play the rest of this action? You cannot take over again."

    def check(self, view: State, side: str) -> None:
        if side in view.fight.handed_over:
            raise Refused("The automaton already has this side.")

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        table.declare(HandedOver(side))


class BreakOff(kit.GameOrder, tag="break-off"):
    """End the action by leaving it."""

    def warning(self, view: State, side: str) -> str:
        return "Break off, and end this action?"

    def check(self, view: State, side: str) -> None:
        if side == ALLIES and (raider := pursuer(view)):
            raise Refused(f"The convoy cannot break off while {raider.name} can reach it.")

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        why = Ending.ENEMY_BROKE_OFF if side == AXIS else Ending.CONVOY_BROKE_OFF
        end(why, table.state.fight.move, table)


class HandedOver(kit.GameFact, tag="convoy.handed-over"):
    side: str

    def apply(self, state: State) -> State:
        return state.with_action(handed_over=(*state.fight.handed_over, self.side))

    def tell(self, before: State) -> str:
        return f"The automaton takes over for {side_name(self.side)}."


class PhaseBegun(kit.GameFact, tag="convoy.phase-begun"):
    move: int
    phase: Phase
    side: str

    def apply(self, state: State) -> State:
        if self.move != state.fight.move:
            state = state.with_action(steered=(), aims=())
        return state.with_action(move=self.move, phase=self.phase, side=self.side)

    def tell(self, before: State) -> Telling:
        if self.phase is Phase.OWN_TABLE:
            return Telling("The action goes to the player's own table.")
        if self.phase is Phase.ELSEWHERE:
            return Telling("The action goes to the grid.")
        return Telling(f"Move {self.move}: {self.phase} for {side_name(self.side)}.")


class ActionEnded(kit.GameFact, tag="convoy.action-ended"):
    why: Ending

    def apply(self, state: State) -> State:
        raiders, tally, at_sea = state.units_of(AXIS), state.tally, state.at_sea
        scored = (*tally.raiders_scored, *(ship.name for ship in raiders if ship.scored))
        hurt = (*at_sea.raiders_hurt, *(ship.name for ship in raiders if ship.damage != Damage()))
        return state.but(
            ships={ship.name: _off_the_table(ship) for ship in state.units_of(ALLIES)},
            action=None,
            tally=tally.but(raiders_scored=scored),
            voyage=at_sea.but(raiders_hurt=hurt),
        )

    def tell(self, before: State) -> Telling:
        return Telling(_ENDINGS[self.why], Weight.NEWS, closes=True)


_ENDINGS = {
    Ending.ENEMY_GONE: "The action is over: the enemy has gone.",
    Ending.CONVOY_GONE: "The action is over: no ship of the convoy is left within reach.",
    Ending.ENEMY_BROKE_OFF: "The enemy breaks off the action.",
    Ending.CONVOY_BROKE_OFF: "The convoy breaks off the action.",
    Ending.TIME: "The action has run its course, and the convoy steams on.",
    Ending.ELSEWHERE: "The convoy leaves the wolf pack astern.",
    Ending.REPORTED: "The action, fought on the player's own table, is over.",
}


def _off_the_table(ship: Ship) -> Ship:
    return ship.but(
        at=None, wake=None, heading=0, turning=0, pace=0, salvos_fired=(), withdrawn=False
    )


@kit.printed_with(ACTION)
def _steps(view: State) -> kit.Passages:
    moves = counted(view.scenario.house.moves, "move")
    yield house(f"Play until a side is gone or breaks off, or for {moves}:")
    yield NumberedList(
        (
            "The enemy moves, then the convoy.",
            "Both declare their fire, which is simultaneous.",
            "U-boats attack, then aircraft.",
            "Draw for fires, and run down the counts.",
        )
    )
