"""The fire of a few moves, summed up: the warships' fight, and what came at the merchantmen."""

from collections.abc import Collection, Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import facts_in, throws_in
from decklog.domain.story.voice import Voice, a_or_some, named, number, some
from decklog.domain.systems.convoy.facts import FireOpened, RunIn, Withdrew
from decklog.domain.systems.convoy.gunnery import Fall, ranging_on
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Type, Weapon
from decklog.domain.systems.convoy.story.hits import (
    Hit,
    Steps,
    counted_hits,
    firers,
    harm,
    hits_in,
    worst_hit_first,
)
from decklog.domain.words import listed


class FireStory:
    """The ships in `lost` have sentences of their own, so their hits are only counted."""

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
        """How many attacks were pressed home, and how many told."""
        steps = self._steps
        foiled = {(s.before.fight.move, f.ship) for s, f in facts_in(steps, Withdrew) if f.by}
        runs = [
            (step, run)
            for step, run in facts_in(steps[:-1], RunIn)
            if step.before.ships[run.ship].type is kind
            and (kind is Type.U_BOAT or (step.before.fight.move, run.ship) not in foiled)
        ]
        raiders = list(dict.fromkeys(run.ship for _, run in runs))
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
        yield say(text, (step for step, _ in runs), (hit.step for hit in hits))

    def _warships(self) -> Iterator[Sentence]:
        hits = [hit for hit in self._hits if not hit.ship.is_merchant]
        ours = [hit for hit in hits if hit.ship.side == AXIS]
        theirs = [hit for hit in hits if hit.ship.side == ALLIES]
        if ours and theirs and len(hits) > 2:
            yield say(self._exchange(ours, theirs), (hit.step for hit in hits))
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
        """For a side whose ships fired, and hit nothing at all."""
        salvoes = [
            (step, attack)
            for step, opened in facts_in(self._steps, FireOpened)
            for attack in opened.attacks
            if step.before.ships[attack.firer].side == side
        ]
        ships = list(dict.fromkeys(attack.firer for _, attack in salvoes))
        purposes = {ranging_on(attack) for _, attack in salvoes}
        throws = [
            s for s in throws_in(self._steps, "convoy.ranging") if s.throw.purpose in purposes
        ]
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
        targets = list(dict.fromkeys(hit.ship.name for hit in hits))
        if len(targets) <= 2:
            yield from self._worst_hit(hits, most=2)
            return
        shells = [hit for hit in hits if hit.missile == "shell"]
        if shells:
            chief, what = firers(hits)[0], counted_hits(hits)
            own = sum(hit.by == chief for hit in hits)
            source = "" if 2 * own <= len(hits) else f", {'all' if own == len(hits) else 'most'}"
            source += f" of them from {chief}" * bool(source)
            ships = f"{number(len(targets))} merchantmen"
            text = self._voice.vary(
                "among the merchantmen",
                f"{ships} were hit, by {what}{source}",
                f"{what} landed in the columns{source}, and {ships} were damaged",
                f"the merchantmen suffered {what}{source}",
            )
        else:
            text = f"{listed(targets)} were hit"
        yield say(text, (hit.step for hit in hits))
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
            yield say(self._voice.vary(f"struck {len(ways)}", *ways), (hit.step for hit in taken))
