"""The record sheets, on the screen and for printing."""

from markupsafe import Markup

from decklog.console.messages import Download
from decklog.console.visit import Visit, act, download, panel
from decklog.reports.printouts import PrintOptions, print_campaign
from decklog.reports.spreadsheet import save_survivors


@panel
def page(visit: Visit) -> Markup:
    return visit.render("sheets")


@act
def print_sheets(visit: Visit) -> Download:
    values, session = visit.values, visit.session
    options = PrintOptions(bool(values["blank"]), values["only"] or None, values["paper"] or "a4")
    return download(
        f"{session.name} sheets.pdf", lambda to: print_campaign(session, visit.n, to, options)
    )


@act
def survivors(visit: Visit) -> Download:
    session = visit.session
    return download(f"{session.name} survivors.csv", lambda to: save_survivors(session, to))
