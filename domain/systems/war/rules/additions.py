"""Adding to the world in mid-campaign."""

from decimal import Decimal
from typing import Self

from msgspec.structs import asdict

from decklog.domain import kit
from decklog.domain.boards.land import MILE
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.map_input import Outlook
from decklog.domain.scene import Spot
from decklog.domain.system import Name, OrderField, Telling, Weight
from decklog.domain.systems.war import scenario as written
from decklog.domain.systems.war.board import board_of
from decklog.domain.systems.war.checks import scenarios
from decklog.domain.systems.war.checks.checker import Checker
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import unused
from decklog.domain.systems.war.records import News
from decklog.domain.systems.war.rules import menus, setting_up
from decklog.domain.systems.war.rules.addition_forms import ADDITIONS, Addition, position_field
from decklog.domain.systems.war.rules.by_hand import HandOrder, Reason, sides_of
from decklog.domain.systems.war.scenario import WarScenario
from decklog.domain.systems.war.world import World
from decklog.domain.words import counted, listed, spoken


class Parts(Frozen, kw_only=True, omit_defaults=True):
    """What can be added to a war. A table, deck, type or condition replaces any of its name."""

    places: written.Places = ()
    links: written.Links = ()
    forces: written.Forces = ()
    units: written.Units = ()
    characters: written.Characters = ()
    ledgers: dict[str, written.Ledger] = {}
    unit_types: dict[str, written.UnitType] = {}
    terrain: dict[str, written.Terrain] = {}
    works: dict[str, written.Works] = {}
    conditions: dict[str, written.Condition] = {}
    tables: dict[str, written.EventTable] = {}
    decks: dict[str, written.EventDeck] = {}
    each_turn: written.TurnEvents = ()
    titles: dict[str, Name] = {}

    @classmethod
    def of(cls, record: object) -> "Parts":
        return cls(**{key: getattr(record, key) for key in Parts.__struct_fields__})

    @property
    def sides(self) -> list[str]:
        """Those that gain forces or characters."""
        return sorted({each.side for each in self.forces} | {each.side for each in self.characters})

    def in_a_list(self) -> str:
        """Such as `the place Neustadt and 2 links`."""
        phrases = []
        for key, every in asdict(self).items():
            noun = {"each_turn": "timed event", "works": "kind of works"}.get(
                key, spoken(key).removesuffix("s")
            )
            names = (
                [*every]
                if isinstance(every, dict)
                else [getattr(each, "name", "") for each in every]
            )
            if every and key != "titles":
                is_named = len(names) == 1 and names[0]
                phrases.append(f"the {noun} {names[0]}" if is_named else counted(len(names), noun))
        return listed(phrases)


class WorldGrew(kit.GameFact, tag="war.added"):
    """The part of an addition that everyone may know."""

    parts: Parts

    def apply(self, state: State) -> State:
        def joined(old: object, new: object) -> object:
            return dict(sorted((old | new).items())) if isinstance(old, dict) else old + new  # type: ignore[operator]

        grown = {
            key: joined(getattr(state.scenario, key), new)
            for key, new in asdict(self.parts).items()
            if new
        }
        return state.but(scenario=state.scenario.but(**grown))

    def tell(self, before: State) -> Telling:
        return Telling(f"The world gained {self.parts.in_a_list()}.", Weight.NEWS)


class Add(HandOrder, Parts, tag="add", kw_only=True):
    """Adds to the world: places, links, forces, characters, ledgers, tables and so on.

    Each key is written as it is in a scenario.
    """

    label = "Add to the world"
    reason: Reason

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        whose = sides_of(view, side)[0]
        name = unused("A new general", view.realms[whose].characters)
        yield cls.candidate(
            characters=(written.WrittenCharacter(name, whose),), reason="a promotion"
        )

    def in_words(self) -> str:
        return f"add {Parts.of(self).in_a_list()}"

    def form(self, view: State, side: str) -> kit.Form:
        fields = {field.name: field for field in self._addition().form(view)}
        if self.places and self.places[0].x is not None:
            fields["places"] = position_field(self.places[0].x, self.places[0].y)
            for link in self.links[:1]:
                fields["near"] = fields["near"].but(value=link.between[0])
        return *fields.values(), OrderField("reason", control="text")

    def put_at(self, view: State, at: Point) -> Self:
        """The order with its new place at a point of the map, and joined to the nearest other."""
        board = board_of(view.scenario)
        near = min(board.points, key=lambda name: at.range_to(board.points[name]))
        x, y = (round(Decimal(a + b) / MILE, 1) for a, b in zip(at, board.origin, strict=True))
        place = self.places[0].but(x=x, y=y)
        return self.but(places=(place,), links=(written.Link((near, place.name)),))

    def outlook(self, view: State, side: str) -> Outlook:
        board, outlook = board_of(view.scenario), super().outlook(view, side)
        miles = ((place.x or 0, place.y or 0) for place in self.places)
        points = (
            Point(int(x * MILE) - board.origin.x, int(y * MILE) - board.origin.y) for x, y in miles
        )
        return outlook.but(marks=[Spot(at, board.size.x // 60, "choice") for at in points])

    def filled(self, view: State, side: str, values: menus.Values) -> menus.Values:
        return {**self._addition().parts(view, values), "reason": values.get("reason")}

    def _addition(self) -> Addition:
        """The form for the first kind of thing that it adds."""
        return ADDITIONS[next((key for key in ADDITIONS if getattr(self, key)), "places")]

    def check(self, view: State, side: str) -> Self:
        c, sides = Checker(view.scenario), sides_of(view, side)
        new = WarScenario(**asdict(Parts.of(self)))
        new = scenarios.with_parts_checked(c, new, view.realms, "" if sides[1:] else sides[0])
        for name in new.ledgers.keys() & view.scenario.ledgers.keys():
            c.fault(("ledgers", name), "there is such a ledger already.")
        self.refuse_any_faults(c)
        if others := {*Parts.of(new).sides} - {*sides}:
            raise Refused(f"Only {view.title(min(others))} or the umpire can add to its forces.")
        titles = {
            k: title
            for k, title in (c.titles | self.titles).items()
            if k.isascii() and k not in view.scenario.titles
        }
        parts = Parts.of(new).but(titles=titles)
        if parts == Parts():
            raise Refused(
                f"Say what is new, with any of {listed(Parts.__struct_fields__[:-1], 'or')}."
            )
        return self.but(**asdict(parts))

    def act(self, world: World, side: str) -> None:
        new = WarScenario(**asdict(Parts.of(self)))
        if (shown := Parts.of(setting_up.public(new))) != Parts():
            world.declare(WorldGrew(shown))
        setting_up.muster(world, new)
        for whose in self.sides:
            own = Parts(
                forces=tuple(each for each in self.forces if each.side == whose),
                characters=tuple(each for each in self.characters if each.side == whose),
            )
            world.tell(News("added", whose, words=own.in_a_list()))
