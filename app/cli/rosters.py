"""The command that shows how a roster is read."""

from pathlib import Path
from typing import Annotated

from decklog.cli.declaring import Argument, Commands
from decklog.cli.options import Json
from decklog.cli.printing import print_json, print_sheet, say
from decklog.domain.scene import Sheet
from decklog.domain.words import counted, listed
from decklog.store.files import expanded

commands = Commands()


@commands.command()
def roster(
    file: Annotated[Path, Argument(help="CSV, TSV, xlsx, ods or Markdown, or FILE#SHEET.")],
    as_json: Json = False,
) -> None:
    """Show how a roster is read, and what is assumed or skipped."""
    from decklog.importers.rosters import read_ships

    ships, table = read_ships(expanded(file))
    if as_json:
        print_json(
            [{"name": s.name, "class": s.type, "tons": s.tons, "knots": s.knots} for s in ships]
        )
        table.advise()
        return
    rows = ((s.name, s.type or "", _figure(s.tons), _figure(s.knots), s.flag or "") for s in ships)
    print_sheet(Sheet("", ("Name", "Class", "Tons", "Knots", "Flag"), tuple(rows)))
    tons = sum(ship.tons or 0 for ship in ships)
    columns = (
        key if heading.lower() == key else f'{key} from "{heading}"'
        for key, heading in table.rows[0].headings.items()
    )
    in_all = f", of {tons:,.0f} tons in all" if tons else ""
    say("", f"Read {counted(len(ships), 'ship')}{in_all}: {listed(columns)}.")
    say(*table.assumed, *table.skipped)


def _figure(number: float | None) -> str:
    return "" if number is None else f"{number:,}"
