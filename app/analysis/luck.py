"""The luck report: whether the dice and cards have fallen as honest ones do."""

import re
from collections.abc import Iterator
from typing import Any

from decklog.analysis.results import Presentable, one_in
from decklog.domain.frozen import Frozen
from decklog.domain.narration.corrections import party
from decklog.domain.words import counted, side_title
from decklog.projections.luck import CARDS, HALVES, RESULTS, Streak
from decklog.render.charts import Bar, BarChart
from decklog.render.document import Block, Document, Heading, Paragraph

TOO_FEW, ORDINARY, UNUSUAL = "too-few", "ordinary", "unusual"
FALSE_ALARMS = 0.04
"""The most often that an honest log may be called unusual, with all of its comparisons counted."""
ENOUGH_FOR_A_VERDICT = 100
ENOUGH_FOR_A_GROUP = 30
COUNTING = (
    "Each die is counted here, so a throw of three dice counts as three. "
    "The audit counts it as one throw."
)

_MOST_BARS = 20
_SOURCES = {"fair": "Thrown by Decklog", "table": "Typed in"}


class Count(Frozen):
    outcome: str
    seen: int
    expected: float


class Group(Frozen):
    """A blank `side` or `rule` means all of them. `of` is `results`, `cards`, or dice such as `d6`.

    `p` has been multiplied up for the number of comparisons. It is None if there are too few.
    """

    source: str
    side: str
    rule: str
    of: str
    size: int
    counts: tuple[Count, ...]
    p: float | None
    verdict: str
    sentence: str
    title: str = ""
    """The rule's name in words."""


class Luck(Presentable):
    campaign: str
    verdict: str
    size: int
    comparisons: int
    groups: tuple[Group, ...]
    luckiest: tuple[Streak, ...]
    practice: bool = False
    sealed: int = 0
    titles: dict[str, str] = {}
    """Each side's name as players write it. It is left out of `data`."""

    def data(self) -> dict[str, Any]:
        return {key: value for key, value in Presentable.data(self).items() if key != "titles"}

    @property
    def summary(self) -> str:
        thrown = counted(self.size, "die or card", "dice and cards")
        if self.verdict == TOO_FEW:
            return f"Too few to tell: {thrown}, where a verdict needs {ENOUGH_FOR_A_VERDICT}."
        if self.verdict == ORDINARY:
            return f"Ordinary. Honest dice often do all that these {thrown} have done."
        return (
            f"Unusual. Of {thrown}, some fell as honest ones do in fewer than "
            f"{FALSE_ALARMS:.0%} of logs. That is a reason to look, and is not proof of anything."
        )

    def document(self) -> Document:
        return Document(f"Luck in {self.campaign}", tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph(self.summary, "alarm" if self.verdict == UNUSUAL else "lead")
        yield from (Paragraph(group.sentence) for group in self.groups if group.verdict == UNUSUAL)
        yield Paragraph(COUNTING)
        if self.practice:
            yield Paragraph("This is a practice campaign, whose dice anyone can foresee.")
        if self.sealed:
            yield Paragraph(
                f"{counted(self.sealed, 'sealed entry is', 'sealed entries are')} left out."
            )
        if self.luckiest:
            yield Heading("The luckiest moments")
            yield Paragraph(
                "Every long game has some of these, so they say nothing against the dice."
            )
        for run in self.luckiest:
            first, last = run.first, run.last
            at = f"entries {first} to {last}" if last > first else f"entry {first}"
            whom = party(run.side, self.titles.get(run.side, ""))
            yield Paragraph(f"{one_in(run.chance)}, for {whom}, at {at}. {run.text}")
        for source, side in dict.fromkeys((group.source, group.side) for group in self.groups):
            whose = self.titles.get(side) or side_title(side) or "everyone"
            yield Heading(f"{_SOURCES[source]}: {whose}")
            groups = [g for g in self.groups if (g.source, g.side) == (source, side)]
            tested = [group for group in groups if group.p is not None]
            yield from (Paragraph(group.sentence) for group in tested)
            if few := [in_passing(g.title) or things(g.of) for g in groups if g.p is None]:
                yield Paragraph(f"Too few to judge: {'; '.join(dict.fromkeys(few))}.")
            yield from (_chart(group) for group in tested if len(group.counts) <= _MOST_BARS)
        if self.comparisons:
            yield Heading("Method")
            yield Paragraph(
                "Each count is compared with its exact distribution, and the result is corrected "
                f"for all {counted(self.comparisons, 'comparison')}. Rolls that were undone are "
                "counted, and mistyped ones are not. An orange mark on a chart is the mean."
            )


def in_passing(title: str) -> str:
    """A rule's title within a sentence. One such as ASDIC keeps its capitals."""
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


def things(of: str) -> str:
    """What a group counts, in words, such as `dice of 6 sides` for `d6`."""
    if of[:1] == "d" and of[1:].isdigit():
        return f"dice of {of[1:]} sides"
    return {RESULTS: "results", CARDS: "cards", HALVES: "dice read as high or low"}.get(of, of)


def outcome_in_words(outcome: str) -> str:
    """A rule may spell a result as a key, such as `driven-off`. A proper name is left alone."""
    return re.sub(r"(?<=[a-z])[-_](?=[a-z])", " ", outcome) if outcome.islower() else outcome


def _chart(group: Group) -> BarChart:
    bars = (
        Bar(
            outcome_in_words(c.outcome),
            c.seen,
            c.expected,
            c.expected,
            f"{c.seen:,} (expect {c.expected:,.1f})",
        )
        for c in group.counts
    )
    title = f"{group.title}: {things(group.of)}" if group.title else f"All {things(group.of)}"
    return BarChart(title, tuple(bars))
