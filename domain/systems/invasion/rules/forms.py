"""Asks for troops with a number box for each type, where an order has them as one line of text."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from decklog.domain import kit
from decklog.domain.errors import BadInput, DecklogError
from decklog.domain.system import OrderField
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.troops import Troops
from decklog.domain.words import spoken


def boxes(heading: str, available: Troops, chosen: str) -> kit.Form:
    """The boxes for a choice among the `available` troops. They start with those `chosen`."""
    troops = available
    with suppress(DecklogError):  # The force may have changed since the form was opened.
        troops = t.taken_from(available, chosen, available, "are there")
    yield OrderField("troops", control="hidden")
    for kind, most in sorted(available.items()):
        box = OrderField(_name(kind), t.title(kind), unit=f"of {most:,}", control="number")
        yield box.but(value=troops.get(kind, 0), least=0, most=most, group=heading, required=True)


def filled(available: Troops, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """A form's values, with `troops` in place of its boxes."""
    rest, troops = dict(values), {}
    for kind, most in available.items():
        if _name(kind) in rest:
            if not (typed := str(rest.pop(_name(kind))).strip()):
                raise BadInput(f"Fill in the {spoken(kind)}, with 0 if there are none.")
            if not (typed.isdecimal() and len(typed) < 10 and int(typed) <= most):
                raise BadInput(f"The {spoken(kind)} must be a whole number from 0 to {most:,}.")
            troops[kind] = int(typed)
    return rest | {"troops": t.in_words(t.total([troops]))} if troops else rest


def _name(kind: str) -> str:
    return f"troops {kind}"
