"""Divides an invasion into chapters and paragraphs, with a part for each meeting."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from decklog.domain.story.parts import Chapter, Passage, Sentence
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, ordinal
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion.state import Stage, State
from decklog.domain.systems.invasion.story.battles import battle, field_of
from decklog.domain.systems.invasion.story.fleet import crossing
from decklog.domain.systems.invasion.story.marches import marching, title_of_march
from decklog.domain.systems.invasion.story.opening import opening
from decklog.domain.systems.invasion.story.orders import dispositions
from decklog.domain.systems.invasion.story.reckoning import capital_taken, reckoning
from decklog.domain.systems.invasion.story.record import Steps, marches_in

_SHORT, _LONG = 2, 6
"""In sentences. A short paragraph runs on into the next, unless that would make it too long."""


class Subject(Enum):
    OPENING = auto()
    FLEET = auto()
    ORDERS = auto()
    MARCH = auto()
    BATTLE = auto()
    END = auto()


_FACTS_OF = {
    Subject.OPENING: (facts.PositionTaken, facts.GarrisonsDisclosed, facts.CauseDeclared),
    Subject.FLEET: (
        facts.Embarked,
        facts.ReinforcementsSought,
        facts.BeachNamed,
        facts.FleetArrived,
        facts.Landed,
    ),
    Subject.ORDERS: (facts.RouteSet, facts.Divided, facts.Merged, facts.Met),
    Subject.MARCH: (facts.DayMarched, facts.MarchingEnded),
    Subject.BATTLE: (facts.BattleJoined, facts.SurvivorsReported, facts.BattleFought),
    Subject.END: (facts.Ended,),
}
_SUBJECTS: dict[type, Subject] = {k: topic for topic, kinds in _FACTS_OF.items() for k in kinds}


class Episode(NamedTuple):
    """A run of steps on one subject. `earlier` is all that came before it."""

    subject: Subject
    steps: list[StoryStep[State]]
    earlier: Steps


def chronicle(steps: Steps) -> Iterator[Chapter]:
    voice, titles = Voice(), Counter[str]()
    for episodes in _in_chapters(_episodes(steps)):
        own = [step for episode in episodes for step in episode.steps]
        subject = episodes[0].subject
        title = _numbered(_title(subject, own), titles)
        yield Chapter(
            title,
            own[0].n,
            _passages(episodes, voice),
            _part(subject, own),
            battle=title * (subject is Subject.BATTLE),
            pictured=_pictured(subject, own),
            tracks=subject in (Subject.ORDERS, Subject.MARCH),
        )


def _episodes(steps: Steps) -> list[Episode]:
    episodes: list[Episode] = []
    for i, step in enumerate(steps):
        current = episodes[-1].subject if episodes else None
        subject = _SUBJECTS.get(type(step.event), current) or Subject.OPENING
        if subject is not current or _is_fresh(step) or _is_after_landing(step):
            episodes.append(Episode(subject, [], steps[:i]))
        episodes[-1].steps.append(step)
    return episodes


def _is_fresh(step: StoryStep[State]) -> bool:
    """Whether it begins a battle or a crossing, even straight after another."""
    fact = step.event
    coming = isinstance(fact, facts.ReinforcementsSought) and fact.coming
    return coming or isinstance(fact, facts.BattleJoined)


def _is_after_landing(step: StoryStep[State]) -> bool:
    """The landing's own chapters go in before it."""
    return isinstance(step.event, facts.BattleFought) and step.before.now.stage is Stage.LANDING


def _in_chapters(episodes: list[Episode]) -> list[list[Episode]]:
    chapters = [episodes[:1]]
    for episode in episodes[1:]:
        last, subject = chapters[-1][-1].subject, episode.subject
        if (
            _is_fresh(episode.steps[0])
            or subject in (Subject.ORDERS, Subject.END)
            or (subject is Subject.MARCH and last is not Subject.ORDERS)
            or (subject is Subject.BATTLE and last is not Subject.BATTLE)
        ):
            chapters.append([])
        chapters[-1].append(episode)
    return chapters


def _passages(episodes: list[Episode], voice: Voice) -> tuple[Passage, ...]:
    passages: list[Passage] = []
    for episode in episodes:
        first, told = episode.steps[0], (*_tell(episode, voice), *capital_taken(episode.steps))
        so_far = len(passages[-1].sentences) if passages else _LONG
        fits = so_far <= _SHORT and so_far + len(told) <= _LONG
        if fits and not _is_after_landing(first):
            passages[-1] = passages[-1].but(sentences=passages[-1].sentences + told)
        else:
            passages.append(Passage(first.n, told))
    return tuple(passages)


def _tell(episode: Episode, voice: Voice) -> Iterator[Sentence]:
    subject, steps, earlier = episode
    match subject:
        case Subject.OPENING:
            return opening(steps)
        case Subject.FLEET:
            return crossing(steps, earlier, voice)
        case Subject.ORDERS:
            return dispositions(steps, voice)
        case Subject.MARCH:
            return marching(steps, voice)
        case Subject.BATTLE:
            return battle(steps, earlier, voice)
        case Subject.END:
            return reckoning(steps[0], earlier)


def _numbered(title: str, titles: Counter[str]) -> str:
    """`The second battle of London`, if there has been a first."""
    titles[title] += 1
    if titles[title] == 1 or not title.startswith("The "):
        return title
    return f"The {ordinal(titles[title])} {title.removeprefix('The ')}"


def _title(subject: Subject, steps: Steps) -> str:
    if subject is Subject.END:
        return "The reckoning"
    if subject in (Subject.ORDERS, Subject.MARCH):
        return title_of_march(steps)
    if subject is Subject.BATTLE:
        state = next(s for step in steps for s in (step.after, step.before) if s.now.battle)
        what = "opposed landing at" if state.fight.on_the_beach else "battle of"
        return f"The {what} {field_of(state)}"
    beaches = [fact.beach for _, fact in facts_in(steps, facts.BeachNamed)]
    if subject is Subject.FLEET:
        return f"Reinforcements for {beaches[0]}" if beaches else "Reinforcements"
    if beaches:
        return f"The crossing to {beaches[0]}"
    return "How things stood" if facts_in(steps, facts.PositionTaken) else "The grounds for war"


def _part(subject: Subject, steps: Steps) -> str:
    now = steps[-1].after.now
    awaited = subject is Subject.ORDERS and steps[0].before.now.stage is Stage.BETWEEN
    if awaited and not facts_in(steps, facts.Met):
        return f"After the {ordinal(now.meeting)} meeting"
    return f"The {ordinal(max(now.meeting, 1))} meeting"


def _pictured(subject: Subject, steps: Steps) -> int:
    """A battle is shown as it was joined, and a lull needs no map."""
    if subject is Subject.BATTLE:
        return steps[0].n
    marched = subject in (Subject.ORDERS, Subject.MARCH)
    if marched and facts_in(steps, facts.MarchingEnded) and not marches_in(steps):
        return 0
    return steps[-1].n
