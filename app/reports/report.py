"""All that an after-action report says, before it is put into any format."""

import re
from collections.abc import Iterator

from decklog.analysis.luck import Luck
from decklog.analysis.rolls import CHANCES
from decklog.audit import Audit
from decklog.domain.frozen import Frozen
from decklog.domain.narration.lines import LogLine
from decklog.domain.play.free import WHIM
from decklog.domain.scene import Scene
from decklog.domain.story.parts import Chapter, Passage
from decklog.render.scores import Series
from decklog.story.histories import Force
from decklog.story.turning_points import TurningPoint


class CaptionedMap(Frozen):
    """How things stood just after entry `n`."""

    n: int
    scene: Scene
    caption: str


class Report(Frozen, kw_only=True):
    """The contents of a report on the entries from `first` to `last`."""

    title: str
    subtitle: str
    """The battle or the dates that it covers. Blank for a whole campaign."""
    dateline: tuple[str, ...]
    """When it was played, whose view this is, and whose dice."""
    description: str
    credit: str
    campaign: str
    first: int
    last: int
    brief: bool
    result: tuple[str, ...]
    summary: Passage
    chapters: tuple[Chapter, ...]
    maps: dict[str, CaptionedMap]
    """Each chapter's map, by the chapter's key."""
    replay: tuple[CaptionedMap, ...]
    forces: tuple[Force, ...]
    measure: str
    scores: tuple[Series, ...]
    turning_points: tuple[TurningPoint, ...]
    luck: Luck
    """The luck of the whole campaign, since a part of one seldom has dice enough."""
    log: tuple[LogLine, ...]
    """Every entry that it covers or cites, of those that its viewpoint has."""
    audit: Audit
    receipt: str
    """Blank where this copy of the campaign cannot sign one."""
    vessels: re.Pattern[str]
    has_secrets: bool = False
    """Whether it draws on play that someone else may not yet read."""
    has_private_edits: bool = False
    """Whether, with play unfinished, it has changes that others have not seen."""

    def chapter_at(self, n: int) -> int:
        """The number of the chapter that tells of an entry, counting from 1, or 0 if none does."""
        numbered = enumerate(self.chapters, start=1)
        return next((i for i, chapter in numbered if chapter.first <= n <= chapter.last), 0)

    def passages(self) -> Iterator[Passage]:
        yield self.summary
        yield from (passage for chapter in self.chapters for passage in chapter.passages)

    def cited(self) -> set[int]:
        passages = list(self.passages())
        marks = (told for force in self.forces for h in force.units for told in h.marks)
        turns = (told for point in self.turning_points for told in (point.what, point.remark))
        sentences = (*(told for p in passages for told in p.sentences), *marks, *turns)
        return {
            *(n for told in sentences for n in told.entries),
            *(n for passage in passages for n in passage.stands_for),
            *(passage.note.n for passage in passages if passage.note),
            *(picture.n for picture in self.maps.values()),
        }

    def appendix(self) -> list[LogLine]:
        """The entries that are cited, and in a full report every roll and card, undone or not."""
        cited = self.cited()
        return [line for line in self.log if line.n in cited or (_is_roll(line) and not self.brief)]


def _is_roll(line: LogLine) -> bool:
    """Whether it is a throw or a card, other than one by which the automaton made up its mind."""
    return line.kind in CHANCES and (line.event or {}).get("rule") != WHIM.rule
