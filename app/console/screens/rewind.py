"""Going back to before an order or a correction, once the player has been told what that undoes."""

from functools import partial
from itertools import groupby

from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.screens.corrections import say_what_came_of_it, standing
from decklog.console.screens.log import heading_of
from decklog.console.visit import Visit, act, panel
from decklog.domain.schema import conform
from decklog.domain.words import has_words, sentence, shortened
from decklog.projections.search import ORDER, SearchIndex
from decklog.service import commands
from decklog.session.session import Session
from decklog.session.undo import losses

_PAGE = 30


@panel
def orders(visit: Visit) -> Markup:
    return visit.render("rewind", **standing(visit))


@panel
def steps(visit: Visit) -> Markup:
    """The orders and corrections that still stand, the latest first."""
    session, words = visit.session, visit.address["words"]
    index, until = SearchIndex(session.log, session.seat), visit.address.number("until") or None
    given = index.tagged([ORDER], words, until, _PAGE)
    earlier = given[-1] if len(given) == _PAGE else 0
    marks = (mark for mark in index.landmarks() if mark.kind == "correction")
    marked = [m.n for m in marks if earlier < m.n < (until or m.n + 1) and has_words(m.text, words)]
    lines = list(session.log.lines_at(session.seat, sorted({*given, *marked})))
    standing_lines = (line for line in reversed(lines) if not line.undone)
    turns = [
        (title, list(run))
        for title, run in groupby(standing_lines, partial(heading_of, visit.view.title))
    ]
    following = session.log.lines_at(session.seat, [n + 1 for n in sorted(given) if n < visit.head])
    results = {x.n - 1: x.text for x in following if x.event and x.event.get("cause") == x.n - 1}
    return visit.render("rewind_steps", turns=turns, results=results, earlier=earlier)


@panel
def cost(visit: Visit) -> Markup:
    session, before = visit.session, visit.address.number("before")
    (line,) = session.lines(before, before)
    return visit.render(
        "rewind_cost",
        line=line,
        heading=heading_of(visit.view.title, line),
        warning=_cost(session, before),
        **standing(visit),
    )


@act
def go_back(visit: Visit) -> Address:
    before = conform(visit.values["before"], int)
    visit.submit(commands.Rewind(before - 1, visit.values["reason"]), visit.expect())
    say_what_came_of_it(visit, f"The game is back as it was before entry {before}.")
    return visit.address.to("play")


def request_in_words(visit: Visit) -> str:
    """The request that awaits consent, if any, with its reason and all that it would undo."""
    if not (asked := visit.view.proposal) or visit.n < visit.head:
        return ""
    correction, parts = asked.correction, [visit.moment.proposal or ""]
    if correction.reason:
        parts.append(sentence(f"The reason given: {correction.reason}"))
    if correction.to:
        (first,) = visit.session.lines(correction.to + 1, correction.to + 1)
        parts.append(f"Entry {first.n} reads “{shortened(first.text, 200)}”")
        is_retyped = bool(correction.mistyped)
        parts.append(
            losses(visit.session, correction.mistyped)
            if is_retyped
            else _cost(visit.session, first.n)
        )
    return " ".join(filter(None, parts))


def _cost(session: Session, before: int) -> str:
    cost = losses(session, before - 1) or "This undoes all that has happened since."
    if any(n >= before for n in session.view().opened.values()):
        cost += " Secrets that have been opened since then stay open."
    return cost
