"""Checks a scenario and fills in its classes and guns, or takes a battle up part-way."""

from collections.abc import Collection, Sequence
from itertools import product

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadField, Path
from decklog.domain.log.lanes import OPEN
from decklog.domain.roster import RosterHints, Written, own_names
from decklog.domain.system import SetUp
from decklog.domain.systems.approaches.model import (
    LETTERS,
    Card,
    Hidden,
    State,
    Torpedo,
    Turn,
    Vessel,
    set_out,
)
from decklog.domain.systems.approaches.rules import movement, sea_cards
from decklog.domain.systems.approaches.scenario import (
    AXIS,
    CLASSES,
    GUNS,
    SIDES,
    ApproachesScenario,
    Listing,
)
from decklog.domain.words import (
    automaton_sides,
    field_name,
    loosely,
    match_name,
    repeats,
    sides_spelt,
)


class ApproachesRosterHints(RosterHints):
    nowhere = (0, 0)

    def classes(self, scenario: Written) -> Collection[str]:
        return [*CLASSES, *own_names(scenario, "classes")]

    def deployed(
        self, scenario: ApproachesScenario, unplaced: Sequence[int]
    ) -> dict[int, dict[str, Point]]:
        """House: merchantmen form up at the western edge, with the escorts outside them.

        Vessels keep a square apart while there is room. An attacker starts under a card.
        """
        classes, vessels = CLASSES | scenario.classes, scenario.vessels
        taken = {Point(*v.at) for i, v in enumerate(vessels) if v.at and i not in unplaced}
        middle = sum(at.y for at in taken) // len(taken) if taken else scenario.width // 2

        def out_of_station(at: Point) -> tuple[bool, bool, int]:
            crowded = at.x % 2 == 0 or (at.y - middle) % 2 == 1
            return at.x >= sea_cards.CLEAR_OF_THE_CONVOY, crowded, at.range_to(Point(1, middle))

        def is_escort(i: int) -> bool:
            kind = match_name(vessels[i].type, classes)
            return not (kind and classes[kind].cargo)

        empty = set_out(scenario.but(vessels=()))
        squares = map(Point._make, product(range(scenario.length), range(scenario.width)))
        free = sorted(
            (at for at in squares if empty.is_water(at) and at not in taken), key=out_of_station
        )
        convoy = sorted((i for i in unplaced if loosely(vessels[i].side) != AXIS), key=is_escort)
        return {i: {"at": at} for i, at in zip(convoy, free, strict=False)}


def prepare(scenario: ApproachesScenario) -> ApproachesScenario:
    guns = GUNS | {_key(name, "guns"): gun for name, gun in scenario.guns.items()}
    classes = dict(CLASSES)
    for name, kind in scenario.classes.items():
        mounts = (
            m.but(gun=field_name(m.gun, guns, "gun", ("classes", name, "guns"))) for m in kind.guns
        )
        classes[_key(name, "classes")] = kind.but(guns=tuple(mounts))
    vessels = tuple(
        v.but(type=field_name(v.type, classes, "class", ("vessels", i, "class")))
        for i, v in enumerate(sides_spelt(scenario.vessels, SIDES, "vessels"))
    )
    automaton = automaton_sides(scenario.automaton, SIDES)
    scenario = scenario.but(guns=guns, classes=classes, vessels=vessels, automaton=automaton)
    state, repeated = set_out(scenario), repeats((v.name for v in vessels), taken=LETTERS)
    for i, vessel in enumerate(vessels):
        if i in repeated:
            raise BadField(("vessels", i, "name"), f'"{vessel.name}" is another vessel or a card.')
        _check_vessel(vessel, state, ("vessels", i))
    if not state.merchants():
        raise BadField(("vessels",), "the convoy needs a merchantman.")
    if not 1 <= len(state.unseen()) <= min(scenario.cards, len(sea_cards.open_water(state))):
        raise BadField(("vessels",), "there must be an attacker, and a card and a square for each.")
    return scenario


def _key(name: str, table: str) -> str:
    if not name.isascii():
        raise BadField((table, name), "this name must be in plain letters and digits.")
    return loosely(name).replace(" ", "-")


def _check_vessel(vessel: Listing, state: State, path: Path) -> None:
    if vessel.side == AXIS:
        if vessel.at or state.class_of(vessel).cargo:
            raise BadField(
                path, "an attacker is a warship, and starts under a card, not at a square."
            )
        return
    if vessel.at is None:
        raise BadField((*path, "at"), "this is needed, but was not given.")
    at = Point(*vessel.at)
    if not state.is_water(at):
        raise BadField((*path, "at"), "this is off the board, or on land.")
    if len(state.in_square(at)) > movement.STACK:
        raise BadField((*path, "at"), "a square holds three ships.")


class PositionTaken(kit.Position, tag="approaches.position"):
    """The open part of a position has a `turn`. The attacker's part has only what is `hidden`."""

    hidden: tuple[Hidden, ...] = ()
    turn: Turn | None = None
    vessels: tuple[Vessel, ...] = ()
    cards: tuple[Card, ...] = ()
    torpedoes: tuple[Torpedo, ...] = ()
    outcome: str | None = None

    def apply(self, state: State) -> State:
        return super().apply(state) if self.turn else state.but(hidden=self.hidden)


def position(state: State) -> SetUp:
    whole = PositionTaken.of(state)
    public = whole if state.outcome else whole.but(hidden=())
    return [(OPEN, public), (AXIS, PositionTaken(whole.version, state.hidden))]
