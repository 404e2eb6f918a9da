"""An order, an offer of one, and the fields that a screen asks for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import structs

from decklog.domain.frozen import Frozen
from decklog.domain.schema import plain
from decklog.domain.words import spoken

UNIT_FIELDS = ("ship", "vessel", "unit", "force", "column", "garrison", "counter")
"""An order is for one unit if its first field has one of these names."""

Control = Literal["", "text", "prose", "number", "date", "tick", "ticks", "menu", "hidden"]


class Order(Frozen, tag_field="kind", omit_defaults=True):
    """Something that a player tells the game to do. Its tag is what the player types."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class OrderField(Frozen):
    """A field of an order, as a player's screen asks for it.

    `unit` is what it is measured in, and `now` is the value that it would replace, in words.
    The `control` usually follows from the order's own field and the `choices`. A "text" that has
    choices only suggests them, and "ticks" takes any number of them. A required field that the
    order's `filled` makes out of other controls is "hidden", so that it is not asked for.
    """

    name: str
    label: str = ""
    choices: Sequence[Any] = ()
    unit: str = ""
    now: str = ""
    control: Control = ""
    value: Any = None
    """What it starts with, if that is not what the order has."""
    words: Mapping[Any, str] = {}
    """What to show for each choice that does not speak for itself."""
    least: int | None = None
    most: int | None = None
    group: str = ""
    """A heading that it shares with its neighbours."""
    required: bool = False
    """Whether a box may not be left blank. The order's `filled` must refuse that too."""


class Offer(Frozen):
    """A legal order. It stays legal with any of the `choices` for its fields.

    `text` is a line of help, and `label` is the words on its button.
    """

    order: Order
    text: str
    choices: Mapping[str, Sequence[Any]] = {}
    label: str = ""

    def summary(self) -> dict[str, Any]:
        promised = {"order": self.order, "text": self.text, "choices": self.choices}
        return {"kind": self.order.kind, **plain(promised)}

    def units(self) -> list[str]:
        """The units that it may be for."""
        field = unit_field(type(self.order))
        names = (getattr(self.order, field), *self.choices.get(field, ())) if field else ()
        return list(dict.fromkeys(filter(None, names)))

    def fields(self, asked: Iterable[OrderField] | None = None) -> list[OrderField]:
        """The required fields and those `asked` for, or else all, each with a label and choices."""
        every = structs.fields(self.order)
        if asked is None:
            asked = (OrderField(field.encode_name) for field in every)
        named = {field.name: field for field in asked}
        missing = (f.encode_name for f in every if f.required and f.encode_name not in named)
        return [
            field.but(
                label=field.label or spoken(field.name).capitalize(),
                choices=field.choices or self.choices.get(field.name, ()),
            )
            for field in (*map(OrderField, missing), *named.values())
            if field.control != "hidden"
        ]


def unit_field(kind: type[Order]) -> str:
    """The field in which an order of this kind names its unit, or "" if it is for none."""
    return next((name for name in kind.__struct_fields__[:1] if name in UNIT_FIELDS), "")


def narrowed(offers: Iterable[Offer], unit: str) -> list[Offer]:
    """The offers that are for a unit, each made out for it. With a blank, those for no unit."""
    found = []
    for offer in offers:
        field = unit_field(type(offer.order))
        if not (field or unit):
            found.append(offer)
        elif unit and unit in offer.units():
            order, choices = offer.order.but(**{field: unit}), {**offer.choices, field: [unit]}
            found.append(offer.but(order=order, choices=choices))
    return found
