"""Scenarios: a TOML file, with perhaps a roster and a map beside it."""

import tomllib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple
from warnings import warn

from msgspec import inspect

from decklog.domain.errors import Advice, BadField, BadInput, NotFound
from decklog.domain.schema import conform, fields_of
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.domain.words import field_name, listed, match_name, suggestion
from decklog.intake.files import beside, read_text
from decklog.intake.rosters import read_roster
from decklog.intake.tables import TableRow

FILE = "scenario.toml"


class Bundled(NamedTuple):
    name: str
    system: str
    title: str
    path: Path


def bundled() -> list[Bundled]:
    folder = Path(str(resources.files("decklog.campaigns")))
    files = ((path, _read_toml(path)) for path in sorted(folder.glob(f"*/{FILE}")))
    return [Bundled(path.parent.name, toml["system"], toml["title"], path) for path, toml in files]


def load(
    scenario: str | Path,
    systems: Systems,
    roster: Path | None = None,
    settings: Mapping[str, object] | None = None,
) -> tuple[AnySystem, Scenario]:
    """A checked scenario. `settings` override the file, by dotted key such as `house.moves`."""
    path = _find(scenario)
    toml = _read_toml(path)
    for key, value in (settings or {}).items():
        _override(toml, key, value)
    rows: list[TableRow] = []
    listing = ""
    try:
        system = _system(toml.pop("system", None), systems)
        listing, own_roster = system.roster, toml.pop("roster", None)
        if roster is None and own_roster is not None:
            roster = beside(path, own_roster, ("roster",))
        if roster is not None and not listing:
            raise BadField(("roster",), f"the {system.name} rules have no use for one.")
        if roster is not None:
            rows = read_roster(roster, _roster_keys(system))
            toml[listing] = _merged(toml.get(listing, []), rows, system)
        if "map" in toml and "map" in fields_of(system.scenario_type):
            from decklog.intake.maps import read_map  # It brings in shapely and networkx.

            toml["map"] = read_map(toml["map"], path)
        prepared = system.prepare(conform(toml, system.scenario_type))
    except BadField as fault:
        match fault.path:
            case (field, int(place), *rest) if field == listing and place < len(rows):
                column = f', column "{rest[0]}"' if rest else ""
                raise BadInput(f"{roster}, line {rows[place].line}{column}: {fault.why}") from None
            case (field, int(place), *rest) if field == listing:
                fault = BadField((field, place - len(rows), *rest), fault.why)
        where = f"{path}, with the settings given" if settings else str(path)
        raise BadInput(f"{where}: {fault}") from None
    unused = dict.fromkeys(f'"{heading}"' for row in rows for heading in row.unused)
    if unused and roster not in [each.path.parent / "roster.csv" for each in bundled()]:
        advice = f"{roster}: kept as remarks, with no effect on play: {listed(unused)}."
        warn(Advice(advice), stacklevel=1)
    return system, prepared


def _system(name: object, systems: Systems) -> AnySystem:
    if name is None:
        raise BadField(("system",), f"this is needed. Try {listed(systems.names(), 'or')}.")
    return systems[field_name(str(name), systems.names(), "system", ("system",))]


def _find(scenario: str | Path) -> Path:
    known = {each.name: each.path for each in bundled()}
    if isinstance(scenario, str) and (name := match_name(scenario, known)):
        return known[name]
    path = Path(scenario).expanduser()
    if path.suffix or len(path.parts) > 1 or path.exists():
        return path / FILE if path.is_dir() else path
    raise NotFound(
        f'There is no scenario or file called "{scenario}".{suggestion(str(scenario), known)}'
    )


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as fault:
        raise BadInput(f"{path} is not valid TOML: {fault}.") from None


def _override(toml: dict[str, Any], key: str, value: object) -> None:
    *tables, last = key.split(".")
    for name in tables:
        toml = toml.setdefault(match_name(name, toml) or name, {})
        if not isinstance(toml, dict):
            raise BadInput(f'"{key}" cannot be set, because "{name}" is not a table of settings.')
    toml[match_name(last, toml) or last] = value


def _roster_keys(system: AnySystem) -> list[str]:
    record: Any = inspect.type_info(system.scenario_type)
    units = next(field.type for field in record.fields if field.name == system.roster)
    return [field.encode_name for field in units.item_type.fields]


def _merged(own: object, rows: list[TableRow], system: AnySystem) -> list[object]:
    """The roster's units and then the scenario's, except those that the roster names again."""
    if not isinstance(own, list):
        raise BadField((system.roster,), "expected a list.")
    names = [row.fields.get("name", "") for row in rows]
    kept = (u for u in own if not (isinstance(u, dict) and match_name(str(u.get("name")), names)))
    return [*(row.fields for row in rows), *kept]
