"""A slow game's deadline: setting it, showing it, and going on once it has passed."""

from markupsafe import Markup

from decklog.console.visit import Visit, act, panel
from decklog.domain.deadline import UNITS, in_units
from decklog.domain.errors import Refused
from decklog.service.commands import Command, GoOn
from decklog.session.deadline import Deadlines, deadlines_in, obstacles, setting


@panel
def settings(visit: Visit) -> Markup:
    now = visit.session.view(visit.head)
    if not (visit.may_umpire and now.sides) or now.finished:
        return Markup()
    deadlines = deadlines_in(now)
    count, unit = in_units(deadlines.seconds) if deadlines else ("", "day")
    return visit.render(
        "deadline",
        deadlines=deadlines,
        notice=_notice(visit, deadlines),
        can_go_on=bool(now.game.system.standing_orders),
        count=count,
        unit=f"{unit}s",
        units={f"{u}s": f"{u}s" for u in reversed(UNITS) if u != "second" or u == unit},
    )


@panel
def notice(visit: Visit) -> Markup:
    return _notice(visit, deadlines_in(visit.view) if visit.n == visit.head else None)


def _notice(visit: Visit, deadlines: Deadlines | None) -> Markup:
    if not (deadlines and deadlines.due):
        return Markup()
    missing = deadlines.overdue if visit.may_umpire else ()
    reasons = obstacles(visit.session, missing, visit.head)
    return visit.render(
        "deadline_notice",
        words=deadlines.in_words(visit.title_of),
        deadlines=deadlines,
        reasons=dict.fromkeys(reasons.values()),
        without=[visit.title_of(side) for side in missing if side not in reasons],
    )


@act
def save(visit: Visit) -> None:
    _submit(visit, setting(f"{visit.values['count']} {visit.values['unit']}"))


@act
def end(visit: Visit) -> None:
    _submit(visit, setting(None))


@act
def go_on(visit: Visit) -> None:
    _submit(visit, GoOn(), visit.expect())


def _submit(visit: Visit, command: Command, expect: int | None = None) -> None:
    if not visit.may_umpire:
        raise Refused("The deadline is for the host or the umpire to manage.")
    lines = visit.submit(command, expect).lines
    told = (line.text for line in lines if line.kind in ("deadline.set", "order.given"))
    visit.say(" ".join(dict.fromkeys(told)) or "Nothing has changed.")
