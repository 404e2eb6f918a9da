"""Turns what a player types into changes to a state or its rules, and tries them out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from random import Random
from typing import Any

from decklog.domain import overrides
from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput, DecklogError, Refused
from decklog.domain.game import Game
from decklog.domain.log.events import Change, Correction, RulesAmended, StateCorrected
from decklog.domain.log.lanes import OPEN, UMPIRE, belongs_to, owner_of
from decklog.domain.overrides import Node, Path
from decklog.domain.play import disclosure, soundness
from decklog.domain.play.views import Views
from decklog.domain.schema import plain


def state_keys(game: Game) -> dict[Path, Node]:
    """Every value that an override may change, by its path."""
    top = overrides.root(game.state)
    return _under(top, top.children().keys() - {"scenario"})


def rule_keys(game: Game) -> dict[Path, Node]:
    """Every value that an amendment may change, by its path."""
    return _under(overrides.root(game.terms), game.system.amendable)


def to_state(game: Game, typed: Mapping[str, object]) -> tuple[Change, ...]:
    """The changes that were typed, with any that the rule set says must go with them."""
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
    changes = _some(tuple(change for change in changes if change.before != change.after))
    with _tried(changes):
        changes = _in_working_order(changes, game.state)
        given = overrides.changed(game.state, changes)
        state = game.system.after_override(game.state, given)
        soundness.check_limits(game.state, state)
    return changes if state == given else _some(overrides.differences_by_name(game.state, state))


def _in_working_order(changes: tuple[Change, ...], state: Any) -> tuple[Change, ...]:
    """Sorts the changes so that none moves the key of a later one.

    A change of side alters a unit's key, and taking a thing out of a list renumbers the rest. So
    those come last, and from the end of the state backwards.
    """
    places = {path: n for n, (path, _) in enumerate(overrides.root(state).walk())}

    def turn(change: Change) -> int:
        moves_keys = change.after is None or change.path[-1] in ("side", "type")
        return len(places) - places[change.path] if moves_keys else 0

    changes = tuple(sorted(changes, key=turn))
    for change in changes:
        if not overrides.fits(change, state):
            raise Refused(f"Change {overrides.key_for(change.path)} in an override of its own.")
        state = overrides.changed(state, [change])
    return changes


def to_rules(game: Game, typed: Mapping[str, object]) -> tuple[Change, ...]:
    if not game.system.amendable:
        raise Refused(f"The {game.system.name} rules have nothing that can be amended.")
    amended = game.system.amended(with_rules(game, typed))
    changes = tuple(overrides.differences(overrides.root(game.terms), overrides.root(amended)))
    nodes = rule_keys(game)
    for change in changes:
        if isinstance(change.after, list) and change.path in nodes:
            overrides.read(change.after, nodes[change.path], change.path)  # It may be too short.
    return _some(changes)


def with_rules(game: Game, typed: Mapping[str, object]) -> Any:
    """The game's scenario with the typed changes, which have yet to be checked."""
    return overrides.changed(game.terms, _read(typed, rule_keys(game)))


def is_secret(changes: Sequence[Change], views: Views, seat: str) -> bool:
    """Whether they would change what only this side knows, judged from its own view alone.

    It is refused if they would change what only another side knows.
    """
    view = views[seat]
    if seat == UMPIRE or not view.game.keeps_secrets():
        return False
    with _tried(changes):
        before = view.game.dealt(seat, Random(0))
        after = before.overridden(changes)
        old, new = list(before.position()), list(after.position())
        lanes = [lane for lane, fact in new if (lane, fact) not in old and after.to_move()]
    for lane in lanes:
        if not belongs_to(seat, lane):
            raise Refused(
                f"Only {owner_of(lane)} and the umpire know all that depends "
                f"on {overrides.keys_of(changes)}. Ask the umpire."
            )
    return any(lane != OPEN for lane in lanes)


