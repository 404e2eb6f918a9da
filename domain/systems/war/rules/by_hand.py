"""What the players do by hand: ledgers, names, any effect, and the end of the war."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import asdict

from decklog.domain import kit
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.war import scenario as written
from decklog.domain.systems.war import targets
from decklog.domain.systems.war.checks import scenarios, tables
from decklog.domain.systems.war.checks.checker import Checker
from decklog.domain.systems.war.dice import hidden_dice
from decklog.domain.systems.war.model import Realm, State
from decklog.domain.systems.war.names import NameIndex, unused
from decklog.domain.systems.war.order import (
    QuietOrder,
    WarOrder,
    check_new_force,
    key_meant,
    side_meant,
)
from decklog.domain.systems.war.records import News
from decklog.domain.systems.war.rules import decree_forms, effects, menus, victory
from decklog.domain.systems.war.rules.events import Events
from decklog.domain.systems.war.scenario import (
    DRAW,
    OWN,
    Effect,
    Label,
    Pick,
    Thing,
    WarScenario,
)
from decklog.domain.systems.war.world import World
from decklog.domain.words import listed, sentence

Reason = Annotated[str, Meta(min_length=1, max_length=2_000)]

BY_HAND = Rule(
    "By hand",
    id="war.by-hand",
    house="Anything that a rule does can be done by hand, with a reason, and the world can be "
    "added to at any time. With several players that needs the umpire or everyone's consent, "
    "unless the scenario is among friends. Spending needs no one's. The audit lists them all.",
)


class HandOrder(WarOrder):
    umpire_may = True
    reaches_others = True

    def by_hand(self, view: State, side: str) -> kit.ByHand:
        return kit.ByHand(getattr(self, "reason", ""), not view.scenario.among_friends)

    def deed(self, view: State) -> str:
        """What it does, in words for a screen."""
        return self.in_words()

    def outlook(self, view: State, side: str) -> Outlook:
        others = {*view.scenario.sides} - {side, *view.scenario.automaton}
        asks = side != UMPIRE and others and self.by_hand(view, side).needs_consent
        return Outlook(sentence(self.deed(view)) + (" The others must agree." if asks else ""))

    def refuse_any_faults(self, c: Checker) -> None:
        try:
            c.finish()
        except BadField as fault:
            raise BadInput(f'In the "{self.kind}" order, {fault}') from None


def sides_of(view: State, giver: str) -> tuple[str, ...]:
    """Those whose secrets the giver has."""
    return view.scenario.sides if giver == UMPIRE else (giver,)


class Adjust(HandOrder, tag="adjust"):
    """Changes one of your ledgers. To spend, give a number below zero."""

    label = "Change a ledger"
    wording = "change the {ledger} of {side} by {by:+,}"
    reaches_others = False
    ledger: Name
    by: Annotated[int, Meta(ge=-written.MOST_IN_A_LEDGER, le=written.MOST_IN_A_LEDGER)]
    reason: Reason
    side: Label = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        whose = sides_of(view, side)[0]
        yield cls.candidate(ledger=[*view.scenario.ledgers], by=-1, reason="a purchase", side=whose)

    def form(self, view: State, side: str) -> kit.Form:
        if side == UMPIRE:
            yield menus.menu("side", "Side", menus.side_titles(view, view.scenario.sides))
        books = view.realms.get(self.side or side, Realm()).books
        titles = menus.titles(view, view.scenario.ledgers)
        words = {name: f"{title}: {books.ledgers.get(name, 0):,}" for name, title in titles.items()}
        yield menus.menu("ledger", "Ledger", words)
        yield OrderField("by", "Change it by", unit="with a minus to spend")
        yield OrderField("reason", control="text")

    def deed(self, view: State) -> str:
        now = view.realms[self.side].books.ledgers.get(self.ledger, 0)
        whose = f"the {view.scenario.title_of(self.ledger)} of {view.title(self.side)}"
        return f"change {whose} from {now:,} to {now + self.by:,}"

    def check(self, view: State, side: str) -> Self:
        whose, ledger = (
            side_meant(self.side, view, side),
            key_meant(self.ledger, view.scenario.ledgers, "ledger"),
        )
        if whose not in sides_of(view, side):
            raise Refused(
                f'That is not your ledger. To change it, order a "decree" with side={whose}.'
            )
        if not self.by:
            raise Refused("That would change nothing.")
        if (has := view.realms[whose].books.ledgers.get(ledger, 0)) + self.by < 0:
            raise Refused(f"There is only {has:,} in {view.scenario.title_of(ledger)}.")
        return self.but(ledger=ledger, side=whose)

    def by_hand(self, view: State, side: str) -> kit.ByHand:
        return kit.ByHand(self.reason, self.by > 0 and not view.scenario.among_friends)

    def act(self, world: World, side: str) -> None:
        world.credit(self.side, self.ledger, self.by, self.reason)


class Rename(QuietOrder, tag="rename"):
    """Gives a force a new name. A unit keeps its own for life."""

    label = "Rename"
    wording = "rename {force} as {to}"
    force: Name
    to: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        realm = view.realms[side]
        yield cls.candidate(
            force=[*realm.forces], to=unused("Reserve", (*realm.forces, *realm.expected))
        )

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("to", "Its new name")

    def check(self, view: State, side: str) -> Self:
        force = view.own(self.force, side)
        if battle := view.battle_of(force):
            raise Refused(f"{force.name} must first fight battle {battle.n}.")
        check_new_force(self.to, view, side)
        return self.but(force=force.name)

    def act(self, world: World, side: str) -> None:
        force = world.state.own(self.force, side)
        world.remove(force)
        world.put(force.but(name=self.to))
        for other in list(world.state.realms[side].forces.values()):
            if other.aboard == force.name:
                other = world.put(other.but(aboard=self.to))
            if other.task.follows == force.name:
                world.put(other.but(task=other.task.but(follows=self.to)))
        world.whisper(News("renamed", side, force.name, what=self.to))


class Decree(HandOrder, Effect, tag="decree", kw_only=True):
    """Makes any change that a table's row could, by hand: force=Guard strength=-100, for one."""

    label = "Change by hand"
    reason: Reason

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for force in view.forces()[:1]:
            yield cls.candidate(
                side=force.side, force=force.name, strength="-10%", reason="sickness"
            )

    @property
    def effect(self) -> Effect:
        return Effect(**{key: getattr(self, key) for key in Effect.__struct_fields__})

    def in_words(self) -> str:
        return effects.in_words(self.effect, WarScenario())

    def deed(self, view: State) -> str:
        titles = menus.side_titles(view, view.scenario.sides)
        sides = {key: titles.get(getattr(self, key)) for key in ("side", "owner", "wakes")}
        effect = self.effect.but(**{key: title for key, title in sides.items() if title})
        between = tuple(map(view.title, self.between))
        return effects.in_words(effect.but(between=between), view.scenario)

    def outlook(self, view: State, side: str) -> Outlook:
        outlook, due = super().outlook(view, side), view.now.turn + self.in_turns
        if not (self.in_turns and (end := victory.end_before(view, due))):
            return outlook
        late = f"That would be turn {due:,}, but the war ends {end}, so it will never happen."
        return outlook.but(text=f"{outlook.text} {late}")

    def form(self, view: State, side: str) -> kit.Form:
        return *decree_forms.form(self.effect, view), OrderField("reason", control="text")

    def filled(self, view: State, side: str, values: menus.Values) -> menus.Values:
        return decree_forms.filled(self.effect, view, values)

    def check(self, view: State, side: str) -> Self:
        """It is for the giver's side, unless it names a side, place or link, or is on the world."""
        c = scenarios.checker_for(view.scenario)
        effect = tables.effect(c, self.effect)
        self.refuse_any_faults(c)
        is_general = (
            effect.place
            or effect.link
            or effect.on is Thing.WORLD
            or effect.relation
            or effect.wakes
        )
        if side != UMPIRE and (effect.raises or not is_general):
            effect = effect.but(side=effect.side or side)
        if effect.enemy or effect.owner == OWN:
            raise Refused("By hand, name the side that is meant.")
        if effect.pick is Pick.CHOSEN:
            raise Refused("By hand, name what it falls on.")
        if effect.link and not view.atlas.graph.has_edge(*effect.link):
            raise Refused(f"There is no link between {listed(effect.link)}.")
        for kind in Thing.FORCE, Thing.UNIT, Thing.CHARACTER:
            effect = self._with_name_found(effect, kind, view)
        is_vague = targets.kind_of(targets.named_by(effect)) in (Thing.WORLD, Thing.SIDE)
        changed = targets.changed_by(effect)
        if changed not in (None, Thing.SIDE) and is_vague and not (effect.pick or effect.on):
            raise Refused(f"Say which {changed} is meant, or add on={changed} for every one.")
        return self.but(**asdict(effect))

    @staticmethod
    def _with_name_found(effect: Effect, kind: Thing, view: State) -> Effect:
        if not (typed := getattr(effect, kind.value)):
            return effect
        if effect.side and effect.side not in view.realms:
            raise Refused(f"Only {view.title(effect.side)} or the umpire can name its {kind}s.")
        realms = {s: realm for s, realm in view.realms.items() if effect.side in ("", s)}
        owners: dict[str, list[str]] = {}
        for side, realm in realms.items():
            units = (unit.name for unit in realm.units())
            for name in {Thing.FORCE: realm.forces, Thing.UNIT: units}.get(kind, realm.characters):
                owners.setdefault(name, []).append(side)
        name = NameIndex(owners, kind.value).find(typed)
        if owners[name][1:]:
            raise Refused(f"More than one side has {name}. Add side={listed(owners[name], 'or')}.")
        return effect.but(side=owners[name][0], **{kind.value: name})

    def act(self, world: World, side: str) -> None:
        news = News("by hand", self.side, words=self.reason)
        world.whisper(news) if self.side else world.announce(news)
        with hidden_dice(world, 1) as dice:
            Events(world, dice).all((self.effect,), targets.WORLD, self.reason)


class End(HandOrder, tag="end"):
    """Ends the war by agreement, with a winner or with none."""

    label = "End the war"
    wording = "end the war"
    secret = False
    reason: Reason
    winner: Label = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(reason="peace is made", winner=list(view.sides))

    def in_words(self) -> str:
        return f"end the war, with {self.winner or 'no one'} as the winner"

    def deed(self, view: State) -> str:
        return f"end the war, with {view.title(self.winner) or 'no one'} as the winner"

    def form(self, view: State, side: str) -> kit.Form:
        yield menus.menu("winner", "Winner", {"": "No one"} | menus.side_titles(view, view.sides))
        yield OrderField("reason", control="text")

    def warning(self, view: State, side: str) -> str:
        return "End the war, and open every side’s secrets?"

    def check(self, view: State, side: str) -> Self:
        winner = NameIndex((*view.scenario.sides, DRAW), "side").find(self.winner or DRAW)
        return self.but(winner="" if winner == DRAW else winner)

    def act(self, world: World, side: str) -> None:
        victory.end(world, self.winner, f"by agreement ({self.reason})")
