"""Divides a state or a rule set's tables into subjects, each small enough for one form."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from decklog.domain import overrides
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.game import Game
from decklog.domain.narration.labels import label_of, side_in_words, wording_of
from decklog.domain.overrides import Node, Path
from decklog.domain.wording import UNSHOWN
from decklog.session.settings import (
    Setting,
    is_single,
    setting,
)


class Shelf(NamedTuple):
    """Subjects to choose from, under one heading: the name of each, by its path."""

    heading: str
    names: Mapping[Any, str]


class Subject:
    """A unit, a table, a row or some other record, at a `path` under `top`."""

    def __init__(self, game: Game, top: Node, path: Path) -> None:
        node = top.at(path)
        if node is None or is_single(node):
            raise NotFound("That is no longer in the game, or is hidden from you.")
        self.game, self.top, self.path, self.node = game, top, path, node

    def trail(self) -> dict[Path, str]:
        """Its name, after those of the things that it is part of."""
        names, owner = {}, self.top
        for depth, key in enumerate(self.path, 1):
            node = owner.children()[key]
            names[self.path[:depth]] = self._name(key, node, owner)
            owner = node
        return names

    @property
    def is_removable(self) -> bool:
        return bool(self.path) and overrides.is_removable(self.node, self.path)

    def settings(self) -> list[Setting]:
        """Its own values, and those of the records in it. At the top, those are subjects too."""
        return list(self._settings(self.path, self.node, ""))

    def applies(self, value: Setting) -> bool:
        """Whether it matters to this subject, as a speed does to a ship and not to a regiment."""
        owner = self.node
        for key in value.path[len(self.path) :]:
            node = owner.children()[key]
            if (wording := wording_of(node)) and not wording.applies(self.game.state, owner.value):
                return False
            owner = node
        return True

    def shelves(self) -> list[Shelf]:
        """The subjects within it."""
        if self.path:
            return list(self._shelves(self.path, self.node, ""))
        parts = {k: n for k, n in self.top.children().items() if k != "scenario" and _has_parts(n)}
        tables = {key: node for key, node in parts.items() if _is_table(node)}
        shelves = [s for k, n in tables.items() for s in self._shelves((k,), n, label_of(k, n))]
        rest = {(key,): label_of(key, node) for key, node in parts.items() if key not in tables}
        return [*shelves, Shelf("The rest of the game", rest)] if rest else shelves

    def _settings(self, path: Path, node: Node, group: str) -> Iterator[Setting]:
        children, wording = node.children(), wording_of(node)
        for key in sorted(children, key=int) if _is_numbered(node) else children:
            is_fixed = overrides.is_a_name((key,), node) or wording_of(children[key]) == UNSHOWN
            if is_single(children[key]) and not is_fixed:
                unit = wording.unit if wording else ""
                yield setting(self.game, (*path, key), children[key], group, unit)
        for key, child in children.items() if path else ():
            if _has_parts(child) and not (_is_table(child) or _is_table(node)):
                yield from self._settings((*path, key), child, self._name(key, child, node))

    def _shelves(self, path: Path, node: Node, heading: str) -> Iterator[Shelf]:
        children = {key: child for key, child in node.children().items() if _has_parts(child)}
        if not _is_table(node):
            for key, child in children.items():
                yield from self._shelves((*path, key), child, label_of(key, child))
            return
        sides = {key: self._side_of(child) for key, child in children.items()}
        for side, keys in groupby(sorted(sides, key=sides.__getitem__), sides.__getitem__):
            names = {(*path, key): self._name(key, children[key], node) for key in keys}
            yield Shelf(" · ".join(filter(None, (heading, side))), names)

    def _side_of(self, node: Node) -> str:
        return side_in_words(self.game, str(getattr(node.value, "side", "")))

    def _name(self, key: str, node: Node, owner: Node) -> str:
        if isinstance(owner.value, msgspec.Struct):
            return label_of(key, node)
        name = str(getattr(node.value, "name", "")) or key
        name = name.removeprefix(f"{getattr(node.value, 'side', '')}.")
        if name in self.game.seats:
            return side_in_words(self.game, name)
        return (
            f"No. {name}" if name.isdecimal() else label_of(name, node) if name.islower() else name
        )


def path_in(text: str) -> Path:
    try:
        return msgspec.json.decode(text or "[]", type=Path)
    except msgspec.DecodeError:
        raise BadInput("The address does not say what is to be changed.") from None


def _has_parts(node: Node) -> bool:
    return not is_single(node) and bool(node.children()) and wording_of(node) != UNSHOWN


def _is_table(node: Node) -> bool:
    """Whether it is a list or a dictionary of records."""
    first = next(iter(node.children().values()), None)
    return not (isinstance(node.value, msgspec.Struct) or first is None or is_single(first))


def _is_numbered(node: Node) -> bool:
    return isinstance(node.value, dict) and all(str(key).isdecimal() for key in node.value)
