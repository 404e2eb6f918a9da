"""A game is a system with its state, and perhaps another system's battle going on inside it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

import msgspec

from decklog.domain import overrides
from decklog.domain.battles import Engagement
from decklog.domain.chance.table import Source, Table
from decklog.domain.errors import BadField, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log import events
from decklog.domain.log.events import BattleBegun, Change, Event
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, battle_lane, seat_title
from decklog.domain.scene import Scene
from decklog.domain.schema import plain
from decklog.domain.system import AnySystem, ByHand, Offer, Order, Systems


class Game(Frozen):
    """A rule set and its state. `seats` gives the campaign's name for each of its sides."""

    system: AnySystem
    state: Any
    seats: dict[str, str]
    battle: "Game | None" = None
    is_battle: bool = False
    campaign_seats: tuple[str, ...] = ()
    """A battle's campaign has these, and each keeps its colour in the battle."""

    @classmethod
    def blank(
        cls, system: AnySystem, scenario: object, seats: Mapping[str, str] | None = None
    ) -> "Game":
        """A game before its first fact, from a scenario as the log holds it."""
        typed = msgspec.convert(scenario, system.scenario_type)
        sides = system.sides(typed)  # In their own order, which the log's sorted keys lose.
        own = {side: seats[side] if seats else side for side in sides}
        return cls(system, system.blank(typed), own)

    @property
    def current(self) -> "Game":
        """The game that is taking orders."""
        return self.battle or self

    def side_of(self, seat: str) -> str:
        """This game's name for one of the campaign's seats."""
        for side, name in self.seats.items():
            if name == seat:
                return side
        return PLAYER

    def giver(self, seat: str) -> str:
        """This game's name for the seat that gives an order, which may be the umpire's."""
        return UMPIRE if seat == UMPIRE else self.side_of(seat)

    @property
    def lanes(self) -> Mapping[str, str]:
        """The campaign's lane for the secrets of each of this game's sides."""
        if not self.is_battle:
            return self.seats
        return {side: battle_lane(seat) for side, seat in self.seats.items()}

    def to_move(self) -> tuple[str, ...]:
        game = self.current
        return tuple([game.seats.get(side, side) for side in game.system.to_move(game.state)])

    def turn(self) -> tuple[int, ...]:
        """The number of the game's turn, and then that of any battle's."""
        return (self.system.turn(self.state), *(self.battle.turn() if self.battle else ()))

    def automatic_seats(self) -> tuple[str, ...]:
        return tuple(
            game.seats[side]
            for game in filter(None, (self, self.battle))
            for side in game.system.automatic_sides(game.state)
        )

    def absent_seats(self) -> tuple[str, ...]:
        return tuple([self.seats[side] for side in self.system.absent_sides(self.state)])

    def scene(self) -> Scene:
        seats = tuple(self.seats.values())
        return self.system.scene(self.state).coloured_for(seats, self.campaign_seats)

    def keeps_secrets(self) -> bool:
        return any(g.system.keeps_secrets(g.state) for g in filter(None, (self, self.battle)))

    def offers(self, seat: str) -> list[Offer]:
        game = self.current
        return list(game.system.offers(game.state, game.side_of(seat)))

    def offers_at_any_time(self, seat: str) -> list[Offer]:
        game = self.current
        giver = game.giver(seat)
        return [] if giver == PLAYER else list(game.system.offers_at_any_time(game.state, giver))

    def offers_for(self, seat: str, unit: str) -> list[Offer]:
        game = self.current
        giver = game.giver(seat)
        may_order = giver != PLAYER or seat in self.to_move()
        return list(game.system.offers_for(game.state, giver, unit)) if may_order else []

    def title_of(self, seat: str) -> str:
        """A seat's name as players write it."""
        return self.system.side_title(self.state, seat) if seat in self.seats else seat_title(seat)

    def allows_at_any_time(self, seat: str, order: Order) -> bool:
        game = self.current
        giver = game.giver(seat)
        return giver != PLAYER and game.system.allows_at_any_time(giver, order)

    def by_hand(self, seat: str, order: Order) -> ByHand | None:
        game = self.current
        return game.system.by_hand(game.state, game.giver(seat), order)

    def dated(self, seat: str, order: Order, today: str) -> Order:
        game = self.current
        return game.system.dated(game.state, game.giver(seat), order, today)

    def check(self, seat: str, order: Order) -> Order:
        """The order with its names spelt properly, or `Refused` if the rules forbid it."""
        game = self.current
        return game.system.check(game.state, game.giver(seat), order)

    def throws_to_decide(self, seat: str) -> bool:
        game = self.current
        return game.system.throws_to_decide(game.state, game.side_of(seat))

    def decide(self, seat: str, random: Random) -> Order | None:
        """The order that the automaton would give for the seat, if any."""
        game = self.current
        return game.system.decide(game.state, game.side_of(seat), random)

    def choose(self, seat: str, prompt: str, options: Sequence[str]) -> str:
        """The option that the automaton would take for the seat."""
        game = self.current
        return game.system.choose(game.state, game.side_of(seat), prompt, options)

    def evolved(self, event: Event, systems: Systems) -> "Game":
        """The game after an event. This runs no rule."""
        match event:
            case events.Fact():
                if self.battle:
                    return self.but(battle=self.battle.evolved(event, systems))
                return self.but(state=self.system.evolve(self.state, event))
            case events.StateCorrected():
                return self.overridden(event.changes)
            case events.RulesAmended():
                return self.amended(event.changes)
            case BattleBegun():
                battle = Game.blank(systems[event.system], event.scenario, event.seats)
                return self.but(battle=battle.but(is_battle=True, campaign_seats=(*self.seats,)))
            case events.BattleEnded():
                return self.but(battle=None)
        return self

    def overridden(self, changes: Iterable[Change]) -> "Game":
        """The game with these changes to its state, or to its battle's if there is one."""
        if self.battle:
            return self.but(battle=self.battle.overridden(changes))
        return self.but(state=overrides.changed(self.state, changes))

    def amended(self, changes: Iterable[Change]) -> "Game":
        return self.overridden(change.but(path=("scenario", *change.path)) for change in changes)

    def table(self, source: Source) -> Table[Any]:
        return Table(self.state, self.system.evolve, source, self.seats, self.lanes)

    def conduct(self, seat: str, order: Order, source: Source, systems: Systems) -> "Game":
        """Runs the rules for a checked order, and ends or begins any battle that follows."""
        game = self.current
        table = game.table(source)
        game.system.carry_out(game.giver(seat), order, table)
        game = game.but(state=table.state)
        if self.battle:
            if game.to_move():
                return self.but(battle=game)
            source.end_battle()
            table = self.table(source)
            self.system.after_battle(game.system.aftermath(game.state).but(seats=game.seats), table)
            game = self.but(state=table.state, battle=None)
        return game._with_any_battle(source, systems)

    def set_up(self, scenario: Any, source: Source) -> "Game":
        table = self.table(source)
        for lane, fact in self.system.set_up(scenario):
            table.declare(fact, lane=lane)
        return self.but(state=table.state)

    def dealt(self, seat: str, random: Random) -> "Game":
        """A whole game that agrees with this view of it. What the seat cannot see is made up."""
        state = self.system.deal(self.state, self.side_of(seat), random)
        return self.but(state=state, battle=self.battle and self.battle.dealt(seat, random))

    @property
    def terms(self) -> Any:
        """The public scenario, as amended."""
        return self.state.scenario

    def cleared(self) -> "Game":
        """The same game as it was before any fact, under its present rules."""
        return self.but(state=self.system.blank(self.terms), battle=None)

    def position(self) -> Iterator[tuple[str, Event]]:
        """The events, each with its lane, that restate this game once it is `cleared`."""
        for lane, fact in self.system.position(self.state):
            if lane == OPEN or self.system.keeps_secrets(self.state):
                yield self.lanes.get(lane, lane), fact
        if battle := self.battle:
            terms = plain(battle.terms)
            yield OPEN, BattleBegun(battle.system.name, battle.system.version, terms, battle.seats)
            yield from battle.position()

    def _with_any_battle(self, source: Source, systems: Systems) -> "Game":
        engagement = self.system.battle_due(self.state)
        if engagement is None:
            return self
        system, scenario, seats = staged(engagement, systems)
        begun = BattleBegun(system.name, system.version, plain(system.public(scenario)), seats)
        source.write(begun, OPEN)
        return self.but(battle=self.evolved(begun, systems).current.set_up(scenario, source))


def staged(engagement: Engagement, systems: Systems) -> tuple[AnySystem, Any, dict[str, str]]:
    """The rule set for a battle, its scenario, and the campaign's side for each of its own."""
    system = systems[engagement.system]
    engagement = engagement.with_sides(system.sides_for(engagement))
    try:
        return system, system.prepare(system.stage(engagement)), engagement.seats
    except BadField as fault:
        raise Refused(f"The {system.name} rules cannot fight this battle: {fault}") from None
