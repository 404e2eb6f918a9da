"""The Play screen: the prompt, the map, the orders beside it, and the log."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from decklog.console.board import area_of, units_in
from decklog.console.messages import Beat
from decklog.console.screens import chart, deadline, log, prompt
from decklog.console.screens.controls import Control, drafting
from decklog.console.screens.rewind import request_in_words
from decklog.console.screens.table import Table
from decklog.console.visit import Visit, panel, presenter
from decklog.domain.chance.cards import PACK
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.narration.lines import typed_in
from decklog.domain.scene import Line, Shape
from decklog.session.moment import dice_notice, whose_dice
from decklog.session.turn import is_routine, label_of, target_of


@panel
def page(visit: Visit) -> Markup:
    table = Table(visit)
    return lay_out(visit, prompt.draw(table), _map(table), _orders(table))


def lay_out(visit: Visit, top: Markup, over_map: Markup, aside: Markup) -> Markup:
    parts = {"top": top, "chart": over_map, "aside": aside}
    return visit.render("play", **parts, status=_status(visit), log=log.diary(visit))


@panel
def board(visit: Visit) -> Markup:
    return _map(Table(visit))


@panel
def desk(visit: Visit) -> Markup:
    """The prompt and the orders, without the map."""
    table = Table(visit)
    return prompt.draw(table) + _orders(table)


@panel
def briefing(visit: Visit) -> Markup:
    return _status(visit, heading=True)


def _status(visit: Visit, *, heading: bool = False) -> Markup:
    view = visit.view
    dice = {"dice": whose_dice(view), "notice": dice_notice(view), "is_mixed": typed_in(view)}
    present = Beat.of(0, visit.workspace.here(visit.session.log.listing.stream)).here
    company = [name for name in present if name != visit.session.backend.player]
    lines = {"company": company, "deadline": deadline.notice(visit) if heading else "", **dice}
    return visit.render("status", moment=visit.moment, heading=heading, **lines)


def _map(table: Table) -> Markup:
    visit = table.visit
    html = chart.of_campaign(visit, _marks(table))
    assert visit.map
    targets = list(dict.fromkeys(target_of(each.order) for each in table.attacks))
    if wanted := targets and visit.map.wanted:  # The targets are kept in view with their attacker.
        far = area_of(u for u in units_in(visit.moment.scene) if u.name in targets) or wanted
        visit.map = visit.map.but(
            wanted=(*map(min, wanted[:2], far[:2]), *map(max, wanted[2:], far[2:]))
        )
    visit.map = visit.map.but(click="orders.click", ready=table.ready, targets=targets)
    return html


def _marks(table: Table) -> Sequence[Shape]:
    marks = list(table.unit_prompt.marks or table.prompt.marks)
    marks += table.turn.option_marks().values() if table.is_live else ()
    if not (form := table.form):
        return marks
    if form.marks:  # The order's own course takes the place of any others.
        return [
            *(m for m in marks if not (isinstance(m, Line) and m.style == "course")),
            *form.marks,
        ]
    places = {unit.name: unit.at for unit in units_in(table.visit.moment.scene)}
    firer, target = places.get(table.unit), places.get(target_of(form.order))
    return [*marks, Line((firer, target), "plan")] if firer and target else marks


def _orders(table: Table) -> Markup:
    visit, asked, unit = table.visit, table.unit_prompt, table.unit
    has_tray = table.is_live and (visit.address["tray"] or table.prompt.has_tray)
    return visit.render(
        "orders",
        proposal=request_in_words(visit),
        consent=_consent(table),
        pause=table.pause,
        pack=PACK,
        form=table.form,
        unit=unit,
        verbs=table.controls(filter(None, (asked.main, *asked.others)), unit),
        further=table.controls(asked.more, unit),
        targets=list(_targets(table)),
        ready=table.ready,
        prompt=table.prompt,
        tray=presenter("panel", "dice.tray")(visit) if has_tray and not unit else "",
        back=table.rest.but(unit=unit) if table.form else table.rest,
    )


def _consent(table: Table) -> list[Control]:
    def answer(label: str, *, agree: bool) -> Control:
        return Control(label, act="orders.consent", values={"agree": agree})

    view = table.visit.view
    if not (view.proposal and table.is_live) or table.seat == PLAYER:
        return []
    if table.seat in (*view.to_consent, UMPIRE):
        return [answer("Agree", agree=True), answer("Decline", agree=False)]
    return [*table.passes(view.to_consent), answer("Withdraw it", agree=False)]


def _targets(table: Table) -> Iterator[tuple[str, Control, str]]:
    """Each attack's target, its button, and the address of its odds."""
    here, weapons = table.rest.but(unit=table.unit), set(map(label_of, table.attacks))
    for attack in table.attacks:
        name, weapon = target_of(attack.order), label_of(attack)
        form = drafting(here, attack.order, weapon)
        button = Control(f"{weapon}: {name}" if len(weapons) > 1 else name, form, help=weapon)
        if is_routine(attack.order):
            values = {"orders": [attack.order], "side": table.turn.seat}
            button = button._replace(link=None, act="orders.give", values=values)
        yield name, button, str(form)