@contextmanager
def _tried(changes: Sequence[Change], *, hidden: bool = False) -> Iterator[None]:
    """Turns any error into a refusal, since a state made by hand can break the rules in any way.

    If the fault may lie in something `hidden` from the player, the refusal says only that.
    """
    try:
        yield
    except Exception as fault:
        keys = overrides.keys_of(changes)
        if hidden:
            why = "It does not fit with something that is hidden from you. Ask the umpire."
        elif isinstance(fault, DecklogError):
            why = str(fault)
        else:
            why = "Tried off the record, the rules could not show or play that position."
        which = "" if why.startswith(f"{keys} ") else f" for {keys}"
        raise Refused(f"The game could not go on with that value{which}. {why}") from fault


def checked(
    correction: Correction, views: Views, by: str, *, asking: bool = False
) -> list[tuple[str, StateCorrected | RulesAmended]]:
    """The correction's events, each with its lane. It is refused if play could not go on.

    It is tried first on what its maker knows, with any secrets made up. While a side is only
    `asking`, that is all, so the answer gives nothing away, and there are no entries yet.
    """
    systems, every = views.whole.systems, (*correction.state, *correction.rules)

    def corrected(seat: str) -> Game:
        return views[seat].game.amended(correction.rules).overridden(correction.state)

    hidden = by != UMPIRE and views[by].game.keeps_secrets()
    if hidden or asking:
        with _tried(every):
            before, dealt = (game.dealt(by, Random(0)) for game in (views[by].game, corrected(by)))
            soundness.check_whole(before, dealt, systems)
            soundness.check_view(corrected(by), by)
    if asking:
        return []
    with _tried(every, hidden=hidden):
        soundness.check_whole(views.whole.game, corrected(UMPIRE), systems)
        lanes = disclosure.divided(correction.state, views) if correction.state else {}
        after = {seat: views[seat].game.amended(correction.rules) for seat in views.seats()}
        for seat in after:
            for lane, changes in lanes.items():
                if belongs_to(seat, lane):
                    after[seat] = after[seat].overridden(changes)
            soundness.check_view(after[seat], seat)
    if correction.rules:
        return [(OPEN, RulesAmended(by, correction.reason, correction.rules))]
    _check_may_write(lanes, correction, views.whole, by)
    entries: list[tuple[str, StateCorrected | RulesAmended]] = []
    told: list[tuple[str, str]] = []
    for lane, changes in lanes.items():
        reader = owner_of(lane)
        found = _breaches(changes, views[reader].game.current, after[reader].current)
        known = {breach for where, breach in told if belongs_to(reader, where)}
        breaches = tuple(breach for breach in found if breach not in known)
        told += ((lane, breach) for breach in breaches)
        entries.append((lane, StateCorrected(by, correction.reason, changes, breaches)))
    return entries


def _check_may_write(
    lanes: Mapping[str, tuple[Change, ...]], correction: Correction, whole: CampaignState, by: str
) -> None:
    """Refuses to write in another's lane, or to go beyond the one open entry that was agreed."""
    _some(tuple(change for changes in lanes.values() for change in changes))
    by_consent = by != UMPIRE and len(whole.players) > 1
    beyond_consent = by_consent and lanes != {OPEN: correction.state}
    if beyond_consent or not all(belongs_to(by, lane) for lane in lanes):
        raise Refused("That would also change what only one side can see. Ask the umpire.")


def _breaches(changes: Sequence[Change], before: Game, after: Game) -> list[str]:
    """The rules of the game that are newly broken."""
    old: set[str] = set()
    with suppress(Exception):  # The override may be the repair of a state that cannot be read.
        old.update(before.system.breaches(before.state))
    below_zero = (
        f"{overrides.key_for(change.path)} is below zero."
        for change in changes
        if isinstance(change.before, int | Decimal)
        and isinstance(change.after, int | Decimal)
        and change.after < 0 <= change.before
    )
    new = (breach for breach in after.system.breaches(after.state) if breach not in old)
    return list(dict.fromkeys((*new, *below_zero)))


def _under(top: Node, keys: Collection[str]) -> dict[Path, Node]:
    """The values with these keys, and every value inside them, by path."""
    nodes: dict[Path, Node] = {}
    for key, child in top.children().items():
        if key in keys:
            nodes[key,] = child
            nodes.update(child.walk((key,)))
    return nodes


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
