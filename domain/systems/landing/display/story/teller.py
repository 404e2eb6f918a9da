"""The storyteller: the summary of a landing, its chapters, and their dated passages."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from decklog.domain import kit
from decklog.domain.boards.land import COMPASS
from decklog.domain.boards.open_table import octant
from decklog.domain.story.parts import Chapter, Combatant, Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, cut, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import (
    Voice,
    a_or_some,
    clauses,
    during,
    men,
    named,
    number,
    number_or_none,
    ordinal,
    some,
    times,
)
from decklog.domain.systems.landing.display.story import fighting
from decklog.domain.systems.landing.display.story.fighting import Steps, is_melee, toll
from decklog.domain.systems.landing.display.story.wording import (
    all_called,
    called,
    flotilla,
    side_name,
)
from decklog.domain.systems.landing.model import State, Unit, set_out
from decklog.domain.systems.landing.rules.fighting import Fired
from decklog.domain.systems.landing.rules.movement import Joined, Landed, Moved
from decklog.domain.systems.landing.rules.setting_up import PositionTaken
from decklog.domain.systems.landing.rules.turns import Ended, TurnBegun
from decklog.domain.words import capitalised, commas, counted

_LONGEST_PASSAGE = 3
"""In moves, when nothing happens to end it sooner."""


class LandingTeller(Storyteller[State]):
    measure = "men at the objective"

    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        return Action(steps).chapters()

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        start, now = start_of(steps), steps[-1].after
        ours, theirs = attacker_first(start)
        yield say(
            f"{side_name(ours)} brought {men(start.men(ours))} to the fight for {now.goal_name}, "
            f"and {side_name(theirs)} {number_or_none(start.men(theirs))}",
            steps[0],
        )
        for step, ended in facts_in(steps, Ended)[-1:]:
            yield say(verdict(step.after, ended), step)
        yield from cost(steps)

    def forces(self, view: State) -> Iterator[Combatant]:
        units, lost = {unit.name: unit for unit in view.units}, fighting.lost_units(view)
        for unit in set_out(view.scenario).units:
            guns = f", {counted(unit.cannon, 'gun')}" if unit.cannon else ""
            yield Combatant(
                unit.name,
                unit.side,
                unit.sort,
                counted(unit.men, "man") + guns,
                _standing(unit, units.get(unit.name), view),
                lost=unit.name in lost,
                vessel=unit.ship,
            )

    def points(self, view: State) -> Mapping[str, int]:
        return {side: view.at_the_objective(side) for side in view.scenario.sides}

    def side_name(self, view: State, side: str) -> str:
        return side_name(side)


def _standing(at_first: Unit, unit: Unit | None, state: State) -> str:
    if unit is None:
        fallen = at_first.cannon or not state.men(at_first.side)
        return "all killed or taken" if fallen else "no longer a separate body"
    if unit.sunk:
        return "sunk"
    left = f"{men(unit.men)} {'aboard' if unit.ship else 'in the ranks'}"
    marks = (
        f"taken by {side_name(unit.side)}" if unit.side != at_first.side else "",
        f"holed {times(unit.holes)}" if unit.holes else "",
        left if unit.men != at_first.men else "",
    )
    return commas(marks)


class Action:
    """Tells the chapters. Only a unit's first advance and a side's first landing are news."""

    def __init__(self, steps: Steps) -> None:
        self._steps, self._start = steps, start_of(steps)
        self._attacker = attacker_first(self._start)[0]
        self._voice, self._casualties = Voice(), fighting.Casualties(self._start)
        self._advanced: set[str] = set()
        self._ashore: set[str] = set()
        self._move_told = 0

    def chapters(self) -> Iterator[Chapter]:
        steps, goal = self._steps, self._start.goal_name
        landings = (s for s, f in facts_in(steps, Landed) if f.ship.side == self._attacker)
        ashore = next((step.n for step in landings), steps[-1].n + 1)
        # A campaign's landing has been introduced by its campaign, and is short.
        ashore = 0 if self._start.scenario.drawn_from else ashore
        phases = (
            (f"The approach to {goal}", [step for step in steps if step.n < ashore]),
            (f"The fight for {goal}", [step for step in steps if step.n >= ashore]),
        )
        for title, own in phases:
            if own:
                passages = tuple(map(self._passage, cut(own, _opens_a_passage)))
                if own[0] is steps[0]:
                    passages = (Passage(own[0].n, tuple(opening(own[0], self._start))), *passages)
                battle = self._start.scenario.title
                yield Chapter(title, own[0].n, passages, battle=battle, pictured=own[-1].n)

    def _passage(self, steps: Steps) -> Passage:
        told: list[Sentence] = []
        facts = (step for step, _ in facts_in(steps, kit.GameFact))
        for hand_to_hand, run in groupby(facts, is_melee):
            block = list(run)
            if hand_to_hand:
                told += self._dated(fighting.melee(block, self._casualties, self._voice), block)
            else:
                told += self._dated(self._at_range(block), block)
        told = told or self._dated(self._lull(steps), steps)
        for step, ended in facts_in(steps, Ended):
            told.append(say(verdict(step.after, ended), step, main=True))
            if not step.after.scenario.drawn_from:
                told += cost(self._steps)
        return Passage(steps[0].n, tuple(told))

    def _lull(self, steps: Steps) -> Iterator[Sentence]:
        if shots := facts_in(steps, Fired):
            yield say("what shooting there was did no harm", shots)
        elif stirs := [s for s in steps if isinstance(s.event, Moved | Joined)]:
            ways = ("there was manoeuvring, but no fighting", "not a shot was fired")
            yield say(self._voice.vary("quiet", *ways), stirs)

    def _dated(self, sentences: Iterable[Sentence], steps: Steps) -> list[Sentence]:
        """Makes the first sentence say which move it was, unless the reader already knows."""
        if not (told := list(sentences)):
            return told
        cited = {n for each in told for n in each.entries}
        moves = [step.before.move for step in steps if step.n in cited]
        first, last = moves[0], moves[-1]
        known, self._move_told = self._move_told, last
        if first == last == known:
            return told
        when = capitalised(during(first, last, "move"))
        if first == 1 and last > 2:
            when = f"In the first {number(last)} moves"
        elif known and last <= first == known + 1:
            when = self._voice.vary("next", "A move later", when, "In the next move", when)
        return [told[0].but(text=f"{when}, {_uncapitalised(told[0].text, self._start)}"), *told[1:]]

    def _at_range(self, steps: Steps) -> list[Sentence]:
        """Tells the moving and the shooting, with the topics in the order in which they began."""
        moves = *self._advances(steps), *self._landings(steps), *_arrivals(steps), *_joinings(steps)
        fire = list(fighting.shooting(steps, self._casualties, self._voice))
        matters = [*([each] for each in moves), fire]
        matters = sorted(filter(None, matters), key=lambda told: told[0].entries[0])
        return [each for told in matters for each in told]

    def _advances(self, steps: Steps) -> Iterator[Sentence]:
        """Tells the first advance of each unit that began the game."""
        goal, roster = self._start.goal, {unit.name for unit in self._start.units}
        moves: dict[str, list[tuple[StoryStep[State], Unit]]] = {}
        for step, moved in facts_in(steps, Moved):
            unit = moved.unit
            nearer = unit.at.range_to(goal) < step.before[unit.name].at.range_to(goal)
            is_news = nearer and unit.name in roster - self._advanced
            if is_news and not step.after.is_at_the_objective(unit):
                self._advanced.add(unit.name)
                moves.setdefault(unit.side, []).append((step, unit))
        if not moves:
            return
        first, *second = ([unit for _, unit in made] for made in moves.values())
        afloat = all(unit.ship for unit in first)
        who = flotilla(first, self._start) if afloat else all_called(first)
        text = f"{who} {'stood in towards' if afloat else 'made for'} {self._start.goal_name}"
        for units in second:
            text += f", while {all_called(units)} drew nearer to it too"
        yield say(text, (step for made in moves.values() for step, _ in made))

    def _landings(self, steps: Steps) -> Iterator[Sentence]:
        for side in self._start.scenario.sides:
            landed = [(s, f) for s, f in facts_in(steps, Landed) if f.ship.side == side]
            if not landed:
                continue
            count = sum(s.before[f.ship.name].men - f.ship.men for s, f in landed)
            ships = flotilla((fact.ship for _, fact in landed), self._start)
            first = side not in self._ashore
            self._ashore.add(side)
            text = f"{side_name(side)} put {men(count)} ashore from {ships}"
            if not first:
                more = some(count, "more man")
                ways = (f"{ships} landed {more}", f"{more} came ashore from {ships}")
                text = self._voice.vary("landed", *ways)
            yield say(text, landed, main=first)


def _opens_a_passage(step: StoryStep[State], passage: Steps) -> bool:
    """A passage ends with a move that brought a melee or a unit's end, or after a few moves."""
    if not isinstance(step.event, TurnBegun):
        return False
    fatal = any(not shot.target.men for _, shot in facts_in(passage, Fired))
    decisive = (fatal or any(map(is_melee, passage))) and step.after.move > step.before.move
    return decisive or step.after.move - passage[0].after.move >= _LONGEST_PASSAGE


