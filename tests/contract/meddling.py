"""Values, sensible and hostile, that a player might give to any key of a state or its rules."""

import json
from collections import defaultdict
from decimal import Decimal
from enum import Enum

import msgspec

from decklog.domain import overrides
from decklog.domain.play import changes
from decklog.domain.schema import plain


def keys_by_kind(game, *, rules=False):
    """Every key with its value. The same field of different units is one kind of key."""
    nodes = (changes.rule_keys if rules else changes.state_keys)(game)
    kinds = defaultdict(list)
    for path, node in nodes.items():
        owners = (nodes.get(path[:n]) for n in range(len(path)))
        fields = (o is None or isinstance(o.value, msgspec.Struct) for o in owners)
        kind = ".".join(step if field else "*" for step, field in zip(path, fields, strict=True))
        kinds[kind].append((overrides.key_for(path), node))
    return kinds


def names_in(game):
    """The names of the units, and any other text that the state holds."""
    texts = (node.value for node in changes.state_keys(game).values())
    return sorted({text for text in texts if type(text) is str and text})


def values_for(node, sides, names, random):
    value, kind = node.value, overrides.bare(node.kind)
    if kind is bool:
        values = [not value]
    elif isinstance(kind, type) and issubclass(kind, Enum):
        values = [member.value for member in kind]
    elif kind in (int, Decimal):
        now = int(value or 0)
        values = [-1, 0, 1, now + 1, now - 1, now + 7, 30, 999, 10**6, -(10**6), 2**53 - 1]
    elif kind is str:
        values = ["", "Nonesuch", *sides, *random.sample(names, min(len(names), 3))]
    elif hasattr(kind, "_fields"):
        x, y = value or (5, 5)
        values = [json.dumps(at) for at in ([x + 1, y], [0, 0], [-3, y], [10**6, 10**6])]
    elif isinstance(value, tuple | dict) and node.children():
        values = list(map(json.dumps, _rearranged(plain(value), random)))
    else:
        some = random.sample(names, min(len(names), 2))
        values = [*sides, ",".join(sides), *some, ",".join(some), "{}", "0,0"]
    return [*values, "none"]


def _rearranged(whole, random):
    if isinstance(whole, list):
        return [whole[::-1], whole[:1], whole[1:], [*whole, random.choice(whole)]]
    return [{}, dict(list(whole.items())[1:]), whole | {"Nonesuch": next(iter(whole.values()))}]
