"""The procedures whose exact odds can be asked for. Each runs the throw that play makes."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.table import Source, bare_table
from decklog.domain.frozen import Frozen
from decklog.domain.system import OddsCase
from decklog.domain.systems.portable import damage, gunnery
from decklog.domain.systems.portable.scenario import Grade, Positive


class Shot(Frozen):
    gun: Grade
    distance: Positive
    same_target: bool = False
    destroyer: bool = False


class Hit(Frozen):
    gun: Grade
    armour: Grade
    flotation: Positive
    bonus: Annotated[int, Meta(ge=-3, le=3)] = 0
    modified_score: bool = False


def _hit(shot: Shot, source: Source) -> str:
    reach = gunnery.RANGES[shot.gun]
    aim = gunnery.Aim(shot.distance, reach, shot.gun, shot.same_target, shot.destroyer)
    return bare_table(source).roll(aim.die(), "A shot") if aim.needs < 7 else gunnery.MISS


def _damage(hit: Hit, source: Source) -> int:
    blow, lost = damage.modifiers(hit.gun, hit.bonus, hit.armour), 0
    roll = damage.die(blow, by_score=hit.modified_score)
    for harm in damage.harms(roll, "Damage", bare_table(source)):
        if (lost := lost + harm.points) >= hit.flotation:
            return hit.flotation
    return lost


CASES = {
    gunnery.RULE: OddsCase("One gun die", Shot, _hit),
    damage.RULE: OddsCase("The flotation lost to one hit, with no six swapped", Hit, _damage),
}
