"""A small form for each kind of change that can be decreed."""

from collections.abc import Iterator

from decklog.domain.errors import BadInput
from decklog.domain.schema import plain
from decklog.domain.system import OrderField
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.rules import menus
from decklog.domain.systems.war.scenario import NO_ONE, Effect, Pick, Relation, Standing, Thing
from decklog.domain.words import find_name

_DEEDS = (
    *("ledger", "raises", "strength", "condition", "owner", "trait"),
    *("state", "move_to", "relation", "wakes", "roll", "draw"),
)
_WHO = ("side", "force", "unit", "character", "on", "pick")
_AMOUNTS = ("-10%", "-25%", "-100", "100", "-d6x100", "d6x100")


def examples(view: State, sides: tuple[str, ...]) -> Iterator[tuple[str, Effect]]:
    """A label, and an effect to start its form from, for each change that this war has a use for.

    `sides` are those whose secrets the giver has.
    """
    scenario, place = view.scenario, view.atlas.in_order[0]
    if any(force.units for force in view.forces()):
        yield "Change a force’s strength", Effect(strength="-10%")
        yield "Put a force somewhere else", Effect(move_to=place)
    yield "Change a place’s owner", Effect(owner=view.owner(place) or NO_ONE, place=place)
    if kind := next(iter(scenario.unit_types), ""):
        yield "Grant a unit", Effect(raises=kind, side=sides[0], place=place)
    if ledger := next(iter(scenario.ledgers), ""):
        yield "Change any side’s ledger", Effect(ledger=ledger, by="100", side=sides[0])
    if any(realm.characters for realm in view.realms.values()):
        yield "Settle a character’s fate", Effect(state=Standing.WOUNDED)
        yield "Change a character’s trait", Effect(trait="skill", to="1")
    if name := next(iter(scenario.conditions), ""):
        yield "Set or lift a condition", Effect(condition=name, turns=1)
        yield "Set a condition on the map", Effect(condition=name, turns=1, place=place)
    if name := next(iter(scenario.tables), ""):
        yield "Roll on a table", Effect(roll=name)
    if name := next(iter(scenario.decks), ""):
        yield "Draw a card", Effect(draw=name)
    if scenario.sides[1:]:
        pair = scenario.sides[:2]
        yield "Set how two sides stand", Effect(relation=Relation.NEUTRAL, between=pair)
    for side in view.now.dormant[:1]:
        yield "Bring a side into the war", Effect(wakes=side)


def form(effect: Effect, view: State) -> Iterator[OrderField]:
    if targets := _targets(effect, view):
        who = Effect(**{key: getattr(effect, key) for key in _WHO})
        chosen = next((name for name in targets if targets[name] == who), next(iter(targets)))
        yield OrderField("who", "For", [*targets], control="menu", value=chosen)
    yield from _particulars(effect, view)
    yield OrderField("in_turns", "Put it off for", unit="turns")


def filled(effect: Effect, view: State, values: menus.Values) -> menus.Values:
    fields = dict(values)
    for key, what in {_deed(effect): _deed(effect), "by": "change", "to": "new value"}.items():
        if fields.get(key) == "":
            raise BadInput(f"Fill in the {what}.")
    if who := str(fields.pop("who", "")):
        targets = _targets(effect, view)
        fields |= dict.fromkeys(_WHO) | plain(targets[find_name(who, targets, "choice")])
    if far_end := fields.pop("far end", ""):
        fields |= {"link": [fields.get("place"), far_end], "place": None}
    if "one" in fields:
        fields["between"] = [fields.pop("one"), fields.pop("other", "")]
    return fields


def _deed(effect: Effect) -> str:
    return next((deed for deed in _DEEDS if getattr(effect, deed)), "")


