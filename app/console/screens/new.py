"""Setting up a campaign: its scenario, side, dice and options, and where its units begin."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path, PureWindowsPath

import msgspec
from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.fields import settled
from decklog.console.messages import Values
from decklog.console.screens import chart
from decklog.console.templating import as_json
from decklog.console.uploads import naming_uploads
from decklog.console.visit import Picture, Visit, act, panel, picture
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadInput, DecklogError
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.schema import conform
from decklog.domain.words import choices, find_name, match_name
from decklog.importers.bundled import FILE, bundled
from decklog.importers.sheets import SUFFIXES
from decklog.render import svg
from decklog.service.host import checked_name
from decklog.session.scenarios import ScenarioDraft
from decklog.store.files import failing_as
from decklog.store.temp_folders import temp_folder

_FORM = "new campaign"
_DICE: dict[CampaignDice, str] = {
    "fair": "Thrown by Decklog, or my own when I choose",
    "fair-only": "Thrown by Decklog, unless every side agrees",
    "table": "My own",
}
_OPPONENTS = {"automaton": "The automaton", "friends": "People"}


@panel
def page(visit: Visit) -> Markup:
    """A fault in a file or an option is shown beside the form, which loses nothing."""
    values, scenario, taken = (
        visit.draft(_FORM),
        visit.address["scenario"],
        visit.workspace.store.names(),
    )
    plain = draft = _bundled(scenario) if scenario else None
    fault = ""
    try:
        if scenario or visit.files.get("scenario"):
            plain = draft = _with_files(visit, values)
            draft = _as_chosen(visit, plain, values)
    except DecklogError as error:
        fault = str(error)
    shown: dict[str, object] = {
        "scenario": scenario,
        "draft": draft,
        "dice": _dice_on_offer(visit, draft, values),
        "suffixes": ",".join(SUFFIXES),
    }
    advice = [naming_uploads(each, visit.files) for each in dict.fromkeys(visit.notices)]
    shown |= {"fault": naming_uploads(fault, visit.files), "advice": advice}
    if not (draft and plain):
        return visit.render("new", **shown, name="", seats={}, opponents={}, options=())
    seat, game = _seat(draft, values), draft.game
    seats = {side: game.title_of(side) for side in draft.sides} | {UMPIRE: "Every side, as umpire"}
    has_opponent = draft.system.has_automaton and seat != UMPIRE and draft.sides[1:]
    prefix = _prefix(visit)
    return visit.render(
        "new",
        **shown,
        name=_free_name(draft.scenario.title, taken),
        seats=seats if draft.sides else {},
        seat=seat,
        opponents=_OPPONENTS if has_opponent else {},
        against=_usual_opponent(visit),
        options=[settled(each.but(name=prefix + each.name)) for each in plain.options()],
        **_map(visit, draft, seat),
    )


def _map(visit: Visit, draft: ScenarioDraft, seat: str) -> dict[str, object]:
    """The map as all will first see it, or when that is asked for, as the chosen seat will."""
    is_covered = draft.game.keeps_secrets() and visit.address["show"] != seat
    game, unit = draft.seen_by(PLAYER if is_covered else seat), visit.address["unit"]
    is_covered = is_covered and draft.seen_by(seat).scene() != game.scene()
    movable = [] if is_covered else draft.movable(seat)
    marks = draft.system.map_input.starting_marks(draft.scenario, unit) if unit in movable else ()
    html = chart.draw(visit, game, game.scene(), marks)
    assert visit.map
    visit.map = visit.map.but(click="new.place", ready=movable)
    hint = "To set out your own way, click a unit, and then where it is to start."
    if unit in movable:
        hint = f"Click where {unit} is to start."
    if is_covered:
        return {"chart": html, "hint": "Each side’s set-up is a secret.", "uncovers": seat}
    return {"chart": html, "hint": hint if movable else "This is how it begins.", "uncovers": ""}


@picture
def thumbnail(visit: Visit) -> Picture:
    visit.workspace.check_is_host()
    return Picture(_thumbnail(visit.address["scenario"]), "image/svg+xml")


@act
def place(visit: Visit) -> Address:
    visit.workspace.check_is_host()
    values, address, chosen = visit.values, visit.address, visit.draft(_FORM)
    draft = _as_chosen(visit, _with_files(visit, chosen), chosen)
    unit, movable = values["dragged"] or address["unit"], draft.movable(_seat(draft, chosen))
    if unit not in movable or unit == values["on"]:
        return address.but(
            unit=values["on"] if values["on"] in movable and values["on"] != unit else ""
        )
    at = Point(conform(values["x"], int), conform(values["y"], int))
    draft.placed(unit, at)
    return address.but(unit="", placed=as_json([*_placements(address), (unit, at)]))


@act
def start(visit: Visit) -> Address:
    values, store = visit.values, visit.workspace.store
    draft = _as_chosen(visit, _with_files(visit, values), values)
    seat, name = _seat(draft, values), checked_name(values["name"])
    if draft.system.has_automaton and draft.sides:
        is_solo = seat != UMPIRE and values["against"] != "friends"
        draft = draft.changed({"automaton": [s for s in draft.sides if is_solo and s != seat]})
    on_offer, seed = _dice_on_offer(visit, draft, values), values["seed"].strip() or None
    dice = next((kind for kind in on_offer if kind == values["dice"]), next(iter(on_offer)))
    session = store.begin(draft.system, draft.scenario, name, dice, seed)
    visit.workspace.remember_seat(session.about.id, seat)
    visit.notices.clear()  # Any advice on the files has been beside the form.
    has_guests = not visit.workspace.is_own_computer and session.view().players[1:]
    return Address(campaign=session.name, seat=seat, screen="players" if has_guests else "")


@lru_cache(maxsize=32)
def _bundled(name: str) -> ScenarioDraft:
    return ScenarioDraft.of(_file_of(name))


def _file_of(name: str) -> Path:
    """Only a bundled scenario can be named, since an address must not reach other files."""
    known = {each.name: each.path for each in bundled()}
    return known[find_name(name, known, "scenario")]


@lru_cache(maxsize=32)
def _thumbnail(name: str) -> bytes:
    draft = _bundled(name)
    return svg.picture(draft.seen_by(PLAYER).scene(), draft.scenario.title).encode()


def _with_files(visit: Visit, values: Values) -> ScenarioDraft:
    """The scenario, with any roster or table that has been uploaded in place of its own."""
    files, name = (
        {field: each[0].path for field, each in visit.files.items() if each},
        visit.address["scenario"],
    )
    if name and not files.keys() - {"scenario"}:
        return _bundled(name)
    with _scenario_file(visit) as path:
        system = (_bundled(name) if name else ScenarioDraft.of(path)).system
        roster = files.get("roster") if system.roster else None
        where = (
            choices(filter(str.strip, str(values.get("where", "")).split(";"))) if roster else None
        )
        tables = {
            table: files[f"table {table}"] for table in system.tables if f"table {table}" in files
        }
        return ScenarioDraft.of(path, roster, where, tables)


@contextmanager
def _scenario_file(visit: Visit) -> Iterator[Path]:
    """A bundled scenario's file, or the player's own, put in a folder with those that it names."""
    if name := visit.address["scenario"]:
        yield _file_of(name)
        return
    named = {PureWindowsPath(each.name).name: each.path for each in visit.files.get("scenario", ())}
    tomls = [name for name in named if name.lower().endswith(".toml")]
    if not (main := FILE if FILE in tomls else next(iter(tomls), "")):
        raise BadInput("Choose the scenario's own file, whose name ends in .toml.")
    with temp_folder() as scratch:
        folder = scratch / "scenario"
        folder.mkdir()
        for name, path in named.items():
            with failing_as(f'The file "{name}" cannot be used'):
                shutil.copyfile(path, folder / name.replace("\0", ""))
        try:
            yield folder / main
        except BadInput as fault:
            raise BadInput(str(fault).replace(str(folder / "_")[:-1], "")) from None


def _as_chosen(visit: Visit, draft: ScenarioDraft, values: Values) -> ScenarioDraft:
    prefix, usual = _prefix(visit), {each.name: settled(each).value for each in draft.options()}
    typed = {key: values[prefix + key] for key in usual if prefix + key in values}
    if changes := {key: value for key, value in typed.items() if value != usual[key]}:
        draft = draft.changed(changes)
    for unit, at in _placements(visit.address):
        draft = draft.placed(unit, at)
    return draft


def _dice_on_offer(
    visit: Visit, draft: ScenarioDraft | None, values: Values
) -> dict[CampaignDice, str]:
    """On a server, no one types in a die against another player unless they have agreed to it."""
    if visit.workspace.is_own_computer or not (draft and draft.sides[1:]):
        return _DICE
    against = values.get("against") or _usual_opponent(visit)
    is_solo = (
        draft.system.has_automaton and against == "automaton" and _seat(draft, values) != UMPIRE
    )
    return _DICE if is_solo else {kind: words for kind, words in _DICE.items() if kind != "fair"}


def _usual_opponent(visit: Visit) -> str:
    return "automaton" if visit.workspace.is_own_computer else "friends"


def _prefix(visit: Visit) -> str:
    """One draft serves every scenario, so each has names of its own for its options."""
    return f"{visit.address['scenario']}:"


def _placements(address: Address) -> list[tuple[str, Point]]:
    try:
        return msgspec.json.decode(address["placed"] or "[]", type=list[tuple[str, Point]])
    except msgspec.DecodeError:
        raise BadInput("The address does not say where units are to start.") from None


def _seat(draft: ScenarioDraft, values: Values) -> str:
    if not draft.sides:
        return PLAYER
    people = [side for side in draft.sides if side not in draft.game.automatic_seats()]
    chosen = values.get("seat")
    return str(chosen) if chosen in (*draft.sides, UMPIRE) else (*people, UMPIRE)[0]


def _free_name(title: str, taken: list[str]) -> str:
    names = (title[:90] if n == 1 else f"{title[:90]} ({n})" for n in count(1))
    return next(name for name in names if not match_name(name, taken))
