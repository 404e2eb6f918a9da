"""The odds of an order, before it is given."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from decklog.analysis import sheet_changes
from decklog.analysis.results import Presentable, exactly, per_cent
from decklog.analysis.sheet_changes import Difference
from decklog.analysis.what_if import Supposition, check_is_held
from decklog.domain.campaign import CampaignState
from decklog.domain.chance.cards import Draw
from decklog.domain.chance.dice import Faces, Throw
from decklog.domain.chance.likelihood import card_odds, dice_odds
from decklog.domain.chance.odds import exact_odds
from decklog.domain.chance.sources import Generator
from decklog.domain.chance.table import Source
from decklog.domain.dates import ANY_DAY
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.game import Game
from decklog.domain.log.events import CardDrawn, Chance, Event, Fact
from decklog.domain.log.lanes import UMPIRE, belongs_to
from decklog.domain.play import free, orders
from decklog.domain.scene import Sheet
from decklog.domain.schema import plain
from decklog.domain.system import Order, Weight
from decklog.domain.words import sentence
from decklog.render.document import Block, Document, Grid, Paragraph

PATHS = 2_000
TRIALS = 1_000
GUESSES = 20
_NEGLIGIBLE = Fraction(1, 200)
_MOST_ROWS = 15
_GLANCE = 200

Upshot = tuple[frozenset[str], tuple[Difference, ...]]
"""The news, and the changes to the record sheets."""


class Prospect(Frozen):
    of: str
    what: str
    before: str
    after: str
    chance: Fraction


class Preview(Presentable):
    """The chances are exact if there were no `trials`, save for paths of chance `unresolved`.

    If the seat may lack a secret, they are the mean of so many `guesses` at it.
    """

    order: str
    news: dict[str, Fraction]
    changes: tuple[Prospect, ...]
    trials: int = 0
    guesses: int = 0
    unresolved: Fraction = Fraction(0)
    first: str = ""
    """The purpose of its first throw or card, whose exact odds are `first_odds`."""
    first_odds: dict[str, Fraction] = {}
    changed: dict[str, Fraction] = {}
    """For each unit, the chance that anything in its record changes."""

    def document(self) -> Document:
        return Document(f"What if: {self.order}", tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        def figures(chance: Fraction) -> tuple[str, str]:
            return per_cent(chance), "" if self.trials or self.unresolved else exactly(chance)

        if throw := tuple((label, per_cent(p), exactly(p)) for label, p in self.first_odds.items()):
            columns = ("Outcome", "Chance", "Exactly")
            yield Grid(Sheet(f"First: {self.first}", columns, throw[:_MOST_ROWS]))
        if rows := tuple((text, *figures(p)) for text, p in self.news.items()):
            yield Grid(Sheet("", ("It may be that", "Chance", "Exactly"), rows[:_MOST_ROWS]))
        likeliest = sorted(self.changes, key=lambda change: -change.chance)[:_MOST_ROWS]
        shown = (c for c in self.changes if c in likeliest)
        if cells := tuple((c.of, c.what, c.before, c.after, *figures(c.chance)) for c in shown):
            yield Grid(Sheet("", ("Of", "What", "Now", "Then", "Chance", "Exactly"), cells))
        if not (rows or cells):
            yield Paragraph("It would change nothing on the record sheets.")
        if more := len(rows[_MOST_ROWS:]) + len(self.changes[_MOST_ROWS:]):
            yield Paragraph(f"{more} less likely lines are left out.")
        if self.trials:
            yield Paragraph(
                f"From {self.trials:,} trials, so each figure is good to about 3 in 100."
            )
        elif self.unresolved:
            yield Paragraph(
                f"Exact, but for long shots that come to {per_cent(self.unresolved)} in all."
            )
        if self.guesses:
            yield Paragraph(
                f"This is the mean of {self.guesses} guesses at whatever you cannot see."
            )
        yield Paragraph(
            "Nothing has been ordered. Any choice is taken as the automaton would take it."
        )


class _Rehearsal(Source):
    """Runs an order on a whole game, with dice from elsewhere, and keeps what it declares."""

    def __init__(
        self, whole: Game, view: CampaignState, giver: str, order: Order, dice: Source
    ) -> None:
        super().__init__(view.cards_out)
        self.declared: list[tuple[str, Event]] = []
        self.first: tuple[Chance, Sequence[str]] | None = None
        self._whole, self._systems, self._dice = whole, view.systems, dice
        game = whole.current
        game.system.rehearse(game.giver(giver), order, game.table(self))

    def faces(self, throw: Throw[Any], purpose: str, lane: str) -> Faces:
        faces = self._dice.faces(throw, purpose, lane)
        self.first = self.first or (throw.recorded(purpose, faces, "fair"), ())
        return faces

    def card(self, draw: Draw[Any], purpose: str, lane: str, left: Sequence[str]) -> str:
        card = self._dice.card(draw, purpose, lane, left)
        self.first = self.first or (draw.recorded(purpose, card, len(left), "fair"), left)
        return card

    def first_odds(self) -> tuple[str, dict[str, Fraction]]:
        if self.first is None:
            return "", {}
        chance, left = self.first
        odds, _ = card_odds(chance, left) if isinstance(chance, CardDrawn) else dice_odds(chance)
        return chance.purpose, odds

    def choice(self, seat: str, prompt: str, options: Sequence[str], lane: str) -> str:
        game = self._whole
        for _, event in self.declared:
            game = game.evolved(event, self._systems)
        return game.choose(seat, prompt, options)

    def write(self, event: Event, lane: str) -> None:
        self.declared.append((lane, event))


def preview(
    view: CampaignState,
    seat: str,
    typed: Mapping[str, object],
    today: str,
    paths: int = PATHS,
    trials: int = TRIALS,
) -> Preview:
    """`view` is the seat's own. So no secret goes in, and none can come out."""
    order = orders.read_order(view.game, typed)
    if isinstance(order, free.FreeOrder):
        raise Refused("Odds are worked out for the game's own orders, and not for free rolls.")
    giver = orders.acting_seat(view, seat, order)
    check_is_held(view, giver)
    order = orders.check(view, giver, view.game.dated(giver, order, today)).order
    before = sheet_changes.cells(view.game)
    known = Supposition(view.game, seat, informed=seat == UMPIRE or not view.game.keeps_secrets())

    def upshot(whole: Game, dice: Source) -> Upshot:
        game, news = view.game, set()
        for lane, event in _Rehearsal(whole, view, giver, order, dice).declared:
            if isinstance(event, Fact) and belongs_to(seat, lane):
                telling = game.current.system.narrate(game.current.state, event)
                if telling.weight is Weight.NEWS:
                    news.add(telling.text)
                game = game.evolved(event, view.systems)
        after = sheet_changes.cells(game)
        if game.current.system is view.game.current.system:
            after |= {key: "" for key in before if key not in after}  # These are struck off.
        return frozenset(news), tuple(sheet_changes.differences(before, after))

    words = sentence(view.game.current.system.describe(order))[:-1]
    random = Random(0)
    worlds = [known.whole(random) for _ in range(1 if known.informed else GUESSES)]
    if found := _exactly(worlds, upshot, paths):
        trials = 0
    else:
        counts = Counter(upshot(worlds[i % len(worlds)], Generator(random)) for i in range(trials))
        found = {each: Fraction(n, trials) for each, n in counts.items()}
    first, first_odds = _Rehearsal(worlds[0], view, giver, order, Generator(random)).first_odds()
    return _summed(words, found, tuple(view.game.current.seats)).but(
        trials=trials,
        guesses=0 if known.informed else len(worlds),
        unresolved=1 - sum(found.values(), Fraction(0)),
        first=first,
        first_odds=first_odds,
    )


