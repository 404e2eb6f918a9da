"""One action as a story. It is told a few moves at a time, by what befell each ship."""

from collections import Counter
from collections.abc import Iterator, Sequence

from decklog.domain.story.parts import Loss, Passage, Sentence, say
from decklog.domain.story.steps import Step, facts_in, throws_in
from decklog.domain.story.voice import Voice, a_or_some, agreeing, clauses, named, number, some
from decklog.domain.systems.convoy import facts
from decklog.domain.systems.convoy.facts import Departure, Effect, Ending
from decklog.domain.systems.convoy.gunnery import Fall, ranging_on
from decklog.domain.systems.convoy.narration import lasting_damage
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Type, Weapon
from decklog.domain.systems.convoy.state import Attack, Phase, State
from decklog.domain.systems.convoy.story_of_damage import Hit, end_of, harm, hits_in
from decklog.domain.words import listed

Steps = Sequence[Step[State]]

_MOVES_TO_A_PASSAGE = 4
_MOST_SHIPS_HIT = 4
"""In one passage. With more, the lightly hit are told together."""


class ActionStory:
    def __init__(self, steps: Steps, voyage: Steps, voice: Voice) -> None:
        self._steps, self._voice = steps, voice
        self._hits = hits_in(voyage)
        self._opened_fire = False

    def passages(self) -> Iterator[Passage]:
        for stretch in self._stretches():
            told = sorted(self._tell(stretch), key=lambda sentence: sentence.n)
            yield Passage(stretch[0].n, tuple(told))

    def _stretches(self) -> Iterator[Steps]:
        """Each runs to the end of a move in which a ship was lost, or for a few moves of fire."""
        stretch: list[Step[State]] = []
        moves_of_fire: set[int] = set()
        for step in self._steps:
            move = _move_of(step)
            enough = len(moves_of_fire) >= _MOVES_TO_A_PASSAGE or facts_in(stretch, facts.Lost)
            if stretch and enough and move > _move_of(stretch[-1]):
                yield stretch
                stretch, moves_of_fire = [], set()
            stretch.append(step)
            if isinstance(step.event, facts.FireOpened | facts.RunIn):
                moves_of_fire.add(move)
        yield stretch

    def _tell(self, steps: Steps) -> Iterator[Sentence]:
        lost = [(s, fact) for s, fact in facts_in(steps, facts.Lost) if fact.ship not in s.told]
        hits = hits_in(steps)
        ends = [
            end_of(s, fact, self._hits, self._voice) for s, fact in lost if not _reported(s, fact)
        ]
        fatal = {n for told in ends for n in told.entries}
        yield from self._first_shots(steps)
        yield from self._misses(steps, hits)
        yield from self._blows([hit for hit in hits if hit.step.n not in fatal])
        yield from self._recoveries(steps, {fact.ship for _, fact in lost})
        yield from self._reports(steps, [(s, fact) for s, fact in lost if _reported(s, fact)])
        yield from ends
        yield from self._departures(steps)
        for step, ended in facts_in(steps, facts.ActionEnded):
            yield from self._ending(step, ended.why)

    def _first_shots(self, steps: Steps) -> Iterator[Sentence]:
        for step, opened in facts_in(steps, facts.FireOpened)[: not self._opened_fire]:
            self._opened_fire = True
            first = max(opened.attacks, key=lambda attack: attack.yards)
            yards = f"{round(first.yards, -2) or first.yards:,} yards"
            if first.weapon is not Weapon.GUNS:
                text = f"{first.firer} began it with torpedoes, at {yards} from {first.target}"
            else:
                text = self._voice.vary(
                    "first shots",
                    f"{first.firer} opened fire on {first.target} at {yards}",
                    f"the firing began at {yards}, with {first.firer} engaging {first.target}",
                    f"at {yards} {first.firer} trained her guns on {first.target}",
                )
            yield say(text, step)

    def _misses(self, steps: Steps, hits: list[Hit]) -> Iterator[Sentence]:
        """Those who fired in this stretch and hit nothing, a side at a time."""
        scored = {hit.by for hit in hits}
        for side in (AXIS, ALLIES):
            salvoes = [
                (step, attack)
                for step, opened in facts_in(steps, facts.FireOpened)
                for attack in opened.attacks
                if attack.firer not in scored and step.before.ships[attack.firer].side == side
            ]
            if salvoes:
                yield self._wide(steps, salvoes)
        driven_off = {
            (s.before.fight.move, f.ship) for s, f in facts_in(steps, facts.Withdrew) if f.by
        }
        struck = {(hit.move, hit.by) for hit in hits}
        for kind in (Type.U_BOAT, Type.AIRCRAFT):
            failed = struck | driven_off if kind is Type.AIRCRAFT else struck
            runs = [
                (step, run)
                for step, run in facts_in(steps, facts.RunIn)
                if step.before.ships[run.ship].type is kind
                and (step.before.fight.move, run.ship) not in failed
                and step.n < steps[-1].n
            ]
            if runs:
                yield self._fruitless(kind, runs)

    def _wide(self, steps: Steps, salvoes: list[tuple[Step[State], Attack]]) -> Sentence:
        firers = list(dict.fromkeys(attack.firer for _, attack in salvoes))
        purposes = {ranging_on(attack) for _, attack in salvoes}
        throws = [s for s in throws_in(steps, "convoy.ranging") if s.throw.purpose in purposes]
        falls = {fall for step in throws for fall in step.throw.result.split(", ")}
        guns = all(attack.weapon is Weapon.GUNS for _, attack in salvoes)
        who, count = named(firers, "ships"), len(salvoes)
        fired = a_or_some(count, "salvo", "salvoes")
        if guns and len(throws) == count and falls in ({Fall.UNDER}, {Fall.OVER}):
            text = f"{fired} from {who} {'fell short' if falls == {Fall.UNDER} else 'went over'}"
        elif all(attack.weapon is not Weapon.GUNS for _, attack in salvoes):
            text = f"the torpedoes of {who} found no mark"
        else:
            text = self._voice.vary(
                "wide",
                f"{who} fired {fired} without a hit",
                f"{fired} from {who} did no harm",
                f"{who} could not find the range, in {some(count, 'attempt')}"
                if guns
                else f"{who} had no success",
            )
        cited = (step for step, _ in salvoes)
        return say(text, cited, throws)

    def _fruitless(self, kind: Type, runs: list[tuple[Step[State], facts.RunIn]]) -> Sentence:
        who = listed(dict.fromkeys(run.ship for _, run in runs))
        targets = named(list(dict.fromkeys(run.target for _, run in runs)), "ships")
        if kind is Type.AIRCRAFT:
            ways = (
                f"{who} bombed {targets} and missed",
                f"bombs from {who} fell clear of {targets}",
            )
        else:
            shots = a_or_some(len(runs), "torpedo", "torpedoes")
            ways = (
                f"{shots} from {who} missed {targets}",
                f"{who} fired at {targets} without result",
            )
        return say(self._voice.vary(f"fruitless {kind}", *ways), (step for step, _ in runs))

    def _blows(self, hits: list[Hit]) -> Iterator[Sentence]:
        by_target: dict[str, list[Hit]] = {}
        for hit in hits:
            by_target.setdefault(hit.ship.name, []).append(hit)
        worst_first = sorted(by_target, key=lambda name: -len(by_target[name]))
        others = worst_first[_MOST_SHIPS_HIT - 1 :] if worst_first[_MOST_SHIPS_HIT:] else []
        for name, taken in by_target.items():
            if name not in others:
                yield self._struck(name, taken)
        if others:
            cited = (hit.step for name in others for hit in by_target[name])
            yield say(f"{named(others, 'other ships')} were also hit", cited)

    def _struck(self, target: str, hits: list[Hit]) -> Sentence:
        sources = Counter((hit.missile, hit.by) for hit in hits)
        missiles = list(dict.fromkeys(missile for missile, _ in sources))
        firers = named(list(dict.fromkeys(by for _, by in sources)), "ships")
        what = listed(
            a_or_some(sum(hit.missile == m for hit in hits), m, m + ("es" if m[-1] == "o" else "s"))
            for m in missiles
        )
        done, doing = harm(hits)
        ways = [
            f"{firers} put {what} into {target}{', ' * bool(doing)}{doing}",
            f"{target} took {what} from {firers}{', which ' * bool(done)}{done}",
            f"{what} from {firers} struck {target}{', ' * bool(doing)}{doing}",
        ]
        text = self._voice.vary("struck", *ways)
        return say(text, (hit.step for hit in hits), (hit.cards for hit in hits))

    def _recoveries(self, steps: Steps, lost: set[str]) -> Iterator[Sentence]:
        marks = facts_in(steps, facts.ChartMarked)

        def ships(effect: Effect) -> tuple[list[str], list[Step[State]]]:
            found = [(s, f.ship) for s, f in marks if f.effect is effect and f.ship not in lost]
            return list(dict.fromkeys(name for _, name in found)), [s for s, _ in found]

        names, cited = ships(Effect.FIRE_SPREADS)
        if names:
            yield say(f"the flames spread in {named(names, 'ships')}", cited)
        names, cited = ships(Effect.FIRE_PUT_OUT)
        if names:
            fires, who = agreeing(names, "fire", "fires"), named(names, "ships")
            text = self._voice.vary(
                "put out",
                f"{who} got {agreeing(names, 'her', 'their')} {fires} out",
                f"the {fires} in {who} {agreeing(names, 'was', 'were')} mastered",
            )
            yield say(text, cited)
        names, cited = ships(Effect.UNDER_WAY)
        if names:
            who = named(names, "ships")
            text = self._voice.vary(
                "under way",
                f"{who} got under way again, at half power",
                f"{who} restarted {agreeing(names, 'her', 'their')} engines",
            )
            yield say(text, cited)

    def _reports(
        self, steps: Steps, lost: list[tuple[Step[State], facts.Lost]]
    ) -> Iterator[Sentence]:
        """Of an action on the player's own table, only the result is known."""
        for step, begun in facts_in(steps, facts.PhaseBegun):
            if begun.phase is Phase.OWN_TABLE:
                yield say("the action was fought out with models, and its result reported", step)
        latest = {
            fact.ship: step
            for step, fact in facts_in(steps, facts.ChartMarked)
            if fact.effect is Effect.REPORTED and step.before.fight.phase is Phase.OWN_TABLE
        }
        for name, step in latest.items():
            damage = lasting_damage(step.after.ships[name]) or "no lasting damage"
            yield say(f"{name} came out of it with {damage}", step)
        if names := [fact.ship for _, fact in lost]:
            text = f"{listed(names)} {agreeing(names, 'was', 'were')} lost"
            yield say(text, (step for step, _ in lost), losses=map(Loss, names))

    def _departures(self, steps: Steps) -> Iterator[Sentence]:
        groups: dict[tuple[Departure, Type, str], list[tuple[Step[State], facts.Withdrew]]] = {}
        for step, fact in facts_in(steps, facts.Withdrew):
            ship = step.before.ships[fact.ship]
            kind = Type.MERCHANT if ship.type.is_surface_ship else ship.type
            groups.setdefault((fact.why, kind, ship.side), []).append((step, fact))
        for (why, kind, side), gone in groups.items():
            names, cited = [fact.ship for _, fact in gone], [step for step, _ in gone]
            who = named(names, "ships" if kind is Type.MERCHANT else "of the attackers")
            if why is Departure.DRIVEN_OFF:
                yield say(self._driven_off(kind, [fact for _, fact in gone]), cited, main=True)
            elif why is Departure.LEFT_TABLE:
                yield say(f"{who} {'hauled off' if side == AXIS else 'got clear'}", cited)
            elif kind is Type.U_BOAT:
                spent = f"{agreeing(names, 'her', 'their')} attacks made"
                ways = f"{who} dropped astern, {spent}", f"{who} attacked no more"
                yield say(self._voice.vary("spent", *ways), cited)
        for step, disabled in facts_in(steps, facts.Disabled):
            yield say(f"{disabled.ship} was left without a weapon to fight with", step, main=True)

    def _driven_off(self, kind: Type, gone: list[facts.Withdrew]) -> str:
        victims: dict[str, list[str]] = {}
        for fact in gone:
            victims.setdefault(fact.by, []).append(fact.ship)
        names = [fact.ship for fact in gone]
        if "" in victims:
            return f"{listed(names)} {agreeing(names, 'was', 'were')} driven off"
        if kind is Type.AIRCRAFT:
            return clauses(
                [f"the guns of {by} turned away {listed(n)}" for by, n in victims.items()]
            )
        verb = self._voice.vary(
            "hunt", "hunted down {} and drove {} off", "found {} and beat {} off"
        )
        return clauses(
            [
                f"{by} {verb.format(listed(n), agreeing(n, 'her', 'them'))}"
                for by, n in victims.items()
            ]
        )

    def _ending(self, step: Step[State], why: Ending) -> Iterator[Sentence]:
        state = step.before
        remaining = named([ship.name for ship in state.engaged(AXIS)], "raiders") or "the enemy"
        moves = some(state.fight.move, "move")
        text = {
            Ending.ENEMY_BROKE_OFF: f"after {moves} {remaining} broke off",
            Ending.CONVOY_BROKE_OFF: f"after {moves} the convoy drew away from {remaining}",
            Ending.CONVOY_GONE: f"no ship of the convoy was left within reach of {remaining}",
            Ending.TIME: f"after {moves} the convoy shook off {remaining}",
        }.get(why)
        if text:
            yield say(text, step)
        lost = [(s, fact) for s, fact in facts_in(self._steps, facts.Lost)]
        traders = [(s, fact) for s, fact in lost if s.before.ships[fact.ship].is_merchant]
        left, tons = len(state.merchants()), sum(fact.tons for _, fact in traders)
        if not traders:
            whole = ("not a merchantman had been lost", "the convoy was still at full number")
            sailed = state.at_sea.sailed == left
            ways = (
                whole if sailed else ("it had cost no merchantman", "no merchantman was lost to it")
            )
            yield say(self._voice.vary("unscathed", *ways), step, main=True)
        elif left:
            cost = some(len(traders), "merchantman", "merchantmen")
            cost += f" and {tons:,} tons" * (len(traders) > 1 and tons > 0)
            text = self._voice.vary(
                "toll",
                f"the action had cost {cost}, and {number(left)} steamed on",
                f"the convoy re-formed with {some(left, 'merchantman', 'merchantmen')}",
                f"{cost} poorer, the convoy held on with the remaining {number(left)}",
            )
            yield say(text, (s for s, _ in traders), step, main=True)


def _move_of(step: Step[State]) -> int:
    action = step.after.action or step.before.action
    return action.move if action else 0


def _reported(step: Step[State], lost: facts.Lost) -> bool:
    """Whether a loss is known only from a report, with nothing of how it came about."""
    elsewhere = step.before.fight.phase in (Phase.OWN_TABLE, Phase.ELSEWHERE)
    return elsewhere and not step.before.ships[lost.ship].is_doomed
