"""Replay: the map at any entry, the timeline that leads there, and questions to put to the map."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.messages import Again
from decklog.console.screens import chart, log, play
from decklog.console.visit import Visit, act, panel
from decklog.domain.errors import DecklogError
from decklog.domain.words import capitalised, find_name, spoken
from decklog.projections.search import Landmark, SearchIndex
from decklog.session.moment import Answer, MapQuestion

STEPS = ("entry", "order", "turn", "battle", "mark")
_SIGNS = {"contact": "▲", "loss": "✕", "note": "✎", "dispute": "⚑", "correction": "↺"}
_SLOTS = 80
"""Of the marks that fall in one of these across the slider, only the gravest is drawn."""
_GRAVITY = ("note", "contact", "correction", "dispute", "loss")
_PACE = 0.7
"""The seconds between steps, as it plays."""


class Asking(NamedTuple):
    """A question as its form now stands. Without an `answer`, `fault` says what it lacks."""

    question: MapQuestion
    draft: str
    given: dict[str, object]
    answer: Answer | None = None
    fault: str = ""

    @property
    def fields(self) -> list[tuple[str, str, object, Sequence[str] | None]]:
        """Each field's name, label, value and any choices."""
        choices = self.question.choices
        return [(k, capitalised(spoken(k)), v, choices.get(k)) for k, v in self.given.items()]


@panel
def page(visit: Visit) -> Markup:
    game = visit.view.game
    systems = (each.system for each in (game.battle, game) if each)
    questions = {name: each.about for system in systems for name, each in system.enquiries.items()}
    top = _timeline(visit, log.latest(visit)[-1].text, questions)
    asking = _asking(visit) if visit.address["ask"] in questions else None
    if asking and asking.answer:
        over_map = chart.draw(visit, game, asking.answer.scene, ())
    else:
        over_map = chart.of_campaign(visit)
    assert visit.map
    visit.map = visit.map.but(click="replay.pick")
    return play.lay_out(visit, top, over_map, visit.render("replay_aside", asking=asking))


@panel
def timeline(visit: Visit) -> Markup:
    return _timeline(visit, "", {})


def _timeline(visit: Visit, line: str, questions: dict[str, str]) -> Markup:
    """It is drawn at every step of the slider, so all that needs an index is left for later."""
    visit.address = _at(visit, visit.n)
    return visit.render("timeline", line=line, questions=questions, steps=STEPS)


@panel
def marks(visit: Visit) -> Markup:
    by_gravity = sorted(_landmarks(visit), key=lambda mark: _GRAVITY.index(mark.kind))
    shown = {_SLOTS * mark.n // visit.head: mark for mark in by_gravity}
    return visit.render("timeline_marks", marks=shown.values(), signs=_SIGNS)


@act
def step(visit: Visit) -> Address:
    return _at(visit, _next_stop(visit, back=bool(visit.values["back"])))


@act
def run(visit: Visit) -> Address:
    """Plays on by one step, and asks to be run again. From the end it goes back to the start."""
    is_starting_over = visit.n == visit.head and not visit.values["running"]
    n = 1 if is_starting_over else _next_stop(visit, back=False)
    if n < visit.head:
        visit.again = Again("Replaying the campaign.", {"running": True}, _PACE)
    return _at(visit, n)


@act
def pick(visit: Visit) -> Address:
    """Shows the card of the unit that was clicked. Even at the last entry, it gives no order."""
    unit = visit.values["dragged"] or visit.values["on"]
    return visit.address.but(unit="" if unit == visit.address["unit"] else unit)


def _at(visit: Visit, n: int) -> Address:
    """The last entry has no number in the address, so that the screen keeps up with play."""
    return visit.address.but(n=max(n, 1) if n < visit.head else "")


def _next_stop(visit: Visit, *, back: bool) -> int:
    n, by = visit.n, find_name(str(visit.values["by"] or "order"), STEPS, "step")
    if by == "entry":
        return n - 1 if back else n + 1
    if by != "mark":
        return SearchIndex(visit.session.log, visit.session.seat).step(n, by, back=back)
    stops = [mark.n for mark in _landmarks(visit)]
    if back:
        return max((stop for stop in stops if stop < n), default=1)
    return min((stop for stop in stops if stop > n), default=visit.head)


def _landmarks(visit: Visit) -> list[Landmark]:
    """Leaves out whatever was taken back. Notes and disputes stand through a rewind."""
    session, now = visit.session, visit.session.view(visit.head)
    every = SearchIndex(session.log, session.seat).landmarks()
    return [m for m in every if m.kind in ("note", "dispute") or not now.is_undone(m.n)]


def _asking(visit: Visit) -> Asking:
    question = next(each for each in visit.moment.questions if each.name == visit.address["ask"])
    draft = f"question {question.name}"
    typed, given = visit.draft(draft), dict[str, object]()
    for key, default in question.keys.items():
        value = typed.get(key, visit.address["unit"] if key in question.choices else default)
        if (choices := question.choices.get(key)) is not None and value not in choices:
            unused = (each for each in choices if not each or each not in given.values())
            value = default if default in choices else next(unused, "")
        given[key] = value
    asking = Asking(question, draft, given)
    try:
        filled = {key: value for key, value in given.items() if value not in ("", None, ())}
        return asking._replace(answer=visit.moment.ask(question.name, **filled))
    except DecklogError as fault:
        return asking._replace(fault=str(fault))