def _uncapitalised(text: str, state: State) -> str:
    """A sentence as it reads after an opening phrase. A name keeps its capital."""
    names = [*(unit.name for unit in state.scenario.units), *map(side_name, state.scenario.sides)]
    return text if text.startswith(tuple(names)) else text[0].lower() + text[1:]


def start_of(steps: Steps) -> State:
    first = steps[0]
    return first.after if isinstance(first.event, PositionTaken) else first.before


def attacker_first(state: State) -> list[str]:
    """The attacker is the side that began with more men afloat."""
    start = set_out(state.scenario)
    return sorted(
        start.scenario.sides, key=lambda s: -sum(u.men for u in start.in_play(s) if u.ship)
    )


def opening(step: StoryStep[State], state: State) -> Iterator[Sentence]:
    goal = state.goal_name
    ours, theirs = attacker_first(state)
    if state != set_out(state.scenario):
        text = f"when this account begins, in the {ordinal(state.move)} move, "
        text += f"{side_name(ours)} had {men(state.men(ours))} and {side_name(theirs)} "
        yield say(f"{text}{men(state.men(theirs))} in the fight for {goal}", step, main=True)
        return
    text = f"{side_name(ours)} had {some(state.house.moves, 'move')} in which to win {goal}"
    yield say(f"{text}, and came with {_strength(ours, state)}", step, main=True)
    yield say(f"against this {side_name(theirs)} had {_strength(theirs, state)}", step, main=True)
    if not state.scenario.drawn_from:
        yield say(f"the wind was in the {COMPASS[octant(state.scenario.wind_from)]}", step)


