"""The line that says what to do now, with its buttons and its menu."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from decklog.console.screens import automaton, deadline, orders, post, proof
from decklog.console.screens.controls import Control, control
from decklog.console.screens.table import Table
from decklog.console.visit import Visit, panel
from decklog.domain.log.events import FAIR_ONLY
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.map_input import Prompt
from decklog.domain.words import listed, sentence
from decklog.session.moment import Moment, Pause
from decklog.session.turn import Turn
from decklog.session.undo import undoable

Menu = dict[str, Sequence[Control]]
"""Controls, under their headings."""


class Bar(NamedTuple):
    text: str
    main: Control | None = None
    others: Sequence[Control] = ()
    is_awaited: bool = False


def draw(table: Table) -> Markup:
    visit, moment = table.visit, table.visit.moment
    if moment.waiting and moment.waiting.kind == "witness" and moment.waiting.order:
        moment = Moment(visit.session.view(moment.waiting.order - 1))  # The wait may be long.
    # In the middle of an order, the state is not one that a rule set has words for.
    situation = moment.chapter if moment.waiting or moment.finished else moment.situation
    return visit.render(
        "prompt",
        bar=_bar(table),
        notices=deadline.notice(visit) + post.notice(visit),
        date=moment.date if moment.date not in situation else "",
        situation=situation,
        colour=visit.colour_of(table.turn.seat),
        undo=undoable(visit.session) if table.is_live else "",
        menu_at=table.rest if table.is_live and not moment.finished else None,
    )


@panel
def menu(visit: Visit) -> Markup:
    """It is fetched when it is opened, since each of its orders has a form to look at."""
    table = Table(visit)
    turn = table.turn
    groups = _menu_of(table, turn, table.prompt, "")
    others = (side for side in turn.sides if side != turn.seat)
    groups["Give orders for"] = [Control(visit.title_of(s), table.rest.but(side=s)) for s in others]
    if table.seat == UMPIRE and turn.seat != UMPIRE:
        own = Turn(visit.session, visit.head, UMPIRE)
        groups |= _menu_of(table, own, own.prompt(), "As the umpire")
    if turn.is_to_move or table.pause:
        groups["The automaton"] = automaton.controls(visit, turn.seat)
    return visit.render("menu", groups=groups | {"Dice": _dice(table)})


def _menu_of(table: Table, turn: Turn, prompt: Prompt, heading: str) -> Menu:
    parts = {heading: prompt.more, **prompt.menus}.items()
    return {name: [control(turn, each, table.rest) for each in part] for name, part in parts}


def _dice(table: Table) -> list[Control]:
    visit, rest = table.visit, table.rest
    controls = [Control("Roll or draw for something else", rest.but(tray="open"))]
    if orders.dice_for(visit) == "table":
        controls.append(Control("Let Decklog throw the dice", rest.but(dice="fair")))
    else:
        label = "Ask to use my own dice" if visit.view.dice == FAIR_ONLY else "Use my own dice"
        controls.append(Control(label, rest.but(dice="table")))
    if latest := visit.view.typed.latest:
        controls.append(Control("Mend the last die", rest.to("dice", explain=latest)))
    return controls


def _bar(table: Table) -> Bar:
    visit = table.visit
    if visit.n < visit.head:
        return Bar("This is an earlier moment.", Control("Return to now", table.rest.to("play")))
    if table.pause:
        return _asking(table, table.pause)
    if table.form:
        return Bar("Check the order, and then give it.", is_awaited=True)
    if visit.moment.finished:
        return Bar("The campaign has ended.", Control("Read the story", table.rest.to("story")))
    return _ordering(table) if table.is_live and table.turn.is_to_move else _waiting(table)


def _asking(table: Table, pause: Pause) -> Bar:
    if pause.kind != "choice":
        label = "Throw for me" if pause.kind == "dice" else "Draw for me"
        fair = Control(label, act="orders.answer", values={"text": "fair"})
        latest = table.visit.view.typed.latest
        mend = Control("Mend the last", table.rest.to("dice", explain=latest))
        return Bar(pause.prompt, others=[mend, fair] if latest else [fair], is_awaited=True)
    waiting = table.visit.view.waiting
    question = waiting.question if waiting and pause.side == table.seat else None
    return Bar(sentence(question.prompt) if question else pause.prompt, is_awaited=True)


def _ordering(table: Table) -> Bar:
    visit, prompt, turn = table.visit, table.prompt, table.turn
    whose = f"{visit.title_of(turn.seat)}: " if turn.sides and turn.seat in visit.view.sides else ""
    usual = "Click a unit to give it an order." if table.ready else "It is your move."
    # With no next step of its own, a side may be waiting for another's answer.
    mains = table.controls([prompt.main]) if prompt.main else table.passes(visit.view.awaited)
    text = table.unit_prompt.text or prompt.text or usual
    if table.seat in visit.view.to_consent:
        text = "First agree to the request, or decline it."
    return Bar(whose + text, next(iter(mains), None), table.controls(prompt.others), True)


def _waiting(table: Table) -> Bar:
    """It is someone else's move. If they are at this computer, it can be passed to them."""
    visit, view, pause = table.visit, table.visit.view, table.visit.moment.waiting
    if pause and pause.kind == "witness":
        who_can, ways_on = proof.ways_on(visit)
        return Bar(f"{pause.prompt} {who_can}".strip(), others=ways_on)
    has_asked = view.proposal and table.seat not in view.to_consent
    awaited = view.to_consent if has_asked else view.awaited
    text = f"Waiting for {listed(map(visit.title_of, awaited))}."
    if table.seat == PLAYER and view.game.keeps_secrets():
        text += " You see only what every side knows."
    if table.seat == PLAYER and not visit.session.backend.seat:
        return Bar(f"You are looking on. {text}", Control("Take a seat", table.rest.to("seats")))
    idle, automatic = (
        table.prompt,
        [side for side in awaited if side in view.game.automatic_seats()],
    )
    if automatic and visit.may_umpire:  # It was stopped part-way.
        values = {"span": "reply", "side": automatic[0]}
        return Bar(text, Control("Let the automaton go on", act="automaton.play", values=values))
    mains = table.controls([idle.main]) if idle.main else table.passes(awaited)
    return Bar(f"{idle.text} {text}".strip(), next(iter(mains), None), table.controls(idle.others))
