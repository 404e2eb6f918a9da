"""Where "your move" is sent, for the host to set."""

from markupsafe import Markup

from decklog.console.visit import Visit, act, panel
from decklog.domain.errors import Refused
from decklog.service.notifications import Notifications


@panel
def settings(visit: Visit) -> Markup:
    if not _may_set(visit):
        return Markup()
    sides = {side: f"{visit.title_of(side)} alone" for side in visit.view.sides}
    destinations = _notifications(visit).listed()
    return visit.render("notifications", destinations=destinations, whom={"": "Everyone"} | sides)


@act
def add(visit: Visit) -> None:
    _notifications(visit).add(str(visit.values["url"]), str(visit.values["side"]) or None)
    visit.say("Added. Send a test to make sure that it arrives.")


@act
def remove(visit: Visit) -> None:
    _notifications(visit).remove(str(visit.values["id"]))
    visit.say("Nothing more will be sent there.")


@act
def test(visit: Visit) -> None:
    _notifications(visit).test(str(visit.values["id"]))
    visit.say("The test was sent.")


def _may_set(visit: Visit) -> bool:
    """One who has joined a server from his own computer is not the host of that game."""
    return visit.workspace.is_host and not visit.session.log.is_copy


def _notifications(visit: Visit) -> Notifications:
    if not _may_set(visit):
        raise Refused("Only the host may set where notifications go.")
    return Notifications(visit.session.log)
