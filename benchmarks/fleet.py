"""The work that both Decklog and boardgame.io are timed on.

There are 40 ships. A move throws 2d6, and does that much damage to one of them.
`peer/fleet.js` is the same game.
"""

from collections.abc import Iterable
from pathlib import Path
from random import Random

import decklog
from decklog.domain.chance.dice import Total
from decklog.domain.chance.table import Table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.scene import Scene, Sheet
from decklog.domain.system import Offer, Order, Scenario, Score, SetUp, System, Systems, Telling

NAME, GUNNER = "fleet", "gunner"
SHIPS = 40
ENTRIES_A_MOVE = 3
VOLLEY = 67
"""So many moves write a little over 200 entries, and so pay for one snapshot."""
GUNNERY = Total("fleet.gunnery", 2, 6)


class Shoot(Scenario):
    moves: int = 10**9


class Ship(Frozen):
    name: str
    damage: int = 0


class State(Frozen):
    scenario: Shoot
    ships: tuple[Ship, ...]
    moves: int = 0


class Fire(Order, tag="fire"):
    target: int


class Damaged(Fact, tag="fleet.damaged"):
    target: int
    points: int


class Position(Fact, tag="fleet.position"):
    state: State


class Fleet(System[Shoot, State]):
    name = NAME
    version = 1
    scenario_type = Shoot
    state_type = State
    orders = (Fire,)
    facts = (Damaged, Position)

    def sides(self, scenario: Shoot) -> tuple[str, ...]:
        return (GUNNER,)

    def blank(self, scenario: Shoot) -> State:
        return State(scenario, tuple(Ship(f"Ship {n}") for n in range(SHIPS)))

    def evolve(self, state: State, fact: Damaged | Position) -> State:
        if isinstance(fact, Position):
            return fact.state
        ships = list(state.ships)
        hit = ships[fact.target]
        ships[fact.target] = hit.but(damage=hit.damage + fact.points)
        return state.but(ships=tuple(ships), moves=state.moves + 1)

    def to_move(self, view: State) -> tuple[str, ...]:
        return (GUNNER,) if view.moves < view.scenario.moves else ()

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return [Offer(Fire(0), "Fire", {"target": range(SHIPS)})]

    def check(self, view: State, side: str, order: Fire) -> Fire:
        if not 0 <= order.target < SHIPS:
            raise Refused("There is no such ship.")
        return order

    def carry_out(self, side: str, order: Fire, table: Table[State]) -> None:
        points = table.roll(GUNNERY, f"Firing on {table.state.ships[order.target].name}")
        table.declare(Damaged(order.target, points))

    def position(self, state: State) -> SetUp:
        return [(OPEN, Position(state))]

    def decide(self, view: State, side: str, random: Random) -> Fire:
        return Fire(view.moves % SHIPS)

    def chapter(self, view: State) -> str:
        return "The shoot"

    def situation(self, view: State) -> str:
        return f"{view.moves} moves have been made."

    def narrate(self, before: State, fact: Damaged | Position) -> Telling:
        if isinstance(fact, Position):
            return Telling("The ships are in place.")
        return Telling(f"{before.ships[fact.target].name} takes {fact.points} points.")

    def scene(self, view: State) -> Scene:
        return Scene(10, 10, (), ())

    def sheets(self, view: State) -> Iterable[Sheet]:
        return ()

    def score(self, view: State) -> Score:
        over, damage = not self.to_move(view), sum(ship.damage for ship in view.ships)
        return Score((), "over" if over else None, {"damage": damage, "moves": view.moves})


def _fleet() -> type[Fleet]:
    return Fleet


SYSTEMS = Systems({Fleet.name: _fleet})


def store_at(path: Path) -> decklog.Store:
    return decklog.Store(path, SYSTEMS)


def begin(store: decklog.Store, moves: int = 10**9) -> decklog.Campaign:
    """Starts a fleet campaign with fair dice."""
    scenario = Path(f"{store.path}.toml")
    scenario.write_text(f'system = "fleet"\ntitle = "Fleet"\nmoves = {moves}\n', encoding="utf-8")
    return store.new(scenario, NAME)


def volley(campaign: decklog.Campaign) -> None:
    for move in range(VOLLEY):
        campaign.order("fire", target=move % SHIPS)


def entry_after(move: int) -> int:
    """The first two entries begin the campaign, and commit to its dice."""
    return 2 + move * ENTRIES_A_MOVE
