"""Orders by clicking: pick a unit, then a place or a target, and confirm."""

from typing import Any

from decklog.api.campaign import Campaign
from decklog.api.moment import Pause
from decklog.api.pointing import Picked, pick, point
from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import FAIR_ONLY, DiceMode
from decklog.domain.log.lanes import PLAYER
from decklog.domain.scene import Line, Shape, Spot
from decklog.domain.schema import plain
from decklog.domain.system import Offer
from decklog.domain.words import listed, side_title, spoken
from decklog.render.text import escaped
from decklog.widgets import forms
from decklog.widgets.board import unit_at, units_in
from decklog.widgets.controls import button, entry, fold, paragraphs, row, tick
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.surface import Surface, Values

_NOTHING = Picked([], (), [])
_RETYPE = row(entry("value", "", hint="What it really showed"), button("retype", "Retype the last"))


class Orders(Part):
    def __init__(self, source: Cursor | Campaign) -> None:
        super().__init__(source)
        self._surface = Surface(
            self.cursor.handler(self._act), flex="0 1 auto", max_height="62%", overflow="auto"
        )
        self._own_dice = self.cursor.campaign.about.dice == "table"
        self._offers: list[Offer] = []
        self._made_for: object = None
        self._clear()
        self._show(self._surface)

    @property
    def _must_ask(self) -> bool:
        return self.cursor.campaign.about.dice == FAIR_ONLY

    def _clear(self) -> None:
        self._unit, self._picked, self._odds = "", _NOTHING, ""
        self._order: dict[str, Any] = {}
        self._spot: Point | None = None
        self._thrown: list[int] = []
        self._handing_over = False

    def clicked(self, at: Point, reach: float) -> None:
        """`reach` is how far from a unit a click may be, and still be on it."""
        cursor = self.cursor
        if not cursor.is_now or cursor.moment.waiting:
            return
        name = unit_at(cursor.moment.scene, at, reach)
        target = next((each for each in self._picked.targets if each.name == name), None)
        if target:
            self._order, self._spot = target.order, None
        elif name and name != self._unit and (picked := pick(cursor.campaign, name)).offers:
            self._clear()
            self._unit, self._picked = name, picked
        elif name and name == self._unit:
            self._clear()
        elif order := point(cursor.campaign, self._unit, at):
            self._order, self._spot = order, at
        else:
            cursor.message = (
                f"{name} has no order to take now." if name else "That is nowhere to go now."
            )

    def marks(self) -> tuple[Shape, ...]:
        """What to draw under the units."""
        if not (self.cursor.is_now and (self._unit or self._spot)):
            return ()
        scene = self.cursor.moment.scene
        units = {unit.name: unit for unit in units_in(scene)}
        ours, size = units.get(self._unit), max(scene.width, scene.height) // 120
        marks: list[Shape] = [*self._picked.reach]
        if ours:
            aimed = (units[t.name].at for t in self._picked.targets if t.name in units)
            marks += (Line((ours.at, at), "gunfire") for at in aimed)
            chosen = units.get(str(self._order.get("target")))
            if to := chosen.at if chosen else self._spot:
                marks.append(Line((ours.at, to), "plan"))
            marks.append(Spot(ours.at, ours.length * 6 // 10 or size, "place"))
        return (*marks, *([Spot(self._spot, size // 2, "port")] if self._spot else []))

    def draw(self) -> None:
        cursor, moment = self.cursor, self.cursor.moment
        if cursor.is_now and (cursor.campaign, cursor.head) != self._made_for:
            self._made_for, self._offers = (cursor.campaign, cursor.head), cursor.campaign.orders()
            self._clear()
        if not cursor.is_now:
            body = paragraphs("This is an earlier moment.") + button(
                "now", "Return to now", kind="main"
            )
        elif moment.waiting and self._is_for_another(moment.waiting):
            whose = f"That is for {side_title(moment.waiting.side)} to answer."
            body = paragraphs(moment.waiting.prompt, whose)
        elif moment.waiting:
            body = forms.pause_form(moment.waiting, self._thrown) + fold("A mistyped die", _RETYPE)
        elif self._handing_over:
            body = self._hand_over()
        else:
            body = paragraphs("The campaign has ended.") if moment.finished else self._choosing()
        if moment.proposal and cursor.is_now:
            answers = button("agree", "Agree") + button("decline", "Decline")
            body = paragraphs(moment.proposal) + answers + body
        tone = "refused" if cursor.refused else "advice"
        said = paragraphs(cursor.message or cursor.index.fault, kind=tone)
        self._surface.html = f'<div class="orders">{said}{body}</div>'

    def _is_for_another(self, pause: Pause) -> bool:
        game = self.cursor.campaign
        is_asked = pause.kind != "witness" and not pause.secret
        return is_asked and game.side in game.about.sides and pause.side not in (game.side, PLAYER)

    def _kinds(self) -> dict[str, Offer]:
        """The first offer of each kind, for the unit that is picked or else for the side."""
        kinds: dict[str, Offer] = {}
        for offer in self._picked.offers or self._offers:
            kinds.setdefault(offer.order.kind, offer)
        return kinds

    def _choosing(self) -> str:
        kinds = self._kinds()
        chips = "".join(
            button(f"kind {kind}", spoken(kind), kind="on" * (kind == self._order.get("kind")))
            for kind in kinds
        )
        lead = (
            f"{self._unit}: click a target or a place, or choose."
            if self._unit
            else "Choose an order, or click the map."
        )
        if not kinds:
            lead = f"It is the turn of {listed(map(side_title, self.cursor.moment.to_move), 'or')}."
        targets = "".join(
            f'<a data-act="target {i}"><b>{escaped(t.order["kind"])} {escaped(t.name)}</b> '
            f"{escaped(t.odds)}</a>"
            for i, t in enumerate(self._picked.targets)
        )
        offer = kinds.get(self._order.get("kind", ""))
        middle = self._form(offer) if offer else f'<div class="targets">{targets}</div>'
        return f"{paragraphs(lead)}<div>{chips}</div>{middle}{self._extras()}"

    def _form(self, offer: Offer) -> str:
        buttons = (
            button("confirm", "Confirm", kind="main")
            + button("odds", "Odds")
            + button("cancel", "Cancel")
        )
        aimed = next((t.odds for t in self._picked.targets if t.order == self._order), "")
        text = offer.text.replace("`", "")
        own = "Ask to use my own dice" if self._must_ask else "My own dice"
        return (
            f'<form class="fields">{paragraphs(text, aimed, kind="faint")}'
            f"{forms.order_fields(offer, self._order)}"
            f"<div>{buttons}{tick('own', own, self._own_dice)}</div></form>{self._odds}"
        )

    def _extras(self) -> str:
        plays = {"play one": "one order", "play side": "this side's turn", "rest": "the rest"}
        automaton = "".join(button(act, text) for act, text in plays.items())
        free = entry("notation", "", "2d6") + entry("purpose", "", hint="What is it for?")
        free += button("roll", "Roll") + button("draw", "Draw a card")
        more = fold("A free roll, or a mistyped die", row(free) + _RETYPE)
        if self.cursor.campaign.about.has_automaton:
            return f'<div class="faint">Automaton: {automaton}</div>{more}'
        return more

    def _hand_over(self) -> str:
        game = self.cursor.campaign
        whose = side_title(game.side) if game.side in game.about.sides else "every side"
        question = f"Let the automaton play {whose} from here on? That may finish the campaign."
        dice = "Decklog will throw the dice for all of it, in place of your own."
        own = self._own_dice or game.about.dice == "table"
        return (
            paragraphs(question, dice * own, kind="advice")
            + button("play rest", "Play the rest", kind="main")
            + button("cancel", "Cancel")
        )

    def _act(self, act: str, values: Values) -> None:
        game, (verb, _, rest) = self.cursor.campaign, act.partition(" ")
        self._own_dice, pause = values.get("own", self._own_dice), self.cursor.moment.waiting
        match verb:
            case "kind":
                self._choose(rest)
            case "target":
                self._spot = None
                self._order = self._picked.targets[int(rest)].order
            case "odds":
                self._order = forms.order_from(self._order["kind"], values)
                self._odds = game.odds(self._order).document().but(title="").fragment()
            case "cancel":
                self._clear()
            case "rest":
                self._handing_over = True
            case "unthrow":
                self._thrown = []
            case "face" if pause and len(self._thrown) + 1 < pause.count:
                self._thrown.append(int(rest))
            case _:
                try:
                    self._write(verb, rest, values)
                finally:
                    self.cursor.go_to(None)

    def _choose(self, kind: str) -> None:
        if kind != self._order.get("kind"):
            self._order, self._odds, self._spot = plain(self._kinds()[kind].order), "", None

    def _write(self, verb: str, rest: str, values: Values) -> None:
        game, seen = self.cursor.campaign, self.cursor.head
        dice: DiceMode = "table" if self._own_dice else "fair"
        self._own_dice &= not self._must_ask  # Consent is for one order at a time.
        match verb:
            case "confirm" if self._order:
                self._order = forms.order_from(self._order["kind"], values)
                game.order(self._order, dice=dice, expect=seen)
            case "face":
                game.answer([*self._thrown, int(rest)], expect=seen)
            case "answer" | "typed":
                game.answer(rest or values["value"], expect=seen)
            case "roll":
                game.roll(values["notation"], values["purpose"], dice=dice)
            case "draw":
                game.draw(values["purpose"], dice=dice)
            case "retype":
                game.retype(values["value"])
            case "agree" | "decline":
                game.consent(agree=verb == "agree")
            case "play":
                self._play(rest)

    def _play(self, how: str) -> None:
        """A side's seat hands over only that side."""
        game, to_move = self.cursor.campaign, self.cursor.moment.to_move
        side = game.side if game.side in game.about.sides else to_move[0] if how == "side" else None
        done = game.play(None, side, dice="fair") if how == "rest" else game.play(1, side)
        wrote, self._handing_over = bool(done.lines), False
        while (
            how == "side"
            and _is_still(game, to_move, self.cursor.moment.turn)
            and game.play(1, side).lines
        ):
            pass
        self.cursor.message = "" if wrote else "The automaton has no order to give."


def _is_still(game: Campaign, to_move: tuple[str, ...], turn: int) -> bool:
    now = game.at()
    return (now.to_move, now.turn) == (to_move, turn)
