"""The storyteller: the summary of an invasion, its chapters, and how it began and ended."""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from decklog.domain.story.parts import Chapter, Combatant, Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, cut, each_once, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import (
    Voice,
    a_or_some,
    all_of,
    men,
    named,
    number,
    number_or_none,
    ordinal,
    quoted,
    some,
)
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.display.story import marches
from decklog.domain.systems.invasion.display.story.battles import battle, fallen, field_of
from decklog.domain.systems.invasion.display.story.fleet import crossing
from decklog.domain.systems.invasion.display.story.wording import (
    Steps,
    head_count,
    host,
    marches_in,
    roughly,
)
from decklog.domain.systems.invasion.model import Key, Phase, State
from decklog.domain.systems.invasion.rules.battles import BattleFought, SurvivorsReported
from decklog.domain.systems.invasion.rules.columns import Divided, Merged, RouteSet
from decklog.domain.systems.invasion.rules.fleet import (
    BeachNamed,
    Embarked,
    FleetArrived,
    Landed,
    ReinforcementsSought,
)
from decklog.domain.systems.invasion.rules.marching import DayMarched, MarchingEnded
from decklog.domain.systems.invasion.rules.meetings import BattleJoined, CauseDeclared, Met
from decklog.domain.systems.invasion.rules.setting_up import GarrisonsDisclosed, PositionTaken
from decklog.domain.systems.invasion.rules.victory import CapitalTaken, Ended
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of

_SHORT, _LONG = 2, 6
"""In sentences. A short paragraph runs on into the next, unless that would make it too long."""


class InvasionTeller(Storyteller[State]):
    measure = "men under arms"

    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        voice, titles = Voice(), Counter[str]()
        for episodes in cut(_episodes(steps), _opens_a_chapter):
            own = [step for episode in episodes for step in episode.steps]
            subject = episodes[0].subject
            title = _numbered(_title(subject, own), titles)
            yield Chapter(
                title,
                own[0].n,
                _passages(episodes, voice),
                _part(subject, own),
                battle=title if subject is Subject.BATTLE else "",
                pictured=_pictured(subject, own),
                tracks=subject in (Subject.ORDERS, Subject.MARCH),
            )

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        if landings := [(s, f) for s, f in facts_in(steps, Landed) if f.column.troops]:
            beaches = each_once(step.after.now.beach for step, _ in landings)
            back = sum(t.men(fact.at_sea) for _, fact in facts_in(steps, BattleFought))
            landed = men(sum(t.men(fact.column.troops) for _, fact in landings) - back)
            waves = f", in {some(len(landings), 'landing')}" if landings[1:] else ""
            text = f"the invader brought {landed} to {named(beaches, 'beaches')}{waves}"
            yield say(text, landings)
        yield from battles_in_brief(facts_in(steps, BattleFought), named_before=bool(landings))
        for step, ended in facts_in(steps, Ended)[-1:]:
            yield say(verdict(step.after, ended), step)

    def forces(self, view: State) -> Iterator[Combatant]:
        homes = {(g.side, g.town): g for g in view.scenario.garrisons}
        for force in view.forces:
            home = homes.get(force.key)
            kind = "column" if not home else "garrison of a citadel" if home.citadel else "garrison"
            troops = t.in_words(force.troops)
            whole = force.garrison and home and home.troops == troops
            standing = "" if whole else f"{men(t.men(force.troops))}, {roughly(view.where(force))}"
            yield Combatant(force.name, force.side, kind, troops, standing, vessel=False)
        for side, town in sorted(homes.keys() - {force.key for force in view.forces}):
            if side == INVADER and view.now.meeting and (side, town) not in fallen(view):
                troops, standing = homes[side, town].troops, "sailed with the invasion"
                yield Combatant(town, side, "garrison", troops, standing, vessel=False)
        for side, name in fallen(view):
            on_the_beach = side == INVADER and view.now.stage is Phase.LANDING
            end = "broken on the beach" if on_the_beach else "destroyed"
            yield Combatant(name, side, "column", standing=end, lost=True, vessel=False)

    def merged(self, step: StoryStep[State]) -> Mapping[Key, str]:
        match step.event:
            case Merged(column=whole, joined=name):
                return {(whole.side, name): f"joined {host(whole, step.after)}"}
            case Met():
                return {
                    force.key: "taken into another force" for force in marches.merged_unseen(step)
                }
        return {}

    def points(self, view: State) -> Mapping[str, int]:
        if not view.forces and not view.now.meeting:
            return {}
        afloat = {INVADER: t.men(view.now.at_sea), DEFENDER: 0}
        return {side: head_count(view.of(side)) + afloat[side] for side in SIDES}

    def side_name(self, view: State, side: str) -> str:
        return f"the {side}"


