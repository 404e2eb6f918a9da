"""The procedures whose exact odds can be asked for. Each runs the throw that play makes."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.table import Source, bare_table
from decklog.domain.frozen import Frozen
from decklog.domain.system import OddsCase
from decklog.domain.systems.approaches import damage, gunnery, submarines, torpedoes


class Hit(Frozen):
    attack: gunnery.Number
    defence: gunnery.Number


class Boat(Frozen):
    markers: Annotated[int, Meta(ge=1, le=submarines.MOST_MARKERS)]


def _straddle(given: gunnery.Shot, source: Source) -> str:
    return gunnery.straddle(given, "A shot", bare_table(source))


def _damage(given: Hit, source: Source) -> str:
    return bare_table(source).roll(damage.Opposed(given.attack, given.defence), "Damage")


def _torpedo(given: torpedoes.Meeting, source: Source) -> str:
    return bare_table(source).roll(given.roll(), "A torpedo")


def _depth_charge(given: Boat, source: Source) -> str:
    return bare_table(source).roll(submarines.DepthCharges(given.markers), "Depth charges")


CASES = {
    gunnery.RULE: OddsCase("One gun's shot", gunnery.Shot, _straddle),
    damage.RULE: OddsCase("The damage from one hit", Hit, _damage),
    torpedoes.RULE: OddsCase("A torpedo that meets a ship", torpedoes.Meeting, _torpedo),
    "approaches.depth-charge": OddsCase("A pattern of depth charges", Boat, _depth_charge),
}
