"""The storyteller, with the summary of an invasion and its orders of battle."""

from collections.abc import Iterator, Mapping

from decklog.domain.story.parts import Chapter, Combatant, Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import men, named, some
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES
from decklog.domain.systems.invasion.state import Force, Key, Stage, State, strength
from decklog.domain.systems.invasion.story.battles import fallen
from decklog.domain.systems.invasion.story.chapters import chronicle
from decklog.domain.systems.invasion.story.orders import merged_unseen
from decklog.domain.systems.invasion.story.reckoning import battles_in_brief, verdict
from decklog.domain.systems.invasion.story.record import Steps
from decklog.domain.systems.invasion.wording import host, roughly


class InvasionTeller(Storyteller[State]):
    measure = "men under arms"

    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        return chronicle(steps)

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        if landings := [(s, f) for s, f in facts_in(steps, facts.Landed) if f.column.troops]:
            beaches = list(dict.fromkeys(step.after.now.beach for step, _ in landings))
            back = sum(t.men(fact.at_sea) for _, fact in facts_in(steps, facts.BattleFought))
            landed = men(sum(t.men(fact.column.troops) for _, fact in landings) - back)
            waves = f", in {some(len(landings), 'landing')}" * bool(landings[1:])
            text = f"the invader brought {landed} to {named(beaches, 'beaches')}{waves}"
            yield say(text, (step for step, _ in landings))
        yield from battles_in_brief(
            facts_in(steps, facts.BattleFought), named_before=bool(landings)
        )
        for step, ended in facts_in(steps, facts.Ended)[-1:]:
            yield say(verdict(step.after, ended), step)

    def forces(self, view: State) -> Iterator[Combatant]:
        homes = {(g.side, g.town): g for g in view.scenario.garrisons}
        for force in view.forces:
            home = homes.get(force.key)
            kind = "column" if not home else "garrison of a citadel" if home.citadel else "garrison"
            troops = t.in_words(force.troops)
            whole = force.garrison and home and home.troops == troops
            standing = "" if whole else _standing(force, view)
            yield Combatant(force.name, force.side, kind, troops, standing, vessel=False)
        for side, town in sorted(homes.keys() - {force.key for force in view.forces}):
            if side == INVADER and view.now.meeting and (side, town) not in fallen(view):
                troops = homes[side, town].troops
                yield Combatant(
                    town, side, "garrison", troops, "sailed with the invasion", vessel=False
                )
        for side, name in fallen(view):
            on_the_beach = side == INVADER and view.now.stage is Stage.LANDING
            end = "broken on the beach" if on_the_beach else "destroyed"
            yield Combatant(name, side, "column", standing=end, lost=True, vessel=False)

    def merged(self, step: StoryStep[State]) -> Mapping[Key, str]:
        match step.event:
            case facts.Merged(column=whole, joined=name):
                return {(whole.side, name): f"joined {host(whole, step.after)}"}
            case facts.Met():
                return {force.key: "taken into another force" for force in merged_unseen(step)}
        return {}

    def points(self, view: State) -> Mapping[str, int]:
        if not view.forces and not view.now.meeting:
            return {}
        afloat = {INVADER: t.men(view.now.at_sea), DEFENDER: 0}
        return {side: t.men(strength(view.of(side))) + afloat[side] for side in SIDES}

    def side_name(self, view: State, side: str) -> str:
        return f"the {side}"


def _standing(force: Force, state: State) -> str:
    return f"{men(t.men(force.troops))}, {roughly(state.where(force))}"
