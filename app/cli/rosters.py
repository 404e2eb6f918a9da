"""The command that shows how a roster is read."""

from pathlib import Path
from typing import Annotated

from decklog.cli.declaring import Argument, Commands
from decklog.cli.options import Json
from decklog.cli.printing import print_json, print_sheet, say
from decklog.domain.scene import Sheet
from decklog.domain.words import counted, listed
from decklog.intake.rosters import Ship, read_ships
from decklog.store.folders import expanded

commands = Commands()


@commands.command()
def roster(
    file: Annotated[Path, Argument(help="CSV, TSV, xlsx, ods or Markdown, or FILE#SHEET.")],
    as_json: Json = False,
) -> None:
    """Show how a roster is read, and what is assumed or skipped."""
    ships, table = read_ships(expanded(file))
    if as_json:
        print_json(
            [{"name": s.name, "class": s.type, "tons": s.tons, "knots": s.knots} for s in ships]
        )
        table.advise()
        return
    print_sheet(Sheet("", ("Name", "Class", "Tons", "Knots", "Flag"), tuple(map(_cells, ships))))
    tons = sum(ship.tons or 0 for ship in ships)
    columns = (
        key if heading.lower() == key else f'{key} from "{heading}"'
        for key, heading in table.rows[0].headings.items()
    )
    in_all = f", of {tons:,.0f} tons in all" if tons else ""
    say("", f"Read {counted(len(ships), 'ship')}{in_all}: {listed(columns)}.")
    say(*table.assumed, *table.skipped)


def _cells(ship: Ship) -> tuple[str, ...]:
    tons, knots = ("" if number is None else f"{number:,}" for number in (ship.tons, ship.knots))
    return ship.name, ship.type or "", tons, knots, ship.flag or ""