def _particulars(effect: Effect, view: State) -> Iterator[OrderField]:
    scenario, sides = view.scenario, menus.side_titles(view, view.scenario.sides)
    match _deed(effect):
        case "ledger":
            yield menus.menu("side", "Side", sides)
            yield menus.menu("ledger", "Ledger", menus.titles(view, scenario.ledgers))
            yield OrderField("by", "Change it by", _AMOUNTS, control="text")
        case "raises":
            yield menus.menu("side", "Side", sides)
            yield menus.menu("raises", "Type", menus.titles(view, scenario.unit_types))
            yield menus.places(view, "place", "At")
            yield OrderField("name", "Its name, if you have one for it")
            yield OrderField("strength", "Strength, if not the usual", control="number", least=1)
        case "strength":
            yield OrderField("strength", "Change each unit by", _AMOUNTS, control="text")
        case "condition":
            yield menus.menu("condition", "Condition", menus.titles(view, scenario.conditions))
            yield OrderField("turns", "Lasting", unit="turns, or 0 to lift it")
            if effect.place or effect.link:
                yield from _place_or_link(effect, view)
        case "owner":
            yield menus.places(view, "place", "Place")
            now = view.owner(effect.place) if effect.place in view.atlas.places else ""
            yield menus.menu("owner", "Owner", sides | {NO_ONE: "No one"}).but(
                now=sides.get(now, "no one")
            )
        case "trait":
            every = (each for realm in view.realms.values() for each in realm.characters.values())
            traits = sorted({"skill", *(trait for each in every for trait in each.traits)})
            yield OrderField("trait", "Trait", traits, control="text")
            yield OrderField("to", "Make it")
        case "state":
            yield OrderField("state", "Fate")
            if effect.state is Standing.WOUNDED:
                yield OrderField("turns", "Wounded for", unit="turns", value=effect.turns or 1)
        case "move_to":
            yield menus.places(view, "move_to", "Put it at")
        case "relation":
            one, other = effect.between
            yield menus.menu("one", "One side", sides, one)
            yield menus.menu("other", "The other", sides, other)
            yield OrderField("relation", "They are", words={Relation.WAR: "At war"})
        case "wakes":
            yield menus.menu("wakes", "Side", menus.side_titles(view, view.now.dormant))
        case "roll":
            yield menus.menu("roll", "Table", menus.titles(view, scenario.tables))
        case "draw":
            yield menus.menu("draw", "Deck", menus.titles(view, scenario.decks))


def _place_or_link(effect: Effect, view: State) -> Iterator[OrderField]:
    place, far_end = effect.link or (effect.place, "")
    near = sorted(view.atlas.graph[place]) if place in view.atlas.places else ()
    yield menus.places(view, "place", "At", place)
    ends = {"": "The place itself"} | {other: f"Its link to {other}" for other in near}
    yield menus.menu("far end", "On", ends, far_end)


def _targets(effect: Effect, view: State) -> dict[str, Effect]:
    """What a change of this kind may fall on, by its words in the menu."""
    deed, found = _deed(effect), dict[str, Effect]()
    is_general = deed in ("roll", "draw", "condition") and not (effect.place or effect.link)
    if is_general:
        found["The whole world"] = Effect(on=Thing.WORLD)
        found |= {view.title(side): Effect(side=side) for side in view.scenario.sides}
    for side, realm in view.realms.items():
        title = view.title(side)
        if deed in ("trait", "state"):
            found |= {f"{title}: {n}": Effect(side=side, character=n) for n in realm.characters}
        elif is_general or deed in ("strength", "move_to"):
            for force in (force for force in realm.forces.values() if force.units):
                found[f"{title}: {force.name}"] = whole = Effect(side=side, force=force.name)
                for unit in force.units if deed == "strength" and force.units[1:] else ():
                    found[f"{title}: {force.name}: {unit.name}"] = whole.but(unit=unit.name)
            every = Effect(side=side, on=Thing.FORCE)
            found[f"Every force of {title}"] = every
            found[f"One force of {title}, at random"] = every.but(pick=Pick.RANDOM)
    return found
