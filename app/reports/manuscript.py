"""What a template is given: a report as plain data, numbered and ready to be set in any format.

Users' own templates rely on these names, which docs/reports.md lists.
"""

from decklog.domain.frozen import Frozen
from decklog.render.prose import Node


class Span(Frozen):
    text: str
    italic: bool


Words = tuple[Span, ...]


class Run(Frozen):
    """Entries that follow one another, and their `label`, such as `17–19`."""

    first: int
    label: str


class Source(Frozen):
    """The entries that one statement rests on. They are numbered through the report."""

    number: int
    entries: tuple[int, ...]
    runs: tuple[Run, ...]
    label: str


class Statement(Frozen):
    words: Words
    source: Source


class Figure(Frozen):
    """`file` ends in `.svg` for a map or a chart, and in `.jpg` for a photograph."""

    file: str
    caption: str
    source: Source | None = None


class OwnWords(Frozen):
    """A player's note, or a passage that he has rewritten, which has no `byline`."""

    markdown: str
    tree: Node
    byline: str
    photographs: tuple[Figure, ...]
    source: Source


class Passage(Frozen):
    title: str
    aside: bool
    own: OwnWords | None
    statements: tuple[Statement, ...]


class Chapter(Frozen):
    number: int
    title: Words
    map: Figure | None
    passages: tuple[Passage, ...]


class Part(Frozen):
    """Its title is blank where the chapters stand alone."""

    title: str
    chapters: tuple[Chapter, ...]


class Episode(Frozen):
    """What befell a unit in one chapter. That is 0 if the report leaves the chapter out."""

    chapter: int
    statements: tuple[Statement, ...]


class Unit(Frozen):
    name: Span
    description: str
    lost: bool
    history: tuple[Episode, ...]


class Group(Frozen):
    """Units of one kind that fared alike, and have no history to tell."""

    description: str
    names: tuple[Span, ...]


class Force(Frozen):
    title: str
    strength: str
    units: tuple[Unit, ...]
    others: tuple[Group, ...]


class Luck(Frozen):
    verdict: str
    remarks: tuple[str, ...]
    moments: tuple[Statement, ...]
    details: tuple[str, ...]


class Audit(Frozen):
    ok: bool
    verdict: str
    details: tuple[str, ...]
    receipt: str


class Entry(Frozen):
    """`cited_by` has the numbers of the sources that name it."""

    n: int
    text: str
    undone: bool
    cited_by: tuple[int, ...]


class Stretch(Frozen):
    title: str
    entries: tuple[Entry, ...]


class Manuscript(Frozen, kw_only=True):
    title: str
    subtitle: str
    dateline: tuple[str, ...]
    brief: bool
    result: tuple[Words, ...]
    summary: Passage
    description: tuple[Words, ...]
    parts: tuple[Part, ...]
    chart: Figure | None
    turning_points: tuple[tuple[Statement, ...], ...]
    forces: tuple[Force, ...]
    luck: Luck
    audit: Audit
    sources: tuple[Source, ...]
    appendix: tuple[Stretch, ...]
    credits: tuple[str, ...]
