"""An order that carries its own rule, and how the legal ones are found."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import EnumType
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from msgspec.structs import FieldInfo, asdict, fields

from decklog.domain.chance.table import Table
from decklog.domain.log.lanes import OPEN
from decklog.domain.map_input import Outlook
from decklog.domain.offers import Offer, Order, OrderField, unit_field
from decklog.domain.system import ByHand
from decklog.domain.words import capitalised, spoken


class Legal(list[Any]):
    """Choices that come from the same function as the check uses, so need not be tried on it."""


class Candidate(NamedTuple):
    """An order that may be legal. A value that is a list holds the choices for its field."""

    kind: type["GameOrder"]
    values: Mapping[str, Any]
    label: str = ""
    named: tuple[str, ...] = ()

    def naming(self, *fields: str) -> "Candidate":
        """Has its example give these optional fields, even where it would be legal without them."""
        return self._replace(named=fields)

    def labelled(self, label: str) -> "Candidate":
        """Gives it words of its own, where a unit has several offers of one kind."""
        return self._replace(label=label)

    def offer(self, is_legal: Callable[[Order], bool], label: str) -> Offer | None:
        """Keeps the choices that are legal. There is no offer if no choice is.

        Each field is tried by itself, so one field's choices must not depend on another's.
        """
        lists = {name: value for name, value in self.values.items() if isinstance(value, list)}
        required = [f.name for f in _fields_of(self.kind) if f.required and f.name in lists]
        required += self.named
        if not all(lists[name] for name in required):
            return None
        fixed = {name: value for name, value in self.values.items() if name not in lists}
        first = self.kind(**fixed, **{name: lists[name][0] for name in required})
        others = (first.but(**{name: each}) for name, every in lists.items() for each in every)
        example = first if is_legal(first) else next(filter(is_legal, others), None)
        if example is None:
            return None

        def legal(name: str, choices: list[Any]) -> Sequence[Any]:
            if isinstance(choices, Legal):
                return list(choices)
            return [each for each in choices if is_legal(example.but(**{name: each}))]

        choices = {name: kept for name, every in lists.items() if (kept := legal(name, every))}
        is_fixed = example.wording and "{" not in example.wording
        usual = capitalised(example.wording if is_fixed else spoken(example.kind))
        label = self.label or example.label or label or usual
        return Offer(example, example.help(), choices, label)


Candidates = Iterable[Candidate]
Form = Iterable[OrderField]


@cache
def _fields_of(kind: type[Order]) -> tuple[FieldInfo, ...]:
    return fields(kind)


class GameOrder(Order):
    """An order of a `Rulebook`. The first paragraph of its docstring is the player's help.

    Only `carry_out` sees the whole state. The other methods are given one side's view.
    """

    label: ClassVar[str] = ""
    """The words on its button, which are otherwise a `wording` with no braces, or its kind."""
    wording: ClassVar[str] = ""
    """The order in a few words for the log, with its fields in braces: "fire at {target}"."""
    secret: ClassVar[bool] = False
    """Whether it is recorded in its side's own lane."""
    ends_step: ClassVar[bool] = False
    """Whether the step's `then` runs after it."""
    routine: ClassVar[bool] = False
    """Whether a click on the map gives it at once. If so it should throw nothing, to allow Undo."""
    umpire_may: ClassVar[bool] = False
    """Whether the umpire may give it in his own name, if it is among those `at_any_time`.

    Its methods are then given the whole state, and "umpire" as the side.
    """

    @classmethod
    def help(cls) -> str:
        return " ".join((cls.__doc__ or "").partition("\n\n")[0].split())

    @classmethod
    def candidates(cls, view: Any, side: str) -> Candidates:
        """The orders of this kind to offer, if `check` passes them.

        By default there is one, with every choice for each required field that is an enum.
        """
        enums = (f for f in _fields_of(cls) if f.required and isinstance(f.type, EnumType))
        yield cls.candidate(**{field.name: list(field.type) for field in enums})

    @classmethod
    def candidates_for(cls, view: Any, side: str, unit: str) -> Candidates:
        """The candidates that are for one unit. A rule set with many units may find them faster."""
        field = unit_field(cls)
        for each in cls.candidates(view, side):
            named = each.values.get(field)
            if unit == named or (isinstance(named, list) and unit in named):
                yield each._replace(values={**each.values, field: unit})

    @classmethod
    def candidate(cls, **values: Any) -> Candidate:
        """Give a field one value, or a list of choices."""
        return Candidate(cls, values)

    def form(self, view: Any, side: str) -> Form:
        """The fields that apply to this order's unit now, in the order in which to ask for them.

        A required field that is left out is asked for first. One with no choices has the offer's.
        """
        return (OrderField(field.encode_name) for field in _fields_of(type(self)))

    def filled(self, view: Any, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The order's fields from its form's `values`, if the form asks for them in other terms.

        A value is text, a tick's truth, or a list of the choices that are ticked.
        """
        return values

    def warning(self, view: Any, side: str) -> str:
        """The question that a screen asks first, if the order is a grave one."""
        return ""

    def outlook(self, view: Any, side: str) -> Outlook | None:
        """What a checked order would do, if that tells a player more than its odds would."""
        return None

    def dated(self, view: Any, side: str, today: str) -> Self:
        """The order with today's date put in, if it wants one. Rules have no clock."""
        return self

    def check(self, view: Any, side: str) -> Self | None:
        """Raises `Refused` if the order is illegal. It may return it with names spelt properly."""

    def lane(self, view: Any, side: str) -> str:
        """The lane in which it is recorded, if that takes more than `secret` to say."""
        return side if self.secret else OPEN

    def by_hand(self, view: Any, side: str) -> ByHand | None:
        """Says so if it is a change by hand. For an open order, that must depend on no secret."""

    def carry_out(self, side: str, table: Table[Any]) -> None:
        """Runs the rule, by asking the table for dice and declaring facts."""

    def rehearse(self, side: str, table: Table[Any]) -> None:
        """Runs it for its odds. An order that only declares an attack may go on to make it."""
        self.carry_out(side, table)

    def in_words(self) -> str:
        """The order in a few words for the log, if that takes more than `wording` to say."""
        return self.wording.format(kind=self.kind, **asdict(self)) or spoken(self.kind)
