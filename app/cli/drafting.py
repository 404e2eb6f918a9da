"""Commands for writing a scenario of your own."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from decklog.cli.declaring import Argument, Commands
from decklog.cli.options import Json
from decklog.cli.printing import print_json, say
from decklog.domain.boards.land import Land
from decklog.domain.log.canonical import canonical
from decklog.domain.schema import plain
from decklog.domain.words import listed
from decklog.importers.bundled import copy_out, is_shadowed
from decklog.render.text import quoted
from decklog.session.scenarios import ScenarioDraft
from decklog.store.files import expanded

commands = Commands()


@commands.command()
def copy_scenario(
    name: Annotated[str, Argument(metavar="NAME", help="A bundled scenario.")],
    folder: Annotated[Path, Argument(metavar="FOLDER", help="It is made if need be.")],
    as_json: Json = False,
) -> None:
    """Copy a bundled scenario and its files, to edit. Nothing is overwritten."""
    copied = copy_out(name, expanded(folder))
    scenario = str(copied[-1])
    if as_json:
        print_json({"path": scenario, "copied": [str(path) for path in copied]})
    else:
        say(f"Copied {listed(path.name for path in copied)} to {folder}")
        say(f"When you have edited it: decklog check {quoted(scenario)}")


@commands.command()
def check(
    file: Annotated[str, Argument(metavar="FILE", help="A TOML file, or its folder.")],
    as_json: Json = False,
) -> None:
    """Read a scenario and set it up, without starting a campaign."""
    file = f"./{file}" if is_shadowed(file) else file
    draft = ScenarioDraft.of(file)
    canonical(draft.scenario)  # As a log will have to hold it.
    system, title, values = draft.system.name, draft.scenario.title, plain(draft.scenario)
    counts = dict(_counts(values))
    if isinstance(land := getattr(draft.scenario, "map", None), Land):
        counts["map.towns"] = len(land.towns())
    if as_json:
        about = {"system": system, "title": title, "sides": draft.sides}
        print_json(about | {"counts": counts, "scenario": values})
    else:
        say(f'"{title}" is ready to play, under the {system} rules.')
        say(f"  sides: {listed(draft.sides) or 'none'}")
        say(*(f"  {key}: {count:,}" for key, count in counts.items()))
        say(f"To start it: decklog new {quoted(file)} --name NAME")


def _counts(table: dict[str, object], within: str = "") -> Iterator[tuple[str, int]]:
    """The length of each list of records, such as `ships` or `start.voyages`."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _counts(value, f"{within}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield within + key, len(value)
