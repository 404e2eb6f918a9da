"""Passages about what no rule did: free play, corrections, disputes and earlier losses."""

from collections.abc import Iterator

from decklog.analysis.disputes import Dispute, disputes_in
from decklog.domain.chance.cards import card_name
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.events import SET_UP
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.corrections import party
from decklog.domain.narration.throws import CHANCES
from decklog.domain.story.parts import Passage, Sentence, ToldLoss
from decklog.domain.story.steps import cut
from decklog.domain.story.voice import quoted, were
from decklog.domain.words import listed, shortened
from decklog.story.free_play import free_play
from decklog.story.reading import Reading, StorySource, teller_of


def asides(reading: Reading) -> Iterator[Passage]:
    for thread in reading.threads:
        opening = [step.n for step in thread.steps if step.event.cause == SET_UP]
        if opening and (lost := _lost_between(thread.game, reading.game_at(opening[-1]))):
            text = f"{listed(lost)} had been lost before this account begins."
            yield Passage(opening[-1], (_loss_sentence(lost, text, *opening),))
    for run in cut(reading.asides, lambda aside, run: not 0 < aside[1].cause == run[0][1].cause):
        n, event = run[0]
        if not isinstance(event, events.Corrected):
            yield Passage(n, tuple(free_play(run, event.cause in reading.epilogue)), aside=True)
        elif isinstance(event, events.CampaignRewound) and event.mistyped:
            yield _retyping(reading, n, event)
        else:
            yield Passage(n, tuple(_told(reading, n, event)), aside=True)


def _told(reading: Reading, n: int, event: events.Corrected) -> Iterator[Sentence]:
    yield Sentence(_in_words(event), (n,))
    if isinstance(event, events.StateCorrected):
        before, after = reading.game_at(n - 1), reading.game_at(n)
        if lost := _lost_between(before.current, after):
            text = f"{listed(lost)} {were(lost)} ruled lost."
            yield _loss_sentence(lost, text, n)


def _lost_between(before: Game, after: Game) -> list[str]:
    forces = teller_of(before.system).forces
    later = after if after.system is before.system else after.current
    already = {(unit.side, unit.name) for unit in forces(before.state) if unit.lost}
    return [u.name for u in forces(later.state) if u.lost and (u.side, u.name) not in already]


def _loss_sentence(lost: list[str], text: str, *entries: int) -> Sentence:
    return Sentence(text, entries, main=True, losses=tuple(map(ToldLoss, lost)))


def _in_words(event: events.Corrected) -> str:
    match event:
        case events.CampaignRewound():
            return f"Play was taken back to entry {event.to}: {quoted(event.reason)}"
        case events.StateCorrected():
            return f"The position was altered by hand: {quoted(event.reason)}"
        case events.RulesAmended():
            return f"The rules were amended: {quoted(event.reason)}"


_SUBJECTS = {"dice.rolled": "A throw", "card.drawn": "A card", "order.given": "An order"}
_WRITINGS = {"note": "A note", "photograph": "A photograph", "passage": "An edit of the story"}
"""These may since have been changed, withdrawn or hidden, so they are neither quoted nor cited."""
_LONGEST_QUOTATION = 500
"""One entry can be disputed many times. The report's appendix has all of its words, once."""


def disputes(source: StorySource, first: int, last: int) -> Iterator[Passage]:
    """Tells each dispute over those entries with its ruling, beside the play that it is about."""
    for dispute in disputes_in(source.log, source.now):
        if first <= dispute.entry <= last:
            n, grounds = dispute.n, f"The grounds given{_by(dispute.by)}: {quoted(dispute.text)}"
            told = (_subject(source, n, dispute.entry), Sentence(grounds, (n,)), _ruling(dispute))
            yield Passage(dispute.entry, told, aside=True)


def _subject(source: StorySource, n: int, entry: int) -> Sentence:
    line = source.line(entry)
    if line is None:
        return Sentence(f"Entry {entry}, a secret one, was disputed.", (n,))
    if writing := _WRITINGS.get(line.kind.partition(".")[0]):
        return Sentence(f"{writing}, entry {entry}, was disputed.", (n,))
    what = f"{_SUBJECTS[line.kind]}, entry {entry}," if line.kind in _SUBJECTS else f"Entry {entry}"
    undone = ", and no longer stands" if line.undone else ""
    words = quoted(shortened(line.text, _LONGEST_QUOTATION))
    return Sentence(f"{what} was disputed{undone}: {words}", (entry, n))


def _ruling(dispute: Dispute) -> Sentence:
    if dispute.ruled is None:
        return Sentence("There has been no ruling.", (dispute.n,))
    verdict = f"{'upheld' if dispute.upheld else 'dismissed'}{_by(dispute.ruled_by)}"
    return Sentence(f"The dispute was {verdict}: {quoted(dispute.ruling)}", (dispute.ruled,))


def _by(seat: str) -> str:
    return "" if seat == PLAYER else f" by {party(seat)}"


_REPLAY = ("order.given", "answer.given", "campaign.rewound", *CHANCES)


def _retyping(reading: Reading, n: int, rewound: events.CampaignRewound) -> Passage:
    """Tells what a mistyped die or card was and what it became, where it now stands."""
    reason = f"The reason given: {quoted(rewound.reason)}"
    at, old = next(reading.events_from(rewound.mistyped, *CHANCES), (0, None))
    replacement = _replacement(reading, n)
    if at != rewound.mistyped or not isinstance(old, events.Chance) or not replacement:
        text = f"Play was taken back to entry {rewound.to}, to retype a die or card. {reason}"
        return Passage(n, (Sentence(text, (n,)),), aside=True)
    now, new = replacement
    what = "card" if isinstance(old, events.CardDrawn) or old.deck else "throw"
    text = (
        f"The {what} for “{old.purpose}” was retyped, from {_shown(old)} to {_shown(new)}, "
        f"and play went on afresh from there. {reason}"
    )
    return Passage(now, (Sentence(text, (at, n, now)),), aside=True)


def _replacement(reading: Reading, n: int) -> tuple[int, events.Chance] | None:
    """Finds the retyped die or card: the one answer after the rewind that is not a repeat."""
    orders, fresh = 0, False
    for at, event in reading.events_from(n + 1, *_REPLAY):
        orders += isinstance(event, events.OrderGiven)
        if orders > 1 or isinstance(event, events.CampaignRewound):
            break
        if isinstance(event, events.AnswerGiven):
            fresh = not event.repeats
        elif fresh and isinstance(event, events.Chance):
            return at, event
    return None


def _shown(chance: events.Chance) -> str:
    if isinstance(chance, events.CardDrawn):
        shown, bare = f"the {card_name(chance.card)}", chance.card
    else:
        shown, bare = listed(chance.values), ", ".join(map(str, chance.values))
        if chance.deck:
            return f"“{chance.result}”"
    return shown if chance.result in ("", bare) else f"{shown} ({chance.result})"
