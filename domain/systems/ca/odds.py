"""The procedures whose exact odds can be asked for. Each runs the throw that play makes."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.table import Source, bare_table
from decklog.domain.errors import BadField
from decklog.domain.frozen import Frozen
from decklog.domain.system import OddsCase
from decklog.domain.systems.ca import house, results


class Attack(Frozen):
    strength: Decimal
    defence: Annotated[int, Meta(ge=1, le=999)]
    combined: bool = False


def _attack(attack: Attack, source: Source) -> str:
    if attack.strength < 0:
        raise BadField(("strength",), "this cannot be below 0.")
    table = results.Results(house.TABLES.results)
    column = table.column(attack.strength, attack.defence)
    if column is None:
        return results.NONE
    return bare_table(source).roll(table.die(column, combined=attack.combined), "An attack")


CASES = {results.RULE: OddsCase("An attack, on Decklog's house table", Attack, _attack)}
