"""The landing on paper: a card for each ship and body of troops."""

from collections.abc import Iterator

from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, Section, Stationery
from decklog.domain.system import AnySystem
from decklog.domain.systems.landing import reference
from decklog.domain.systems.landing.state import State, Unit, place, set_out
from decklog.domain.words import counted, side_title

MOST_BOXES = 40
_KEY = "Under a box is the number of men left once it is crossed."


class LandingStationery(Stationery):
    credit = (
        "Unmarked rules are from Jack Scruby’s 1806 lake action, in Donald Featherstone’s Naval "
        "War Games, of which only the opening survives."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[CardGroup]:
        """Each ship has a spare card, for the party that she lands."""
        now = {unit.name: unit for unit in view.units}
        first = {unit.name: unit for unit in set_out(view.scenario).units}
        for side in view.scenario.sides:
            units = [unit for unit in (now | first).values() if unit.side == side]
            charts = [_chart(now.get(unit.name, unit.but(men=0)), unit, view) for unit in units]
            charts += [_party(unit) for unit in units if unit.ship]
            yield CardGroup(side_title(side), charts, _KEY)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        return reference.sections(view)


def _chart(unit: Unit, at_first: Unit, state: State) -> RecordCard:
    particulars = (
        "Ship" if unit.ship else "Troops",
        counted(at_first.men, "man"),
        *[f"{unit.cannon} cannon"] * bool(unit.cannon),
    )
    tracks = (
        BoxTrack.of("Holes", [""] * state.house.holes_to_sink * unit.ship, unit.holes, grave=1),
        BoxTrack.countdown("Men", at_first.men, unit.men, most=MOST_BOXES),
    )
    gone = unit.sunk or not (unit.men or unit.ship)
    fate = ("sunk" if unit.ship else "gone") if gone else "taken" * (unit.side != at_first.side)
    blanks = {"Men now": str(unit.men), "At": "" if gone else place(unit.at)}
    return RecordCard(unit.name, particulars, tracks, blanks=blanks, fate=fate)


def _party(ship: Unit) -> RecordCard:
    men = BoxTrack.countdown("Men", ship.men, ship.men, most=MOST_BOXES)
    particulars = (f"Landed from {ship.name}",)
    return RecordCard("", particulars, (men,), blanks={"Men now": "", "At": ""})
