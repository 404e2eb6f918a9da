"""The record of every ship and body of troops, on the screen and as cards to print."""

from collections.abc import Iterator

from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard
from decklog.domain.scene import Sheet
from decklog.domain.systems.landing.model import State, Unit, place, set_out
from decklog.domain.words import counted, side_title

MOST_BOXES = 40
_KEY = "Under a box is the number of men left once it is crossed."


def sheets(view: State) -> Iterator[Sheet]:
    def row(u: Unit) -> tuple[str, ...]:
        kind = "wreck" if u.sunk else u.sort
        counts = (str(u.men), str(u.cannon or ""), str(u.holes or ""))
        return u.side, u.name, kind, *counts, place(u.at), ", ".join(dict.fromkeys(u.done))

    columns = ("Side", "Name", "Is", "Men", "Cannon", "Holes", "Inches east, north", "This turn")
    yield Sheet("Units", columns, tuple(sorted(map(row, view.units))))


def cards(view: State) -> Iterator[CardGroup]:
    """Each ship has a spare card, for the party that she lands."""
    now = {unit.name: unit for unit in view.units}
    first = {unit.name: unit for unit in set_out(view.scenario).units}
    for side in view.scenario.sides:
        units = [unit for unit in (now | first).values() if unit.side == side]
        own = [_card(now.get(unit.name, unit.but(men=0)), unit, view) for unit in units]
        own += [_party(unit) for unit in units if unit.ship]
        yield CardGroup(side_title(side), own, _KEY)


def _card(unit: Unit, at_first: Unit, state: State) -> RecordCard:
    particulars = ["Ship" if unit.ship else "Troops", counted(at_first.men, "man")]
    if unit.cannon:
        particulars.append(f"{unit.cannon} cannon")
    holes = state.house.holes_to_sink if unit.ship else 0
    tracks = (
        BoxTrack.of("Holes", [""] * holes, unit.holes, grave=1),
        BoxTrack.countdown("Men", at_first.men, unit.men, most=MOST_BOXES),
    )
    fate = "taken" if unit.side != at_first.side else ""
    if gone := unit.sunk or not (unit.men or unit.ship):
        fate = "sunk" if unit.ship else "gone"
    blanks = {"Men now": str(unit.men), "At": "" if gone else place(unit.at)}
    return RecordCard(unit.name, tuple(particulars), tracks, blanks=blanks, fate=fate)


def _party(ship: Unit) -> RecordCard:
    men = BoxTrack.countdown("Men", ship.men, ship.men, most=MOST_BOXES)
    particulars = (f"Landed from {ship.name}",)
    return RecordCard("", particulars, (men,), blanks={"Men now": "", "At": ""})
