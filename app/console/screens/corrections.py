"""Changing the house rules, and putting the state right. Only what has been changed is sent."""

from collections.abc import Sequence

import msgspec
from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.fields import settled
from decklog.console.subjects import Shelf, Subject, path_in
from decklog.console.templating import as_json
from decklog.console.visit import Visit, act, panel
from decklog.domain import overrides
from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput, NotFound, Refused
from decklog.domain.game import Game
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.narration.labels import label_of, side_in_words
from decklog.domain.offers import OrderField
from decklog.domain.words import listed
from decklog.importers.scenarios import table_settings
from decklog.importers.sheets import SUFFIXES
from decklog.service import commands
from decklog.session.settings import (
    Setting,
    in_labels,
    is_single,
    options_of,
)

_LONGEST_TABLE = 50_000
"""A table that is longer than this, written out, can be changed only row by row."""


@panel
def house(visit: Visit) -> Markup:
    game, subject = _now(visit).game.current, _rule(visit)
    system, whole = game.system, ""
    if subject.path:
        shelves = subject.shelves()
        written = b"" if subject.node.value is None else msgspec.json.encode(subject.node.value)
        whole = msgspec.json.format(written, indent=0).decode() if written else " "
    else:
        parts = subject.top.children().items()
        tables = {(k,): label_of(k, n) for k, n in parts if k in system.amendable and _has_table(n)}
        shelves = [Shelf("Tables", tables)] if tables else []
    return _form(
        visit,
        "house_rules",
        subject,
        _rule_settings(subject),
        shelves,
        whole=whole if len(whole) < _LONGEST_TABLE else "",
        files=() if subject.path else system.tables,
        suffixes=",".join(SUFFIXES),
    )


@panel
def state(visit: Visit) -> Markup:
    subject = _part_of_state(visit)
    settings, facts = subject.settings(), standing(visit)
    has_secrets = facts["others"] and not facts["needs_seat"] and subject.game.keeps_secrets()
    return _form(
        visit,
        "override",
        subject,
        [each for each in settings if subject.applies(each)],
        subject.shelves(),
        rare=[settled(each.field) for each in settings if not subject.applies(each)],
        has_secrets=has_secrets,
        is_secret=has_secrets and not _is_known_to_all(visit, subject),
        may_be_umpire=UMPIRE in visit.workspace.seats_open(visit.session.backend),
    )


@act
def as_umpire(visit: Visit) -> Address:
    """Takes the umpire's seat, and stays at the same subject."""
    return visit.address.but(seat=visit.workspace.seated(visit.session.backend, UMPIRE).seat)


@act
def amend(visit: Visit) -> None:
    subject = _rule(visit)
    system, settings = subject.game.system, _rule_settings(subject)
    files = {t: each.path for t in system.tables for each in visit.files.get(f"table {t}", ())}
    changes = _changed(visit, settings) | table_settings(system, files)
    _send(visit, commands.Amend(changes, visit.values["reason"]), settings)


@act
def replace_table(visit: Visit) -> None:
    changes = {overrides.key_for(_rule(visit).path): visit.values["table"].strip() or "none"}
    _send(visit, commands.Amend(changes, visit.values["reason"]), ())


@act
def override(visit: Visit) -> Address:
    settings = _part_of_state(visit).settings()
    _send(visit, commands.Override(_changed(visit, settings), visit.values["reason"]), settings)
    return _still_there(visit)


@act
def remove(visit: Visit) -> Address:
    changes = {overrides.key_for(_part_of_state(visit).path): "none"}
    _send(visit, commands.Override(changes, visit.values["reason"]), ())
    return visit.address.but(at="")


def standing(visit: Visit) -> dict[str, object]:
    """What every correction's form is told: who must agree to it, and what is in its way."""
    now, seat = _now(visit), visit.session.seat
    others = [] if now.has_authority(seat) else [side for side in now.players if side != seat]
    return {
        "now": now,
        "others": listed(map(visit.title_of, others)),
        "needs_seat": bool(others) and seat == PLAYER,
    }


