"""Corrections and disputes in plain words."""

from collections.abc import Iterable
from typing import Any

from decklog.domain import overrides
from decklog.domain.campaign import Campaign
from decklog.domain.log import events
from decklog.domain.log.events import Change, Correction
from decklog.domain.log.lanes import seat_title
from decklog.domain.words import listed, sentence


def in_words(before: Campaign, event: events.Event) -> str:
    """Blank for an event of any other kind."""
    match event:
        case events.CorrectionProposed(by=by, correction=asked):
            return f"{seat_title(by)} asks to {action(before, asked)}. {_because(asked.reason)}"
        case events.CorrectionAgreed():
            return f"{seat_title(event.by)} agrees."
        case events.CorrectionDeclined():
            withdrawn = before.proposal and before.proposal.agreed[0] == event.by
            return f"{seat_title(event.by)} {'withdraws the request' if withdrawn else 'declines'}."
        case events.CampaignRewound():
            mending = f", to put right entry {event.mistyped}" * bool(event.mistyped)
            return f"Play goes back to entry {event.to}{mending}. {_because(event.reason)}"
        case events.StateCorrected():
            changes = _changes(before.game.current.state, event.changes)
            breaches = (f"Against the rules: {breach}" for breach in event.breaches)
            return " ".join((f"Override: {changes}.", _because(event.reason), *breaches))
        case events.RulesAmended():
            changes = _changes(before.game.current.terms, event.changes)
            return f"The rules are amended: {changes}. {_because(event.reason)}"
        case events.DisputeRaised():
            return f"{seat_title(event.by)} disputes entry {event.entry}: {event.text}"
        case events.DisputeRuled():
            verdict = "upholds" if event.upheld else "dismisses"
            ruling = f"{verdict} the dispute at entry {event.dispute}: {event.text}"
            return f"{seat_title(event.by)} {ruling}"
    return ""


def action(view: Campaign, correction: Correction) -> str:
    game = view.game.current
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
    def told(change: Change) -> str:
        changed = overrides.applied(whole, change.path, change.after)
        old, new = (overrides.root(each).at(change.path) for each in (whole, changed))
        was = overrides.shown(old.value if old else change.before)
        now = overrides.shown(new.value if new else change.after)
        return f"{overrides.key_for(change.path)} from {was} to {now}"

    return listed(map(told, changes))
