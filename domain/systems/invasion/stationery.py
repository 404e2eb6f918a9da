"""The invasion on paper: a muster card for each force."""

from collections.abc import Iterator

from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, Section, Stationery, TickBox
from decklog.domain.system import AnySystem
from decklog.domain.systems.invasion import reference, sheets
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.pace import CYCLE
from decklog.domain.systems.invasion.scenario import INVADER, SIDES, Garrison
from decklog.domain.systems.invasion.state import Force, State
from decklog.domain.systems.invasion.wording import troop_title

SPARE_COLUMNS = 3


class InvasionStationery(Stationery):
    credit = (
        "Unmarked rules are Geoffry Kelker’s and Jack Scruby’s, in Donald Featherstone’s Naval War "
        "Games."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[CardGroup]:
        for side in SIDES:
            garrisons = [_garrison(g, view) for g in view.scenario.garrisons if g.side == side]
            key = "Under a box is the number of men left once it is crossed."
            yield CardGroup(f"The {side}’s garrisons", garrisons, key)
            columns = [_column(force, view) for force in view.of(side) if not force.garrison]
            columns += [_column(None, view)] * SPARE_COLUMNS
            key = "Rub out the days after a slow one, or a halt."
            yield CardGroup(
                f"The {side}’s columns", [_fleet(view)] * (side == INVADER) + columns, key
            )

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        return reference.sections(view)


def _muster(troops: t.Troops, state: State) -> dict[str, str]:
    return {troop_title(kind): str(troops.get(kind, "")) for kind in state.arms}


def _garrison(garrison: Garrison, state: State) -> RecordCard:
    disclosed = t.read(garrison.troops, state.arms)
    now = sheets.present_in(garrison, state)
    ranks = map(str.capitalize, sheets.ranks_of(garrison, state))
    return RecordCard(
        garrison.town,
        (*ranks, t.in_words(disclosed)),
        tuple(
            BoxTrack.countdown(troop_title(kind), men, now.get(kind, 0), most=7)
            for kind, men in disclosed.items()
        ),
        (TickBox("Absent", bool(disclosed) and not now),),
        {"Men now": str(t.men(now))},
    )


def _column(force: Force | None, state: State) -> RecordCard:
    days = BoxTrack.of("Days", ["full"] * (CYCLE - 1) + ["half"], force.tired if force else 0)
    if force is None:
        return RecordCard(
            "", tracks=(days,), blanks=_muster({}, state) | {"Where": "", "Orders": ""}
        )
    place = {"Where": state.where(force), "Orders": sheets.orders_of(force, state)}
    return RecordCard(force.name, tracks=(days,), blanks=_muster(force.troops, state) | place)


def _fleet(state: State) -> RecordCard:
    at_sea = state.now.at_sea
    ships = {"Ships": str(t.ships_for(at_sea, state.arms) or ""), "Beach": state.now.beach}
    return RecordCard("At sea", blanks=_muster(at_sea, state) | ships)