def glance_at(view: CampaignState, seat: str, order: Order, target: str) -> str:
    """The chance that a whole attack changes its target's record, from fewer trials than usual."""
    found = preview(view, seat, plain(order), ANY_DAY, paths=_GLANCE, trials=_GLANCE)
    if not found.first:
        return ""
    chance = found.changed.get(target, Fraction(0))
    if found.trials:
        return f"about {max(round(20 * chance), 1) * 5}% to harm" if chance else "unlikely to harm"
    return f"{per_cent(chance)} to harm"


def _exactly(
    worlds: Sequence[Game], upshot: Callable[[Game, Source], Upshot], paths: int
) -> dict[Upshot, Fraction] | None:
    """The mean of the odds in each world, unless there are too many paths to follow."""
    mean: dict[Upshot, Fraction] = {}
    for world in worlds:
        odds = exact_odds(partial(upshot, world), paths // len(worlds))
        if odds.unresolved > _NEGLIGIBLE:
            return None
        mean |= {each: mean.get(each, 0) + chance / len(worlds) for each, chance in odds.items()}
    return mean


def _summed(order: str, odds: Mapping[Upshot, Fraction], sides: Sequence[str]) -> Preview:
    def unit_of(row: str) -> str:
        """A row's name may have its side after it, in brackets."""
        name, _, side = row.rpartition(" (")
        return name if side.removesuffix(")") in sides and name else row

    news: dict[str, Fraction] = {}
    changes: dict[Difference, Fraction] = {}
    changed: dict[str, Fraction] = {}
    for (lines, differences), chance in odds.items():
        units = (unit_of(each.of) for each in differences)
        changed |= {unit: changed.get(unit, 0) + chance for unit in units}
        news |= {line: news.get(line, 0) + chance for line in lines}
        changes |= {change: changes.get(change, 0) + chance for change in differences}
    by_unit = sorted(changes.items(), key=lambda item: (item[0][:2], -item[1]))
    likeliest = sorted(news.items(), key=lambda item: (-item[1], item[0]))
    prospects = tuple(Prospect(*change, p) for change, p in by_unit)
    return Preview(order, dict(likeliest), prospects, changed=changed)
