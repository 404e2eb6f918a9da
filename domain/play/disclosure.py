"""Divides an override among the lanes, so that each seat learns what it should and no more."""

from collections.abc import Sequence
from typing import Any

from decklog.domain import overrides
from decklog.domain.game import Game
from decklog.domain.log.events import Change
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, belongs_to
from decklog.domain.play.views import Views
from decklog.domain.system import Systems


def divided(changes: Sequence[Change], views: Views) -> dict[str, tuple[Change, ...]]:
    """The changes to write in each lane, in the order of writing.

    Afterwards each seat's view is its part of the new position. So something that becomes a secret
    is taken out in the open lane and put back in its owner's. The umpire reads every lane, and so
    comes last. A game that is over has no secrets to keep, and only the changes given are written.
    """
    whole, systems = views.whole.game, views.whole.systems
    after = whole.overridden(changes)
    has_secrets = views.whole.secret_lanes or whole.keeps_secrets() or after.keeps_secrets()
    games = {seat: views[seat].game for seat in (PLAYER, *views.whole.sides, UMPIRE)}
    lanes: dict[str, tuple[Change, ...]] = {}
    for seat in games:
        state = games[seat].current.state
        written = [change for earlier in lanes.values() for change in earlier]
        own = tuple(change for change in changes if overrides.fits(change, state))
        if has_secrets and after.to_move():
            own = _leading_to(part_known_to(seat, after, systems).current.state, state, own)
        else:
            own = tuple(change for change in own if change not in written)
        if own:
            lane = views.whole.lane_for(_lane_of(seat, after.current))
            lanes[lane] = own
            for reader, game in games.items():
                if belongs_to(reader, lane):
                    games[reader] = game.overridden(own)
    return lanes


def part_known_to(seat: str, whole: Game, systems: Systems) -> Game:
    """The view that the seat should have of this game."""
    game = whole.cleared()
    for lane, event in whole.position():
        if belongs_to(seat, lane):
            game = game.evolved(event, systems)
    return game


def _leading_to(goal: Any, state: Any, given: tuple[Change, ...]) -> tuple[Change, ...]:
    """The changes as given, if they turn the state into the goal, or else some that do."""
    needed = overrides.differences_by_name(state, goal)
    if needed and not overrides.differences_by_name(overrides.changed(state, given), goal):
        return given
    return needed


def _lane_of(seat: str, game: Game) -> str:
    return OPEN if seat == PLAYER else game.lanes.get(game.side_of(seat), seat)
