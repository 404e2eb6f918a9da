"""A slow game's deadline: setting it, showing it, and going on once it has passed."""

from markupsafe import Markup

from decklog.console.visit import Visit, act, panel
from decklog.domain.errors import Refused
from decklog.domain.log.lanes import UMPIRE
from decklog.service.commands import Command, GoOn
from decklog.session.deadline import deadlines_in, setting


@panel
def settings(visit: Visit) -> Markup:
    now = visit.session.view(visit.head)
    if not (_may_umpire(visit) and now.sides) or now.finished:
        return Markup()
    can_go_on = bool(now.game.system.standing_orders)
    return visit.render("deadline", deadlines=deadlines_in(now), can_go_on=can_go_on)


@panel
def notice(visit: Visit) -> Markup:
    deadlines = deadlines_in(visit.view)
    if not (deadlines and deadlines.due and visit.n == visit.head):
        return Markup()
    can_go_on = _may_umpire(visit) and bool(visit.view.game.current.system.standing_orders)
    return visit.render(
        "deadline_notice",
        words=deadlines.in_words(visit.title_of),
        missing=[visit.title_of(side) for side in deadlines.overdue],
        can_go_on=can_go_on,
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


def _may_umpire(visit: Visit) -> bool:
    return visit.session.backend.seat in ("", UMPIRE)


def _submit(visit: Visit, command: Command, expect: int | None = None) -> None:
    if not _may_umpire(visit):
        raise Refused("The deadline is for the host or the umpire to manage.")
    lines = visit.submit(command, expect).lines
    told = (line.text for line in lines if line.kind in ("deadline.set", "order.given"))
    visit.say(" ".join(told) or "Nothing has changed.")
