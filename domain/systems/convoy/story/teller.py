"""The storyteller, with the summary of a whole campaign and its orders of battle."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from decklog.domain.story.parts import Chapter, Combatant, Sentence, say
from decklog.domain.story.steps import StoryStep, cut, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import Voice, a_or_some, merchantmen, number, tally
from decklog.domain.systems.convoy import facts, victory
from decklog.domain.systems.convoy.ships import AXIS, Fate, Fire, Ship, Type
from decklog.domain.systems.convoy.state import State
from decklog.domain.systems.convoy.story.hits import Steps
from decklog.domain.systems.convoy.story.raiders import introduced, recalled
from decklog.domain.systems.convoy.story.voyages import VoyageStory
from decklog.domain.systems.convoy.wording import (
    figure,
    lasting_damage,
    side_name,
    singular,
)
from decklog.domain.words import commas, counted

_FATES = {Fate.SUNK: "sunk", Fate.BLOWN_UP: "blown up", Fate.ABANDONED: "abandoned"}


class ConvoyTeller(Storyteller[State]):
    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        voice = Voice()
        for voyage in cut(steps, lambda step: isinstance(step.event, facts.Sailed)):
            if any(step.after.voyage for step in voyage):
                yield from VoyageStory(voyage, voice).chapters()

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        now, scenario = steps[-1].after, steps[-1].after.scenario
        sailings, sightings = facts_in(steps, facts.Sailed), facts_in(steps, facts.EnemySighted)
        if sailings:
            fleet = merchantmen(sailings[0][1].merchants)
            who = f"{number(len(sailings))} convoys" if sailings[1:] else f"a convoy of {fleet}"
            met = f"and fought {a_or_some(len(sightings), 'action')} on the way"
            quiet = "and never met the enemy" if now.winner else "and had yet to meet the enemy"
            yield say(
                f"{who} sailed from {scenario.home_port} for {scenario.destination}, "
                f"{met if sightings else quiet}",
                (step for step, _ in (*sailings, *sightings)),
            )
        yield from _toll(facts_in(steps, facts.Lost))
        yield from _worst_action(steps)

    def forces(self, view: State) -> Iterator[Combatant]:
        listings = {listing.name: listing for listing in view.scenario.ships}
        for ship in view.ships.values():
            listing = listings.get(ship.name)
            particulars = (
                listing and listing.flag,
                ship.tons and counted(ship.tons, "ton"),
                listing and listing.cargo,
                not ship.is_merchant
                and ship.type.is_surface_ship
                and f"{figure(ship.knots)} knots",
                ship.turrets and counted(ship.turrets, "turret"),
            )
            yield Combatant(
                ship.name,
                ship.side,
                singular(ship.type),
                commas(particulars),
                _standing(ship),
                lost=not ship.afloat,
                vessel=ship.type is not Type.AIRCRAFT,
            )

    def points(self, view: State) -> Mapping[str, int]:
        return victory.points(view)

    def side_name(self, view: State, side: str) -> str:
        return side_name(side)


def _toll(losses: list[tuple[StoryStep[State], facts.Lost]]) -> Iterator[Sentence]:
    def side(loss: tuple[StoryStep[State], facts.Lost]) -> str:
        return loss[0].before.ships[loss[1].ship].side

    for whose, group in groupby(sorted(losses, key=side), side):
        lost = list(group)
        ships = [step.before.ships[fact.ship] for step, fact in lost]
        traders, tons = sum(ship.is_merchant for ship in ships), sum(f.tons for _, f in lost)
        warships = [ship for ship in ships if not ship.is_merchant]
        parts = (
            traders and merchantmen(traders) + f" of {tons:,} tons" * bool(tons),
            warships and (introduced(warships) if len(warships) < 4 else _by_class(warships)),
        )
        text = f"{side_name(whose)} lost {', with '.join(part for part in parts if part)}"
        yield say(text, (step for step, _ in lost))


def _by_class(ships: list[Ship]) -> str:
    return tally(singular(ship.type) for ship in ships)


def _worst_action(steps: Steps) -> Iterator[Sentence]:
    actions = list(cut(steps, lambda step: isinstance(step.event, facts.EnemySighted)))
    tolls = [[step for step, fact in facts_in(a, facts.Lost) if fact.tons] for a in actions]
    *lesser, worst = sorted(tolls, key=len)
    if any(lesser) and len(worst) > len(lesser[-1]) and worst[0].before.voyage:
        state = worst[0].before
        raiders, square = recalled(state.fleet(AXIS)) or "the enemy", state.at_sea.route[-1]
        cost = merchantmen(len(worst))
        yield say(
            f"the worst of it came in {square}, where the action with {raiders} cost {cost}", worst
        )


def _standing(ship: Ship) -> str:
    if not ship.afloat:
        return "shot down" if ship.type is Type.AIRCRAFT else _FATES[ship.fate]
    passing = (
        "on fire" * (ship.damage.fire is not Fire.OUT),
        "sinking" * bool(ship.damage.sinks_after),
    )
    return commas((lasting_damage(ship), *passing))
