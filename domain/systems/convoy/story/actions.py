"""One action: every few moves of fire, then the ships that it sank, and at last the cost."""

from collections.abc import Iterator

from decklog.domain.story.parts import Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import (
    Voice,
    agreeing,
    clauses,
    merchantmen,
    named,
    number,
    ordinal,
    some,
)
from decklog.domain.systems.convoy import facts
from decklog.domain.systems.convoy.facts import Departure, Effect, Ending
from decklog.domain.systems.convoy.ships import AXIS, Type, Weapon
from decklog.domain.systems.convoy.state import Phase, State
from decklog.domain.systems.convoy.story import losses
from decklog.domain.systems.convoy.story.fire import FireStory
from decklog.domain.systems.convoy.story.hits import Steps, hits_in
from decklog.domain.systems.convoy.story.losses import Cause, End
from decklog.domain.systems.convoy.story.raiders import recalled
from decklog.domain.systems.convoy.wording import lasting_damage
from decklog.domain.words import listed

_MOVES_TO_A_PASSAGE = 5


class ActionStory:
    def __init__(self, steps: Steps, voyage: Steps, voice: Voice) -> None:
        self._steps, self._voice = steps, voice
        self._ends = losses.ends_in(steps, voyage)

    def passages(self) -> Iterator[Passage]:
        late = [end for end in self._ends if _after_the_action(end)]
        hits = hits_in(self._steps)
        for count, steps in enumerate(self._stretches()):
            ends = [
                e for e in self._ends if steps[0].n <= e.step.n <= steps[-1].n and e not in late
            ]
            earlier = [hit for hit in hits if hit.step.n < steps[0].n]
            lost = {end.ship.name for end in ends}
            fire = list(FireStory(steps, earlier, lost, self._voice).sentences())
            told = (
                *(
                    self._where_we_were(steps)
                    if count and fire
                    else self._first_shots(steps, count)
                ),
                *fire,
                *self._fires_put_out(steps),
                *self._departures(steps),
                *self._reports(steps),
            )
            yield Passage(steps[0].n, told)
            if ends:
                yield Passage(ends[0].step.n, tuple(losses.tell(ends, steps[0].n, self._voice)))
        over = facts_in(self._steps, facts.ActionEnded)
        told = (
            *(each for step, ended in over for each in self._ending(step, ended.why)),
            *losses.tell(late, self._steps[-1].n, self._voice),
            *self._disabled(),
            *(each for step, _ in over for each in self._toll(step)),
        )
        yield Passage(self._steps[-1].n, told)

    def _stretches(self) -> Iterator[Steps]:
        stretch: list[StoryStep[State]] = []
        moves_of_fire: set[int] = set()
        for step in self._steps:
            if isinstance(step.event, facts.FireOpened | facts.RunIn):
                move = _move_of(step)
                time_left = step.before.scenario.house.moves - move >= _MOVES_TO_A_PASSAGE // 2
                if len(moves_of_fire - {move}) >= _MOVES_TO_A_PASSAGE and time_left:
                    yield stretch
                    stretch, moves_of_fire = [], set()
                moves_of_fire.add(move)
            stretch.append(step)
        yield stretch

    def _first_shots(self, steps: Steps, count: int) -> Iterator[Sentence]:
        for step, opened in facts_in(steps, facts.FireOpened)[: not count]:
            first = max(opened.attacks, key=lambda attack: attack.yards)
            if first.weapon is Weapon.GUNS:
                text = self._voice.vary(
                    "first shots",
                    f"{first.firer} opened fire on {first.target} at {_about(first.yards)}",
                    f"{first.firer} engaged {first.target} at {_about(first.yards)}",
                    f"at {_about(first.yards)} {first.firer} turned her guns on {first.target}",
                )
            else:
                text = f"{first.firer} began with torpedoes, aimed at {first.target}"
            yield say(text, step)

    def _where_we_were(self, steps: Steps) -> Iterator[Sentence]:
        for step, opened in facts_in(steps, facts.FireOpened)[:1]:
            move, nearest = ordinal(_move_of(step)), min(opened.attacks, key=lambda a: a.yards)
            text = self._voice.vary(
                "range",
                f"in the {move} move {nearest.firer} was firing at {_about(nearest.yards)}",
                f"by the {move} move the closest range was {_about(nearest.yards)}",
                f"the {move} move found {nearest.firer} {_about(nearest.yards)} "
                f"from {nearest.target}",
            )
            yield say(text, step)

    def _fires_put_out(self, steps: Steps) -> Iterator[Sentence]:
        """Only a major fire is worth the telling."""
        saved = {
            mark.ship: step
            for step, mark in facts_in(steps, facts.ChartMarked)
            if mark.effect is Effect.FIRE_PUT_OUT
            and step.before.ships[mark.ship].damage.blows_up_after
            and steps[-1].after.ships.get(mark.ship, step.after.ships[mark.ship]).afloat
        }
        if names := list(saved):
            who, blaze = named(names, "ships"), agreeing(names, "blaze", "fires")
            text = self._voice.vary(
                "put out",
                f"the {blaze} in {who} {agreeing(names, 'was', 'were')} mastered in time",
                f"{who} got {agreeing(names, 'her fire', 'their fires')} out",
            )
            yield say(text, saved.values())

    def _reports(self, steps: Steps) -> Iterator[Sentence]:
        """Of an action on the player's own table, only the result is known."""
        for step, begun in facts_in(steps, facts.PhaseBegun):
            if begun.phase is Phase.OWN_TABLE:
                yield say("the action was fought out with models, and its result reported", step)
        latest = {
            mark.ship: step
            for step, mark in facts_in(steps, facts.ChartMarked)
            if mark.effect is Effect.REPORTED and step.before.fight.phase is Phase.OWN_TABLE
        }
        for name, step in latest.items():
            damage = lasting_damage(step.after.ships[name]) or "no lasting damage"
            yield say(f"{name} came out of it with {damage}", step)

    def _departures(self, steps: Steps) -> Iterator[Sentence]:
        gone = [
            (step, fact)
            for step, fact in facts_in(steps, facts.Withdrew)
            if step.before.ships[fact.ship].side == AXIS
        ]
        for kind in (Type.U_BOAT, Type.AIRCRAFT):
            beaten = [
                (step, fact)
                for step, fact in gone
                if fact.why is Departure.DRIVEN_OFF and step.before.ships[fact.ship].type is kind
            ]
            if beaten:
                text = self._driven_off(kind, [fact for _, fact in beaten])
                yield say(text, (step for step, _ in beaten), main=True)
        if left := [(step, fact.ship) for step, fact in gone if fact.why is Departure.LEFT_TABLE]:
            yield say(f"{listed(name for _, name in left)} hauled off", (step for step, _ in left))

    def _driven_off(self, kind: Type, gone: list[facts.Withdrew]) -> str:
        victims: dict[str, list[str]] = {}
        for fact in gone:
            victims.setdefault(fact.by, []).append(fact.ship)
        if "" in victims:
            return f"{listed(f.ship for f in gone)} {agreeing(gone, 'was', 'were')} driven off"
        if kind is Type.AIRCRAFT:
            ways = "the guns of {} turned away {}", "{} beat off {}"
        else:
            ways = "{} hunted down and drove off {}", "{} saw off {}"
        deeds = (self._voice.vary(kind, *ways).format(by, listed(n)) for by, n in victims.items())
        return clauses(list(deeds))

    def _ending(self, step: StoryStep[State], why: Ending) -> Iterator[Sentence]:
        state = step.before
        raiders = recalled(state.engaged(AXIS)) or "the enemy"
        moves = some(state.fight.move, "move")
        ways = {
            Ending.ENEMY_GONE: (f"it was over in {moves}", f"the attack had lasted {moves}"),
            Ending.ENEMY_BROKE_OFF: (f"{raiders} broke off",),
            Ending.CONVOY_BROKE_OFF: (f"the convoy was now able to draw away from {raiders}",),
            Ending.CONVOY_GONE: (f"at last no ship of the convoy was left in reach of {raiders}",),
            Ending.TIME: (
                f"after {moves} the convoy shook off {raiders}",
                f"contact with {raiders} was lost after {moves}",
            ),
        }.get(why)
        if ways:
            yield say(self._voice.vary(why, *ways), step)

    def _disabled(self) -> Iterator[Sentence]:
        if found := facts_in(self._steps, facts.Disabled):
            who, was = listed(fact.ship for _, fact in found), agreeing(found, "was", "were")
            text = f"{who} {was} left without a weapon to fight with"
            yield say(text, (step for step, _ in found), main=True)

    def _toll(self, step: StoryStep[State]) -> Iterator[Sentence]:
        state = step.before
        lost = facts_in(self._steps, facts.Lost)
        traders = [(s, fact) for s, fact in lost if s.before.ships[fact.ship].is_merchant]
        left, tons = len(state.merchants()), sum(fact.tons for _, fact in traders)
        if not traders:
            text = self._voice.vary(
                "unscathed",
                "not one merchantman had been lost in the action",
                f"the convoy steamed on, still with {merchantmen(left)}",
                "the enemy had not sunk a single merchantman",
            )
            yield say(text, step, main=True)
        elif left:
            cost = merchantmen(len(traders)) + f" of {tons:,} tons" * bool(traders[1:] and tons)
            text = self._voice.vary(
                "toll",
                f"the action had cost {cost}, and {number(left)} steamed on",
                f"the convoy re-formed with {merchantmen(left)}, {number(len(traders))} fewer",
                f"poorer by {cost}, the convoy held on with the remaining {number(left)}",
            )
            yield say(text, (s for s, _ in traders), step, main=True)


def _after_the_action(end: End) -> bool:
    return end.cause is Cause.ABANDONED or end.move > end.step.before.fight.move


def _move_of(step: StoryStep[State]) -> int:
    action = step.after.action or step.before.action
    return action.move if action else 0


def _about(yards: int) -> str:
    return f"{round(yards, -2) or yards:,} yards"
