"""One action: every few moves of fire, then the ships that it sank, and at last the cost."""

from collections.abc import Collection, Iterator

from decklog.domain.story.parts import Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, cut, each_once, facts_in, grouped, throws_in
from decklog.domain.story.voice import (
    Voice,
    a_or_some,
    agreeing,
    clauses,
    merchantmen,
    named,
    number,
    ordinal,
    some,
    were,
)
from decklog.domain.systems.convoy.display.story.hits import (
    Cause,
    End,
    Hit,
    Steps,
    counted_hits,
    ends_in,
    firers,
    harm,
    hits_in,
    recalled,
    shipping,
    tell_losses,
    worst_hit_first,
)
from decklog.domain.systems.convoy.model import Phase, State, Weapon
from decklog.domain.systems.convoy.rules.action import ActionEnded, Ending, PhaseBegun
from decklog.domain.systems.convoy.rules.damage import ChartMarked, Effect, lasting_damage
from decklog.domain.systems.convoy.rules.gunnery import Fall, FireOpened, ranging_on
from decklog.domain.systems.convoy.rules.movement import Departure, Withdrew
from decklog.domain.systems.convoy.rules.raids import RunIn
from decklog.domain.systems.convoy.rules.victory import Disabled, Lost
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Type
from decklog.domain.words import listed

_MOVES_TO_A_PASSAGE = 5


class ActionStory:
    def __init__(self, steps: Steps, voyage: Steps, voice: Voice) -> None:
        self._steps, self._voice = steps, voice
        self._ends = ends_in(steps, voyage)

    def passages(self) -> Iterator[Passage]:
        late = [end for end in self._ends if _after_the_action(end)]
        timely = [end for end in self._ends if not _after_the_action(end)]
        hits = hits_in(self._steps)
        for count, steps in enumerate(cut(self._steps, _opens_a_passage)):
            ends = [end for end in timely if steps[0].n <= end.step.n <= steps[-1].n]
            earlier = [hit for hit in hits if hit.step.n < steps[0].n]
            lost = {end.ship.name for end in ends}
            fire = list(FireStory(steps, earlier, lost, self._voice).sentences())
            opening = self._where_we_were(steps) if count else self._first_shots(steps)
            told = (
                *(opening if fire or not count else ()),
                *fire,
                *self._fires_put_out(steps),
                *self._departures(steps),
                *self._reports(steps),
            )
            yield Passage(steps[0].n, told)
            if ends:
                yield Passage(ends[0].step.n, tuple(tell_losses(ends, steps[0].n, self._voice)))
        over = facts_in(self._steps, ActionEnded)
        told = (
            *(each for step, ended in over for each in self._ending(step, ended.why)),
            *tell_losses(late, self._steps[-1].n, self._voice),
            *self._disabled(),
            *(each for step, _ in over for each in self._toll(step)),
        )
        yield Passage(self._steps[-1].n, told)

    def _first_shots(self, steps: Steps) -> Iterator[Sentence]:
        for step, opened in facts_in(steps, FireOpened)[:1]:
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
        for step, opened in facts_in(steps, FireOpened)[:1]:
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
        """Tells of the major fires that were put out in time. Lesser ones are left untold."""
        saved = {
            mark.ship: step
            for step, mark in facts_in(steps, ChartMarked)
            if mark.effect is Effect.FIRE_PUT_OUT
            and step.before.ships[mark.ship].damage.blows_up_after
            and steps[-1].after.ships.get(mark.ship, step.after.ships[mark.ship]).afloat
        }
        if names := list(saved):
            who, blaze = named(names, "ships"), agreeing(names, "blaze", "fires")
            text = self._voice.vary(
                "put out",
                f"the {blaze} in {who} {were(names)} mastered in time",
                f"{who} got {agreeing(names, 'her fire', 'their fires')} out",
            )
            yield say(text, saved.values())

    def _reports(self, steps: Steps) -> Iterator[Sentence]:
        """Of an action on the player's own table, only the result is known."""
        for step, begun in facts_in(steps, PhaseBegun):
            if begun.phase is Phase.OWN_TABLE:
                yield say("the action was fought out with models, and its result reported", step)
        latest = {
            mark.ship: step
            for step, mark in facts_in(steps, ChartMarked)
            if mark.effect is Effect.REPORTED and step.before.fight.phase is Phase.OWN_TABLE
        }
        for name, step in latest.items():
            damage = lasting_damage(step.after.ships[name]) or "no lasting damage"
            yield say(f"{name} came out of it with {damage}", step)

    def _departures(self, steps: Steps) -> Iterator[Sentence]:
        gone = [(s, f) for s, f in facts_in(steps, Withdrew) if s.before.ships[f.ship].side == AXIS]
        for kind in (Type.U_BOAT, Type.AIRCRAFT):
            beaten = [
                (step, fact)
                for step, fact in gone
                if fact.why is Departure.DRIVEN_OFF and step.before.ships[fact.ship].type is kind
            ]
            if beaten:
                text = self._driven_off(kind, [fact for _, fact in beaten])
                yield say(text, beaten, main=True)
        if left := [(step, fact) for step, fact in gone if fact.why is Departure.LEFT_TABLE]:
            yield say(f"{listed(fact.ship for _, fact in left)} hauled off", left)

    def _driven_off(self, kind: Type, gone: list[Withdrew]) -> str:
        victims = grouped(gone, lambda fact: fact.by)
        if "" in victims:
            return f"{listed(f.ship for f in gone)} {were(gone)} driven off"
        if kind is Type.AIRCRAFT:
            ways = "the guns of {} turned away {}", "{} beat off {}"
        else:
            ways = "{} hunted down and drove off {}", "{} saw off {}"
        return clauses(
            self._voice.vary(kind, *ways).format(by, listed(f.ship for f in hers))
            for by, hers in victims.items()
        )

    def _ending(self, step: StoryStep[State], why: Ending) -> Iterator[Sentence]:
        state = step.before
        raiders = recalled(state.in_play(AXIS)) or "the enemy"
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
        if found := facts_in(self._steps, Disabled):
            who = listed(fact.ship for _, fact in found)
            yield say(f"{who} {were(found)} left without a weapon to fight with", found, main=True)

    def _toll(self, step: StoryStep[State]) -> Iterator[Sentence]:
        state = step.before
        lost = facts_in(self._steps, Lost)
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
            cost = shipping(len(traders), tons if traders[1:] else 0)
            text = self._voice.vary(
                "toll",
                f"the action had cost {cost}, and {number(left)} steamed on",
                f"the convoy re-formed with {merchantmen(left)}, {number(len(traders))} fewer",
                f"poorer by {cost}, the convoy held on with the remaining {number(left)}",
            )
            yield say(text, traders, step, main=True)


