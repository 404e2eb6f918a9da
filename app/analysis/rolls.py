"""Finds rolls, and the rules behind them."""

import re
from collections.abc import Iterator
from itertools import count

from decklog.domain.dates import read_date
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.narration.lines import LogLine
from decklog.domain.play import free
from decklog.domain.play.free import WHIM
from decklog.domain.system import Rule, Systems
from decklog.domain.words import find_name, loosely
from decklog.service.logbook import Logbook

CHANCES = ("dice.rolled", "card.drawn")
ROUTINE = ("order.paused", "order.resumed", "answer.given", "chance.requested")
"""The entries round a throw or a choice that tell a player nothing."""

_FREE = "No rule called for this. A player asked for it, and said first what it was for."
_CORE_RULES = {
    free.ROLL: Rule("A free roll", house=_FREE),
    free.DRAW: Rule("A free card", house=_FREE),
    WHIM.rule: Rule(
        "The automaton's decision",
        house="Where the automaton needs chance, it takes one fair roll in its own lane.",
    ),
}


def rule_named(name: str, systems: Systems) -> Rule | None:
    system = name.partition(".")[0]
    known = systems[system].rules if system in systems.names() else {}
    return _CORE_RULES.get(name) or known.get(name)


def find_rolls(
    log: Logbook,
    seat: str,
    *,
    ship: str | None = None,
    rule: str | None = None,
    side: str | None = None,
    turn: int | None = None,
    date: str | None = None,
) -> Iterator[LogLine]:
    """`ship` is any name in the roll's purpose. `rule` may leave out its system."""
    if side is not None:
        side = find_name(side, (*log.view(seat, 1).sides, UMPIRE), "side")
    day = None if date is None else read_date(date)
    name = re.compile(rf"(?<!\w){re.escape(loosely(ship or ''))}(?!\w)")
    giver = ""
    for line in log.lines(seat, 1, log.head()):
        event = line.event or {}
        giver = event["by"] if line.kind == "order.given" else giver
        if (
            line.kind in CHANCES
            and (not ship or name.search(loosely(event["purpose"])))
            and (_is_called(event["rule"], rule) if rule else event["rule"] != WHIM.rule)
            and side in (None, event.get("side") or (giver if event.get("cause") else line.lane))
            and turn in (None, line.turn)
            and (day is None or day in f"{line.time} {line.chapter}")
        ):
            yield line


def _is_called(rule: str, typed: str) -> bool:
    return loosely(typed) in map(loosely, (rule, *rule.split(".")))


def backwards(log: Logbook, seat: str, before: int) -> Iterator[Entry]:
    """The entries before one, latest first, read in pages that grow."""
    for size in (2 ** min(power, 12) for power in count(4)):
        if before <= 1:
            return
        after = max(before - 1 - size, 0)
        yield from reversed(list(log.entries_for(seat, after, before - 1)))
        before = after + 1
