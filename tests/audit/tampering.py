"""Ways to alter entry `n` of a forgery. Each gives the entries at which it may be noticed first."""

from decklog.domain.chance.cards import PACK


def die(log, entry, n):
    event = entry["event"]
    event["faces"][0] = event["faces"][0] % event["sides"] + 1
    return [n]


def card(log, entry, n):
    entry["event"]["card"] = PACK[PACK.index(entry["event"]["card"]) - 1]
    return [n]


def modifier(log, entry, n):
    entry["event"]["modifiers"] = [{"name": "a following wind", "value": 1}]
    return [n]


def result(log, entry, n):
    entry["event"]["result"] = "just what I wanted"
    return [n]


def dropped(log, entry, n):
    """If it was the last of its order, it is missed at the one before."""
    log.entries.remove(entry)
    return [n - 1, n]


def repeated(log, entry, n):
    log.entries.insert(n, dict(entry))
    return [n + 1]


def reordered(log, entry, n):
    log.entries[n - 2 : n] = log.entries[n - 2 : n][::-1]
    return [n - 1]


def sealed(log, entry, n):
    log.seal(entry)
    return [n]


TAMPERINGS = dict.fromkeys((die, modifier, result, dropped, repeated, reordered), "faces")
TAMPERINGS |= {card: "shuffled", sealed: "kind"}
"""Each with a field that the entry must have."""
