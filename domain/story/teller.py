"""How a rule set tells its games. One that has no teller is told from its log's main lines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Generic

from decklog.domain.log.events import Fact
from decklog.domain.story.parts import Chapter, Combatant, Sentence
from decklog.domain.story.steps import S, StoryStep
from decklog.domain.words import side_title


class Storyteller(ABC, Generic[S]):
    """Tells one game from its steps, as one viewpoint knew them. There is always at least one.

    The game may stop anywhere, begin from a position, or jump where an umpire has overridden it.
    Losses that come of the set-up or of an override are told for it, as are free rolls, notes,
    turning points, and any battle of another system.
    """

    measure: ClassVar[str] = "points"
    """What the score counts, in the plural."""

    may_break_off: ClassVar[bool] = False
    """Whether a very long chapter may end after any order, and go on in another instalment."""

    def starts_afresh(self, previous: StoryStep[S], fact: Fact) -> bool:
        """Whether this fact opens a chapter from which the rest can be told by itself.

        A long game is told in instalments that begin at such facts. Each is told only once.
        """
        return False

    @abstractmethod
    def chapters(self, steps: Sequence[StoryStep[S]]) -> Iterable[Chapter]:
        """The story, in the past tense. Each time that a unit comes to be `lost`, or is destroyed
        and so leaves the state, one sentence has a `ToldLoss` for it."""

    def summary(self, steps: Sequence[StoryStep[S]]) -> Iterable[Sentence]:
        """The whole in two to four sentences, for a reader who will go no further.

        For a game of several instalments it is given only the steps that their own summaries cite,
        and the last.
        """
        return ()

    def forces(self, view: S) -> Iterable[Combatant]:
        return ()

    def merged(self, step: StoryStep[S]) -> Mapping[tuple[str, str], str]:
        """The units that become part of another at this step, and so leave the state unharmed.

        For each, by its side and name, a last `standing` such as `joined the Army`.
        """
        return {}

    def points(self, view: S) -> Mapping[str, int]:
        """Each side's score, for the chart and the turning points. More is better."""
        return {}

    def lead(self, ours: int, theirs: int) -> str:
        """How far a side is ahead, as a phrase to end a sentence with."""
        measure = "" if ours == 1 else f" {self.measure}"
        return f"by {ours:,}{measure} to {theirs:,}"

    def side_name(self, view: S, side: str) -> str:
        """The side's name as it is written within a sentence, such as `the Allies`."""
        return side_title(side)
