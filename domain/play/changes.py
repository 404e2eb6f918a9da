"""Turns what a player types into changes to a state or its rules, and tries them out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import msgspec

from decklog.domain import overrides
from decklog.domain.campaign import Campaign
from decklog.domain.errors import BadInput, DecklogError, Refused
from decklog.domain.game import Game
from decklog.domain.log.events import Change, Correction, RulesAmended, StateCorrected
from decklog.domain.log.lanes import OPEN, PLAYER, belongs_to, owner_of
from decklog.domain.overrides import Node, Path
from decklog.domain.play.views import Views
from decklog.domain.schema import plain
from decklog.domain.words import listed


def state_keys(game: Game) -> dict[Path, Node]:
    """All that an override may change."""
    return _under(overrides.root(game.state), [k for k in _keys(game.state) if k != "scenario"])


def rule_keys(game: Game) -> dict[Path, Node]:
    """All that an amendment may change."""
    return _under(overrides.root(game.terms), game.system.amendable)


def to_state(game: Game, typed: Mapping[str, object]) -> tuple[Change, ...]:
    nodes, plain_keys = state_keys(game), {}
    state = game.state
    for key, value in typed.items():
        if placed := game.system.overridden(state, overrides.find(key, nodes), str(value)):
            state = placed
        else:
            plain_keys[key] = value
    changes = tuple(overrides.differences(overrides.root(game.state), overrides.root(state)))
    changes += tuple(_read(plain_keys, nodes)) if plain_keys or not typed else ()
    for change in changes:
        if overrides.is_a_name(change.path, overrides.root(game.state)):
            raise Refused(f"{overrides.key_for(change.path)} is a name, which cannot be changed.")
    return _some(tuple(change for change in changes if change.before != change.after))


def to_rules(game: Game, typed: Mapping[str, object]) -> tuple[Change, ...]:
    if not game.system.amendable:
        raise Refused(f"The {game.system.name} rules have nothing that can be amended.")
    amended = game.system.amended(with_rules(game, typed))
    return _some(tuple(overrides.differences(overrides.root(game.terms), overrides.root(amended))))


def with_rules(game: Game, typed: Mapping[str, object]) -> Any:
    """Its scenario with these changes, which have yet to be checked."""
    terms = game.terms
    for change in _read(typed, rule_keys(game)):
        terms = overrides.applied(terms, change.path, change.after)
    return terms


def by_lane(changes: Sequence[Change], views: Views, seat: str) -> dict[str, tuple[Change, ...]]:
    """Each goes in the lane whose part of the position it alters."""
    lanes: dict[str, tuple[Change, ...]] = {}
    for change in changes:
        with _tried([change]):
            lane = views.whole.lane_for(_lane_of(change, views[seat].game.current))
        if lane == OPEN and not knows(views[PLAYER], change):
            lane = seat
        if not belongs_to(seat, lane):
            key = overrides.key_for(change.path)
            raise Refused(f"Only {owner_of(lane)} and the umpire know {key} now.")
        lanes[lane] = (*lanes.get(lane, ()), change)
    return lanes


def _lane_of(change: Change, game: Game) -> str:
    if not game.system.keeps_secrets(game.state):
        return OPEN
    after = game.but(state=overrides.applied(game.state, change.path, change.after))
    before = dict(game.position())
    altered = [lane for lane, fact in after.position() if fact != before.get(lane)]
    return altered[0] if len(altered) == 1 else OPEN


@contextmanager
def _tried(changes: Sequence[Change]) -> Iterator[None]:
    """A state that is made by hand can break a system in any way."""
    try:
        yield
    except Exception as fault:
        keys = listed(overrides.key_for(change.path) for change in changes)
        why = f" {fault}" if isinstance(fault, DecklogError) else ""
        raise Refused(f"The game could not go on with that value for {keys}.{why}") from None


def knows(view: Campaign, change: Change) -> bool:
    node = overrides.root(view.game.current.state).at(change.path)
    return node is not None and bool(plain(node.value) == change.before)


def checked(
    correction: Correction, views: Views, by: str, *, asking: bool = False
) -> list[tuple[str, StateCorrected | RulesAmended]]:
    """Its entries, each with its lane, unless it would leave a game that could not go on.

    While a side is only `asking`, the answer depends on its own view alone.
    """
    entries: list[tuple[str, StateCorrected | RulesAmended]] = []
    if correction.rules:
        entries.append((OPEN, RulesAmended(by, correction.reason, correction.rules)))
    for lane, changes in by_lane(correction.state, views, by).items():
        entries.append((lane, StateCorrected(by, correction.reason, changes)))

    def after(seat: str) -> Game:
        game = views[seat].game
        for lane, event in entries:
            game = game.evolved(event, views.whole.systems) if belongs_to(seat, lane) else game
        return game.current

    with _tried((*correction.state, *correction.rules)):
        for seat in (by,) if asking else views.seats():
            _try_out(after(seat), seat)
        return [
            (lane, _with_breaches(event, views[reader].game.current, after(reader)))
            for lane, event in entries
            for reader in [owner_of(lane)]
        ]


def _try_out(game: Game, seat: str) -> None:
    system, state = game.system, game.state
    msgspec.convert(plain(state), system.state_type)
    for show in (system.chapter, system.situation, system.scene, system.score):
        show(state)
    list(system.sheets(state))
    for side in system.to_move(state):
        if side not in (*game.seats, PLAYER):
            raise Refused(f'There is no side called "{side}".')
        if seat == game.seats.get(side, PLAYER):
            list(system.offers(state, side))


def _with_breaches(
    event: StateCorrected | RulesAmended, before: Game, after: Game
) -> StateCorrected | RulesAmended:
    if isinstance(event, RulesAmended):
        return event
    old = set(before.system.breaches(before.state))
    below_zero = (
        f"{overrides.key_for(change.path)} is below zero."
        for change in event.changes
        if _is_number(change.before)
        and _is_number(change.after)
        and change.after < 0 <= change.before
    )
    new = (breach for breach in after.system.breaches(after.state) if breach not in old)
    return event.but(breaches=tuple(dict.fromkeys((*new, *below_zero))))


def _is_number(value: object) -> bool:
    return isinstance(value, int | Decimal)


def _keys(record: msgspec.Struct) -> list[str]:
    return list(overrides.root(record).children())


def _under(top: Node, keys: Sequence[str]) -> dict[Path, Node]:
    branches = {key: child for key, child in top.children().items() if key in keys}
    return {
        p: n for key, child in branches.items() for p, n in (((key,), child), *child.walk((key,)))
    }


def _read(typed: Mapping[str, object], nodes: Mapping[Path, Node]) -> Iterator[Change]:
    if not typed:
        raise BadInput("Say what to change, as KEY=VALUE.")
    paths: list[Path] = []
    for key, value in typed.items():
        path = overrides.find(key, nodes)
        if any(path[: len(other)] == other[: len(path)] for other in paths):
            raise BadInput(f"{overrides.key_for(path)} is given twice.")
        paths.append(path)
        yield Change(path, plain(nodes[path].value), overrides.read(value, nodes[path], path))


def _some(changes: tuple[Change, ...]) -> tuple[Change, ...]:
    if not changes:
        raise Refused("That would change nothing.")
    return changes
