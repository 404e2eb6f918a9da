"""The journal by mouse: a click on a square adds a counter, or moves the one that is selected."""

from collections.abc import Sequence

from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import Button, Choice, MapInput, Prompt
from decklog.domain.offers import Offer, Order
from decklog.domain.systems.journal import rules
from decklog.domain.systems.journal.map import nearest_square
from decklog.domain.systems.journal.model import JournalScenario, State


class JournalMapInput(MapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        text = "Click a square to add a counter"
        place = rules.PlaceCounter(rules.free_name(view, side), "A1")
        turn, end = offers
        return Prompt(
            f"{text}, or a counter to move it." if view.counters else f"{text}.",
            Button("Next turn", (turn.order,)),
            [Offer(place, place.help(), label=place.label)],
            [turn.but(label="Next turn, with a title"), end],
            has_tray=True,
        )

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        if not (counter := view.seen_as(unit, side).get(unit)):
            return Prompt()
        mark, move = rules.MarkCounter(unit, counter.remarks), rules.MoveCounter(unit, counter.at)
        remove = rules.RemoveCounter(unit)
        verbs: list[Choice] = [Offer(mark, mark.help(), label=mark.label)]
        if counter.hidden:
            verbs.append(Button("Reveal", (rules.RevealCounter(unit),)))
        elif counter.side == side and not view.without(counter).name_like(unit, side):
            hide = (remove, rules.PlaceCounter(unit, counter.at, hidden=True))
            text = "The other sides see it taken off the map, and it is put back in secret."
            verbs.append(Button("Hide", (*hide, mark) if counter.remarks else hide, text))
        return Prompt(
            f"Click the square that {unit} is to move to.",
            others=[*verbs, Button(remove.label, (remove,))],
            more=[Offer(move, move.help(), label="Move to a named square")],
        )

    def ready(self, view: State, side: str) -> list[str]:
        """With no rules, no counter waits for an order."""
        return []

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        square = nearest_square(at, view.scenario)
        if unit:
            return _move(view, side, unit, square)
        return rules.PlaceCounter(rules.free_name(view, side), square)

    def pointed_at(self, view: State, side: str, unit: str, other: str) -> Order | None:
        there = view.seen_as(other, side).get(other)
        return _move(view, side, unit, there.at) if there else None

    def starting_place(self, scenario: JournalScenario, at: Point) -> str:
        return nearest_square(at, scenario)


def _move(view: State, side: str, unit: str, square: str) -> Order | None:
    counter = view.seen_as(unit, side).get(unit)
    return rules.MoveCounter(unit, square) if counter and counter.at != square else None
