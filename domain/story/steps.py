"""What a story is told from: each fact and throw that stands, and the ways to sort them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import comb
from typing import Any, Generic, TypeVar

from decklog.domain.chance import likelihood
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import CardDrawn, Chance, DiceRolled, Fact

S = TypeVar("S")
F = TypeVar("F", bound=Fact)
T = TypeVar("T")
K = TypeVar("K")


class StoryStep(Frozen, Generic[S]):
    """Entry `n`, as one viewpoint knew it. Nothing that was rewound is ever a step."""

    n: int
    event: Fact | Chance
    before: S
    after: S
    throws: tuple["StoryStep[S]", ...] = ()
    """For a fact, the dice and cards of its order since the fact before."""
    pack: tuple[str, ...] = ()
    """For a card, those that it was drawn from."""
    told: frozenset[str] = frozenset()
    """For a fact that takes back another system's battle, the units whose loss that has told."""

    @property
    def throw(self) -> Chance:
        assert isinstance(self.event, Chance), "this step is a fact"
        return self.event

    def chance_of(self, *meanings: str) -> Fraction:
        """The exact chance that this throw gives these meanings at least as often as it did.

        With none, that of its own result. A throw that has no table is taken as certain.
        """
        throw = self.throw
        if isinstance(throw, CardDrawn):
            rows = likelihood.card_table(throw, self.pack)
        else:
            rows = likelihood.dice_table(throw)
        meanings = meanings or tuple(row.meaning for row in rows if row.hits)
        wanted = [row for row in rows if row.meaning in meanings]
        each, hits = sum((r.chance for r in wanted), Fraction(0)), sum(r.hits for r in wanted)
        dice = len(throw.faces) if isinstance(throw, DiceRolled) and throw.reading == "each" else 1
        ways = (comb(dice, k) * each**k * (1 - each) ** (dice - k) for k in range(hits, dice + 1))
        return sum(ways, Fraction(0))


class Happening(Frozen, Generic[S]):
    """Something that a storyteller has read from a step, such as a hit."""

    step: StoryStep[S]


Cited = StoryStep[Any] | Happening[Any] | tuple[StoryStep[Any], Fact] | Iterable["Cited"] | None
"""What a sentence rests on. A happening, or a pair from `facts_in`, stands for its step."""


def entries_of(cited: Cited) -> tuple[int, ...]:
    """The numbers of some steps, however they are nested."""
    match cited:
        case (StoryStep() as step) | Happening(step=step) | (StoryStep() as step, Fact()):
            return (step.n,)
    return tuple(sorted({n for each in cited or () for n in entries_of(each)}))


def cut(items: Iterable[T], begins: Callable[[T, list[T]], object]) -> list[list[T]]:
    """Cuts play into stretches. `begins` says if an item opens one, given the stretch so far."""
    stretches: list[list[T]] = []
    for item in items:
        if not stretches or begins(item, stretches[-1]):
            stretches.append([])
        stretches[-1].append(item)
    return stretches


def cut_at(steps: Iterable[StoryStep[S]], *kinds: type[Fact]) -> list[list[StoryStep[S]]]:
    return cut(steps, lambda step, _: isinstance(step.event, kinds))


def facts_in(steps: Iterable[StoryStep[S]], kind: type[F]) -> list[tuple[StoryStep[S], F]]:
    return [(step, step.event) for step in steps if isinstance(step.event, kind)]


def throws_in(steps: Iterable[StoryStep[S]], *rules: str) -> list[StoryStep[S]]:
    return [s for s in steps if isinstance(s.event, Chance) and s.event.rule in rules]


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """The items that share each key, in the order in which they first appear."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def each_once(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))
