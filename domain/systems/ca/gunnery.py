"""Gunnery: who may fire at what, at what strength, and the combining of fire."""

from collections.abc import Collection, Iterable
from decimal import Decimal

from decklog.domain.boards.hex_grid import Arc, Hex, obstruction
from decklog.domain.systems.ca import hits
from decklog.domain.systems.ca.scenario import Effect, Type
from decklog.domain.systems.ca.state import Aim, Berth, SeaTable, Ship, State
from decklog.domain.words import listed

MAY_SPLIT = (Type.CA, Type.BC, Type.BB)


def strength(ship: Ship, target: Hex, state: State, *, split: bool = False) -> Decimal:
    """Halves keep their fractions. A split share is never halved again for facing.

    Parent: extended range halves it too.
    """
    profile, berth = state.profile(ship), state.berths[ship.name]
    arc = berth.arc_of(target)
    halvings = (
        split or bool(arc and arc.end_on),
        berth.at.range_to(target) > profile.performance.normal,
        bool(ship.suffering(Effect.HALF_GUNS)),
    )
    return Decimal(ship.worn(profile.counter.gunnery)) / (1 << sum(halvings))


def silenced(ship: Ship, state: State, effect: Effect) -> str | None:
    """Why a freak hit, or the PT boat, keeps her guns or her tubes from firing."""
    if ship.name == state.turn.startled:
        return f"{ship.name} is evading the PT boat, and fires nothing."
    if ship.suffering(effect):
        causes = listed(freak.name for freak in ship.freaks if effect in freak.effects)
        weapon = "her guns" if effect is Effect.NO_GUNS else "torpedoes"
        return f"{ship.name} cannot fire {weapon} in this player-turn: {causes}."
    return None


def objection(ship: Ship, target: Berth, state: State) -> str | None:
    """Why she cannot fire at that ship, if she cannot. House: land blocks, and ships do not."""
    profile, at = state.profile(ship), state.berths[ship.name].at
    if why := silenced(ship, state, Effect.NO_GUNS):
        return why
    if not ship.worn(profile.counter.gunnery):
        return f"{ship.name} has no gunnery strength."
    if (distance := at.range_to(target.at)) > (reach := profile.performance.extended):
        return f"{target.ship} is {distance} hexes from {ship.name}, whose guns reach {reach}."
    shore = state.scenario.sea.shore
    if shore and (passage := obstruction(at, target.at, shore)):
        return (
            f"{ship.name} cannot fire at {target.ship}: the line to {target.at} {passage}, on land."
        )
    return None


def targets(ship: Ship, state: State) -> list[Berth]:
    return [b for b in state.in_sight(ship.side).values() if not objection(ship, b, state)]


def objection_to_aim(aim: Aim, state: State) -> str | None:
    """The same for her whole declaration, given those of her side's other ships."""
    ship = state[aim.ship]
    berths = [state.chart(ship.side)[name] for name in aim.targets]
    faults = (objection(ship, berth, state) for berth in berths)
    return (
        next(filter(None, faults), None)
        or (objection_to_split(ship, *berths, state=state) if berths[1:] else None)
        or objection_to_combining(aim, state)
    )


def objection_to_split(ship: Ship, *pair: Berth, state: State) -> str | None:
    berth, kind = state.berths[ship.name], state.profile(ship).counter.type
    first, second = (berth.arc_of(target.at) for target in pair)
    if kind not in MAY_SPLIT:
        why = f"only a {listed(MAY_SPLIT, 'or')} may, and she is a {kind}"
    elif pair[0] == pair[1]:
        why = "that needs two different targets"
    elif ship.suffering(Effect.NO_SIGNALS):
        why = "her signals are out"
    elif first and first.end_on and first is second:
        why = (
            f"the lines to {pair[0].at} and {pair[1].at} both pass through {end_hex(berth, first)}"
        )
    else:
        return None
    return f"{ship.name} cannot split her fire: {why}."


def objection_to_combining(aim: Aim, state: State) -> str | None:
    for other in state.aims:
        shared = [name for name in aim.targets if name in other.targets and other.ship != aim.ship]
        for name in (aim.ship, other.ship) if shared else ():
            if state[name].suffering(Effect.NO_SIGNALS):
                return (
                    f"{other.ship} is firing at {shared[0]}, so {aim.ship} would have to combine "
                    f"with her, and the signals of {name} are out."
                )
    return None


def end_hex(berth: Berth, arc: Arc) -> str:
    return f"her {arc} hex, {berth.at.ahead(berth.facing, 1 if arc is Arc.BOW else -1)}"


def attacks(aims: Iterable[Aim], state: State) -> dict[str, dict[str, Decimal]]:
    """For each target, what each ship brings against her. Ruling: they must combine."""
    shares: dict[str, dict[str, Decimal]] = {}
    for aim in aims:
        ship = state[aim.ship]
        for name in aim.targets:
            at = state.chart(ship.side)[name].at
            share = strength(ship, at, state, split=len(aim.targets) > 1)
            shares.setdefault(name, {})[ship.name] = share
    return shares


def resolve(table: SeaTable, only: Collection[str] = ()) -> None:
    """Every declared attack, or `only` those on some ships."""
    for target, shares in attacks(table.state.aims, table.state).items():
        if target in only or not only:
            hits.attack(
                tuple(shares), target, sum(shares.values(), Decimal()), table, torpedo=False
            )
