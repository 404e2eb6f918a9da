"""Gathers a report from a campaign: its story, maps, luck and audit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from decklog.analysis.luck_tests import luck_of
from decklog.analysis.rolls import CHANCES
from decklog.domain.dates import read_date, spelt_out
from decklog.domain.errors import BadInput, NotFound, Refused, StoreError
from decklog.domain.frozen import Frozen
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, belongs_to, holds_only_notes, owner_of
from decklog.domain.narration import lines as narration
from decklog.domain.scene import by_colour
from decklog.domain.story.parts import Chapter, Passage, Sentence
from decklog.domain.story.voice import named, some
from decklog.domain.words import counted, listed, sentence
from decklog.render.scores import Series
from decklog.reports import images
from decklog.reports.report import Report
from decklog.session.session import Session
from decklog.story import histories
from decklog.story.composing import index_of
from decklog.story.histories import Force, UnitHistory
from decklog.story.journal import Day, Evening, evenings_of
from decklog.story.reading import Reading
from decklog.story.story import SUMMARY, Story, tell

_WRITING = ("note.", "photograph.", "passage.")


class ReportOptions(Frozen):
    """What a player has asked for. `private` includes that player's own private notes."""

    battle: str | int | None = None
    since: Day | None = None
    until: Day | None = None
    brief: bool = False
    hindsight: bool | None = None
    private: bool = True


class Scope(NamedTuple):
    """The entries that a report covers. It has a title unless that is the whole campaign."""

    first: int
    last: int
    title: str = ""


def gather(session: Session, options: ReportOptions) -> Report:
    log, seat = session.log, session.seat
    reading = Reading(log, seat, hindsight=options.hindsight)
    story, evenings = tell(log, reading, private=options.private), evenings_of(log, seat)
    scope = _scope_of(story, evenings, reading.last, options)
    first, last, subtitle = scope
    told, chapters = _clipped_to(scope, story.as_told), _clipped_to(scope, story.chapters)
    if options.battle is not None and not chapters:
        raise Refused(f"You have hidden {subtitle}. Bring it back with decklog edit --restore.")
    shown = {chapter.key for chapter in chapters}
    took_part = histories.forces(reading, told, first) if subtitle else story.forces
    forces = _without_marks(took_part, told, shown)
    still_told = {each for chapter in chapters for each in chapter.sentences()}
    readable = list(session.lines(1, reading.last))
    lines = [line for line in readable if _is_included(reading, options, line)]
    pictured = (
        _pictured_at_readable_entry(c, lines) for c in told if c.pictured and c.key in shown
    )
    report = Report(
        title=reading.now.title,
        subtitle=subtitle,
        dateline=(*_dateline(reading, scope, evenings), _whose_dice(reading, scope, readable)),
        description=reading.now.description,
        credit=reading.now.credit,
        campaign=reading.now.id,
        first=first,
        last=last,
        brief=options.brief,
        result=tuple(_result(reading, scope)),
        summary=_summary(reading, scope, told, forces) if subtitle else story.summary,
        chapters=tuple(_in_brief(chapters) if options.brief else chapters),
        maps={c.key: images.chapter_map(reading, c) for c in pictured},
        replay=tuple(images.replay(reading, chapters, first, last)),
        forces=_without_marks(forces, told, set()) if options.brief else forces,
        measure=reading.campaign.teller.measure,
        scores=tuple(_scores(reading, story, scope)),
        turning_points=tuple(point for point in story.turning_points if point.what in still_told),
        luck=luck_of(log, seat),
        log=(),
        audit=session.verify(),
        receipt=_receipt(session),
        vessels=_any_of(h.unit.name for f in story.forces for h in f.units if h.unit.vessel),
    )
    cited = report.cited()
    kept = tuple(
        line
        for line in lines
        if line.n in cited or (first <= line.n <= last and line.kind != "passage.edited")
    )
    return report.but(
        log=kept,
        has_secrets=any(
            line.n <= last
            and not line.kind.startswith(_WRITING)
            and _is_sealed_from_others(reading, line)
            for line in lines
        ),
        has_private_edits=not reading.now.finished
        and any(line.kind == "passage.edited" and line.lane != OPEN for line in lines),
    )


def _pictured_at_readable_entry(chapter: Chapter, lines: Sequence[narration.LogLine]) -> Chapter:
    """An evening may end on someone else's secret, which a map's caption cannot cite."""
    return chapter.but(pictured=max(line.n for line in lines if line.n <= chapter.pictured))


def _in_brief(chapters: Iterable[Chapter]) -> Iterator[Chapter]:
    """Keeps only the main sentences, run together, and all of the player's own words."""
    for chapter in chapters:
        passages: list[Passage] = []
        for passage in chapter.passages:
            main = tuple(told for told in passage.sentences if told.main)
            own = passage.note or passage.rewritten or passage.title or passage.aside
            if passages and not own and not (passages[-1].note or passages[-1].aside):
                passages[-1] = passages[-1].but(sentences=passages[-1].sentences + main)
            elif main or passage.note or passage.rewritten:
                passages.append(passage.but(sentences=main))
        if passages:
            yield chapter.but(passages=tuple(passages))


