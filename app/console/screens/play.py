"""The table: one line that says what to do, the map, the orders beside it, and the log."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from decklog.console.board import units_in
from decklog.console.screens import automaton, chart, log, orders, seats
from decklog.console.screens.controls import Control, at_rest, control, drafting, own_pause, turn_of
from decklog.console.visit import Visit, panel
from decklog.domain.chance.cards import PACK
from decklog.domain.log.events import FAIR_ONLY
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.map_input import Choice, Prompt
from decklog.domain.narration.lines import typed_in
from decklog.domain.scene import Line, Shape
from decklog.domain.words import listed, sentence
from decklog.session.moment import dice_notice, whose_dice
from decklog.session.turn import Turn, is_routine, label_of
from decklog.session.undo import undoable


class Bar(NamedTuple):
    """The line above the map, and its buttons. `more` has those in the menu, under headings."""

    text: str
    main: Control | None = None
    others: Sequence[Control] = ()
    more: dict[str, Sequence[Control]] = {}
    is_awaited: bool = False


@panel
def page(visit: Visit) -> Markup:
    table = Table(visit)
    return lay_out(visit, table.prompt_bar(), table.chart(), table.orders())


def lay_out(visit: Visit, top: Markup, over_map: Markup, aside: Markup) -> Markup:
    parts = {"top": top, "chart": over_map, "aside": aside}
    return visit.render("play", **parts, status=status(visit), log=log.diary(visit))


@panel
def board(visit: Visit) -> Markup:
    return Table(visit).chart()


@panel
def desk(visit: Visit) -> Markup:
    """The prompt and the orders, without the map."""
    table = Table(visit)
    return table.prompt_bar() + table.orders()


@panel
def briefing(visit: Visit) -> Markup:
    return status(visit, heading=True)


def status(visit: Visit, *, heading: bool = False) -> Markup:
    view = visit.view
    dice = {"dice": whose_dice(view), "notice": dice_notice(view), "is_mixed": typed_in(view)}
    return visit.render("status", moment=visit.moment, heading=heading, **dice)


class Table:
    """Works out once what the prompt, the map and the orders all need."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self._moment, self._seat = visit, visit.moment, visit.session.seat
        self._unit, self._rest = visit.address["unit"], at_rest(visit.address)
        self._turn = turn = turn_of(visit, self._unit)
        self._is_live = visit.n == visit.head and visit.may_write
        self._own_pause = own_pause(visit)
        self._prompt = turn.prompt() if self._is_live else Prompt()
        has_unit = self._is_live and self._unit
        self._unit_prompt = turn.unit_prompt(self._unit) if has_unit else Prompt()
        self._attacks = turn.attacks(self._unit) if has_unit else []
        self._form = (
            orders.form_at(visit, turn) if self._is_live and visit.address["order"] else None
        )
        self._ready = turn.ready if self._is_live else []

    def prompt_bar(self) -> Markup:
        visit, moment, bar = self._visit, self._moment, self._bar()
        if self._is_live and not moment.finished:
            bar = bar._replace(more=bar.more | self._always())
        return visit.render(
            "prompt",
            bar=bar,
            date=moment.date if moment.date not in moment.situation else "",
            situation=moment.situation,
            colour=visit.colour_of(self._turn.seat),
            undo=undoable(visit.session) if self._is_live else "",
        )

    def chart(self) -> Markup:
        visit = self._visit
        html = chart.of_campaign(visit, self._marks())
        assert visit.map
        targets = list(dict.fromkeys(getattr(each.order, "target", "") for each in self._attacks))
        visit.map = visit.map.but(click="orders.click", ready=self._ready, targets=targets)
        return html

    def orders(self) -> Markup:
        visit, prompt = self._visit, self._unit_prompt
        return visit.render(
            "orders",
            proposal=self._moment.proposal if visit.n == visit.head else None,
            consent=self._consent(),
            pause=self._own_pause,
            pack=PACK,
            form=self._form,
            unit=self._unit,
            verbs=self._controls(filter(None, (prompt.main, *prompt.others)), for_unit=True),
            further=self._controls(prompt.more, for_unit=True),
            targets=list(self._targets()),
            ready=self._ready,
            notes=self._prompt.notes,
            needs_notes=self._prompt.needs_notes,
            back=self._rest.but(unit=self._unit) if self._form else self._rest,
        )

    def _bar(self) -> Bar:
        visit, moment, address = self._visit, self._moment, self._rest
        if visit.n < visit.head:
            return Bar("This is an earlier moment.", Control("Return to now", address.to("play")))
        if pause := self._own_pause:
            fair = {"dice": "Throw for me", "card": "Draw for me"}.get(pause.kind)
            others = [Control(fair, None, "orders.answer", {"text": "fair"})] if fair else []
            question = visit.view.waiting and visit.view.waiting.question
            if question and pause.kind == "choice" and pause.side == self._seat:
                return Bar(sentence(question.prompt), is_awaited=True)  # The options are buttons.
            return Bar(pause.prompt, others=others, is_awaited=True)
        if moment.finished:
            text = "The campaign has ended."
            return Bar(
                text,
                Control("Read the story", address.to("story")),
                more={"": self._own(self._prompt.more)},
            )
        if not (self._is_live and self._turn.is_to_move):
            bar, idle = self._waiting(), self._prompt
            return bar._replace(
                text=f"{idle.text} {bar.text}".strip(),
                main=control(self._turn, idle.main, self._rest) if idle.main else bar.main,
                others=self._own(idle.others),
                more=self._menus(self._turn, idle),
            )
        prompt, turn = self._prompt, self._turn
        usual = "Click a unit to give it an order." if self._ready else "It is your move."
        if self._form:
            usual = "Check the order, and then give it."
        text = usual if self._form else self._unit_prompt.text or prompt.text or usual
        if turn.sides and turn.seat in visit.view.sides:
            text = f"{visit.title_of(turn.seat)}: {text}"
        main = control(turn, prompt.main, self._rest) if prompt.main else None
        # A side may still be free to act while it waits for another's answer.
        main = None if self._form else main or next(iter(self._passes(visit.view.awaited)), None)
        return Bar(text, main, self._own(prompt.others), self._menus(turn, prompt), is_awaited=True)

    def _menus(self, turn: Turn, prompt: Prompt, first: str = "") -> dict[str, Sequence[Control]]:
        """The parts of a prompt's menu. `first` is the heading for its `more`."""
        parts = {first: prompt.more, **prompt.menus}.items()
        return {name: [control(turn, each, self._rest) for each in part] for name, part in parts}

    def _waiting(self) -> Bar:
        """It is someone else's move. If they are at this computer, it can be passed to them."""
        visit, view, pause = self._visit, self._visit.view, self._moment.waiting
        awaited = (
            view.to_consent if view.proposal and self._seat not in view.to_consent else view.awaited
        )
        if pause and pause.kind == "witness":
            return Bar(pause.prompt)
        text = f"Waiting for {listed(map(visit.title_of, awaited))}."
        if self._seat == PLAYER and not visit.session.backend.seat:
            return Bar(
                f"You are looking on. {text}", Control("Take a seat", self._rest.to("seats"))
            )
        return Bar(text, next(iter(self._passes(awaited)), None))

    def _passes(self, sides: Iterable[str]) -> list[Control]:
        visit = self._visit
        if (
            not (others := [side for side in sides if side != self._seat])
            or self._seat not in visit.view.sides
        ):
            return []
        here = seats.at_this_computer(visit)
        return [
            Control(f"Pass to {visit.title_of(side)}", self._rest.to("seats", to=side))
            for side in others
            if side in here
        ]

    def _always(self) -> dict[str, Sequence[Control]]:
        """What is in the menu whatever the rule set."""
        visit, view, turn, rest = self._visit, self._visit.view, self._turn, self._rest
        groups: dict[str, Sequence[Control]] = {
            "Give orders for": [
                Control(visit.title_of(side), rest.but(side=side))
                for side in turn.sides
                if side != turn.seat
            ]
        }
        if self._seat == UMPIRE and turn.seat != UMPIRE:
            own = Turn(visit.session, visit.head, UMPIRE)
            groups |= self._menus(own, own.prompt(), "As the umpire")
        if turn.is_to_move or self._own_pause:
            groups["The automaton"] = automaton.controls(visit, turn.seat)
        if orders.dice_for(visit) == "table":
            dice = [Control("Let Decklog throw the dice", visit.address.but(dice="fair"))]
        else:
            label = "Ask to use my own dice" if view.dice == FAIR_ONLY else "Use my own dice"
            dice = [Control(label, visit.address.but(dice="table"))]
        if view.typed.latest:
            dice.append(Control("Mend the last die", rest.to("dice", explain=view.typed.latest)))
        return groups | {"Dice": dice}

    def _consent(self) -> list[Control]:
        view = self._visit.view
        if not (view.proposal and self._is_live):
            return []
        agree, refuse = ({"agree": each} for each in (True, False))
        if self._seat in (*view.to_consent, UMPIRE):
            return [
                Control("Agree", None, "orders.consent", agree),
                Control("Decline", None, "orders.consent", refuse),
            ]
        withdraw = (
            [Control("Withdraw it", None, "orders.consent", refuse)] if self._seat != PLAYER else []
        )
        return [*self._passes(view.to_consent), *withdraw]

    def _own(self, choices: Iterable[Choice]) -> list[Control]:
        return self._controls(choices, for_unit=False)

    def _controls(self, choices: Iterable[Choice], *, for_unit: bool) -> list[Control]:
        address = self._rest.but(unit=self._unit) if for_unit else self._rest
        return [control(self._turn, choice, address) for choice in choices]

    def _targets(self) -> Iterable[tuple[str, Control, str]]:
        """Each attack's target, its button, and the address of its odds."""
        here, weapons = self._rest.but(unit=self._unit), {label_of(each) for each in self._attacks}
        for attack in self._attacks:
            name, label = getattr(attack.order, "target", ""), label_of(attack)
            form, text = (
                drafting(here, attack.order, label),
                f"{label}: {name}" if len(weapons) > 1 else name,
            )
            if is_routine(attack.order):
                values = {"orders": [attack.order], "side": self._turn.seat}
                yield name, Control(text, None, "orders.give", values, label), str(form)
            else:
                yield name, Control(text, form, help=label), str(form)

    def _marks(self) -> Sequence[Shape]:
        marks = list(self._unit_prompt.marks if self._unit_prompt.marks else self._prompt.marks)
        marks += self._turn.option_marks().values() if self._is_live else ()
        if form := self._form:
            if form.marks:  # The order's own course takes the place of any others.
                marks = [m for m in marks if not (isinstance(m, Line) and m.style == "course")]
            places = {unit.name: unit.at for unit in units_in(self._moment.scene)}
            ends = places.get(self._unit), places.get(getattr(form.order, "target", ""))
            marks += form.marks or (
                [Line((ends[0], ends[1]), "plan")] if ends[0] and ends[1] else []
            )
        return marks
