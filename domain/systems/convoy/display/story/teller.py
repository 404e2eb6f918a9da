"""The storyteller: the summary of a campaign, its orders of battle, and each voyage."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from decklog.domain.log.events import Fact
from decklog.domain.story.parts import Chapter, Combatant, Passage, Sentence, ToldOdds, say
from decklog.domain.story.steps import StoryStep, cut, cut_at, facts_in, grouped, throws_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import (
    Voice,
    a_or_some,
    agreeing,
    an,
    merchantmen,
    named,
    number,
    ordinal,
    some,
    tally,
    were,
)
from decklog.domain.systems.convoy.display.story.actions import ActionStory
from decklog.domain.systems.convoy.display.story.hits import Steps, introduced, recalled, shipping
from decklog.domain.systems.convoy.model import Fire, Ship, State, side_name
from decklog.domain.systems.convoy.rules import victory
from decklog.domain.systems.convoy.rules.damage import lasting_damage
from decklog.domain.systems.convoy.rules.enemy import EnemySighted, bearing_in_words, squadron
from decklog.domain.systems.convoy.rules.movement import figure
from decklog.domain.systems.convoy.rules.victory import CampaignEnded, Lost
from decklog.domain.systems.convoy.rules.voyage import (
    CONTACT,
    Advanced,
    Refitted,
    Sailed,
    VoyageEnded,
)
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Listing, Type
from decklog.domain.words import capitalised, commas, counted, listed, spoken


class ConvoyTeller(Storyteller[State]):
    def starts_afresh(self, previous: StoryStep[State], fact: Fact) -> bool:
        return isinstance(fact, Sailed)

    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        for voyage in cut_at(steps, Sailed):
            if any(step.after.voyage for step in voyage):
                yield from VoyageStory(voyage).chapters()

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        now, scenario = steps[-1].after, steps[-1].after.scenario
        sailings, sightings = facts_in(steps, Sailed), facts_in(steps, EnemySighted)
        if sailings:
            fleet = merchantmen(sailings[0][1].merchants)
            who = f"{number(len(sailings))} convoys" if sailings[1:] else f"a convoy of {fleet}"
            met = f"and fought {a_or_some(len(sightings), 'action')} on the way"
            quiet = "and never met the enemy" if now.winner else "and had yet to meet the enemy"
            text = f"{who} sailed from {scenario.home_port} for {scenario.destination}"
            yield say(f"{text}, {met if sightings else quiet}", sailings, sightings)
        yield from _toll(facts_in(steps, Lost))
        yield from _worst_action(steps)

    def forces(self, view: State) -> Iterator[Combatant]:
        listings = {listing.name: listing for listing in view.scenario.ships}
        return (_combatant(ship, listings.get(ship.name)) for ship in view.ships.values())

    def points(self, view: State) -> Mapping[str, int]:
        return victory.points(view)

    def side_name(self, view: State, side: str) -> str:
        return side_name(side)


def _toll(losses: list[tuple[StoryStep[State], Lost]]) -> Iterator[Sentence]:
    by_side = grouped(losses, lambda loss: loss[0].before.ships[loss[1].ship].side)
    for side, lost in sorted(by_side.items()):
        ships = [step.before.ships[fact.ship] for step, fact in lost]
        traders, tons = sum(ship.is_merchant for ship in ships), sum(f.tons for _, f in lost)
        warships = [ship for ship in ships if not ship.is_merchant]
        fleet = (
            introduced(warships) if len(warships) < 4 else tally(s.type.singular for s in warships)
        )
        parts = (shipping(traders, tons) if traders else "", fleet)
        yield say(f"{side_name(side)} lost {', with '.join(filter(None, parts))}", lost)


def _worst_action(steps: Steps) -> Iterator[Sentence]:
    tolls = [[s for s, f in facts_in(a, Lost) if f.tons] for a in cut_at(steps, EnemySighted)]
    *lesser, worst = sorted(tolls, key=len)
    if any(lesser) and len(worst) > len(lesser[-1]) and worst[0].before.voyage:
        state = worst[0].before
        raiders, square = recalled(state.units_of(AXIS)) or "the enemy", state.at_sea.route[-1]
        text = f"the worst of it came in {square}, where the action with {raiders} cost"
        yield say(f"{text} {merchantmen(len(worst))}", worst)


@lru_cache(maxsize=256)  # Few ships change from one sentence to the next.
def _combatant(ship: Ship, listing: Listing | None) -> Combatant:
    warship = ship.type.is_surface_ship and not ship.is_merchant
    particulars = (
        listing and listing.flag,
        ship.tons and counted(ship.tons, "ton"),
        listing and listing.cargo,
        warship and f"{figure(ship.knots)} knots",
        ship.turrets and counted(ship.turrets, "turret"),
    )
    return Combatant(
        ship.name,
        ship.side,
        ship.type.singular,
        commas(particulars),
        _standing(ship),
        lost=not ship.afloat,
        vessel=ship.type is not Type.AIRCRAFT,
    )


def _standing(ship: Ship) -> str:
    if not ship.afloat:
        return "shot down" if ship.type is Type.AIRCRAFT else spoken(ship.fate)
    fire = "" if ship.damage.fire is Fire.OUT else "on fire"
    return commas((lasting_damage(ship), fire, "sinking" if ship.damage.sinks_after else ""))


class VoyageStory:
    def __init__(self, steps: Steps) -> None:
        state = next(step.after for step in steps if step.after.voyage)
        self._steps, self._voice = steps, Voice(len(state.results))
        self._scenario, self._track = state.scenario, state.at_sea.track
        self._count = len(state.results) + 1
        part = f"The {ordinal(self._count)} voyage: the {self._track} track"
        self._part = part if (self._scenario.voyages or 0) > 1 else ""

    def chapters(self) -> Iterator[Chapter]:
        contacts = {fact.cause for _, fact in facts_in(self._steps, EnemySighted)}

        def begins(step: StoryStep[State], _: Steps) -> bool:
            contact = isinstance(step.event, Advanced) and step.event.cause in contacts
            return contact or isinstance(step.event, VoyageEnded)

        for steps in cut(self._steps, begins):
            if isinstance(steps[0].event, VoyageEnded):
                yield self._arrival(steps)
            elif any(step.after.action for step in steps):
                yield self._action(steps)
            else:
                yield self._departure(steps)

    def _departure(self, steps: Steps) -> Chapter:
        told = (*self._sailing(steps[0]), *self._quiet_legs(steps))
        under_way = isinstance(steps[0].event, Sailed)
        title = f"Out of {self._scenario.home_port}" if under_way else "At sea"
        pictured = steps[-1].n if self._count == 1 or steps[-1] is self._steps[-1] else 0
        passages = (Passage(steps[0].n, told),)
        return Chapter(title, steps[0].n, passages, self._part, pictured=pictured, tracks=False)

    def _sailing(self, step: StoryStep[State]) -> Iterator[Sentence]:
        state, port = step.after, self._scenario.home_port
        fleet = merchantmen(len(state.merchants()))
        if not isinstance(step.event, Sailed):
            yield say(f"the convoy was on the {self._track} track, with {fleet}", step, main=True)
            return
        tons = sum(ship.tons for ship in state.merchants())
        in_all = " in all" if tons and state.merchants()[1:] else ""
        laden = shipping(len(state.merchants()), tons) + in_all
        text = self._voice.vary(
            "sailing",
            f"the convoy cleared {port} with {laden}, bound for "
            f"{self._scenario.destination} by the {self._track} track",
            f"the next convoy, of {fleet}, took the {self._track} track",
            f"the {ordinal(self._count)} convoy, of {fleet}, sailed by the {self._track} track",
            f"once more {fleet} stood out from {port}, this time by the {self._track} track",
        )
        yield say(text, step, main=True)
        escorts = [s for s in state.units_of(ALLIES) if s.afloat and not s.is_merchant]
        if self._count == 1 and escorts:
            yield say(f"in company {were(escorts)} {squadron(escorts)}", step)
        elif not escorts:
            yield say("there was no escort", step)

    def _quiet_legs(self, steps: Steps) -> Iterator[Sentence]:
        clear = [s for s in throws_in(steps, "convoy.contact") if s.throw.result != CONTACT]
        if not clear:
            return
        legs = some(len(clear), "leg") if clear[1:] else "leg"
        first = len(clear[0].after.at_sea.route) == 1
        if first:
            opening = f"the first {legs} of the crossing"
            ways = (f"{opening} passed without a sighting", f"no enemy appeared on {opening}")
        else:
            ways = (f"the next {legs} brought no alarm", f"for the next {legs} the sea was empty")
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
        raiders, leg = state.units_of(AXIS), f"on the {ordinal(len(state.at_sea.route))} leg"
        who, where = introduced(raiders), bearing_in_words(state.fight.bearing)
        if not (cited := facts_in(steps, EnemySighted)):
            yield say(f"the convoy was in action with {who}", steps[0], main=True)
            return
        kinds, quarter = {ship.type for ship in raiders}, where.removeprefix("on ")
        if kinds == {Type.U_BOAT}:
            ways = (
                f"{leg} the convoy ran into {who}",
                f"{who} lay in wait {leg}",
                f"{leg} it was the turn of {who} to find the convoy",
            )
        elif kinds == {Type.AIRCRAFT}:
            ways = (
                f"{leg} {who} came in from {quarter}",
                f"the convoy was found from the air {leg}, by {who}",
                f"{leg} the alarm was for aircraft: {recalled(raiders)}",
            )
        else:
            ways = (
                f"{leg} the enemy was sighted {where}: {who}",
                f"{who} came up from {quarter} {leg}",
                f"{leg} the convoy was intercepted by {who}, from {quarter}",
            )
        contact = throws_in(steps, "convoy.contact")[:1]
        square = state.at_sea.route[-1]
        odds = ToldOdds.of(f"being found in {square}", contact) if contact else None
        text = self._voice.vary(f"sighting {min(kinds).is_surface_ship or min(kinds)}", *ways)
        yield say(text, contact, cited, main=True, odds=odds)

    def _arrival(self, steps: Steps) -> Chapter:
        step, ended = facts_in(steps, VoyageEnded)[0]
        port, result = self._scenario.destination, ended.result
        told = list(self._landfall(step, result.home, result.sailed))
        for refit, fact in facts_in(steps, Refitted):
            new = [ship for ship in fact.ships if not refit.before.ships[ship.name].afloat]
            renamed = f"{some(len(new), 'new ship')} took the {agreeing(new, 'name', 'names')}"
            repaired = len(new) < len(fact.ships)
            work = new and f"{renamed} of the lost", repaired and "the damaged were repaired"
            told.append(say(f"before the next sailing, {listed(filter(None, work))}", refit))
        for end, _ in facts_in(steps, CampaignEnded):
            home, sailed = victory.ships_home(end.after)
            winner = side_name(end.after.winner or AXIS)
            share = "more than half" if 2 * home > sailed else "no more than half"
            count = f", {home:,} of {sailed:,} in all," if self._count > 1 else ","
            text = f"with {share} of the merchantmen home{count} the campaign went to {winner}"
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
        if hurt := [s.name for s in step.after.units_of(ALLIES) if s.afloat and lasting_damage(s)]:
            fared = self._voice.vary("scars", "came in damaged", "bore the marks of the crossing")
            yield say(f"{named(hurt, 'ships')} {fared}", step)


def _title(state: State) -> str:
    raiders, square = state.units_of(AXIS), (state.at_sea.route or ("mid-ocean",))[-1]
    if not raiders:
        return f"Action in {square}"
    kind, classes = raiders[0].type, Counter(ship.type for ship in raiders)
    if kind is Type.AIRCRAFT:
        return f"Air attack in {square}"
    kind = Type.DESTROYER if kind is Type.FRIGATE and Type.DESTROYER in classes else kind
    if classes[kind] == 1 and kind is raiders[0].type:
        name = raiders[0].name
        nameless = capitalised(an(kind.singular))
        return f"{nameless if name.startswith(kind.heading) else name} in {square}"
    return f"{capitalised(kind.plural)} in {square}"