def say_what_came_of_it(visit: Visit, done: str) -> None:
    after = visit.session.view()
    others = listed(map(visit.title_of, after.to_consent))
    visit.say(f"Your request is waiting for {others}." if after.proposal else done)


def _form(
    visit: Visit,
    template: str,
    subject: Subject,
    settings: Sequence[Setting],
    shelves: Sequence[Shelf],
    **more: object,
) -> Markup:
    return visit.render(
        template,
        subject=subject,
        fields=[settled(each.field) for each in settings],
        shelves=shelves,
        at=lambda path: as_json(path) if path else "",
        **standing(visit),
        **more,
    )


def _now(visit: Visit) -> CampaignState:
    return visit.session.view(visit.head)


def _rule(visit: Visit) -> Subject:
    game, path = _now(visit).game.current, path_in(visit.address["at"])
    if path and path[0] not in game.system.amendable:
        raise NotFound("That is not a rule that can be changed.")
    return Subject(game, overrides.root(game.terms), path)


def _part_of_state(visit: Visit) -> Subject:
    game, path = _now(visit).game.current, path_in(visit.address["at"])
    if path[:1] == ("scenario",):
        raise NotFound("The scenario is changed under House rules.")
    return Subject(game, overrides.root(game.state), path)


def _is_known_to_all(visit: Visit, subject: Subject) -> bool:
    onlookers = visit.session.log.view(PLAYER, visit.head).game.current.state
    return overrides.root(onlookers).at(subject.path) is not None


def _still_there(visit: Visit) -> Address:
    """A unit that has changed sides is no longer at the same path."""
    top = overrides.root(visit.session.view().game.current.state)
    node = top.at(path_in(visit.address["at"]))
    return visit.address if node else visit.address.but(at="")


def _has_table(node: overrides.Node) -> bool:
    """Whether there is more to it than the options that are on the first form."""
    if isinstance(node.value, msgspec.Struct):
        return not all(map(is_single, node.children().values()))
    return not is_single(node)


def _rule_settings(subject: Subject) -> list[Setting]:
    if subject.path:
        return subject.settings()
    return [*_automaton(subject.game), *options_of(subject.game)]


def _automaton(game: Game) -> list[Setting]:
    if not (game.system.has_automaton and "automaton" in game.system.amendable):
        return []
    node = overrides.root(game.terms).children()["automaton"]
    sides = {side: side_in_words(game, side) for side in game.seats}
    field = OrderField("automaton", "The automaton plays", list(sides), group="Who plays")
    return [
        Setting(("automaton",), node, field.but(control="ticks", value=node.value, words=sides))
    ]


def _changed(visit: Visit, settings: Sequence[Setting]) -> dict[str, object]:
    changes = {}
    for each in settings:
        was = settled(each.field).value
        typed = visit.values.get(each.field.name, was)
        if set(typed) != set(was) if isinstance(was, list) else typed != was:
            changes[each.field.name] = each.meant_by(typed)
    return changes


def _send(
    visit: Visit, command: commands.Amend | commands.Override, settings: Sequence[Setting]
) -> None:
    """A refusal calls each value by its label."""
    if not command.changes:
        raise BadInput("Nothing has been changed. Alter one of the values first.")
    try:
        written = visit.submit(command, visit.expect())
    except (BadInput, Refused) as fault:
        raise Refused(in_labels(str(fault), settings)) from None
    is_rule = isinstance(command, commands.Amend)
    say_what_came_of_it(visit, "The rules are changed from here on." if is_rule else "It is done.")
    for line in written.lines:
        for breach in (line.event or {}).get("breaches", ()):
            visit.say(
                f"This is against the rules, and has been allowed: {in_labels(breach, settings)}"
            )