class Subject(Enum):
    """What an episode is about. Each value is the facts that belong to it."""

    OPENING = (PositionTaken, GarrisonsDisclosed, CauseDeclared)
    FLEET = (Embarked, ReinforcementsSought, BeachNamed, FleetArrived, Landed)
    ORDERS = (RouteSet, Divided, Merged, Met)
    MARCH = (DayMarched, MarchingEnded)
    BATTLE = (BattleJoined, SurvivorsReported, BattleFought)
    END = (Ended,)


_SUBJECTS: dict[type, Subject] = {kind: subject for subject in Subject for kind in subject.value}


class Episode(NamedTuple):
    """A run of steps on one subject. `earlier` is all that came before it."""

    subject: Subject
    steps: list[StoryStep[State]]
    earlier: Steps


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
    coming = isinstance(fact, ReinforcementsSought) and fact.coming
    return coming or isinstance(fact, BattleJoined)


def _is_after_landing(step: StoryStep[State]) -> bool:
    """Whether it is an opposed landing's result, before which the landing's own chapters go."""
    return isinstance(step.event, BattleFought) and step.before.now.stage is Phase.LANDING


def _opens_a_chapter(episode: Episode, chapter: list[Episode]) -> bool:
    last, subject = chapter[-1].subject, episode.subject
    return (
        _is_fresh(episode.steps[0])
        or subject in (Subject.ORDERS, Subject.END)
        or (subject is Subject.MARCH and last is not Subject.ORDERS)
        or (subject is Subject.BATTLE and last is not Subject.BATTLE)
    )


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
            return marches.dispositions(steps, voice)
        case Subject.MARCH:
            return marches.days_of_marching(steps, voice)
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
        return marches.title_of_march(steps)
    if subject is Subject.BATTLE:
        state = next(s for step in steps for s in (step.after, step.before) if s.now.battle)
        what = "opposed landing at" if state.fight.on_the_beach else "battle of"
        return f"The {what} {field_of(state)}"
    beaches = [fact.beach for _, fact in facts_in(steps, BeachNamed)]
    if subject is Subject.FLEET:
        return f"Reinforcements for {beaches[0]}" if beaches else "Reinforcements"
    if beaches:
        return f"The crossing to {beaches[0]}"
    return "How things stood" if facts_in(steps, PositionTaken) else "The grounds for war"


def _part(subject: Subject, steps: Steps) -> str:
    now = steps[-1].after.now
    awaited = subject is Subject.ORDERS and steps[0].before.now.stage is Phase.BETWEEN
    if awaited and not facts_in(steps, Met):
        return f"After the {ordinal(now.meeting)} meeting"
    return f"The {ordinal(max(now.meeting, 1))} meeting"


def _pictured(subject: Subject, steps: Steps) -> int:
    """A battle is shown as it was joined, and a lull needs no map."""
    if subject is Subject.BATTLE:
        return steps[0].n
    marched = subject in (Subject.ORDERS, Subject.MARCH)
    if marched and facts_in(steps, MarchingEnded) and not marches_in(steps):
        return 0
    return steps[-1].n