def _without_marks(
    forces: Iterable[Force], chapters: Sequence[Chapter], kept: set[str]
) -> tuple[Force, ...]:
    """Each unit's history keeps only what it has from the chapters with these keys."""

    def trimmed(history: UnitHistory) -> UnitHistory:
        marks = (m for m in history.marks if chapters[index_of(chapters, m.n)].key in kept)
        return history.but(marks=tuple(marks))

    return tuple(force.but(units=tuple(map(trimmed, force.units))) for force in forces)


def _dateline(reading: Reading, scope: Scope, evenings: list[Evening]) -> Iterator[str]:
    now = reading.now
    if within := [e for e in evenings if e.first <= scope.last and e.last >= scope.first]:
        count = f"over {some(len(within), 'evening')}, " if len(within) > 1 else ""
        yield f"Played {count}{_dates_of(within)}"
    if now.secret_lanes:
        others = {UMPIRE: "As it really was", PLAYER: "As far as it is open to all"}
        seat, teller = reading.viewpoint, reading.campaign.teller
        yield others.get(seat) or f"As known to {teller.side_name(now.game.state, seat)}"


def _whose_dice(reading: Reading, scope: Scope, lines: Iterable[narration.LogLine]) -> str:
    """Says whose dice were thrown. Any order may depart from the campaign's setting."""
    sources = Counter(
        line.event["source"]
        for line in lines
        if line.event and line.kind in CHANCES and scope.first <= line.n <= scope.last
    )
    fair, own = (narration.dice_mode(reading.now.but(dice=mode)) for mode in ("fair", "table"))
    if sources["fair"] and sources["table"]:
        share = f"{sources['table']:,} of {counted(sources.total(), 'throw')} and cards"
        return f"With the players' own dice for {share}, and otherwise {fair}"
    typed = sources["table"] if sources else reading.now.dice == "table"
    return f"With {own if typed else fair}"


def _result(reading: Reading, scope: Scope) -> Iterator[str]:
    game = reading.game_at(scope.last)
    if scope.last == reading.last and not reading.now.finished:
        yield f"Still in play. {game.current.system.situation(game.current.state)}"
    for battle in reading.battles if scope.title else ():
        if scope.first <= battle.first and battle.last <= scope.last and battle.steps:
            yield from battle.game.system.score(battle.steps[-1].after).lines
    yield from game.system.score(game.state).lines


def _summary(
    reading: Reading, scope: Scope, chapters: list[Chapter], forces: Sequence[Force]
) -> Passage:
    """Sums up a part of the campaign, by what each side lost in it."""

    def losses(force: Force) -> Iterator[Sentence]:
        own = {history.unit.name for history in force.units}
        told = (each for chapter in chapters for each in chapter.sentences())
        lost = [(loss.unit, each.n) for each in told for loss in each.losses if loss.unit in own]
        if lost:
            text = f"{force.title} lost {named([name for name, _ in lost], 'units')}."
            yield Sentence(text, tuple(sorted({n for _, n in lost})))

    return Passage(scope.first, tuple(s for force in forces for s in losses(force)), key=SUMMARY)


def _scores(reading: Reading, story: Story, scope: Scope) -> Iterator[Series]:
    """Each side's score through the report, or nothing if the score never changed."""
    start = [score for score in story.scores if score.n <= scope.first][-1:]
    scores = [*start, *(score for score in story.scores if scope.first < score.n <= scope.last)]
    sides = by_colour(reading.now.sides)
    for side in sides if scores[1:] else ():
        points = tuple((max(n, scope.first), each.get(side, 0)) for n, each in scores)
        yield Series(histories.side_heading(reading.now.game, side), sides.index(side), points)


def _is_included(reading: Reading, options: ReportOptions, line: narration.LogLine) -> bool:
    """Whether the report may use an entry. Of private writing it has at most the seat's own."""
    if holds_only_notes(line.lane) or (line.lane != OPEN and line.kind.startswith(_WRITING)):
        own = owner_of(line.lane) == reading.seat
        return own and (options.private or line.kind == "passage.edited")
    return line.event is not None and belongs_to(reading.viewpoint, line.lane)


def _is_sealed_from_others(reading: Reading, line: narration.LogLine) -> bool:
    return line.lane != OPEN and reading.now.opened.get(line.lane, 0) < line.n


def _receipt(session: Session) -> str:
    try:
        return str(session.backend.receipt())
    except (Refused, StoreError):
        return ""


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(set(names), key=lambda name: (-len(name), name))
    return re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![\w-])")


def _scope_of(story: Story, evenings: list[Evening], head: int, options: ReportOptions) -> Scope:
    battle, since, until = options.battle, options.since, options.until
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
        raise NotFound(f"Nothing was played between those dates. Play was {_dates_of(evenings)}.")
    return Scope(within[0].first, within[-1].last, sentence(f"play {_dates_of(within)}")[:-1])


def _dates_of(evenings: Sequence[Evening]) -> str:
    dates = [spelt_out(evening.date) for evening in evenings]
    return f"from {dates[0]} to {dates[-1]}" if dates[1:] else f"on {listed(dates)}"


def _clipped_to(scope: Scope, chapters: Iterable[Chapter]) -> list[Chapter]:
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
