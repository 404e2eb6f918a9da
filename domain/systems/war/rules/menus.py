"""The menus that the forms of several orders share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from decklog.domain.system import OrderField
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.records import Force
from decklog.domain.words import capitalised

Values = Mapping[str, Any]
"""What a form sends: text, a tick's truth, or a list of the choices that are ticked."""

_MOST_STOPS = 20


def menu(name: str, label: str, words: Mapping[Any, str], value: Any = None) -> OrderField:
    """A menu with words for each choice."""
    return OrderField(name, label, [*words], control="menu", words=words, value=value)


def titles(view: State, keys: Iterable[str]) -> dict[str, str]:
    """Words for ledgers, unit types and the like."""
    return {key: capitalised(view.scenario.title_of(key)) for key in keys}


def side_titles(view: State, sides: Iterable[str]) -> dict[str, str]:
    return {side: view.title(side) for side in sides}


def places(view: State, name: str, label: str, value: str | None = None) -> OrderField:
    return OrderField(name, label, view.atlas.in_order, control="menu", value=value)


def destinations(view: State, force: Force) -> tuple[str, ...]:
    """The places that are joined to the force by links that it can use, whoever owns them."""
    return view.ways(force).joined_to(force.where.at)


def stops(
    name: str, labels: tuple[str, str], chosen: Sequence[str], among: Sequence[str]
) -> Iterator[OrderField]:
    """A menu for each stop so far, and one more. The labels are the first's and the others'."""
    for n, place in enumerate((*chosen, "")[:_MOST_STOPS]):
        yield OrderField(
            f"{name} {n}", labels[min(n, 1)], ("", *among), control="menu", value=place
        )


def with_stops(name: str, values: Values) -> Values:
    """The values, with those of the menus from `stops` made into one list."""
    keys = [key for n in range(_MOST_STOPS) if (key := f"{name} {n}") in values]
    rest = {key: value for key, value in values.items() if key not in keys}
    return rest | {name: [values[key] for key in keys if values[key]]} if keys else rest