def _strength(side: str, state: State) -> str:
    units = state.in_play(side)
    ships, troops = [u for u in units if u.ship], [u for u in units if not u.ship]
    if state.scenario.drawn_from:
        bodies = a_or_some(len(ships), "ship") if ships else some(len(troops), "company")
        return f"{men(state.men(side))} in {bodies}"
    guns = sum(unit.cannon for unit in units)
    where = (
        ships and flotilla(ships, state) + (" on the water" if troops else ""),
        troops and f"{named(list(map(called, troops)), 'companies')} ashore",
    )
    armed = f" and {a_or_some(guns, 'gun')}" if guns else ""
    return f"{men(state.men(side))}{armed}{':' if troops else ' aboard'} {clauses(where)}"


def _arrivals(steps: Steps) -> Iterator[Sentence]:
    for side in steps[0].before.scenario.sides:
        came = [
            (step, moved)
            for step, moved in facts_in(steps, Moved)
            if moved.unit.side == side and step.after.is_at_the_objective(moved.unit)
            if not step.before.is_at_the_objective(step.before[moved.unit.name])
        ]
        if came:
            who = all_called(moved.unit for _, moved in came)
            yield say(f"{who} reached {steps[0].before.goal_name}", came)


def _joinings(steps: Steps) -> Iterator[Sentence]:
    """Tells of troops that joined, except for landing parties that gathered on the beach."""
    roster = {unit.name for unit in steps[0].before.scenario.units}
    for step, joined in facts_in(steps, Joined):
        if roster & {joined.joiner, joined.unit.name}:
            text = f"{called(step.before[joined.joiner])} joined {called(joined.unit)}"
            yield say(f"{text}, making {men(joined.unit.men)}", step)


def verdict(state: State, ended: Ended) -> str:
    goal, winner = state.goal_name, ended.winner
    if not any(map(state.men, state.scenario.sides)):
        return f"not a man was left on either side to claim {goal}"
    if winner is None:
        each = state.at_the_objective(state.scenario.sides[0])
        held = f"each side had {men(each)}" if each else "neither side had a man"
        return f"when time ran out {held} at {goal}, and the action was drawn"
    loser = state.enemy_of(winner)
    if not state.men(loser):
        return (
            f"by the end of the {ordinal(state.move)} move {side_name(loser)} had not a man left, "
            f"and the day went to {side_name(winner)}"
        )
    ours, theirs = state.at_the_objective(winner), state.at_the_objective(loser)
    return (
        f"when time ran out {side_name(winner)} held {goal}, with {men(ours)} there against "
        f"{number_or_none(theirs)}, and so had won"
    )


def cost(steps: Steps) -> Iterator[Sentence]:
    sides = attacker_first(steps[0].after)
    blows = [step for step in steps if is_melee(step) or isinstance(step.event, Fired)]
    if costly := [step for step in blows if any(toll(side, [step]) for side in sides)]:
        ours, theirs = (toll(side, costly) for side in sides)
        text = f"in all {side_name(sides[0])} had lost {men(ours)}, and {side_name(sides[1])} "
        yield say(text + number_or_none(theirs), costly)
