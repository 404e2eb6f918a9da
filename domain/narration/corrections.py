"""Puts corrections and disputes into plain words for the log."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from decklog.domain import overrides
from decklog.domain.campaign import CampaignState, Recall
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import Change, Correction
from decklog.domain.log.lanes import PLAYER, UMPIRE, owner_of
from decklog.domain.narration.labels import path_in_words
from decklog.domain.play.orders import order_in_words
from decklog.domain.system import Telling, Weight
from decklog.domain.words import listed, sentence, side_title

_A_PEOPLE = re.compile(r"(allies|axis|ish|ese|french|dutch|ans|ers)$")


def party(seat: str, title: str = "") -> str:
    """Names a seat: `the umpire`, `the Allies`, `the Red side`. It may be singular or plural.

    A `title` of the rule set's own, such as `Sérance`, is used as it is.
    """
    if title not in ("", side_title(seat)):
        return title
    if seat in (PLAYER, UMPIRE):
        return f"the {seat}"
    return f"the {side_title(seat)}{'' if _A_PEOPLE.search(seat) else ' side'}"


def party_in(view: CampaignState, seat: str) -> str:
    """Names a seat by any title that its game has for it."""
    return party(seat, view.game.title_of(seat) if seat in view.sides else "")


def in_words(before: CampaignState, event: events.Event) -> str:
    """A request, a rewind, an amendment or a dispute in words. It is blank for any other event."""
    match event:
        case events.CorrectionProposed(by=by, correction=asked):
            request = sentence(f"A request from {party_in(before, by)} to {action(before, asked)}")
            return f"{request} {_because(asked.reason)}" if asked.reason else request
        case events.CorrectionAgreed():
            return f"The request is agreed to by {party_in(before, event.by)}."
        case events.CorrectionDeclined():
            withdrawn = before.proposal and before.proposal.agreed[0] == event.by
            fate = "withdrawn" if withdrawn else "declined"
            return f"The request is {fate} by {party_in(before, event.by)}."
        case events.CampaignRewound():
            mending = f", to put right entry {event.mistyped}" if event.mistyped else ""
            return (
                f"Play goes back to before entry {event.to + 1}{mending}. {_because(event.reason)}"
            )
        case events.RulesAmended():
            changes = _changes(before.game.current, before.game.current.terms, event.changes)
            return f"The rules are amended: {changes}. {_because(event.reason)}"
        case events.DisputeRaised():
            return f"Entry {event.entry} is disputed by {party_in(before, event.by)}: {event.text}"
        case events.DisputeRuled():
            verdict = f"{'upheld' if event.upheld else 'dismissed'} by {party_in(before, event.by)}"
            over = "".join(
                f", over entry {d.entry}," for d in before.disputes if d.n == event.dispute
            )
            return f"The dispute at entry {event.dispute}{over} is {verdict}: {event.text}"
    return ""


def override_in_words(
    before: CampaignState, entry: Entry, part: events.StateCorrected, recall: Recall
) -> Telling:
    """One entry of an override, which has several if it touches what different seats know.

    The first that the reader sees is news. So is a later one that only gives new values, since
    those may have been typed. The rest move records from seat to seat, and are details.
    """
    state, begun = before.game.current.state, before.override_continued_by(entry, part)
    if begun:
        at_first = recall(begun.first - 1).game.current.state
        news = _new_values(
            before.game.current, at_first, overrides.changed(state, part.changes), part.changes
        )
    else:
        news = _changes(before.game.current, state, part.changes)
    breaches = "".join(f" Against the rules: {breach}" for breach in part.breaches)
    if news or not begun:
        return Telling(f"Override: {news}. {_because(part.reason)}{breaches}", Weight.NEWS)
    whose, records = party_in(before, owner_of(entry.lane)), _records_touched(part.changes)
    text = f"The records of {whose} are brought into line with that override: {records}."
    return Telling(text + breaches, Weight.NEWS if breaches else Weight.DETAIL)


def _new_values(game: Game, at_first: Any, now: Any, changes: Iterable[Change]) -> str:
    """How the states differ where the changes point. It is blank if either lacks any of those."""
    found: list[Change] = []
    for change in changes:
        old, new = (overrides.root(state).at(change.path) for state in (at_first, now))
        if old is None or new is None:
            return ""
        found += overrides.differences(old, new, change.path)
    return _changes(game, at_first, found)


def _records_touched(changes: Iterable[Change]) -> str:
    """What the changes are to, in brief: `berths.Aoba and contacts (8 changes)`."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.path[0], []).append(change)
    return listed(
        f"{key} ({len(group)} changes)" if group[1:] else overrides.key_for(group[0].path)
        for key, group in groups.items()
    )


def action(view: CampaignState, correction: Correction) -> str:
    """What a request asks for, in words that can follow “to”, such as `retype entry 4 as 6`."""
    game = view.game.current
    if correction.order and correction.is_by_hand:
        made_in_battle = view.proposal is None or view.proposal.in_battle
        rules = view.game if made_in_battle else view.game.but(battle=None)
        return f"make a change by hand ({order_in_words(rules, correction.order)})"
    if correction.order:
        order = order_in_words(view.game, correction.order)
        if purpose := correction.order.get("purpose"):
            order = f"{order}, for “{purpose}”"
        return f"type in their own dice for one order ({order})"
    if correction.mistyped:
        return f"retype entry {correction.mistyped} as {correction.value}"
    if correction.state:
        return f"change {_changes(game, game.state, correction.state)}"
    if correction.rules:
        return f"amend {_changes(game, game.terms, correction.rules)}"
    return f"go back to before entry {correction.to + 1}"


def _because(reason: str) -> str:
    return sentence(f"The reason given: {reason}")


def _changes(game: Game, whole: Any, changes: Iterable[Change]) -> str:
    return listed(words for change in changes for words in _told(game, change, whole))


def _told(game: Game, change: Change, whole: Any) -> Iterator[str]:
    """One change in words. If it replaces a whole record, only the differences are told."""
    key = path_in_words(game, overrides.root(whole), change.path)
    changed = overrides.changed(whole, [change])
    old, new = (overrides.root(each).at(change.path) for each in (whole, changed))
    was, now = old.value if old else change.before, new.value if new else change.after
    if was == now:
        yield f"{key} stays as it was"
    elif isinstance(was, Struct) and change.after is None:
        yield f"{key} is taken out"
    elif new and isinstance(now, Struct) and was is None:
        given = {n: _value(node.value) for n, node in new.children().items() if n in change.after}
        readable = (f"{name} {value}" for name, value in given.items() if value[0] != "[")
        yield f"{key} is added ({', '.join(readable)})"
    elif old and new and isinstance(was, Struct):
        for part in overrides.differences(old, new, change.path):
            yield from _told(game, part, whole)
    else:
        yield f"{key} from {_value(was)} to {_value(now)}"


def _value(value: object) -> str:
    return overrides.shown(value) or "blank"