def opening(steps: Steps) -> Iterator[Sentence]:
    for step, declared in facts_in(steps, CauseDeclared):
        grounds = quoted(" ".join(declared.grounds.split()))
        yield Sentence(f"The invader gave his grounds for war: {grounds}", (step.n,), main=True)
    for step, _ in facts_in(steps, GarrisonsDisclosed):
        ours, theirs = (step.after.of(side) for side in SIDES)
        yield say(
            f"the invader could call on {men(head_count(ours))} in "
            f"{some(len(ours), 'garrison')}, and the defender on {men(head_count(theirs))} in "
            f"{number_or_none(len(theirs))}",
            step,
            main=True,
        )
        prize = f"the prize was {step.after.scenario.capital}"
        yield say(f"{prize}, and the war would go to whoever held it at the end", step)
    for step, _ in facts_in(steps, PositionTaken)[:1]:
        state = step.after
        afield = head_count(state.in_the_war(INVADER))
        afloat = f" and {number(t.men(state.now.at_sea))} at sea" if state.now.at_sea else ""
        yield say(
            f"when this account begins, the invader had {men(afield)} ashore{afloat}, the defender "
            f"had {men(head_count(state.of(DEFENDER)))}, and {state.scenario.capital} was in "
            f"the {state.now.holder}'s hands",
            step,
            main=True,
        )


def capital_taken(steps: Steps) -> Iterator[Sentence]:
    stormed = bool(facts_in(steps, BattleFought))
    for step, taken in facts_in(steps, CapitalTaken):
        capital = step.after.scenario.capital
        if stormed:
            passed = "fell to" if taken.side == INVADER else "was won back by"
            text = f"with that victory {capital} {passed} the {taken.side}"
        else:
            took = "took" if taken.side == INVADER else "took back"
            text = f"with no enemy at hand to prevent him, the {taken.side} {took} {capital}"
        yield say(text, step, main=True)


def reckoning(step: StoryStep[State], earlier: Steps) -> Iterator[Sentence]:
    state = step.after
    for _, ended in facts_in([step], Ended):
        yield say(verdict(state, ended), step, main=True)
    ours, theirs = (t.men(state.now.lost.get(side, {})) for side in SIDES)
    span = f"in {some(state.now.day, 'day')} " if state.now.day else ""
    costly = [each for each in earlier if each.before.now.lost != each.after.now.lost]
    if ours or theirs:
        text = f"{span}the war had cost the invader {men(ours)}, and the defender {men(theirs)}"
        yield say(text, costly, step, main=True)
    else:
        yield say(f"{span}neither side had lost a man", step)
    if afloat := t.men(state.now.at_sea):
        yield say(f"the invader still had {men(afloat)} at sea", step)


def verdict(state: State, ended: Ended) -> str:
    winner, loser, capital = ended.winner, enemy_of(ended.winner), state.scenario.capital
    if ended.conceded:
        return f"the {loser} gave up the struggle, and so the {winner} had won"
    if not state.of(loser) and not (loser == INVADER and state.now.at_sea):
        return f"the {loser} had not a man left, and {capital} and the victory were the {winner}'s"
    return f"when the last meeting broke up the {winner} held {capital}, and so had won"


def battles_in_brief(
    fought: list[tuple[StoryStep[State], BattleFought]], *, named_before: bool
) -> Iterator[Sentence]:
    if not fought:
        return
    (leader, won), *others = Counter(fact.winner for _, fact in fought).most_common()
    step, worst = max(fought, key=lambda each: sum(map(t.men, each[1].lost.values())))
    ours, theirs = (t.men(worst.lost.get(side, {})) for side in SIDES)
    cost = f"cost the invader {men(ours)} and the defender {number_or_none(theirs)}"
    town = field_of(step.before)
    who = "he" if leader == INVADER and named_before else f"the {leader}"
    if len(fought) == 1:
        yield say(f"{who} won the only battle, that of {town}, which {cost}", fought)
        return
    if others and others[0][1] == won:
        yield say(f"each side won {a_or_some(won, 'battle')}", fought)
    elif others:
        tally = f"{who} won {a_or_some(won, 'battle')}, and the {enemy_of(leader)} "
        yield say(tally + number(others[0][1]), fought)
    else:
        yield say(f"{who} won {all_of(won)} battles", fought)
    if ours or theirs:
        yield say(f"the heaviest fighting, at {town}, {cost}", step)
