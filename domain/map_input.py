"""What a system adds for someone who plays with a mouse. None of it is a rule, or is recorded."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.offers import Offer, Order
from decklog.domain.scene import Shape, Spot
from decklog.domain.words import capitalised, spoken

_MOST_BUTTONS = 3


class Button(Frozen):
    """Gives its orders with one click, one after another, until the move passes or play pauses."""

    label: str
    orders: tuple[Order, ...]
    help: str = ""


Choice = Button | Offer
"""An offer opens its form. If that has nothing to ask, it too is given with one click."""

UnitCard = Sequence[tuple[str, str]]
"""What is known of a unit, as headings with their values."""


class Prompt(Frozen):
    """What a screen asks of a side, or of the unit that it has selected.

    `text` is one sentence that says what to do now, and `marks` are drawn under the units. There is
    one `main` button, for the next step. The `others` stand beside it, and `more` are in a menu.
    """

    text: str = ""
    main: Choice | None = None
    others: Sequence[Choice] = ()
    more: Sequence[Choice] = ()
    marks: Sequence[Shape] = ()
    menus: Mapping[str, Sequence[Choice]] = {}
    """Further parts of a side's menu, by their headings."""
    notes: Mapping[str, UnitCard] = {}
    """What a side should have at hand, such as its ledgers, by their headings."""
    has_tray: bool = False
    """Whether the dice tray is beside the map, for a game that is played with free rolls."""
    needs_notes: bool = False
    """Whether the answer depends on the notes, so that even a phone makes room for them."""


def choices_in(prompt: Prompt) -> Sequence[Choice]:
    further = (choice for menu in prompt.menus.values() for choice in menu)
    return [*filter(None, [prompt.main]), *prompt.others, *prompt.more, *further]


class Outlook(Frozen):
    """What an order would do, such as the route, miles and days of a march, in place of odds."""

    text: str
    marks: Sequence[Shape] = ()


class MapInput:
    """Points are in the units of the system's scene, and `unit` is a name in it, or blank."""

    def prompt(self, view: Any, side: str, offers: Sequence[Offer]) -> Prompt:
        """What to ask of a side that is to move, or of the umpire.

        `offers` are its legal orders that are for no one unit. By default each has a button, but
        a lone order that only picks one of a few things has a button for each of those.
        """
        if len(offers) == 1 and len(fields := offers[0].order.__struct_fields__) == 1:
            order, choices = offers[0].order, offers[0].choices.get(fields[0], ())
            if 1 < len(choices) <= _MOST_BUTTONS:
                buttons = [
                    Button(capitalised(spoken(str(each))), (order.but(**{fields[0]: each}),))
                    for each in choices
                ]
                return Prompt(offers[0].text, others=buttons)
        return Prompt(main=offers[0], others=offers[1:3], more=offers[3:]) if offers else Prompt()

    def idle_prompt(self, view: Any, side: str, offers: Sequence[Offer]) -> Prompt:
        """What to offer a side that is not to move, the umpire in his own name, or an onlooker.

        Any text comes before the words that say who is awaited.
        """
        is_umpire = offers and side == UMPIRE
        return Prompt(more=choices_in(self.prompt(view, side, offers)) if is_umpire else offers)

    def unit_prompt(self, view: Any, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        """What to ask once a unit is selected. `offers` are its legal orders.

        Those that have choices for a `target` need no button, since targets are listed and clicked.
        """
        verbs = [offer for offer in offers if "target" not in offer.choices]
        return Prompt(others=verbs, marks=tuple(self.reach(view, side, unit)))

    def ready(self, view: Any, side: str) -> Iterable[str] | None:
        """The units that wait for an order, which glow. With None, they are all that have one."""
        return None

    def reach(self, view: Any, side: str, unit: str) -> Iterable[Shape]:
        """Where it may go now, or how far it can fire."""
        return ()

    def pointed(self, view: Any, side: str, unit: str, at: Point) -> Any:
        """The order that a click there would mean, or None. It has yet to be checked."""
        return None

    def pointed_at(self, view: Any, side: str, unit: str, other: str) -> Any:
        """The order that a click on another unit would mean, such as a march to its town.

        With None, that unit is attacked if it is a target, and otherwise selected.
        """
        return None

    def pointed_in_form(self, view: Any, side: str, order: Order, at: Point) -> Order | None:
        """The order whose form is open, as a click there would change it, or None."""
        return None

    def option_marks(self, view: Any, options: Sequence[str]) -> Mapping[str, Spot]:
        """A mark to click for each option that is a place, when an order pauses for a choice."""
        return {}

    def option_words(self, options: Sequence[str]) -> Mapping[str, str]:
        """Words for the button of each option that does not speak for itself."""
        return {}

    def cards(self, view: Any) -> Mapping[str, UnitCard] | None:
        """A card for each unit on the map. With None, they are the rows of the record sheets."""
        return None

    def before_play(self, view: Any) -> Any:
        """What the set-up screen may show of a seat's first view, while units can yet be moved."""
        return view

    def starting_place(self, scenario: Any, at: Point) -> Any:
        """The `at` of a unit on the roster that is put there, or None if none can be placed."""
        return None

    def movable(self, scenario: Any, roster: str, seat: str) -> Iterable[str]:
        """The units that a side, or the umpire, may set out before play."""
        if not roster or self.starting_place(scenario, Point(0, 0)) is None:
            return ()
        units = getattr(scenario, roster)
        return (unit.name for unit in units if seat in (unit.side, UMPIRE, PLAYER))

    def starting_marks(self, scenario: Any, unit: str) -> Sequence[Shape]:
        """Shows where a unit that is being set out may be put."""
        return ()

    def placed(self, scenario: Any, roster: str, unit: str, at: Point) -> Any:
        """The scenario with a unit starting there, or None. It has yet to be checked."""
        if (there := self.starting_place(scenario, at)) is None:
            return None
        units = (u.but(at=there) if u.name == unit else u for u in getattr(scenario, roster))
        return scenario.but(**{roster: tuple(units)})
