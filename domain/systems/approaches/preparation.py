"""Checks a scenario, and fills in its classes and guns."""

from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadField, Path
from decklog.domain.systems.approaches import movement, tables
from decklog.domain.systems.approaches.offers import open_water
from decklog.domain.systems.approaches.scenario import AXIS, SIDES, ApproachesScenario, Listing
from decklog.domain.systems.approaches.state import LETTERS, State, set_out
from decklog.domain.words import automaton_sides, field_name, loosely, repeats


def prepare(scenario: ApproachesScenario) -> ApproachesScenario:
    guns = tables.GUNS | {_key(name, "guns"): gun for name, gun in scenario.guns.items()}
    classes = dict(tables.CLASSES)
    for name, kind in scenario.classes.items():
        mounts = (
            m.but(gun=field_name(m.gun, guns, "gun", ("classes", name, "guns"))) for m in kind.guns
        )
        classes[_key(name, "classes")] = kind.but(guns=tuple(mounts))
    vessels = tuple(
        v.but(
            type=field_name(v.type, classes, "class", ("vessels", i, "class")),
            side=field_name(v.side, SIDES, "side", ("vessels", i, "side")),
        )
        for i, v in enumerate(scenario.vessels)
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
    if not 1 <= len(state.unseen()) <= min(scenario.cards, len(open_water(state))):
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
    if not state.is_on_board(at) or state.is_land(at):
        raise BadField((*path, "at"), "this is off the board, or on land.")
    if sum(other.at == at for other in state.on_the_surface()) > movement.STACK:
        raise BadField((*path, "at"), "a square holds three ships.")
