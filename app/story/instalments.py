"""The story as a projection: instalments that are each composed once, and the one under way."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from decklog.domain import notes
from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import heading
from decklog.domain.log.lanes import belongs_to, holds_only_notes
from decklog.domain.story.parts import Chapter, Sentence
from decklog.projections.projection import Projection
from decklog.store.projection_tables import ProjectionTable, Unusable
from decklog.story import turning_points
from decklog.story.composing import compose
from decklog.story.reading import Reading, StorySource
from decklog.story.turning_points import TurningPoint

RECAP = 3
"""So many of the main sentences before an instalment are kept with it."""
_REMARKS_REMEMBERED = 20
_INSTALMENT, _BATTLES = "instalment", "battles"


class Battle(NamedTuple):
    title: str
    first: int
    last: int


def battles_in(chapters: Iterable[Chapter]) -> list[Battle]:
    runs = (list(run) for _, run in groupby(chapters, lambda c: (c.part, c.battle)))
    return [Battle(run[0].battle, run[0].first, run[-1].last) for run in runs if run[0].battle]


class Instalment(Frozen):
    """A stretch of the story as Decklog tells it, without notes, edits, disputes or remarks."""

    chapters: tuple[Chapter, ...]
    turning_points: tuple[TurningPoint, ...]
    summary: tuple[Sentence, ...]
    last_step: int
    recap: tuple[Sentence, ...]

    @property
    def first(self) -> int:
        return self.chapters[0].first

    @property
    def last(self) -> int:
        return self.chapters[-1].last

    def news(self) -> list[Sentence]:
        """The main sentences, in the log's order."""
        main = (told for chapter in self.chapters for told in chapter.sentences() if told.main)
        return sorted(main, key=lambda told: told.n)


class StorySoFar(Frozen):
    """The instalment under way begins at entry `first`. It is `told` only at the log's end."""

    first: int = 1
    recap: tuple[Sentence, ...] = ()
    remarked: tuple[str, ...] = ()
    told: Instalment | None = None

    def then(self, closed: Instalment) -> "StorySoFar":
        odds = (point.what.odds.what for point in closed.turning_points if point.what.odds)
        remarked = (*self.remarked, *odds)[-_REMARKS_REMEMBERED:]
        return StorySoFar(closed.last + 1, (*self.recap, *closed.news())[-RECAP:], remarked)


class Instalments(Projection[StorySoFar]):
    title = "the story"
    state_type = StorySoFar

    def __init__(self, source: StorySource) -> None:
        super().__init__(source.log, source.seat, source.head)
        self.source = source
        self._reading: Reading | None = None
        """The instalment under way, if it has had to be read."""

    @property
    def name(self) -> str:
        return f"{super().name}/{self.source.viewpoint}"

    def between(self, first: int, last: int) -> list[Instalment]:
        """Returns those that tell of any entry from `first` to `last`."""

        def query(table: ProjectionTable, state: StorySoFar) -> list[Instalment]:
            found = []
            if first < state.first:
                found += table.latest(_INSTALMENT, Instalment, first)
                found += table.between(
                    _INSTALMENT, Instalment, first + 1, min(last, state.first - 1)
                )
            if last >= state.first:
                found.append(self._under_way(state))
            is_unbroken = all(one.last + 1 == other.first for one, other in pairwise(found))
            if not (found and found[0].first <= first and is_unbroken and last <= found[-1].last):
                raise Unusable
            return found

        return self.read(query)

    def battles(self) -> list[Battle]:
        def query(table: ProjectionTable, state: StorySoFar) -> list[Battle]:
            earlier = table.between(_BATTLES, tuple[Battle, ...])
            latest = battles_in(self._under_way(state).chapters)
            return [*(battle for battles in earlier for battle in battles), *latest]

        return self.read(query)

    def reading_of(self, first: int, last: int) -> Reading:
        """Reads those instalments, unless that has just been done in catching up."""
        if self._reading and (self._reading.first, self._reading.last) == (first, last):
            return self._reading
        return self.source.read(first, last)

    def depends_on(self, lane: str) -> bool:
        return belongs_to(self.source.viewpoint, lane) and not holds_only_notes(lane)

    def revisions(self, n: int) -> tuple[int, ...]:
        undone = ((first, min(last, n)) for first, last in self.source.now.undone if first <= n)
        return tuple(end for stretch in undone for end in stretch)

    def advance(
        self, table: ProjectionTable, state: StorySoFar, after: int, through: int
    ) -> StorySoFar:
        if (told := state.told) and self._has_only_notes(after, through):
            *closed, latest = told.chapters
            return state.but(told=told.but(chapters=(*closed, latest.but(last=through))))
        for reading in self._read(state, through):
            told = _told(reading, state, is_last=False)
            table.put(_INSTALMENT, told.first, told)
            if battles := battles_in(told.chapters):
                table.put(_BATTLES, reading.last + 1, battles)
            state = state.then(told)
        state = state.but(told=None)
        return state.but(told=self._under_way(state)) if through == self.head else state

    def _has_only_notes(self, after: int, through: int) -> bool:
        return all(heading(entry).kind in notes.KINDS for entry in self.entries(after, through))

    def _read(self, state: StorySoFar, through: int) -> Iterator[Reading]:
        """Reads on through the instalment under way, and yields each one that comes to an end."""
        reading = self._reading
        if not (reading and reading.first == state.first and reading.last <= through):
            reading = Reading(self.source, state.first)
        for entry in self.entries(reading.last, through):
            event = reading.event_in(entry)
            if reading.ends_before(entry.n, event):
                yield reading
                reading = Reading(self.source, entry.n, reading.now)
            reading.take(entry, event)
        self._reading = reading

    def _under_way(self, state: StorySoFar) -> Instalment:
        return state.told or _told(self.reading_of(state.first, self.head), state, is_last=True)


def _told(reading: Reading, before: StorySoFar, *, is_last: bool) -> Instalment:
    chapters, thread = compose(reading), reading.campaign
    return Instalment(
        chapters=tuple(chapters),
        turning_points=tuple(
            turning_points.find(reading, chapters, before.remarked, is_last=is_last)
        ),
        summary=tuple(thread.teller.summary(thread.steps) if thread.steps else ()),
        last_step=thread.steps[-1].n if thread.steps else 0,
        recap=before.recap,
    )
