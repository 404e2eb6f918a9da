"""Corrections and disputes in plain words."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from decklog.domain import overrides
from decklog.domain.campaign import CampaignState
from decklog.domain.log import events
from decklog.domain.log.events import Change, Correction
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.play.orders import order_in_words
from decklog.domain.words import listed, sentence, side_title

_A_PEOPLE = re.compile(r"(allies|axis|ish|ese|french|dutch|ans|ers)$")


def party(seat: str) -> str:
    """`the umpire`, `the Allies`, `the Red side`. It may be plural, so no verb may hang on it."""
    if seat in (PLAYER, UMPIRE):
        return f"the {seat}"
    return f"the {side_title(seat)}{'' if _A_PEOPLE.search(seat) else ' side'}"


def in_words(before: CampaignState, event: events.Event) -> str:
    """A correction or a dispute in words, or blank for an event of any other kind."""
    match event:
        case events.CorrectionProposed(by=by, correction=asked):
            request = sentence(f"A request from {party(by)} to {action(before, asked)}")
            return f"{request} {_because(asked.reason)}" if asked.reason else request
        case events.CorrectionAgreed():
            return f"The request is agreed to by {party(event.by)}."
        case events.CorrectionDeclined():
            withdrawn = before.proposal and before.proposal.agreed[0] == event.by
            return (
                f"The request is {'withdrawn' if withdrawn else 'declined'} by {party(event.by)}."
            )
        case events.CampaignRewound():
            mending = f", to put right entry {event.mistyped}" if event.mistyped else ""
            return f"Play goes back to entry {event.to}{mending}. {_because(event.reason)}"
        case events.StateCorrected():
            changes = _changes(before.game.current.state, event.changes)
            breaches = (f"Against the rules: {breach}" for breach in event.breaches)
            return " ".join((f"Override: {changes}.", _because(event.reason), *breaches))
        case events.RulesAmended():
            changes = _changes(before.game.current.terms, event.changes)
            return f"The rules are amended: {changes}. {_because(event.reason)}"
        case events.DisputeRaised():
            return f"Entry {event.entry} is disputed by {party(event.by)}: {event.text}"
        case events.DisputeRuled():
            verdict = f"{'upheld' if event.upheld else 'dismissed'} by {party(event.by)}"
            over = "".join(
                f", over entry {d.entry}," for d in before.disputes if d.n == event.dispute
            )
            return f"The dispute at entry {event.dispute}{over} is {verdict}: {event.text}"
    return ""


def action(view: CampaignState, correction: Correction) -> str:
    game = view.game.current
    if correction.order:
        order = order_in_words(view.game, correction.order)
        if purpose := correction.order.get("purpose"):
            order = f"{order}, for “{purpose}”"
        return f"type in their own dice for one order ({order})"
    if correction.mistyped:
        return f"retype entry {correction.mistyped} as {correction.value}"
    if correction.state:
        return f"change {_changes(game.state, correction.state)}"
    if correction.rules:
        return f"amend {_changes(game.terms, correction.rules)}"
    return f"go back to entry {correction.to}"


def _because(reason: str) -> str:
    return sentence(f"The reason given: {reason}")


def _changes(whole: Any, changes: Iterable[Change]) -> str:
    return listed(words for change in changes for words in _told(change, whole))


def _told(change: Change, whole: Any) -> Iterator[str]:
    """A change that tells a side of a whole record is put as what is new to this reader."""
    key, changed = overrides.key_for(change.path), overrides.changed(whole, [change])
    old, new = (overrides.root(each).at(change.path) for each in (whole, changed))
    was, now = old.value if old else change.before, new.value if new else change.after
    if was == now:
        yield f"{key} stays as it was"
    elif isinstance(was, Struct) and change.after is None:
        yield f"{key} is taken out"
    elif new and isinstance(now, Struct) and was is None:
        given = ((name, node) for name, node in new.children().items() if name in change.after)
        yield f"{key} is added ({', '.join(f'{n} {_value(node.value)}' for n, node in given)})"
    elif old and new and isinstance(was, Struct):
        for part in overrides.differences(old, new, change.path):
            yield from _told(part, whole)
    else:
        yield f"{key} from {_value(was)} to {_value(now)}"


def _value(value: object) -> str:
    return overrides.shown(value) or "blank"
