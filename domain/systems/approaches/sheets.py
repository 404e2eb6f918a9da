"""The record sheets of the vessels and the sea cards, as one side knows them."""

from collections.abc import Iterator

from decklog.domain.boards.square_grid import COMPASS
from decklog.domain.scene import Sheet
from decklog.domain.systems.approaches import narration
from decklog.domain.systems.approaches.scenario import SIDES
from decklog.domain.systems.approaches.state import Harm, State, Vessel, square_name
from decklog.domain.words import listed


def sheets(view: State) -> Iterator[Sheet]:
    columns = ("Name", "Class", "Square", "Heading", "Speed", "State", "Torpedoes", "Knocked out")
    for side, title in zip(SIDES, ("The convoy", "Attackers seen"), strict=True):
        if rows := tuple(_row(vessel, view) for vessel in view.vessels if vessel.side == side):
            yield Sheet(title, columns, rows)
    under = {h.card: h.vessel + ", submerged" * h.submerged for h in view.hidden}
    cards = tuple(
        (c.letter, square_name(c.at), "nothing" * c.blank, under.get(c.letter, ""))
        for c in view.cards
    )
    if cards:
        yield Sheet("Sea cards", ("Card", "Square", "Has shown", "Under it"), cards)


def _row(vessel: Vessel, state: State) -> tuple[str, ...]:
    notes = [vessel.harm.value] * (vessel.harm is not Harm.SOUND) + ["evading"] * vessel.evading
    notes += [narration.depth(vessel)] * bool(vessel.markers) + ["crew broken"] * vessel.broken
    place = (square_name(vessel.at), COMPASS[vessel.heading // 45], str(vessel.speed))
    if vessel.gone:
        place, notes = ("", "", ""), [*notes, "across" if state.class_of(vessel).cargo else "gone"]
    tubes = ", ".join(f"{vessel.tubes.count(arc)} {arc}" for arc in dict.fromkeys(vessel.tubes))
    return vessel.name, vessel.type, *place, ", ".join(notes), tubes, listed(vessel.knocked_out)
