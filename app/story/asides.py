"""What a story must tell that no rule did: free rolls, corrections, disputes, a late start."""

from collections.abc import Iterator

from decklog.domain.chance.cards import card_name
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.play.history import SET_UP
from decklog.domain.story.parts import Loss, Passage, Sentence
from decklog.domain.story.voice import agreeing, quoted
from decklog.domain.words import listed, sentence
from decklog.story.disputes import disputes
from decklog.story.plain import teller_of
from decklog.story.reading import Reading
from decklog.story.retyping import retyping


def asides(reading: Reading) -> Iterator[Passage]:
    for thread in reading.threads:
        opening = [step.n for step in thread.steps if step.event.cause == SET_UP]
        if opening and (lost := _lost_between(thread.game, reading.game_at(opening[-1]))):
            text = f"{listed(lost)} had been lost before this account begins."
            yield Passage(opening[-1], (_telling_of(lost, text, *opening),))
    for n, event in reading.asides:
        if isinstance(event, events.CampaignRewound) and event.mistyped:
            yield retyping(reading, n, event)
        elif isinstance(event, events.Chance | events.Corrected):
            yield Passage(n, tuple(_told(reading, n, event)), aside=True)
    yield from disputes(reading)


def _told(reading: Reading, n: int, event: events.Chance | events.Corrected) -> Iterator[Sentence]:
    yield Sentence(_in_words(event), (n,), main=isinstance(event, events.Chance))
    if isinstance(event, events.StateCorrected):
        before, after = reading.game_at(n - 1), reading.game_at(n)
        if lost := _lost_between(before.current, after):
            text = f"{listed(lost)} {agreeing(lost, 'was', 'were')} ruled lost."
            yield _telling_of(lost, text, n)


def _lost_between(before: Game, after: Game) -> list[str]:
    forces = teller_of(before.system).forces
    later = after if after.system is before.system else after.current
    already = {(unit.side, unit.name) for unit in forces(before.state) if unit.lost}
    return [u.name for u in forces(later.state) if u.lost and (u.side, u.name) not in already]


def _telling_of(lost: list[str], text: str, *entries: int) -> Sentence:
    return Sentence(text, entries, main=True, losses=tuple(map(Loss, lost)))


def _in_words(event: events.Chance | events.Corrected) -> str:
    match event:
        case events.DiceRolled():
            dice = "die" if len(event.faces) == 1 else "dice"
            return f"{sentence(event.purpose)} The {dice} gave {event.result}."
        case events.CardDrawn():
            return f"{sentence(event.purpose)} The card was the {card_name(event.card)}."
        case events.CampaignRewound():
            return f"Play was taken back to entry {event.to}: {quoted(event.reason)}"
        case events.StateCorrected():
            return f"The position was altered by hand: {quoted(event.reason)}"
        case events.RulesAmended():
            return f"The rules were amended: {quoted(event.reason)}"
