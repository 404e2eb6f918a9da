"""What is told by itself: sinkings, ships stopped, freak hits, departures and the small craft."""

from collections.abc import Iterator
from enum import Enum, auto

from decklog.domain.story.parts import Loss, Odds, Sentence, say
from decklog.domain.story.sea_fight.account import Account
from decklog.domain.story.sea_fight.record import Clock, in_turn
from decklog.domain.story.steps import StoryStep, facts_in, throws_in
from decklog.domain.story.voice import a_or_some, agreeing, an, clauses, named, number, ordinal
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca import hits
from decklog.domain.systems.ca.scenario import Effect
from decklog.domain.systems.ca.state import Phase, State
from decklog.domain.systems.ca.story.attacks import Blow, Steps, berths_known, injuries
from decklog.domain.systems.ca.story.wording import kind, navy
from decklog.domain.words import listed

_HOUSE_FREAKS = {
    "fires": "started fires in",
    "signals lost": "cut off the signals of",
    "steering jammed": "jammed the steering of",
    "fire control out": "knocked out the fire control of",
    "boilers hit": "reached the boilers of",
    "magazines flooded": "flooded the magazines of",
}
_EFFECTS = {
    Effect.HALF_GUNS: "halving her gunnery",
    Effect.NO_GUNS: "silencing her guns",
    Effect.NO_TORPEDOES: "barring the use of her tubes",
    Effect.NO_SIGNALS: "leaving her to fight alone",
    Effect.NO_TURNS: "holding her to her course",
    Effect.SLOWER: "taking way off her",
}


class Incident(Enum):
    SINKING = auto()
    STOPPING = auto()
    FREAK = auto()
    DEPARTURE = auto()
    SUBMARINE = auto()
    NO_TARGET = auto()
    PT_BOAT = auto()


def incident_in(step: StoryStep[State]) -> Incident | None:
    match step.event:
        case f.Attacked(firers=()):
            return Incident.SUBMARINE
        case f.Struck(ship=ship) if ship.sunk:
            by_submarine = step.before.turn.phase is Phase.SPEED  # That is told with her attack.
            return None if by_submarine else Incident.SINKING
        case f.Struck(ship=ship) if step.before[ship.name].p < ship.p == hits.MOST_OF_A_KIND:
            return Incident.STOPPING
        case f.FreakHit():
            return Incident.FREAK
        case f.Departed():
            return Incident.DEPARTURE
        case f.SubmarineWaited(due=True):
            return Incident.NO_TARGET
        case f.PtBoatAttacked():
            return Incident.PT_BOAT
    return None


