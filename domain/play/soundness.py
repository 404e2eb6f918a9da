"""Whether a game can go on from a position that players have made by hand."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from random import Random

import msgspec

from decklog.domain import invariants, overrides
from decklog.domain.dates import ANY_DAY
from decklog.domain.errors import DecklogError, Refused
from decklog.domain.game import Game
from decklog.domain.log.lanes import PLAYER
from decklog.domain.play import disclosure
from decklog.domain.play.sandbox import Sandbox
from decklog.domain.play.views import Views
from decklog.domain.schema import plain
from decklog.domain.system import Systems

REHEARSED_ORDERS = 6
_MOST_TOLD = 3


def faults(whole: Game) -> list[str]:
    """The invariants that the state breaks."""
    game = whole.current
    found = list(invariants.outside_limits(game.state))
    try:
        return [*found, *game.system.faults(game.state)]
    except Exception:
        if found:  # A rule set's own invariants may rely on the declared limits.
            return found
        raise


def check_limits(before: object, after: object) -> None:
    """Refuses a change that puts a value outside its limits. One seat's view is enough."""
    _refuse(list(invariants.outside_limits(after)), but=invariants.outside_limits(before))


def check_whole(before: Game, after: Game, systems: Systems) -> None:
    """Checks the invariants, and then has the automaton play a few orders off the record.

    A fault that was there before is held against the correction only if it stops that play.
    """
    game, found = after.current, faults(after)
    if found:
        _refuse(found, but=faults(before))
    if after.battle and not after.to_move():
        raise Refused("A battle must end in play, so that its result goes back to the campaign.")
    if game.system.battle_due(game.state):
        raise Refused("A battle under other rules can be begun only by an order.")
    for side in game.system.to_move(game.state):
        if side not in (*game.seats, PLAYER):
            raise Refused(f'There is no side called "{side}".')
    try:
        Sandbox(after, systems, Random(0)).play_out(REHEARSED_ORDERS)
    except Exception as fault:
        if found:
            raise Refused(f"This must be put right with it: {_told(found)}") from fault
        raise


def check_view(view: Game, seat: str) -> None:
    """Checks that the view can be stored and shown, and that a seat to move has a legal order."""
    game = view.current
    system, state = game.system, game.state
    msgspec.convert(plain(state), system.state_type)
    for show in (system.chapter, system.situation, system.scene, system.score):
        show(state)
    list(system.sheets(state))
    if seat in view.to_move() and not _has_an_order(view, seat):
        raise Refused(f"It would be the turn of {seat}, who would have no legal order.")


@contextmanager
def blaming_overrides(views: Views) -> Iterator[None]:
    """If play fails in a game that an earlier override has broken, the refusal says so."""
    try:
        yield
    except Exception as fault:
        found = [] if isinstance(fault, DecklogError) else _faults_in(views)
        if not found:
            raise
        raise Refused(
            f"An earlier override has left a position that cannot be played. {_told(found)} "
            "Put it right with decklog correct, or rewind."
        ) from None


def _faults_in(views: Views) -> list[str]:
    whole = views.whole
    if found := faults(whole.game):
        return found
    for seat in whole.sides:
        due = disclosure.part_known_to(seat, whole.game, whole.systems).current.state
        for change in overrides.differences_by_name(views[seat].game.current.state, due):
            key = overrides.key_for(change.path)
            found.append(f"What {seat} knows of {key} is out of step with the umpire.")
    return found


def _has_an_order(view: Game, seat: str) -> bool:
    for offer in view.offers(seat):
        with suppress(DecklogError):
            view.check(seat, view.dated(seat, offer.order, ANY_DAY))
            return True
    return False


def _refuse(found: list[str], but: Iterable[str]) -> None:
    old = set(but)
    if new := [fault for fault in found if fault not in old]:
        raise Refused(_told(new))


def _told(found: list[str]) -> str:
    return " ".join(list(dict.fromkeys(found))[:_MOST_TOLD])
