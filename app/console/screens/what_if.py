"""Asking "what if" of the entry on show: a branch to play, or a forecast by the automaton."""

import time
from itertools import count

from markupsafe import Markup

from decklog.analysis import forecast as forecasts
from decklog.analysis.what_if import suppose
from decklog.console.address import Address
from decklog.console.messages import Again
from decklog.console.visit import Visit, act, panel
from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.schema import conform, plain
from decklog.domain.system import Score
from decklog.domain.words import counted, match_name
from decklog.session import what_if
from decklog.session.repository import LocalRepository

MOST_GAMES = 2_000
_BATCH = 0.4
"""A forecast starts no new game after so many seconds, until the browser asks for more."""


class Progress(Frozen):
    """A forecast so far. The browser holds it, so that a cancelled one leaves nothing running."""

    n: int
    seed: str
    scores: tuple[Score, ...] = ()


@panel
def forms(visit: Visit) -> Markup:
    store = visit.workspace.store if visit.workspace.is_host else None
    stem = f"{visit.session.name[:80]}, what if"
    taken = store.names() if isinstance(store, LocalRepository) else []
    names = (stem if n == 1 else f"{stem} ({n})" for n in count(1))
    name = next(each for each in names if not match_name(each, taken))
    return visit.render("what_if", name=name, most=MOST_GAMES)


@act
def branch(visit: Visit) -> Address:
    """Starts a branch and opens it. That of a campaign on a server is kept on this computer."""
    session, store = visit.session, visit.workspace.store
    local = store if isinstance(store, LocalRepository) else None
    home = local.database() if local and session.backend.seat else None
    made = what_if.branch(session, str(visit.values["name"]), visit.n, home=home)
    visit.workspace.remember_seat(made.about.id, made.seat)
    where = (
        " It is kept on this computer."
        if session.backend.seat and visit.workspace.is_own_computer
        else ""
    )
    visit.say(f'This is a branch with dice of its own. "{session.name}" is as it was.{where}')
    if local and made.log.listing.stream in (each.stream for each in local.listings()):
        return Address(campaign=made.name, seat=made.seat)
    return visit.workspace.adopt(made)


@act
def forecast(visit: Visit) -> None:
    """Plays a few more games, and asks to be run again until all have been played."""
    session, games = visit.session, _games(str(visit.values["games"]))
    begun = visit.values["progress"]
    so_far = conform(begun, Progress) if begun else Progress(visit.n, forecasts.new_seed())
    view, position = suppose(session.log, session.seat, so_far.n)
    forecasts.check_has_automaton(position)
    scores, until = list(so_far.scores), time.monotonic() + _BATCH
    while begun and len(scores) < games:  # The first reply only puts Cancel on the screen.
        one = range(len(scores), len(scores) + 1)
        scores += forecasts.play_games(position, view.systems, so_far.seed, one)
        if time.monotonic() > until:
            break
    if len(scores) < games:
        text = f"Forecasting: {len(scores):,} of {counted(games, 'game')} played."
        progress = plain(Progress(view.head, so_far.seed, tuple(scores)))
        visit.again = Again(text, {"progress": progress}, stop="Cancel")
        return
    title = f"{view.title}, from entry {view.head:,}"
    visit.dialog = Markup(
        forecasts.summed_up(title, position, so_far.seed, scores).document().body()
    )


def _games(typed: str) -> int:
    if not (typed.isascii() and typed.isdigit() and 1 <= int(typed[:9]) <= MOST_GAMES):
        raise BadInput(f"The number of games is a whole number from 1 to {MOST_GAMES:,}.")
    return int(typed[:9])