class Incidents:
    """One passage of them. Those of a kind share a sentence, if they come in one player-turn."""

    def __init__(self, account: Account[State], steps: Steps) -> None:
        self._account, self._steps = account, steps
        self._vary, self._clock = account.voice.vary, Clock()

    def sentences(self) -> Iterator[Sentence]:
        groups: dict[tuple[Incident | None, int, str], list[StoryStep[State]]] = {}
        for step in self._steps:
            turn = step.before.turn
            groups.setdefault((incident_in(step), turn.number, turn.side), []).append(step)
        stoppings: list[Blow] = []
        for (incident, *_), steps in groups.items():
            if incident is Incident.SINKING:
                blows = [self._account.cause_of(step) for step in steps]
                yield self._sinkings(blows) if blows[1:] else self._sinking(blows[0])
            elif incident is Incident.STOPPING:
                stoppings += map(self._account.cause_of, steps)
            else:
                yield from map(self._single, steps)
        sunk = {fact.ship.name for _, fact in facts_in(self._steps, f.Struck) if fact.ship.sunk}
        if afloat := [blow for blow in stoppings if blow.target not in sunk]:
            yield self._stopped(afloat)

    def _single(self, step: StoryStep[State]) -> Sentence:
        state, fact = step.before, step.event
        match fact:
            case f.FreakHit():
                return _freak(step, fact)
            case f.PtBoatAttacked():
                text = (
                    f"a PT boat ran in on {fact.target}, which had to hold her fire and sheer off"
                )
                return say(text, step)
            case f.SubmarineWaited():
                boat = f"the {navy(fact.side, state).adjective} submarine"
                return say(f"{boat}, when her moment came, found nothing to fire at", step)
            case f.Departed():
                return self._departure(step, fact)
        blow = next(blow for blow in self._account.attacks if blow.step is step)
        return _submarine(blow, self._clock.when(blow.turn))

    def _sinking(self, blow: Blow) -> Sentence:
        name, state = blow.target, blow.step.before
        was, cause = state[name], self._laming(blow)
        ship = f"the {kind(was, state)} {name}"
        if cause:
            text = self._run_down(ship, blow, cause)
            self._clock.forget()
        else:
            when = self._clock.when(blow.turn)
            ship += ", untouched until then," * (not any(self._harmed(blow)) and not was.p + was.w)
            text = self._vary(
                "sunk",
                f"{when} {ship} was sunk by {blow.source}{blow.at_range}",
                f"{blow.source} sent {ship} to the bottom {when}",
                f"{ship} went down {when} to {blow.source}",
            )
        cited = cause.step if cause else None, blow.step, blow.effects
        return say(text, cited, losses=[Loss(name, blow.by)], odds=blow.odds)

    def _run_down(self, ship: str, blow: Blow, cause: Blow) -> str:
        name, then, now = blow.target, in_turn(cause.turn), f"in the {ordinal(blow.turn)}"
        later = f"{a_or_some(blow.turn - cause.turn, 'turn')} later"
        by, who = blow.navy.ships(cause.by) or "a submarine", blow.navy.ships(blow.by)
        stopped = blow.step.before[name].p == hits.MOST_OF_A_KIND
        if cause.by == blow.by:
            did = "stopped" if stopped else "slowed"
            return self._vary(
                "pursued",
                f"{who} {did} {ship} {then}, and {later} finished her off with {blow.weapon}",
                f"having {did} {name} {then}, {who} sank her {now}{blow.at_range}",
            )
        if stopped:
            return self._vary(
                "finished",
                f"{ship} had lain stopped since {by} hit her {then}, and {later} "
                f"{blow.source} put an end to her",
                f"stopped by {by} {then}, {name} was a sitting target, and {who} sank her {now}",
                f"{name}, dead in the water since the {ordinal(cause.turn)} turn, went down "
                f"{now} to {blow.source}",
            )
        return self._vary(
            "caught",
            f"{ship} had been slowed by {by} {then}, and {later} she was caught and sunk by "
            f"{blow.source}",
            f"lamed {then} by {by}, {name} lasted until the {ordinal(blow.turn)}, when "
            f"{blow.source} sank her{blow.at_range}",
        )

    def _sinkings(self, blows: list[Blow]) -> Sentence:
        state, when = blows[0].step.before, self._clock.when(blows[0].turn)
        losers, count = navy(state[blows[0].target].side, state), number(len(blows))
        victims: dict[str, list[str]] = {}
        for blow in blows:
            source = f"{blow.navy.adjective} {blow.weapon}" if blows[2:] else blow.source
            victims.setdefault(source, []).append(blow.target)
        each = clauses([f"{listed(ships)} to {source}" for source, ships in victims.items()])
        text = self._vary(
            "several sunk",
            f"{when} {losers.name} lost {count} ships: {each}",
            f"{count} {losers.adjective} ships went down {when}: {each}",
        )
        if len(victims) == 1:
            text = f"{when} {source} sank {listed(victims[source])}"
        losses = (Loss(blow.target, blow.by) for blow in blows)
        return say(text, ((blow.step, blow.effects) for blow in blows), losses=losses)

    def _harmed(self, blow: Blow) -> list[Blow]:
        """The earlier attacks that hurt its target."""
        attacks = self._account.attacks
        return [b for b in attacks if b.target == blow.target and b.harm and b.step.n < blow.step.n]

    def _laming(self, blow: Blow) -> Blow | None:
        """The attack of an earlier turn that stopped her, or began the damage that slows her."""
        p = blow.step.before[blow.target].p
        mark = p if p == hits.MOST_OF_A_KIND else 1
        causes = [
            b
            for b in self._harmed(blow)
            if b.step.before[b.target].p < mark <= b.effects[-1].after[b.target].p
        ]
        return causes[-1] if p and causes and causes[-1].turn < blow.turn else None

    def _stopped(self, blows: list[Blow]) -> Sentence:
        ships = list(dict.fromkeys(blow.target for blow in blows))
        who, was = named(ships, "ships"), agreeing(ships, "was", "were")
        by = f" by {blows[0].source}" * (len(blows) == 1)
        ways = f"{who} {was} left dead in the water{by}", f"{who} {was} brought to a stop{by}"
        return say(self._vary("stopped", *ways), ((blow.step, blow.effects) for blow in blows))

    def _departure(self, step: StoryStep[State], fact: f.Departed) -> Sentence:
        when = self._clock.when(step.before.turn.number)
        state, known = step.after, berths_known(step.after)
        side, who = state[fact.ships[0]].side, named(fact.ships, "ships")
        edges = {state.scenario.sea.edge_crossed(known[s].at) for s in fact.ships if s in known}
        way = f" to the {edges.pop()}" if len(edges) == 1 and None not in edges else ""
        text = self._vary(
            "departure",
            f"{when} {who} {'got away' if way else 'left the action'}{way}",
            f"{who} drew off{way} {when}",
        )
        if len(behind := state.fleet(side)) == 1:
            text += f", leaving {behind[0].name} alone"
        return say(text, step, main=True)


def _freak(step: StoryStep[State], fact: f.FreakHit) -> Sentence:
    freak, throws = fact.freak, throws_in(step.throws, hits.FREAK_CHANCE.rule)
    deed = _HOUSE_FREAKS.get(freak.name)
    text = f"{deed} {fact.ship}" if deed else f"struck {fact.ship} ({freak.name})"
    if effects := [_EFFECTS[each] for each in dict.fromkeys(freak.effects) if each in _EFFECTS]:
        text += f", {listed(effects)} for a turn"
    odds = Odds.of("that particular mishap", throws)
    return say(f"a freak hit {text}", throws, step, odds=odds)


def _submarine(blow: Blow, when: str) -> Sentence:
    text = f"{when} {an(blow.navy.adjective)} submarine"
    if blow.sank:
        text += f" torpedoed and sank {blow.target}"
    elif blow.harm:
        text += f" torpedoed {blow.target}, which {injuries([blow])}"
    else:
        text += f" fired at {blow.target}, to no effect"
    losses = [Loss(blow.target)] * blow.sank
    return say(text, blow.step, blow.effects, main=True, losses=losses, odds=blow.odds)
