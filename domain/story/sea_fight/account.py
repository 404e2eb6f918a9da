"""Tells a sea fight in chapters. Each gives the moves and fire of a phase, and then its losses."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import ClassVar, Generic

from decklog.domain.log.events import SET_UP, Fact
from decklog.domain.story.parts import Chapter, Passage, Sentence, say
from decklog.domain.story.sea_fight import courses
from decklog.domain.story.sea_fight.fire import Fire
from decklog.domain.story.sea_fight.record import (
    TORPEDOES,
    Attack,
    Chart,
    Clock,
    Navy,
    Phase,
    Turn,
    by_target,
    hits_of,
    in_turn,
    phases,
)
from decklog.domain.story.steps import S, StoryStep, cut
from decklog.domain.story.voice import Voice, a_or_some, named, number, some
from decklog.domain.words import listed

_INCIDENTS_TO_A_PASSAGE = 5


class Account(ABC, Generic[S]):
    """The story of one fight. A rule set's subclass reads its facts, and words its incidents."""

    moves: ClassVar[tuple[type[Fact], ...]]
    """The facts that tell where ships are."""
    ending: ClassVar[type[Fact]]

    def __init__(self, steps: Sequence[StoryStep[S]]) -> None:
        self.steps, self.voice, self.clock = steps, Voice(), Clock()
        self.set_up = list(takewhile(lambda step: step.event.cause == SET_UP, steps)) or steps[:1]
        self.turns = list(self._turns())
        self.attacks = [attack for turn in self.turns for attack in turn.attacks]
        self._result = self.verdict(steps[-1]) if isinstance(steps[-1].event, self.ending) else ()

    @abstractmethod
    def turn_of(self, state: S) -> int: ...

    @abstractmethod
    def chart(self, state: S) -> Chart: ...

    @abstractmethod
    def strengths(self, state: S) -> Mapping[Navy, int]:
        """How many ships each navy has in the action, seen or not."""

    @abstractmethod
    def attacks_in(self, steps: Sequence[StoryStep[S]]) -> Iterable[Attack[S]]: ...

    @abstractmethod
    def injuries(self, attacks: Sequence[Attack[S]], /) -> str:
        """What some attacks on one ship did to her, such as `was slowed`."""

    @abstractmethod
    def is_casualty(self, step: StoryStep[S]) -> bool:
        """Whether the step puts a ship out of the fight."""

    @abstractmethod
    def is_incident(self, step: StoryStep[S]) -> bool:
        """Whether the step matters enough to be told by itself. Every casualty does."""

    @abstractmethod
    def incidents(self, steps: Sequence[StoryStep[S]], /) -> Iterable[Sentence]:
        """Tells some steps that are all incidents, in one sentence or more."""

    @abstractmethod
    def meeting(self) -> Sentence:
        """The sentence that says who fought whom."""

    @abstractmethod
    def verdict(self, end: StoryStep[S]) -> Sequence[Sentence]:
        """The sentences that give the result."""

    def conditions(self) -> Iterable[Sentence]:
        """What else the reader should know at the outset."""
        return ()

    def sightings(self, phase: Phase[S]) -> Iterable[Sentence]:
        return ()

    def remarks(self, phase: Phase[S]) -> Iterable[Sentence]:
        """Any sentences to put after the summary of the phase's fire."""
        return ()

    def headline(self, phase: Phase[S]) -> str:
        """A title, if something short of a sinking deserves it."""
        return ""

    def chapters(self, battle: str) -> Iterator[Chapter]:
        for phase in phases(self.turns):
            steps = phase.steps
            shape = self._fight(phase) if phase.earlier else self._approach(phase)
            passages = [*shape, *self._incidents(phase)]
            if steps[-1] is self.steps[-1] and self._result:
                passages.append(Passage(steps[-1].n, tuple(self._result)))
            title, first, last = self._title(phase), steps[0].n, steps[-1].n
            yield Chapter(title, first, tuple(passages), battle=battle, pictured=last)

    def summary(self) -> Iterator[Sentence]:
        strengths = self.strengths(self.set_up[-1].after)
        ours, theirs = (some(count, f"{navy.adjective} ship") for navy, count in strengths.items())
        text = f"{ours} met {theirs}"
        if hits := hits_of(self.attacks):
            span = a_or_some(len({attack.turn for attack in self.attacks}), "turn")
            text += f", and {span} of firing brought {some(hits, 'hit')}"
        yield say(text, self.set_up, self.attacks)
        if sinkings := [attack for attack in self.attacks if attack.sank]:
            tolls = []
            for navy, strength in strengths.items():
                if ships := [attack.target for attack in sinkings if attack.navy != navy]:
                    toll = "every ship" if 1 < len(ships) == strength else named(ships, "ships")
                    tolls.append(f"{navy.name} lost {toll}")
            yield say("; ".join(tolls), (attack.effects[-1] for attack in sinkings))
        yield from (told for told in self._result if told.main)

    def cause_of(self, step: StoryStep[S]) -> Attack[S]:
        return next(a for a in self.attacks if any(step is effect for effect in a.effects))

    def attacks_on(self, ship: str) -> list[Attack[S]]:
        return [attack for attack in self.attacks if attack.target == ship]

    def _turns(self) -> Iterator[Turn[S]]:
        def begins(step: StoryStep[S], _: object) -> bool:
            return 0 < self.turn_of(step.before) < self.turn_of(step.after)

        moves = self.set_up
        for i, steps in enumerate(cut(self.steps, begins)):
            state = (steps[0] if i else self.set_up[-1]).after
            attacks, casualties = list(self.attacks_in(steps)), sum(map(self.is_casualty, steps))
            turn = max(self.turn_of(state), 1)
            yield Turn(turn, steps, attacks, casualties, self.chart(state), moves)
            moves = [step for step in steps if isinstance(step.event, self.moves)] or moves

    def _approach(self, phase: Phase[S]) -> Iterator[Passage]:
        scene = (
            self.meeting(),
            *self.conditions(),
            *courses.disposition(phase.turns[0]),
            *self.sightings(phase),
            *courses.manoeuvres(phase, self.voice),
        )
        yield Passage(self.steps[0].n, scene)
        if attacks := [attack for attack in phase.attacks if attack.by]:
            first, fire = attacks[0], Fire(phase.attacks, self.injuries, self.voice)
            rest = (*fire.following(first), *fire.torpedoes(told=first), *self.remarks(phase))
            yield Passage(first.step.n, (self._first_shot(first), *rest))

    def _first_shot(self, attack: Attack[S]) -> Sentence:
        verb = "opened fire on" if self.turns[0].number == 1 else "fired on"
        verb = "fired torpedoes at" if attack.weapon == TORPEDOES else verb
        text = f"{in_turn(attack.turn)} {attack.navy.ships(attack.by)} {verb} {attack.target}"
        text += f"{attack.at_range}, and "
        if not attack.hits:
            return say(f"{text}missed", attack.step, main=True)
        text += f"scored {a_or_some(attack.hits, 'hit')}"
        if not attack.harm:
            return say(f"{text} that did no harm", attack.step, main=True)
        if attack.sank:
            return say(text, attack.step, main=True)
        text += f" straight away: {attack.target} {self.injuries([attack])}"
        return say(text, attack.step, attack.effects, main=True)

    def _fight(self, phase: Phase[S]) -> Iterator[Passage]:
        fire = Fire(phase.attacks, self.injuries, self.voice)
        told = (
            *courses.manoeuvres(phase, self.voice),
            *self.sightings(phase),
            *self._lull(phase),
            *fire.gunnery(),
            *fire.torpedoes(),
            *self.remarks(phase),
        )
        begun = say(f"the action went on into turn {phase.turns[0].number}", phase.steps[0])
        yield Passage(begun.n, told or (begun,))

    def _lull(self, phase: Phase[S]) -> Iterator[Sentence]:
        over = [t for t in phase.turns if t is not self.turns[-1] or self._result]
        quiet = list(takewhile(lambda turn: not turn.attacks, over))
        if quiet[1:] or (quiet and not phase.attacks):
            span = a_or_some(len(quiet), "turn")
            ways = f"for {span} not a gun was fired", f"{span} went by without a shot"
            yield say(self.voice.vary("lull", *ways), (turn.steps[0] for turn in quiet))

    def _incidents(self, phase: Phase[S]) -> Iterator[Passage]:
        group: list[StoryStep[S]] = []
        for turn in phase.turns:
            group += filter(self.is_incident, turn.steps)
            if group and (len(group) >= _INCIDENTS_TO_A_PASSAGE or turn is phase.turns[-1]):
                self.clock.forget()
                yield Passage(group[0].n, tuple(self.incidents(group)))
                group = []

    def _title(self, phase: Phase[S]) -> str:
        attacks = phase.attacks
        if sinkings := [attack for attack in attacks if attack.sank]:
            return self._title_for(sinkings)
        if headline := self.headline(phase):
            return headline
        if not phase.earlier:
            opener = next((attack.by[0] for attack in attacks if attack.by), "")
            return f"{opener} opens fire" if opener else "The approach"
        if hits_of(attacks):
            target = max(by_target(attacks), key=hits_of)[0].target
            ways = f"{target} under fire", f"{target} bears the brunt", f"The guns find {target}"
            return self.voice.vary("under fire", *ways)
        if phase.turns[-1] is self.turns[-1]:
            return "The reckoning" if self._result else "The fight goes on"
        return "Wasted shot" if attacks else "A lull"

    def _title_for(self, sinkings: Sequence[Attack[S]]) -> str:
        ships = [attack.target for attack in sinkings]
        if not ships[1:]:
            ways = f"The end of {ships[0]}", f"{ships[0]} goes down", f"The sinking of {ships[0]}"
            return self.voice.vary("one sunk", *ways)
        if not ships[2:]:
            return f"{listed(ships)} {self.voice.vary('two sunk', 'go down', 'are sunk')}"
        victors, count = Counter(attack.navy for attack in sinkings).most_common(1)[0]
        losers = next(navy for navy in self.turns[0].chart if navy != victors)
        if 2 * count == len(ships):
            return "Ship for ship"
        toll = f"{number(count).capitalize()} {losers.adjective} ships go down"
        return self.voice.vary(
            "many sunk",
            toll if count == len(ships) else f"The worst of it for {losers.name}",
            f"The loss of {ships[0]} and {number(len(ships) - 1)} others",
            f"A heavy price for {losers.name}",
        )
