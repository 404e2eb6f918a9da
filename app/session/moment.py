"""A campaign at one entry, as one seat knew it, and the questions that its map can answer."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec

from decklog.domain import overrides
from decklog.domain.campaign import CampaignState
from decklog.domain.dates import with_date
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.game import Game
from decklog.domain.log.events import FAIR_ONLY, Wanted
from decklog.domain.narration import corrections
from decklog.domain.narration import lines as narration
from decklog.domain.play import changes
from decklog.domain.scene import Scene, Sheet
from decklog.domain.schema import conform, plain
from decklog.domain.system import Finding, Score
from decklog.domain.words import capitalised, find_name, listed
from decklog.render import html, svg
from decklog.render.text import escaped


class Pause(Frozen):
    """What the order at entry `order` is waiting for, and from whom.

    The details are blank if the question is a `secret` from the reader. After a cancelled request,
    `afresh` has the witnesses who must join again. Dice with other faces than their numbers have
    `labels`. For a card from a `deck`, the `options` are those that may be left in it.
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
    labels: tuple[int, ...] = ()
    deck: str = ""


class Answer(Finding):
    """The answer to a question about the map: `data` for programs, and `lines` for people."""

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_html_(self) -> str:
        words = "".join(f"<p>{escaped(line)}</p>" for line in self.lines)
        return html.in_notebook(f"{words}{svg.picture(self.scene, self.lines[0])}")


class MapQuestion(Frozen):
    """A question that the map can answer. `keys` has each key's default, or None."""

    name: str
    about: str
    keys: dict[str, Any]
    choices: Mapping[str, Sequence[str]]


class Moment:
    """A campaign just after entry `n`, as one seat knew it. In a notebook it draws itself."""

    def __init__(self, view: CampaignState) -> None:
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
        if not (question := waiting.question):
            return pause.but(secret=not waiting.afresh, afresh=waiting.afresh)
        if deck := self._view.shelf.deck(question.deck):
            cards = self._view.shelf.pile(deck.name).unaccounted_for(deck)
            return pause.but(deck=deck.name, options=tuple(dict.fromkeys(map(capitalised, cards))))
        asked = {"count": question.count, "sides": question.sides, "labels": question.labels}
        return pause.but(**asked, options=question.options)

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
        title = self._view.game.title_of
        others = listed(map(title, self._view.to_consent))
        return f"{title(asked.agreed[0])} has asked to {action}, and awaits {others}."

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
    def date(self) -> str:
        """The date in the game, or "" if it is undated. In a battle it is the campaign's."""
        game = self._view.game
        return game.system.date(game.state)

    @property
    def clocks(self) -> tuple[str, ...]:
        """What will happen by itself, such as a sinking or a reload."""
        return () if self.finished else tuple(self._game.system.running_clocks(self._game.state))

    @cached_property
    def scene(self) -> Scene:
        return self._game.scene()

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        return tuple(self._game.system.sheets(self._game.state))

    @property
    def questions(self) -> list[MapQuestion]:
        return _questions(self._view.game)

    def ask(self, question: str, /, **given: object) -> Answer:
        """Puts one of the `questions` to the map, from what this seat knows."""
        return answer(self._view.game, question, given)

    def data(self) -> dict[str, Any]:
        """The moment as plain data, for `show --json` and the server."""
        keys = ("finished", "waiting", "state", "to_move", "situation", "score", "proposal")
        return {"head": self.n} | {key: plain(getattr(self, key)) for key in (*keys, "date")}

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
        heading = escaped(with_date(f"Entry {self.n}", self.date))
        return html.in_notebook(
            f"<p><b>{heading}.</b> {escaped(self.situation)}</p>{self.svg()}"
            f"<details><summary>Record sheets</summary>{tables}</details>"
        )


def _questions(game: Game) -> list[MapQuestion]:
    def keys(record: type[Frozen]) -> dict[str, Any]:
        fields = sorted(msgspec.structs.fields(record), key=lambda field: not field.required)
        return {field.encode_name: None if field.required else field.default for field in fields}

    return [
        MapQuestion(name, enquiry.about, keys(enquiry.given), enquiry.choices(state))
        for name, (enquiry, state) in _enquiries(game).items()
    ]


def _enquiries(game: Game) -> dict[str, tuple[Any, Any]]:
    """The campaign's questions and those of any battle in it, each with the state that it reads."""
    games = filter(None, (game.battle, game))  # Where both have a name, it is the campaign's.
    return {name: (each, g.state) for g in games for name, each in g.system.enquiries.items()}


def answer(game: Game, question: str, given: Mapping[str, object]) -> Answer:
    """Answers a question. A key that Python reserves, such as `from`, may end in an underscore."""
    if not (enquiries := _enquiries(game)):
        raise Refused(f"The {game.system.name} rules have no map to ask about.")
    question = find_name(question, enquiries, "question")
    enquiry, state = enquiries[question]
    try:
        finding = enquiry.answer(state, conform(given, enquiry.given))
    except BadField as fault:
        raise BadInput(f"For the {question}, {fault}") from None
    return Answer(finding.data, finding.lines, finding.scene)


def whose_dice(view: CampaignState) -> str:
    """Says who throws the dice, who witnesses them, and whether any have been typed in."""
    words, typed_in = narration.dice_mode(view), narration.typed_in(view)
    if witnesses := listed(sorted(view.witnesses)):
        words += f", witnessed by {witnesses}"
    if not typed_in:
        return words
    by_consent = view.dice == FAIR_ONLY and len(view.players) > 1
    return f"{words}, but {typed_in}{' by consent' if by_consent else ''}"


def dice_notice(view: CampaignState) -> str:
    """Tells the players of a fair game that one of them has been using other dice, if one has."""
    typed_in, latest = narration.typed_in(view), view.typed.latest
    if not typed_in or len(view.players) < 2:
        return ""
    undone = ", since undone" if view.is_undone(latest) else ""
    where = f" The latest is entry {latest}{undone}." if latest else ""
    return f"Players' own dice have been used in this game: {typed_in}.{where}"
