"""A sea fight as its teller needs it: attacks, turns, and the phases that they fall into."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.frozen import Frozen
from decklog.domain.story.parts import ToldOdds
from decklog.domain.story.steps import Happening, S, StoryStep, each_once, grouped
from decklog.domain.story.voice import a_or_some, number, ordinal, some
from decklog.domain.words import listed

TORPEDOES = "torpedoes"

_SHORTEST_PHASE, _LONGEST_PHASE = 3, 4
_HEAVY_LOSSES = 4
_MOST_PHASES = 6
_MOST_NAMES = 3


class Navy(Frozen):
    """The words for a side. Its `name` is plural, such as `the Germans`."""

    side: str
    name: str
    adjective: str

    def ships(self, names: Sequence[str]) -> str:
        """Names a few ships, as in `Lion and Tiger`, and counts more: `five British ships`."""
        many = len(names) > _MOST_NAMES
        return f"{number(len(names))} {self.adjective} ships" if many else listed(names)


Chart = Mapping[Navy, Mapping[str, Hex]]
"""The ships still in the action, so far as the viewpoint knows where they are."""


class Attack(Happening[S]):
    """One attack. `step` declares its hits, and `effects` what they did.

    `by` is empty for a submarine's, and `range` is 0 if it is not known. `harm` is in any measure
    that will compare one attack with another.
    """

    effects: tuple[StoryStep[S], ...]
    turn: int
    navy: Navy
    by: tuple[str, ...]
    target: str
    weapon: str
    range: int
    hits: int
    harm: int
    sank: bool
    odds: ToldOdds | None = None

    @property
    def source(self) -> str:
        """The weapon and who fired it, as in `torpedoes from Nachi`."""
        return f"{self.weapon} from {self.navy.ships(self.by) or 'a submarine'}"

    @property
    def at_range(self) -> str:
        """The words ` at five hexes`, with the leading space, or blank if the range is unknown."""
        return f" at {hexes(self.range)}" if self.range else ""

    def since(self, earlier: "Attack[S]") -> str:
        return f"{a_or_some(self.turn - earlier.turn, 'turn')} later"


class Turn(Frozen, Generic[S]):
    """One turn. `chart` is where the ships began it, and `moves` are the steps that led there."""

    number: int
    steps: Sequence[StoryStep[S]]
    attacks: Sequence[Attack[S]]
    casualties: int
    chart: Chart
    moves: Sequence[StoryStep[S]]


class Phase(Frozen, Generic[S]):
    """The turns of one chapter, and all those that went before."""

    turns: Sequence[Turn[S]]
    earlier: Sequence[Turn[S]]

    @property
    def steps(self) -> list[StoryStep[S]]:
        return [step for turn in self.turns for step in turn.steps]

    @property
    def attacks(self) -> list[Attack[S]]:
        return [attack for turn in self.turns for attack in turn.attacks]


def phases(turns: Sequence[Turn[S]]) -> Iterator[Phase[S]]:
    """Divides the turns into phases. Nothing here looks ahead, so more play never moves a chapter.

    The first runs to the first shot, and each of the others to a casualty if one comes in time.
    """
    start, count = 0, 1
    for end, turn in enumerate(turns, start=1):
        length, casualties = end - start, sum(each.casualties for each in turns[start:end])
        climax = length >= _SHORTEST_PHASE and turn.casualties
        ripe = climax or length >= _LONGEST_PHASE or (length > 1 and casualties >= _HEAVY_LOSSES)
        if end == len(turns) or (count < _MOST_PHASES and (ripe if start else turn.attacks)):
            yield Phase(turns[start:end], turns[:start])
            start, count = end, count + 1


class Clock:
    """Dates the main sentences of a passage, each from the one before where it can."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Starts afresh, after a sentence that has given dates of its own."""
        self._turn, self._just_said = 0, ""

    def when(self, turn: int) -> str:
        relative = {0: "in the same turn", 1: "a turn later"}.get(turn - self._turn)
        fits = self._turn and relative != self._just_said
        self._turn, self._just_said = turn, (fits and relative) or in_turn(turn)
        return self._just_said


def in_turn(turn: int) -> str:
    return f"in the {ordinal(turn)} turn"


def hexes(count: int) -> str:
    return some(count, "hex")


def firers(attacks: Iterable[Attack[S]]) -> list[str]:
    return each_once(name for attack in attacks for name in attack.by)


def by_target(attacks: Iterable[Attack[S]]) -> list[list[Attack[S]]]:
    return list(grouped(attacks, lambda attack: attack.target).values())


def hits_of(attacks: Iterable[Attack[S]]) -> int:
    return sum(attack.hits for attack in attacks)


def harm_of(attacks: Iterable[Attack[S]]) -> int:
    return sum(attack.harm for attack in attacks)
