"""The procedures whose exact odds can be asked for. Each runs the rule that play runs."""

from functools import cache
from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.table import Source, Table
from decklog.domain.errors import BadField
from decklog.domain.frozen import Frozen
from decklog.domain.system import OddsCase
from decklog.domain.systems.convoy import aircraft, tables, uboats
from decklog.domain.systems.convoy.damage import DAMAGE, take_hit
from decklog.domain.systems.convoy.evolve import apply
from decklog.domain.systems.convoy.facts import Effect
from decklog.domain.systems.convoy.gunnery import hits
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Listing, Turrets
from decklog.domain.systems.convoy.ships import Type, Weapon
from decklog.domain.systems.convoy.state import Action, Attack, ConvoyTable, State, in_port
from decklog.domain.systems.convoy.torpedoes import run_torpedo
from decklog.domain.systems.convoy.voyage import contact_roll

TARGET, FIRER = "the target", "the firer"


class Square(Frozen):
    square: Annotated[int, Meta(ge=0, le=12)]


class Target(Frozen):
    """`turrets` and `aa` are those of her class, unless they are given."""

    target: Type = Type.MERCHANT
    turrets: Turrets | None = None
    aa: bool | None = None


class Nothing(Frozen):
    pass


def _contact(given: Square, source: Source) -> str:
    return _table(Target(), source).roll(contact_roll(given.square), "Contact")


def _shot(given: Target, source: Source) -> Effect:
    table = _table(given, source)
    hit = hits(Attack(FIRER, TARGET, Weapon.GUNS, shots=1, yards=0), table)
    return take_hit(TARGET, FIRER, table) if hit else Effect.MISS


def _uboat_torpedo(given: Target, source: Source) -> Effect:
    return run_torpedo(uboats.TORPEDO, TARGET, FIRER, _table(given, source))


def _hunt(given: Nothing, source: Source) -> uboats.Hunt:
    return uboats.hunt(FIRER, TARGET, _table(Target(), source))


def _aircraft(given: Target, source: Source) -> str:
    table = _table(given, source)
    return aircraft.make_pass(FIRER, table.state.ships[TARGET], table)


def _table(given: Target, source: Source) -> ConvoyTable:
    return Table(_under_fire(given), lambda state, fact: apply(fact, state), source)


@cache
def _under_fire(given: Target) -> State:
    if not given.target.is_surface_ship:
        raise BadField(("target",), "U-boats and aircraft do not take damage cards.")
    ship = Listing(name=TARGET, type=given.target, turrets=given.turrets, aa=given.aa)
    scenario = ConvoyScenario(title="Odds", ships=(ship,), classes=tables.CLASSES, damage=DAMAGE)
    return in_port(scenario).but(action=Action(FIRER, bearing=0, move=1))


CASES = {
    "convoy.contact": OddsCase("A contact on a square with this number", Square, _contact),
    "convoy.shot": OddsCase("One turret's shot at an undamaged ship", Target, _shot),
    "convoy.uboat-torpedo": OddsCase("A U-boat's torpedo", Target, _uboat_torpedo),
    "convoy.hunt": OddsCase("One escort's hunt for a U-boat", Nothing, _hunt),
    "convoy.aircraft": OddsCase("One aircraft's pass", Target, _aircraft),
}
