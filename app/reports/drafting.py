"""Turns a report into the manuscript that templates are given, and collects its pictures."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from decklog.analysis.luck import COUNTING, UNUSUAL
from decklog.analysis.results import one_in
from decklog.analysis.rolls import CHANCES
from decklog.domain.dates import spelt_out
from decklog.domain.narration.corrections import party
from decklog.domain.notes import Note, Photograph
from decklog.domain.story import parts
from decklog.domain.words import counted
from decklog.render import markdown_reader
from decklog.render.scores import ScoreChart
from decklog.render.text import printable
from decklog.reports import manuscript as ms
from decklog.reports.images import Images
from decklog.reports.report import Report
from decklog.story.histories import Force, UnitHistory
from decklog.story.journal import writer_of

_MOMENTS_IN_BRIEF = 2


class ReportDraft:
    """A manuscript and its images. Sources are numbered as met, so it is built in reading order."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._sources: list[ms.Footnote] = []
        self._explained: set[str] = set()
        self.images = Images()
        self.manuscript = ms.Manuscript(
            title=report.title,
            subtitle=report.subtitle,
            dateline=report.dateline,
            brief=report.brief,
            result=tuple(map(self._words, report.result)),
            summary=self._passage(report.summary),
            description=tuple(map(self._words, _paragraphs(report.description))),
            parts=tuple(self._parts()),
            chart=self._chart(),
            turning_points=tuple(
                self._statements((point.what, point.remark)) for point in report.turning_points
            ),
            forces=tuple(map(self._force, report.forces)),
            luck=self._luck(),
            audit=ms.AuditSection(
                report.audit.ok, report.audit.verdict, tuple(report.audit.details()), report.receipt
            ),
            sources=tuple(self._sources),
            appendix=tuple(self._appendix()),
            credits=(
                *_paragraphs(report.credit),
                f"Written by Decklog from entries {report.first:,} to {report.last:,} "
                f"of campaign {report.campaign}.",
            ),
        )

    def _words(self, text: str) -> ms.Words:
        """Splits a sentence into pieces, so that ships' names can be set in italics."""
        pieces = enumerate(self._report.vessels.split(text))
        return tuple(ms.Span(piece, italic=i % 2 == 1) for i, piece in pieces if piece)

    def _source(self, entries: Iterable[int]) -> ms.Footnote:
        entries = tuple(sorted(set(entries)))
        runs = tuple(_runs(entries))
        label = ", ".join(run.label for run in runs)
        self._sources.append(ms.Footnote(len(self._sources) + 1, entries, runs, label))
        return self._sources[-1]

    def _statements(self, told: Iterable[parts.Sentence]) -> tuple[ms.Statement, ...]:
        return tuple(ms.Statement(self._words(s.text), self._source(s.entries)) for s in told)

    # The story

    def _parts(self) -> Iterator[ms.ReportPart]:
        numbered = enumerate(self._report.chapters, start=1)
        for title, run in groupby(numbered, key=lambda pair: pair[1].part):
            yield ms.ReportPart(title, tuple(self._chapter(*pair) for pair in run))

    def _chapter(self, number: int, chapter: parts.Chapter) -> ms.ReportChapter:
        figure = None
        if chart := self._report.maps.get(chapter.key):
            file = self.images.add(f"map-{number:02}", chart)
            figure = ms.Illustration(
                file, self._unexplained(chart.caption), self._source([chart.n])
            )
        passages = tuple(map(self._passage, chapter.passages))
        return ms.ReportChapter(number, self._words(chapter.title), figure, passages)

    def _unexplained(self, key: str) -> str:
        """A map's key, without what an earlier map has said."""
        new = [each for each in re.split(r"(?<=\.) ", key) if each not in self._explained]
        self._explained.update(new)
        return " ".join(new)

    def _passage(self, passage: parts.Passage) -> ms.ReportPassage:
        own = None
        if note := passage.note:
            own = self._own(note.text, _byline(note), note.photographs, [note.n])
        elif passage.rewritten:
            own = self._own(passage.rewritten, "", (), passage.stands_for)
        return ms.ReportPassage(
            passage.title, passage.aside, own, self._statements(passage.sentences)
        )

    def _own(
        self, text: str, byline: str, photographs: Iterable[Photograph], entries: Iterable[int]
    ) -> ms.OwnWords:
        figures = tuple(
            ms.Illustration(self.images.add(f"photograph-{each.n}", each.jpeg), each.caption)
            for each in photographs
        )
        return ms.OwnWords(
            text, markdown_reader.as_tree(text), byline, figures, self._source(entries)
        )

    # What follows it

    def _chart(self) -> ms.Illustration | None:
        report = self._report
        if not (report.scores and report.chapters):
            return None
        starts = (report.first, *(chapter.first for chapter in report.chapters[1:]))
        turns = tuple(point.what.n for point in report.turning_points)
        chart = ScoreChart(report.measure, report.scores, (*starts, report.last + 1), turns)
        marks = " The numbered marks are the turning points." if turns else ""
        caption = f"The score in {report.measure}, chapter by chapter.{marks}"
        return ms.Illustration(self.images.add("score", chart), caption)

    def _force(self, force: Force) -> ms.ForceSection:
        alike: defaultdict[tuple[str, str], list[ms.Span]] = defaultdict(list)
        for unit in (history.unit for history in force.units if not history.marks):
            fate = "lost" if unit.lost else "" if self._report.brief else unit.standing
            alike[unit.kind, fate].append(ms.Span(unit.name, unit.vessel))
        others = tuple(_group(kind, fate, names) for (kind, fate), names in alike.items())
        lost = sum(history.unit.lost for history in force.units)
        strength = _joined(counted(len(force.units), "unit"), f"{lost} lost" if lost else "")
        units = tuple(self._unit(history) for history in force.units if history.marks)
        return ms.ForceSection(force.title, strength, units, others)

    def _unit(self, history: UnitHistory) -> ms.UnitSection:
        unit, marks = history.unit, history.marks
        episodes = tuple(
            ms.Episode(chapter, self._statements(told))
            for chapter, told in groupby(marks, key=lambda told: self._report.chapter_at(told.n))
        )
        description = _joined(unit.kind, unit.particulars)
        return ms.UnitSection(ms.Span(unit.name, unit.vessel), description, unit.lost, episodes)

    def _luck(self) -> ms.LuckSection:
        report, luck = self._report, self._report.luck
        throws = {line.n for line in report.log if line.kind in CHANCES}
        moments = [
            parts.Sentence(
                f"{one_in(run.chance)}, for {party(run.side)}. {run.text}",
                tuple(n for n in range(run.first, run.last + 1) if n in throws),
            )
            for run in luck.luckiest
            if {run.first, run.last} <= throws
        ]
        remarks = [group.sentence for group in luck.groups if group.verdict == UNUSUAL]
        remarks.append(COUNTING)
        if report.subtitle:
            remarks.append("The verdict is on the dice of the whole campaign.")
        tested = (group.sentence for group in luck.groups if group.p is not None)
        return ms.LuckSection(
            luck.summary,
            tuple(remarks),
            self._statements(moments[: _MOMENTS_IN_BRIEF if report.brief else None]),
            () if report.brief else tuple(tested),
        )

    def _appendix(self) -> Iterator[ms.AppendixSection]:
        """Lists the log. A note is only named here, since its entry has it as first written."""
        report, cited_by = self._report, defaultdict[int, list[int]](list)
        for source in self._sources:
            for n in source.entries:
                cited_by[n].append(source.number)
        notes = {p.note.n: f"A note: {_byline(p.note)}." for p in report.passages() if p.note}
        kept = {*cited_by, *(line.n for line in report.appendix())}
        lines = (line for line in report.log if line.n in kept)
        for title, run in groupby(lines, key=lambda line: line.chapter):
            entries = (
                ms.AppendixEntry(ln.n, notes.get(ln.n, ln.text), ln.undone, tuple(cited_by[ln.n]))
                for ln in run
            )
            yield ms.AppendixSection(title, tuple(entries))


def _group(kind: str, fate: str, names: list[ms.Span]) -> ms.UnitGroup:
    """`12 × merchantman, lost`, as a rule set does not say what the plural of a kind is."""
    kind = kind or "unit"
    heading = f"{len(names)} × {kind}" if names[1:] else kind[0].upper() + kind[1:]
    return ms.UnitGroup(_joined(heading, fate), tuple(names))


def _runs(entries: tuple[int, ...]) -> Iterator[ms.EntryRange]:
    for _, pairs in groupby(enumerate(entries), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (n for _, n in pairs)
        yield ms.EntryRange(first, f"{first}–{rest[-1]}" if rest else str(first))


def _byline(note: Note) -> str:
    return _joined(writer_of(note), spelt_out(note.date), "private" if note.private else "")


def _joined(*pieces: str) -> str:
    return ", ".join(filter(None, pieces))


def _paragraphs(text: str) -> list[str]:
    return [" ".join(each.split()) for each in printable(text).split("\n\n") if each.strip()]