def _opens_a_passage(step: StoryStep[State], passage: Steps) -> bool:
    if not isinstance(step.event, FireOpened | RunIn):
        return False
    move = _move_of(step)
    moves_of_fire = {_move_of(s) for s in passage if isinstance(s.event, FireOpened | RunIn)}
    time_left = step.before.scenario.house.moves - move >= _MOVES_TO_A_PASSAGE // 2
    return len(moves_of_fire - {move}) >= _MOVES_TO_A_PASSAGE and time_left


def _after_the_action(end: End) -> bool:
    return end.cause is Cause.ABANDONED or end.move > end.step.before.fight.move


def _move_of(step: StoryStep[State]) -> int:
    action = step.after.action or step.before.action
    return action.move if action else 0


def _about(yards: int) -> str:
    return f"{round(yards, -2) or yards:,} yards"


class FireStory:
    """Sums up a few moves of fire. Hits on the ships in `lost` are only counted."""

    def __init__(
        self, steps: Steps, earlier: list[Hit], lost: Collection[str], voice: Voice
    ) -> None:
        """`earlier` are the hits of the same action before these steps."""
        self._steps, self._earlier, self._lost, self._voice = steps, earlier, lost, voice
        self._hits = hits_in(steps)

    def sentences(self) -> Iterator[Sentence]:
        yield from self._raids(Type.U_BOAT)
        yield from self._raids(Type.AIRCRAFT)
        yield from self._warships()
        yield from self._merchantmen()

    def _raids(self, kind: Type) -> Iterator[Sentence]:
        """Tells how many attacks this kind of raider pressed home, and how many of them hit."""
        steps = self._steps
        foiled = {(s.before.fight.move, f.ship) for s, f in facts_in(steps, Withdrew) if f.by}
        runs = [
            (step, run)
            for step, run in facts_in(steps[:-1], RunIn)
            if step.before.ships[run.ship].type is kind
            and (kind is Type.U_BOAT or (step.before.fight.move, run.ship) not in foiled)
        ]
        raiders = each_once(run.ship for _, run in runs)
        hits = [hit for hit in self._hits if hit.by in raiders]
        if len(hits) >= len(runs) and len(runs) <= 1:
            return
        share = f"{number(len(hits))} of them" if hits else "none of them"
        share = ("both" if len(runs) == 2 else "every one") if len(hits) == len(runs) else share
        if len(runs) == 1:
            verb = "fired a torpedo at" if kind is Type.U_BOAT else "bombed"
            text = f"{raiders[0]} {verb} {runs[0][1].target}, and missed"
        elif kind is Type.U_BOAT:
            who = "the boats" if raiders[1:] else raiders[0]
            torpedoes = some(len(runs), "torpedo")
            text = self._voice.vary(
                "torpedoes",
                f"{who} fired {torpedoes}, and {share} struck home",
                f"{torpedoes} were fired into the convoy, and {share} found a ship",
            )
        else:
            text = self._voice.vary(
                "bombs",
                f"{some(len(runs), 'bombing run')} were pressed home, and {share} brought a hit",
                f"the aircraft made {some(len(runs), 'attack')}, and {share} told",
            )
        yield say(text, runs, hits)

    def _warships(self) -> Iterator[Sentence]:
        hits = [hit for hit in self._hits if not hit.ship.is_merchant]
        ours = [hit for hit in hits if hit.ship.side == AXIS]
        theirs = [hit for hit in hits if hit.ship.side == ALLIES]
        if ours and theirs and len(hits) > 2:
            yield say(self._exchange(ours, theirs), hits)
        for side, made in ((AXIS, theirs), (ALLIES, ours)):
            yield from self._worst_hit(made) if made else self._wide(side)

    def _exchange(self, ours: list[Hit], theirs: list[Hit]) -> str:
        def side(hits: list[Hit], several: str) -> str:
            return several if firers(hits)[1:] else hits[0].by

        escorts, raiders = side(ours, "the escorts"), side(theirs, "the raiders")
        if len(ours) == len(theirs):
            return f"{escorts} and {raiders} traded {some(len(ours), 'hit')} each way"
        best, other = (escorts, raiders) if len(ours) > len(theirs) else (raiders, escorts)
        fewer, more = sorted((len(ours), len(theirs)))
        return self._voice.vary(
            "exchange",
            f"{best} had the better of the exchange, by {some(more, 'hit')} to {number(fewer)}",
            f"between the warships it went the way of {best}, with {some(more, 'hit')} "
            f"against {number(fewer)}",
            f"{other} scored {some(fewer, 'hit')} on the opposing warships, but {best} "
            f"scored {number(more)}",
        )

    def _wide(self, side: str) -> Iterator[Sentence]:
        """Tells of a side whose ships fired, and hit nothing at all."""
        salvoes = [
            (step, attack)
            for step, opened in facts_in(self._steps, FireOpened)
            for attack in opened.attacks
            if step.before.ships[attack.firer].side == side
        ]
        ships = each_once(attack.firer for _, attack in salvoes)
        purposes = {ranging_on(attack) for _, attack in salvoes}
        ranging = throws_in(self._steps, "convoy.ranging")
        throws = [step for step in ranging if step.throw.purpose in purposes]
        if not ships or any(hit.by in ships for hit in self._hits):
            return
        falls = {fall for step in throws for fall in step.throw.result.split(", ")}
        who, fired = named(ships, "ships"), a_or_some(len(salvoes), "salvo")
        guns = all(attack.weapon is Weapon.GUNS for _, attack in salvoes)
        if guns and len(throws) == len(salvoes) and falls in ({Fall.UNDER}, {Fall.OVER}):
            text = f"{fired} from {who} {'fell short' if falls == {Fall.UNDER} else 'went over'}"
        else:
            ways = f"{who} fired {fired} without a hit", f"{fired} from {who} did no harm"
            text = self._voice.vary("wide", *ways)
        yield say(text, (step for step, _ in salvoes), throws)

    def _merchantmen(self) -> Iterator[Sentence]:
        hits = [hit for hit in self._hits if hit.ship.is_merchant]
        targets = each_once(hit.ship.name for hit in hits)
        if len(targets) <= 2:
            yield from self._worst_hit(hits, most=2)
            return
        if any(hit.missile == "shell" for hit in hits):
            chief, what = firers(hits)[0], counted_hits(hits)
            own = sum(hit.by == chief for hit in hits)
            share = "all" if own == len(hits) else "most"
            source = f", {share} of them from {chief}" if 2 * own > len(hits) else ""
            ships = f"{number(len(targets))} merchantmen"
            text = self._voice.vary(
                "among the merchantmen",
                f"{ships} were hit, by {what}{source}",
                f"{what} landed in the columns{source}, and {ships} were damaged",
                f"the merchantmen suffered {what}{source}",
            )
        else:
            text = f"{listed(targets)} were hit"
        yield say(text, hits)
        yield from self._worst_hit(hits, among=True)

    def _worst_hit(
        self, hits: list[Hit], most: int = 1, *, among: bool = False
    ) -> Iterator[Sentence]:
        ranked = worst_hit_first(hits)
        for taken in [each for each in ranked if each[0].ship.name not in self._lost][:most]:
            target, what = taken[0].ship.name, counted_hits(taken)
            did, doing = harm(taken, {h.effect for h in self._earlier if h.ship.name == target})
            who = listed(firers(taken))
            if among and taken is ranked[0] and not self._lost:
                ways = [
                    f"{target} came off worst: {what} {did}",
                    f"the hardest hit was {target}, by {what} that {did}",
                ]
            else:
                ways = [
                    f"{who} put {what} into {target}, {doing}",
                    f"{target} was hit by {who}, taking {what} that {did}",
                    f"{what} from {who} struck {target}, {doing}",
                ]
            yield say(self._voice.vary(f"struck {len(ways)}", *ways), taken)
