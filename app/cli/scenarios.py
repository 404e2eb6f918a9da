"""Commands for choosing a scenario, and for writing scenarios and rosters of your own."""

from collections.abc import Iterator
from pathlib import Path

from click import argument

from decklog.cli.options import command, where_option
from decklog.cli.printing import print_result, tabulated, wants_json
from decklog.domain.boards.land import Land
from decklog.domain.log.canonical import canonical
from decklog.domain.schema import plain
from decklog.domain.words import counted, listed
from decklog.importers.bundled import bundled, copy_out, is_shadowed
from decklog.importers.rosters import are_ships, read_ships
from decklog.render.text import quoted
from decklog.session.scenarios import ScenarioDraft
from decklog.store.files import expanded


@command()
def scenarios() -> None:
    """List the bundled scenarios."""
    found = bundled()
    print_result(
        [each._asdict() | {"path": str(each.path)} for each in found],
        *tabulated(("Name", "System", "Title"), ((s.name, s.system, s.title) for s in found)),
        "\nTo write your own, begin with a copy: decklog copy-scenario NAME FOLDER",
    )


@command()
@argument("name", help="A bundled scenario.")
@argument("folder", type=Path, help="It is made if need be.")
def copy_scenario(name: str, folder: Path) -> None:
    """Copy a bundled scenario and its files, to edit. Nothing is overwritten."""
    copied = copy_out(name, expanded(folder))
    scenario = str(copied[-1])
    print_result(
        {"path": scenario, "copied": [str(path) for path in copied]},
        f"Copied {listed(path.name for path in copied)} to {folder}",
        f"When you have edited it: decklog check {quoted(scenario)}",
    )


@command()
@argument("file", help="A TOML file, or its folder.")
def check(file: str) -> None:
    """Read a scenario and set it up, without starting a campaign."""
    file = f"./{file}" if is_shadowed(file) else file
    draft = ScenarioDraft.of(file)
    canonical(draft.scenario)  # This refuses anything that a log could not hold.
    system, title, values = draft.system.name, draft.scenario.title, plain(draft.scenario)
    counts = dict(_counts(values))
    if isinstance(land := getattr(draft.scenario, "map", None), Land):
        counts["map.towns"] = len(land.towns())
    about = {"system": system, "title": title, "sides": draft.sides}
    print_result(
        about | {"counts": counts, "scenario": values},
        f'"{title}" is ready to play, under the {system} rules.',
        f"  sides: {listed(draft.sides) or 'none'}",
        *(f"  {key}: {count:,}" for key, count in counts.items()),
        f"To start it: decklog new {quoted(file)} --name NAME",
    )


@command()
@argument("file", type=Path, help="CSV, TSV, xlsx, xls, ods or Markdown, or FILE#SHEET.")
@where_option
def roster(file: Path, where: dict[str, list[str]]) -> None:
    """Show how a roster is read, and what is assumed or skipped."""
    ships, table = read_ships(expanded(file), where)
    rows = ((s.name, s.type or "", _number(s.tons), _number(s.knots), s.flag or "") for s in ships)
    tons = sum(ship.tons or 0 for ship in ships)
    in_all = f", of {tons:,.0f} tons in all" if tons else ""
    noun = "ship" if are_ships(table) else "unit"
    columns = (
        key if heading.lower() == key else f'{key} from "{heading}"'
        for key, heading in table.rows[0].headings.items()
    )
    print_result(
        [{"name": s.name, "class": s.type, "tons": s.tons, "knots": s.knots} for s in ships],
        *tabulated(("Name", "Class", "Tons", "Knots", "Flag"), rows),
        f"\nRead {counted(len(ships), noun)}{in_all}: {listed(columns)}.",
        *table.assumed,
        *table.skipped,
    )
    if wants_json():
        table.advise()


def _counts(table: dict[str, object], within: str = "") -> Iterator[tuple[str, int]]:
    """Yields the length of each list of records, such as `ships` or `start.voyages`."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _counts(value, f"{within}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield within + key, len(value)


def _number(number: float | None) -> str:
    return "" if number is None else f"{number:,}"
