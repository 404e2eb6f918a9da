"""What a template is given: a report as plain data, numbered and ready to be set in any format.

Users' own templates rely on these names, which docs/reports.md lists.
"""

from decklog.domain.frozen import Frozen
from decklog.render.markdown_tree import MarkdownNode


class Span(Frozen):
    text: str
    italic: bool


Words = tuple[Span, ...]


class EntryRange(Frozen):
    """Entries that follow one another, and their `label`, such as `17–19`."""

    first: int
    label: str


class Footnote(Frozen):
    """The entries that one statement rests on. They are numbered through the report."""

    number: int
    entries: tuple[int, ...]
    runs: tuple[EntryRange, ...]
    label: str


class Statement(Frozen):
    words: Words
    source: Footnote


class Illustration(Frozen):
    """`file` ends in `.svg` for a map or a chart, and in `.jpg` for a photograph."""

    file: str
    caption: str
    source: Footnote | None = None


class OwnWords(Frozen):
    """A player's note, or a passage that a player has rewritten, which has no `byline`."""

    markdown: str
    tree: MarkdownNode
    byline: str
    photographs: tuple[Illustration, ...]
    source: Footnote


class ReportPassage(Frozen):
    title: str
    aside: bool
    own: OwnWords | None
    statements: tuple[Statement, ...]


class ReportChapter(Frozen):
    number: int
    title: Words
    map: Illustration | None
    passages: tuple[ReportPassage, ...]


class ReportPart(Frozen):
    """A run of chapters. Its title is blank where the chapters stand alone."""

    title: str
    chapters: tuple[ReportChapter, ...]


class Episode(Frozen):
    """What befell a unit in one chapter. `chapter` is 0 if the report leaves that one out."""

    chapter: int
    statements: tuple[Statement, ...]


class UnitSection(Frozen):
    name: Span
    description: str
    lost: bool
    history: tuple[Episode, ...]


class UnitGroup(Frozen):
    """Units of one kind that fared alike, and have no history to tell."""

    description: str
    names: tuple[Span, ...]


class ForceSection(Frozen):
    title: str
    strength: str
    units: tuple[UnitSection, ...]
    others: tuple[UnitGroup, ...]


class LuckSection(Frozen):
    verdict: str
    remarks: tuple[str, ...]
    moments: tuple[Statement, ...]
    details: tuple[str, ...]


class AuditSection(Frozen):
    ok: bool
    verdict: str
    details: tuple[str, ...]
    receipt: str


class AppendixEntry(Frozen):
    """An entry of the log. `cited_by` has the numbers of the sources that name it."""

    n: int
    text: str
    undone: bool
    cited_by: tuple[int, ...]


class AppendixSection(Frozen):
    title: str
    entries: tuple[AppendixEntry, ...]


class Manuscript(Frozen, kw_only=True):
    title: str
    subtitle: str
    dateline: tuple[str, ...]
    brief: bool
    result: tuple[Words, ...]
    summary: ReportPassage
    description: tuple[Words, ...]
    parts: tuple[ReportPart, ...]
    chart: Illustration | None
    turning_points: tuple[tuple[Statement, ...], ...]
    forces: tuple[ForceSection, ...]
    luck: LuckSection
    audit: AuditSection
    sources: tuple[Footnote, ...]
    appendix: tuple[AppendixSection, ...]
    credits: tuple[str, ...]
