"""A campaign at one entry, as one seat knew it."""

from functools import cached_property
from typing import Any

from decklog.api import enquiries
from decklog.domain import overrides
from decklog.domain.campaign import Campaign
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import FAIR_ONLY, Wanted
from decklog.domain.log.lanes import seat_title
from decklog.domain.narration import corrections
from decklog.domain.narration import lines as narration
from decklog.domain.play import changes
from decklog.domain.scene import Scene, Sheet, by_colour
from decklog.domain.schema import plain
from decklog.domain.system import Score
from decklog.domain.words import listed
from decklog.render import html, svg
from decklog.render.text import escaped


class Pause(Frozen):
    """What the order at entry `order` is waiting for, and from whom.

    The details are blank if the question is a `secret` from the reader. After a cancelled request,
    `afresh` has the witnesses who must join again.
    """

    kind: Wanted
    side: str
    order: int
    prompt: str
    count: int = 0
    sides: int = 0
    options: tuple[str, ...] = ()
    secret: bool = False
    afresh: tuple[str, ...] = ()


class Moment:
    """In a notebook it draws itself."""

    def __init__(self, view: Campaign) -> None:
        self._view = view
        self._game = view.game.current

    @property
    def n(self) -> int:
        return self._view.head

    @property
    def finished(self) -> bool:
        return self._view.finished

    @property
    def waiting(self) -> Pause | None:
        waiting = self._view.waiting
        if waiting is None:
            return None
        pause = Pause(waiting.kind, waiting.seat, waiting.order, narration.prompt(waiting))
        if question := waiting.question:
            return pause.but(count=question.count, sides=question.sides, options=question.options)
        return pause.but(secret=not waiting.afresh, afresh=waiting.afresh)

    @property
    def to_move(self) -> tuple[str, ...]:
        return self._view.game.to_move()

    @property
    def proposal(self) -> str | None:
        """The correction that is waiting for consent, in words."""
        asked = self._view.proposal
        if asked is None:
            return None
        action = corrections.action(self._view, asked.correction)
        others = listed(side for side in self._view.players if side not in asked.agreed)
        return f"{seat_title(asked.agreed[0])} has asked to {action}, and awaits {others}."

    def values(self, *, rules: bool = False) -> dict[str, str]:
        """What `correct` can change, or with `rules` what `amend` can, with each present value."""
        nodes = (changes.rule_keys if rules else changes.state_keys)(self._game)
        leaves = ((p, node) for p, node in nodes.items() if not node.children() and p[-1] != "name")
        return {overrides.key_for(path): overrides.shown(node.value) for path, node in leaves}

    @property
    def automatic(self) -> tuple[str, ...]:
        """The sides that the automaton plays without being asked."""
        return self._view.game.automatic_seats()

    @property
    def state(self) -> dict[str, Any]:
        """The game's state as plain data. That of a battle within it is under `battle`."""
        game = self._view.game
        state: dict[str, Any] = plain(game.state)
        return state | {"battle": plain(game.battle.state)} if game.battle else state

    @property
    def chapter(self) -> str:
        return self._game.system.chapter(self._game.state)

    @property
    def situation(self) -> str:
        return self._game.system.situation(self._game.state)

    @property
    def score(self) -> Score:
        game = self._view.game
        return game.system.score(game.state)

    @property
    def turn(self) -> int:
        return self._game.system.turn(self._game.state)

    @property
    def _sides_by_colour(self) -> tuple[str, ...]:
        return by_colour(tuple(self._game.seats.values()))

    @property
    def _whose_dice(self) -> str:
        words = narration.dice_mode(self._view)
        if witnesses := listed(sorted(self._view.witnesses)):
            words += f", witnessed by {witnesses}"
        if not self._typed_in:
            return words
        by_consent = self._view.dice == FAIR_ONLY and self._view.players[1:]
        return f"{words}, but {self._typed_in}{' by consent' if by_consent else ''}"

    @property
    def _typed_in(self) -> str:
        return narration.typed_in(self._view)

    @property
    def _dice_notice(self) -> str:
        """Tells the players of a fair game that one of them has been using other dice."""
        if not (self._typed_in and self._view.players[1:]):
            return ""
        latest = self._view.typed.latest
        undone = ", since undone" if self._view.is_undone(latest) else ""
        where = f" The latest is entry {latest}{undone}." if latest else ""
        return f"Players' own dice have been used in this game: {self._typed_in}.{where}"

    @property
    def clocks(self) -> tuple[str, ...]:
        """What will happen by itself, such as a sinking or a reload."""
        return () if self.finished else tuple(self._game.system.running_clocks(self._game.state))

    @property
    def _ruler(self) -> tuple[int, str] | None:
        return self._game.system.map_input.ruler(self._game.state)

    @cached_property
    def scene(self) -> Scene:
        return self._game.scene()

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        return tuple(self._game.system.sheets(self._game.state))

    @property
    def questions(self) -> list[enquiries.Question]:
        return enquiries.questions(self._view.game)

    def ask(self, question: str, /, **given: object) -> enquiries.Answer:
        """Puts one of the `questions` to the map, from what this seat knows."""
        return enquiries.answer(self._view.game, question, given)

    def data(self) -> dict[str, Any]:
        """As plain data, for `show --json` and the server."""
        keys = ("finished", "waiting", "state", "to_move", "situation", "score", "proposal")
        return {"head": self.n} | {key: plain(getattr(self, key)) for key in keys}

    def svg(self) -> str:
        return svg.picture(self.scene, self.situation)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moment) and self._view == other._view

    def __hash__(self) -> int:
        return hash(self._view.link)

    def __repr__(self) -> str:
        return f"<Entry {self.n}: {self.situation}>"

    def _repr_html_(self) -> str:
        tables = "".join(map(html.table, self.sheets))
        return html.in_notebook(
            f"<p><b>Entry {self.n}.</b> {escaped(self.situation)}</p>{self.svg()}"
            f"<details><summary>Record sheets</summary>{tables}</details>"
        )
