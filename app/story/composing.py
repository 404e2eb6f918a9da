"""Puts the chapters of a campaign, those of its battles, and the asides into one sequence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from string import ascii_lowercase

from decklog.domain.story.parts import Chapter, Passage
from decklog.story.asides import asides
from decklog.story.reading import Reading, Thread


def compose(reading: Reading) -> list[Chapter]:
    chapters = _told(reading.campaign) or [_untold(reading)]
    for battle in reading.battles:
        chapters = _with_battle(chapters, battle)
    lasts = [*(chapter.first - 1 for chapter in chapters[1:]), reading.last]
    chapters = [chapter.but(last=last) for chapter, last in zip(chapters, lasts, strict=True)]
    return _keyed(with_passages(chapters, asides(reading)))


def with_passages(chapters: Sequence[Chapter], extra: Iterable[Passage]) -> list[Chapter]:
    """Each goes after the passage that tells of its entry, and any put there before it."""
    added: list[list[Passage]] = [[] for _ in chapters]
    for passage in sorted(extra, key=lambda passage: passage.n):
        added[index_of(chapters, passage.n)].append(passage)
    return [c.but(passages=_merged(c.passages, a)) for c, a in zip(chapters, added, strict=True)]


def _merged(own: Sequence[Passage], added: Sequence[Passage]) -> tuple[Passage, ...]:
    """A chapter's own may be out of the log's order, so each counts as the earliest from it on."""
    begins = [*accumulate((passage.n for passage in reversed(own)), min)][::-1]
    placed = [*zip(begins, own, strict=True), *((passage.n, passage) for passage in added)]
    return tuple(passage for _, passage in sorted(placed, key=lambda pair: pair[0]))


def index_of(chapters: Sequence[Chapter], n: int) -> int:
    return max(bisect_right(chapters, n, key=lambda chapter: chapter.first) - 1, 0)


def _told(thread: Thread) -> list[Chapter]:
    chapters = thread.teller.chapters(thread.steps) if thread.steps else ()
    told = [c.but(passages=tuple(p for p in c.passages if p.sentences)) for c in chapters]
    return [chapter.but(first=thread.first) for chapter in told[:1]] + told[1:]


def _untold(reading: Reading) -> Chapter:
    game = reading.campaign.game
    return Chapter(game.system.chapter(game.state), 1, (), pictured=1)


def _with_battle(chapters: list[Chapter], battle: Thread) -> list[Chapter]:
    """What the campaign makes of a battle's result is told at the end of the battle."""
    i = index_of(chapters, battle.first)
    host = chapters[i]
    title = host.battle or battle.game.terms.title
    inner = [chapter.but(part=host.part, battle=title) for chapter in _told(battle)]
    if not inner:
        return chapters
    lead_in = tuple(passage for passage in host.passages if passage.n < battle.first)
    inner[-1] = inner[-1].but(passages=inner[-1].passages + host.passages[len(lead_in) :])
    if host.first == battle.first:
        return [*chapters[:i], *inner, *chapters[i + 1 :]]
    host = host.but(passages=lead_in, pictured=host.pictured * (host.pictured < battle.first))
    return [*chapters[:i], host, *inner, *chapters[i + 1 :]]


def _keyed(chapters: list[Chapter]) -> list[Chapter]:
    """A passage's key is its first entry, with a letter if it is not the first to begin there."""
    seen: Counter[int] = Counter()

    def keyed(passages: Iterable[Passage]) -> Iterator[Passage]:
        for passage in passages:
            rounds, place = divmod(seen[passage.n], len(ascii_lowercase))
            letter = "z" * rounds + ascii_lowercase[place] * bool(seen[passage.n])
            seen[passage.n] += 1
            yield passage.but(key=f"{passage.n}{letter}")

    return [chapter.but(passages=tuple(keyed(chapter.passages))) for chapter in chapters]
