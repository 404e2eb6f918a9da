"""How much of a campaign a report covers: all of it, one battle, or the play between two dates."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from decklog.api.journal import Day
from decklog.domain.dates import read_date, spelt_out
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.story.parts import Chapter, Passage
from decklog.domain.words import listed, sentence
from decklog.story.journal import Evening
from decklog.story.story import Story


class Scope(NamedTuple):
    first: int
    last: int
    title: str = ""


def scope_of(
    story: Story,
    evenings: list[Evening],
    head: int,
    battle: str | int | None,
    since: Day | None,
    until: Day | None,
) -> Scope:
    dated = since is not None or until is not None
    if battle is not None:
        if dated:
            raise BadInput("A report covers one battle or a span of dates, but not both.")
        fought = story.battle(battle)
        return Scope(fought.first, fought.last, fought.title)
    if not dated:
        return Scope(1, head)
    since = "0" if since is None else read_date(str(since))
    until = "9999-12-31" if until is None else read_date(str(until))
    if since > until:
        raise BadInput(f"The dates are the wrong way round: {since} is after {until}.")
    if not (within := [evening for evening in evenings if since <= evening.date <= until]):
        raise NotFound(f"Nothing was played between those dates. Play was {when(evenings)}.")
    return Scope(within[0].first, within[-1].last, sentence(f"play {when(within)}")[:-1])


def when(evenings: Sequence[Evening]) -> str:
    dates = [spelt_out(evening.date) for evening in evenings]
    return f"from {dates[0]} to {dates[-1]}" if dates[1:] else f"on {listed(dates)}"


def clipped_to(scope: Scope, chapters: Iterable[Chapter]) -> list[Chapter]:
    first, last, _ = scope

    def clipped(passages: Iterable[Passage]) -> Iterator[Passage]:
        for passage in passages:
            # A dispute goes with the play that it is about, whenever it was raised or ruled on.
            told = tuple(
                each
                for each in passage.sentences
                if first <= (passage.n if passage.aside else each.n) <= last
            )
            if first <= passage.n <= last and (told or passage.note or passage.rewritten):
                yield passage.but(sentences=told)
            elif told:
                yield passage.but(sentences=told, rewritten="", stands_for=())

    return [
        chapter.but(
            passages=tuple(clipped(chapter.passages)),
            pictured=min(chapter.pictured, last) if chapter.pictured >= first else 0,
        )
        for chapter in chapters
        if chapter.first <= last and chapter.last >= first
    ]
