"""The log as an account that can be read: turns that fold, with runs of routine in one line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from decklog.console.visit import Visit, act, panel
from decklog.domain import notes
from decklog.domain.chance.cards import PACK
from decklog.domain.errors import BadInput
from decklog.domain.narration.lines import SEALED, LogLine
from decklog.domain.narration.reading import worth_reading
from decklog.domain.narration.throws import CHANCES, is_padding
from decklog.domain.play.free import WHIM
from decklog.domain.system import Weight
from decklog.domain.words import counted, shortened
from decklog.projections.search import SearchIndex
from decklog.session.notes import NoteSubject, write_note
from decklog.session.session import dice_shown

BLOCK = 100
"""The log is fetched in blocks of so many entries, as the reader scrolls back."""
_FEWEST = 30
_MATCHES = 50
_MOST_THROWS = 10
_MOST_CACHED = 1_000


class Run(NamedTuple):
    """One line, or with a `summary`, several that are folded into it."""

    lines: Sequence[LogLine]
    summary: str = ""

    @property
    def thrown(self) -> list[LogLine]:
        return [line for line in self.lines if faces(line) and not line.undone][-_MOST_THROWS:]


@panel
def page(visit: Visit) -> Markup:
    return Markup('<main class="record alone" data-key="log">{}</main>').format(diary(visit))


@panel
def diary(visit: Visit) -> Markup:
    """The log up to the entry on show, with the boxes for a search and a note."""
    return _lines(visit, whole=True)


@panel
def earlier(visit: Visit) -> Markup:
    return _lines(visit, whole=False)


@act
def note(visit: Visit) -> None:
    write_note(visit.session, visit.values["text"], False, NoteSubject(), key=visit.key)


def latest(visit: Visit) -> list[LogLine]:
    """The lines from the start of a block up to the entry on show. Each is put in words once."""
    session, now = visit.session, visit.session.view(visit.head)
    first = max(visit.n - _FEWEST, 0) // BLOCK * BLOCK + 1
    terms = (now.undone, now.opened)
    was, head, told = visit.cache.get(("lines", session.seat), (None, 0, {}))
    since = list(session.lines(head + 1, visit.head)) if 0 < visit.head - head <= BLOCK else []
    is_revised = any(line.kind in notes.REVISIONS for line in since)
    if was != terms or is_revised or len(since) != visit.head - head or len(told) > _MOST_CACHED:
        told = {}
    told |= {line.n: line for line in since}
    if missing := [n for n in range(first, visit.n + 1) if n not in told]:
        told |= {line.n: line for line in session.lines(missing[0], missing[-1])}
    visit.cache["lines", session.seat] = terms, visit.head, told
    return [told[n] for n in range(first, visit.n + 1)]


def _lines(visit: Visit, *, whole: bool) -> Markup:
    address, session, words = visit.address, visit.session, visit.address["words"].strip()
    fault = ""
    if words:
        before = None if whole else visit.n + 1
        try:
            lines = SearchIndex(session.log, session.seat).search(words, before, _MATCHES)
        except BadInput as refusal:
            lines, fault = [], str(refusal)
        has_more = len(lines) == _MATCHES
    else:
        lines = latest(visit)
        has_more = lines[0].n > 1
    before_them = (
        address.to("log", n=lines[0].n - 1, words=words) if has_more and lines[0].n > 1 else None
    )
    blocks = [_turn(visit, turn, folded=not words) for turn in _turns(visit.view.title, lines)]
    return visit.render(
        "diary", whole=whole, words=words, fault=fault, blocks=blocks or [""], earlier=before_them
    )


def _turns(title: str, lines: Iterable[LogLine]) -> list[list[LogLine]]:
    """What was taken back starts no turn, but stays with the one that it was taken back to."""
    turns: list[list[LogLine]] = []
    for heading, group in groupby(lines, partial(heading_of, title)):
        part = list(group)
        if turns and (heading_of(title, turns[-1][0]) == heading or all(map(_is_undone, part))):
            turns[-1] += part
        else:
            turns.append(part)
    return turns


def _turn(visit: Visit, lines: list[LogLine], *, folded: bool) -> Markup:
    """A turn's HTML is kept, since all but the last are the same after each order."""
    key = "turn", visit.session.seat, str(visit.address.to("")), lines[0].n
    known, html = visit.cache.get(key, ((), Markup()))
    if known != lines or not folded:
        runs = list(_runs(lines)) if folded else [Run([line]) for line in lines]
        explain = f"{visit.address.to('dice')}&explain="
        turns = [(heading_of(visit.view.title, lines[0]), runs)] if runs else []
        html = visit.render("log_block", turns=turns, explain=explain, shown=faces)
        if len(visit.cache) > _MOST_CACHED:
            visit.cache.clear()
        if folded:
            visit.cache[key] = lines, html
    return Markup(html)


def heading_of(title: str, line: LogLine) -> str:
    """The turn, the chapter and the date, each once. The campaign's `title` goes without saying."""
    names_its_turn = re.match(rf"\w+ {line.turn}(:|$)", line.chapter)
    place = line.chapter.partition(": turn")[0]
    place = "" if place == title and line.turn else place
    turn = "" if names_its_turn or not line.turn else f"Turn {line.turn}"
    return " · ".join(filter(None, (turn, place, line.date if line.date not in place else "")))


def _runs(lines: Iterable[LogLine]) -> Iterator[Run]:
    shown = list(map(_with_dismissal, worth_reading(lines)))
    told = {(line.event or {}).get("cause") for line in shown if line.weight}
    for (is_undone, is_minor), group in groupby(shown, _standing):
        run = list(group)
        if is_minor and not (is_undone or run[1:]) and run[0].n in told:
            continue  # It is an order, which the next line tells in full.
        if is_undone:
            yield Run(run, f"{counted(len(run), 'entry', 'entries')} taken back")
        elif is_minor and (run[1:] or run[0].kind == SEALED):
            yield Run(run, _summary(run))
        else:
            yield from (Run([line]) for line in run)


def _with_dismissal(line: LogLine) -> LogLine:
    """A witness's going is news, and is never folded away. No entry says who asked for it."""
    if line.kind != "keeper.left" or not line.event or line.event.get("ended"):
        return line
    text = f"The witness {line.event['keeper']} has been dismissed, or has left."
    return line.but(text=text, weight=Weight.NEWS)


def _standing(line: LogLine) -> tuple[bool, bool]:
    return _is_undone(line), _is_undone(line) or line.weight is Weight.DETAIL


def _is_undone(line: LogLine) -> bool:
    return line.undone or line.kind == "order.withdrawn"


def _summary(run: Sequence[LogLine]) -> str:
    readable = [line for line in run if line.kind != SEALED]
    if not readable:
        return f"{counted(len(run), 'entry', 'entries')} hidden from you"
    orders = [line for line in readable if line.kind == "order.given"]
    return shortened((orders or readable)[-1].text, 120)


def faces(line: LogLine) -> list[int] | list[str]:
    """The dice or the playing card to draw for a line, if any."""
    event = line.event or {}
    if line.kind not in CHANCES or "deck" in event or event["rule"] == WHIM.rule:
        return []
    if is_padding(event["rule"]):
        return []
    return dice_shown(event) if "faces" in event else [c for c in [event["card"]] if c in PACK]
