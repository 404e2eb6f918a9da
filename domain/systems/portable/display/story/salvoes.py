"""Each salvo with what it did, and the words for that."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from decklog.domain.story.parts import ToldOdds
from decklog.domain.story.sea_fight.account import Account
from decklog.domain.story.sea_fight.record import Attack, Navy, hexes
from decklog.domain.story.steps import StoryStep, cut_at, facts_in, throws_in
from decklog.domain.story.voice import Voice, an, number, some
from decklog.domain.systems.portable.model import TORPEDOES, Ship, State
from decklog.domain.systems.portable.rules import damage, gunnery
from decklog.domain.systems.portable.rules.damage import GunLost, Holed, Slowed
from decklog.domain.systems.portable.rules.gunnery import Fired
from decklog.domain.words import listed, side_title

Steps = Sequence[StoryStep[State]]
Salvo = Attack[State]


def navy(side: str) -> Navy:
    """A side may be called anything, so only what is plainly a people is made a noun."""
    title = side_title(side)
    if re.search(r"(ish|ese|french|dutch|allies)$", side):
        return Navy(side, f"the {title}", title.replace("Allies", "Allied"))
    if re.search(r"(ian|german|american|ottoman|greek)s?$", side):
        return Navy(side, f"the {title.removesuffix('s')}s", title.removesuffix("s"))
    return Navy(side, f"the {title} ships", title)


class SalvoAccount(Account[State]):
    """The part of the account that reads each salvo, and tells what it did."""

    def attacks_in(self, steps: Steps) -> Iterator[Salvo]:
        for stretch in cut_at(steps, Fired):
            step, fired = stretch[0], stretch[0].event
            if isinstance(fired, Fired):
                state, salvo = step.before, fired.shot.salvo
                firer, target = state[salvo.ship], state[fired.shot.target]
                effects = tuple(s for s in stretch if isinstance(s.event, Holed | GunLost | Slowed))
                yield Attack(
                    step,
                    effects,
                    turn=state.turn.number,
                    navy=navy(firer.side),
                    by=(firer.name,),
                    target=target.name,
                    weapon=TORPEDOES if salvo.weapon == TORPEDOES else an(f"{salvo.weapon} salvo"),
                    range=firer.at.range_to(target.at),
                    hits=fired.hits,
                    harm=sum(map(_harm, effects)),
                    sank=any(s.after[target.name].flotation <= 0 for s in effects),
                    odds=min(_luck(stretch, fired), key=lambda odds: odds.chance, default=None),
                )

    def injuries(self, salvoes: Sequence[Salvo]) -> str:
        effects = [step for salvo in salvoes for step in salvo.effects]
        ship, parts = effects[-1].after[salvoes[0].target], []
        if points := sum(holed.points for _, holed in facts_in(effects, Holed)):
            lost = f"lost {some(points, 'point')} of flotation"
            holed = "was badly holed" if 3 * points >= ship.full_flotation else "was holed"
            parts.append(self.voice.vary("holed", lost, holed))
        if struck := {lost.battery for _, lost in facts_in(effects, GunLost)}:
            parts.append(_guns_lost(ship, struck, self.voice))
        if facts_in(effects, Slowed):
            ways = f"was slowed to {hexes(ship.speed)} a turn", "lost speed"
            parts.append(self.voice.vary("slowed", *ways) if ship.speed else "was stopped")
        return listed(parts).replace("holed and was ", "holed and ")


def _harm(step: StoryStep[State]) -> int:
    """A gun or a hex of speed is worth the points that it was given up for."""
    return step.event.points if isinstance(step.event, Holed) else damage.Harm.SIX.points


def _luck(stretch: Steps, fired: Fired) -> Iterator[ToldOdds]:
    if fired.hits > 1:
        for throw in throws_in(stretch[0].throws, gunnery.HITTING.id):
            yield ToldOdds.of("such good shooting", [throw], gunnery.HIT)
    throws = throws_in(stretch, damage.DAMAGE.id)
    for harm, group in groupby(throws, lambda step: step.throw.result):
        if harm == damage.Harm.SIX and len(run := list(group)) > 1:
            yield ToldOdds.of(f"a run of {number(len(run))} sixes for damage", run)


def _guns_lost(ship: Ship, struck: set[str], voice: Voice) -> str:
    """Tells only the worst damage to her guns: a battery silenced, or else the heaviest hit."""
    if not ship.armed:
        return "had her last gun put out of action"
    battery = min((b for b in ship.batteries if b.name in struck), key=lambda b: b.dice > 0)
    if not battery.dice:
        return f"had her {battery.name} battery silenced"
    armament = "main" if battery == ship.batteries[0] else "secondary"
    return voice.vary(
        "guns",
        f"had some of her {battery.name} guns knocked out",
        f"had part of her {armament} armament wrecked",
        f"had her {battery.name} battery damaged",
    )
