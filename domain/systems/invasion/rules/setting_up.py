"""Checks a scenario, and sets out its forces."""

import re
from collections.abc import Collection, Iterator, Mapping

from decklog.domain import kit
from decklog.domain.dates import read_date
from decklog.domain.errors import BadField, at_field
from decklog.domain.log.lanes import OPEN
from decklog.domain.roster import RosterHints, Written, own_names
from decklog.domain.system import SetUp, Telling, Weight
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, Phase, Progress, State, strength
from decklog.domain.systems.invasion.scenario import (
    DEFENDER,
    INVADER,
    SIDES,
    Garrison,
    InvasionScenario,
    Start,
)
from decklog.domain.words import (
    automaton_sides,
    counted,
    field_name,
    listed,
    match_name,
    sides_spelt,
    twin_of,
)


class InvasionRosterHints(RosterHints):
    """A list of garrisons may have a column for each troop type."""

    def tallies(self, scenario: Written) -> Mapping[str, Collection[str]]:
        return {"troops": [*t.ARMS, *own_names(scenario, "troop_types")]}


def blank(scenario: InvasionScenario) -> State:
    return State(scenario, Progress(cap=scenario.cap))


def prepare(scenario: InvasionScenario) -> InvasionScenario:
    towns = scenario.map.towns()
    arms = t.ARMS | {_type_name(name): arm for name, arm in scenario.troop_types.items()}
    scenario = scenario.but(
        troop_types=arms,
        capital=field_name(scenario.capital, towns, "town", ("capital",)),
        automaton=automaton_sides(scenario.automaton, SIDES),
    )
    scenario = scenario.but(garrisons=tuple(_garrisons(scenario)), beaches=_beaches(scenario))
    if not any(g.side == INVADER and g.troops != t.NONE for g in scenario.garrisons):
        raise BadField(("garrisons",), "the invader needs at least one, with troops in it.")
    set_up(scenario)
    return scenario


def _type_name(name: str) -> str:
    """A troop type's name is a key in events, so it must be plain ASCII."""
    slug = "-".join(name.lower().replace("_", " ").split())
    if not re.fullmatch(r"[a-z]+(-[a-z]+)*", slug) or "and" in slug.split("-"):
        raise BadField(("troop_types", name), 'a type\'s name is plain letters, without "and".')
    return slug


def _garrisons(scenario: InvasionScenario) -> Iterator[Garrison]:
    seen, towns = set(), scenario.map.towns()
    for i, garrison in enumerate(sides_spelt(scenario.garrisons, SIDES, "garrisons")):
        town = field_name(garrison.town, towns, "town", ("garrisons", i, "town"))
        if town in seen:
            raise BadField(("garrisons", i, "town"), f"{town} has a garrison already.")
        seen.add(town)
        with at_field("garrisons", i, "troops"):
            troops = t.in_words(t.read(garrison.troops, scenario.troop_types))
        yield garrison.but(town=town, troops=troops)


def _beaches(scenario: InvasionScenario) -> tuple[str, ...]:
    """Those listed, or else the towns on any coast from which the capital can be reached."""
    state, towns = blank(scenario), scenario.map.towns()
    joined = state.marches.joined_to(state.capital)
    given = [field_name(b, towns, "town", ("beaches", i)) for i, b in enumerate(scenario.beaches)]
    for i, beach in enumerate(given):
        if towns[beach] not in joined:
            raise BadField(("beaches", i), f"{beach} is cut off from {scenario.capital}.")
    home = [g.town for g in scenario.garrisons if match_name(g.side, [INVADER])]
    beaches = given or [
        name
        for name, place in towns.items()
        if place in joined and not match_name(name, home)
        if scenario.map.places[place].coastal or not scenario.map.shore
    ]
    if not beaches:
        raise BadField(
            ("beaches",), f"no town on the coast leads to {scenario.capital}. List some."
        )
    return tuple(dict.fromkeys(beaches))


def set_up(scenario: InvasionScenario) -> SetUp:
    state = blank(scenario)
    garrisons = (
        Force(g.side, g.town, t.read(g.troops, state.arms), state.at(g.town), garrison=True)
        for g in scenario.garrisons
    )
    state = state.with_units(*garrisons)
    if scenario.start:
        return position(_taken_over(state, scenario.start))
    return [(OPEN, GarrisonsDisclosed(state.forces))]


def position(state: State) -> SetUp:
    if state.now.stage is not Phase.BETWEEN:
        return [(OPEN, PositionTaken(1, state.forces, state.now))]
    public = PositionTaken(1, state.with_side(DEFENDER, state.now.told).forces, state.now)
    return [(OPEN, public), (DEFENDER, PositionTaken(1, tuple(state.of(DEFENDER))))]


def _taken_over(state: State, start: Start) -> State:
    if start.meetings >= state.scenario.house.meetings:
        raise BadField(("start", "meetings"), "this leaves none to play. Raise house.meetings.")
    towns = [garrison.town for garrison in state.scenario.garrisons]
    absent = [
        field_name(a, towns, "garrison", ("start", "absent", i)) for i, a in enumerate(start.absent)
    ]
    state = state.but(forces=tuple(force for force in state.forces if force.name not in absent))
    for i, column in enumerate(start.columns):
        path = ("start", "columns", i)
        side = field_name(column.side, SIDES, "side", (*path, "side"))
        at = state.at(field_name(column.at, state.land.towns(), "town", (*path, "at")))
        if twin_of(column.name, (force.name for force in state.of(side))):
            raise BadField(
                (*path, "name"), f'the {side} already has a force called "{column.name}".'
            )
        with at_field(*path, "troops"):
            troops = t.read(column.troops, state.arms)
        state = state.with_units(Force(side, column.name, troops, at, tired=column.days_marched))
    with at_field("start", "date"):
        date = read_date(start.date)
    with at_field("start", "at_sea"):
        at_sea = t.read(start.at_sea, state.arms)
    return state.then(
        stage=Phase.BETWEEN,
        cause=start.cause,
        meeting=start.meetings,
        date=date,
        at_sea=at_sea,
        holder=INVADER if start.capital_fallen else DEFENDER,
        told=tuple(state.of(DEFENDER)),
    )


class GarrisonsDisclosed(kit.UnitUpdate, tag="invasion.garrisons-disclosed"):
    forces: tuple[Force, ...]

    def tell(self, before: State) -> Telling:
        def holding(side: str) -> str:
            own = [force for force in self.forces if force.side == side]
            men = t.men_in_words(strength(own))
            return f"the {side} has {men} in {counted(len(own), 'garrison')}"

        return _with_remarks(f"The maps are exchanged: {listed(map(holding, SIDES))}.", before)


class PositionTaken(kit.Position, tag="invasion.position"):
    """In the defender's lane it has only his forces, as his sealed orders have left them."""

    forces: tuple[Force, ...]
    progress: Progress | None = None

    def apply(self, state: State) -> State:
        if self.progress is None:
            return state.with_side(DEFENDER, self.forces)
        return State(state.scenario, self.progress).with_units(*self.forces)

    def tell(self, before: State) -> Telling:
        return _with_remarks("The campaign is taken up part-way.", before)


def _with_remarks(text: str, state: State) -> Telling:
    """Adds what was noticed when the players' map was read."""
    return Telling("\n".join((text, *state.land.remarks)), Weight.RESULT)
