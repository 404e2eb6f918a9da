"""The record sheet of every ship and body of troops."""

from collections.abc import Iterator

from decklog.domain.scene import Sheet
from decklog.domain.systems.landing.state import State, Unit, place


def sheets(view: State) -> Iterator[Sheet]:
    def row(u: Unit) -> tuple[str, ...]:
        kind = "wreck" if u.sunk else "ship" if u.ship else "battery" if u.cannon else "troops"
        counts = (str(u.men), str(u.cannon or ""), str(u.holes or ""))
        return u.side, u.name, kind, *counts, place(u.at), ", ".join(dict.fromkeys(u.done))

    columns = ("Side", "Name", "Is", "Men", "Cannon", "Holes", "Inches east, north", "This turn")
    yield Sheet("Units", columns, tuple(sorted(map(row, view.units))))
