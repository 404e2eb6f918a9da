"""One voyage: the sailing, each sighting, the quiet between, and the landfall."""

from collections import Counter
from collections.abc import Iterator

from decklog.domain.story.parts import Chapter, Odds, Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, cut, facts_in, throws_in
from decklog.domain.story.voice import (
    Voice,
    agreeing,
    an,
    merchantmen,
    named,
    number,
    ordinal,
    some,
)
from decklog.domain.systems.convoy import facts, victory
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Type
from decklog.domain.systems.convoy.state import State
from decklog.domain.systems.convoy.story.actions import ActionStory
from decklog.domain.systems.convoy.story.hits import Steps
from decklog.domain.systems.convoy.story.raiders import introduced, recalled
from decklog.domain.systems.convoy.voyage import CONTACT
from decklog.domain.systems.convoy.wording import (
    bearing_in_words,
    lasting_damage,
    plural,
    side_name,
    singular,
    squadron,
    title_of,
)
from decklog.domain.words import capitalised, listed


class VoyageStory:
    def __init__(self, steps: Steps, voice: Voice) -> None:
        self._steps, self._voice = steps, voice
        state = next(step.after for step in steps if step.after.voyage)
        self._scenario, self._track = state.scenario, state.at_sea.track
        self._count = len(state.results) + 1
        several = (self._scenario.voyages or 0) > 1
        self._part = f"The {ordinal(self._count)} voyage: the {self._track} track" * several

    def chapters(self) -> Iterator[Chapter]:
        contacts = {fact.cause for _, fact in facts_in(self._steps, facts.EnemySighted)}

        def begins(step: StoryStep[State]) -> bool:
            contact = isinstance(step.event, facts.Advanced) and step.event.cause in contacts
            return contact or isinstance(step.event, facts.VoyageEnded)

        for steps in cut(self._steps, begins):
            if isinstance(steps[0].event, facts.VoyageEnded):
                yield self._arrival(steps)
            elif any(step.after.action for step in steps):
                yield self._action(steps)
            else:
                yield self._departure(steps)

    def _departure(self, steps: Steps) -> Chapter:
        told = (*self._sailing(steps[0]), *self._quiet_legs(steps))
        under_way = isinstance(steps[0].event, facts.Sailed)
        title = f"Out of {self._scenario.home_port}" if under_way else "At sea"
        pictured = steps[-1].n if self._count == 1 or steps[-1] is self._steps[-1] else 0
        passages = (Passage(steps[0].n, told),)
        return Chapter(title, steps[0].n, passages, self._part, pictured=pictured, tracks=False)

    def _sailing(self, step: StoryStep[State]) -> Iterator[Sentence]:
        state, port = step.after, self._scenario.home_port
        fleet = merchantmen(len(state.merchants()))
        if not isinstance(step.event, facts.Sailed):
            yield say(f"the convoy was on the {self._track} track, with {fleet}", step, main=True)
            return
        tons = sum(ship.tons for ship in state.merchants())
        laden = f" of {tons:,} tons{' in all' * bool(state.merchants()[1:])}" * bool(tons)
        text = self._voice.vary(
            "sailing",
            f"the convoy cleared {port} with {fleet}{laden}, bound for "
            f"{self._scenario.destination} by the {self._track} track",
            f"the next convoy, of {fleet}, took the {self._track} track",
            f"the {ordinal(self._count)} convoy, of {fleet}, sailed by the {self._track} track",
            f"once more {fleet} stood out from {port}, this time by the {self._track} track",
        )
        yield say(text, step, main=True)
        escorts = [s for s in state.fleet(ALLIES) if s.afloat and not s.is_merchant]
        if self._count == 1 and escorts:
            yield say(f"in company {agreeing(escorts, 'was', 'were')} {squadron(escorts)}", step)
        elif not escorts:
            yield say("there was no escort", step)

    def _quiet_legs(self, steps: Steps) -> Iterator[Sentence]:
        clear = [s for s in throws_in(steps, "convoy.contact") if s.throw.result != CONTACT]
        if not clear:
            return
        legs, first = some(len(clear), "leg"), len(clear[0].after.at_sea.route) == 1
        if first:
            opening = f"the first {legs if clear[1:] else 'leg'} of the crossing"
            ways = (f"{opening} passed without a sighting", f"no enemy appeared on {opening}")
        else:
            following = f"the next {legs if clear[1:] else 'leg'}"
            ways = (f"{following} brought no alarm", f"for {following} the sea was empty")
        yield say(self._voice.vary(f"quiet {first}", *ways), clear)

    def _action(self, steps: Steps) -> Chapter:
        fighting = [step for step in steps if step.before.action or step.after.action]
        state = next(step.after for step in steps if step.after.action)
        title = _title(state)
        sighting = tuple(self._sighting(steps, state))
        first, *middle, last = ActionStory(fighting, self._steps, self._voice).passages()
        first = Passage(steps[0].n, sighting + first.sentences)
        last = last.but(sentences=(*last.sentences, *self._quiet_legs(steps)))
        pictured = [step.n for step in fighting if step.after.action][-1]
        return Chapter(title, steps[0].n, (first, *middle, last), self._part, title, pictured)

    def _sighting(self, steps: Steps, state: State) -> Iterator[Sentence]:
        raiders, leg = state.fleet(AXIS), f"on the {ordinal(len(state.at_sea.route))} leg"
        who, where = introduced(raiders), bearing_in_words(state.fight.bearing)
        cited = [step for step, _ in facts_in(steps, facts.EnemySighted)]
        if not cited:
            yield say(f"the convoy was in action with {who}", steps[0], main=True)
            return
        kinds = {ship.type for ship in raiders}
        if kinds == {Type.U_BOAT}:
            ways = (
                f"{leg} the convoy ran into {who}",
                f"{who} lay in wait {leg}",
                f"{leg} it was the turn of {who} to find the convoy",
            )
        elif kinds == {Type.AIRCRAFT}:
            ways = (
                f"{leg} {who} came in from {_quarter(where)}",
                f"the convoy was found from the air {leg}, by {who}",
                f"{leg} the alarm was for aircraft: {recalled(raiders)}",
            )
        else:
            ways = (
                f"{leg} the enemy was sighted {where}: {who}",
                f"{who} came up from {_quarter(where)} {leg}",
                f"{leg} the convoy was intercepted by {who}, from {_quarter(where)}",
            )
        contact = throws_in(steps, "convoy.contact")[:1]
        square = state.at_sea.route[-1]
        odds = Odds.of(f"being found in {square}", contact) if contact else None
        text = self._voice.vary(f"sighting {min(kinds).is_surface_ship or min(kinds)}", *ways)
        yield say(text, contact, cited, main=True, odds=odds)

    def _arrival(self, steps: Steps) -> Chapter:
        step, ended = facts_in(steps, facts.VoyageEnded)[0]
        port, result = self._scenario.destination, ended.result
        told = list(self._landfall(step, result.home, result.sailed))
        for refit, fact in facts_in(steps, facts.Refitted):
            new = [ship for ship in fact.ships if not refit.before.ships[ship.name].afloat]
            work = (
                new
                and f"{some(len(new), 'new ship')} took the {agreeing(new, 'name', 'names')} "
                f"of the lost",
                len(new) < len(fact.ships) and "the damaged were repaired",
            )
            told.append(say(f"before the next sailing, {listed(filter(None, work))}", refit))
        for end, _ in facts_in(steps, facts.CampaignEnded):
            home, sailed = victory.ships_home(end.after)
            winner = side_name(end.after.winner or AXIS)
            share = "more than half" if 2 * home > sailed else "no more than half"
            count = f", {home:,} of {sailed:,} in all," * (self._count > 1)
            text = (
                f"with {share} of the merchantmen home{count or ','} the campaign went to {winner}"
            )
            told.append(say(text, end, main=True))
        title = f"Landfall at {port}" if result.home else "The end of the convoy"
        passages = (Passage(step.n, tuple(told)),)
        return Chapter(title, step.n, passages, self._part, pictured=step.n, tracks=False)

    def _landfall(self, step: StoryStep[State], home: int, sailed: int) -> Iterator[Sentence]:
        port = self._scenario.destination
        if not home:
            text = f"not one merchantman was left to reach {port}"
        elif home == sailed:
            text = f"the convoy made {port} without the loss of a merchantman"
        else:
            text = self._voice.vary(
                "landfall",
                f"of the {merchantmen(sailed)} that had sailed, {number(home)} reached {port}",
                f"{port} received {merchantmen(home)}, out of {number(sailed)}",
                f"the convoy came into {port} {merchantmen(sailed - home)} "
                f"short, with {number(home)}",
            )
        yield say(text, step, main=True)
        if hurt := [s.name for s in step.after.fleet(ALLIES) if s.afloat and lasting_damage(s)]:
            text = self._voice.vary(
                "scars",
                f"{named(hurt, 'ships')} came in damaged",
                f"{named(hurt, 'ships')} bore the marks of the crossing",
            )
            yield say(text, step)


def _title(state: State) -> str:
    raiders, square = state.fleet(AXIS), (state.at_sea.route or ("mid-ocean",))[-1]
    if not raiders:
        return f"Action in {square}"
    kind, classes = raiders[0].type, Counter(ship.type for ship in raiders)
    if kind is Type.AIRCRAFT:
        return f"Air attack in {square}"
    kind = Type.DESTROYER if kind is Type.FRIGATE and Type.DESTROYER in classes else kind
    if classes[kind] == 1 and kind is raiders[0].type:
        name = raiders[0].name
        nameless = capitalised(an(singular(kind)))
        return f"{nameless if name.startswith(title_of(kind)) else name} in {square}"
    return f"{capitalised(plural(kind))} in {square}"


def _quarter(bearing: str) -> str:
    return bearing.removeprefix("on ")
