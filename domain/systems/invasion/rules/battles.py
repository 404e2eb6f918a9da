"""The three ways to settle a battle: on the players' own table, by dice, or as a landing."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

from decklog.domain import kit
from decklog.domain.battles import Aftermath, Engagement, Setting, UnitRecord
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Total
from decklog.domain.errors import BadInput, Refused
from decklog.domain.kit.apportion import apportion
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import PrintedTable, house
from decklog.domain.system import OrderField, Rule, Telling, Weight
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, InvasionTable, Phase, Proposal, State, Way
from decklog.domain.systems.invasion.rules import forms, meetings, victory
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of
from decklog.domain.systems.invasion.troops import Troops
from decklog.domain.words import find_name, listed

STEADINESS = 3
FORTUNE = Total("invasion.battle", 2, 6).modified({"steadiness": STEADINESS})
_OWN_TABLE = Causes(
    why="No throw in this log decided this: it was entered from the players' own table."
)

OWN_TABLE = Rule(
    "Battles",
    id="invasion.survivors",
    published="Fight on your own table, and then disclose the survivors.",
)
QUICK_BATTLE = Rule(
    "A quick battle",
    id=FORTUNE.rule,
    house=f"Each side multiplies its troops’ worth by {FORTUNE.count}d{FORTUNE.sides} + "
    f"{STEADINESS}. The higher score wins, and the defender on a tie.",
)
QUICK_LOSSES = Rule("Losses in a quick battle", id="invasion.losses")


class Survivors(kit.GameOrder, tag="survivors"):
    """Type in your survivors from a battle on your own table, and say who won."""

    wording = "report survivors"
    troops: str
    winner: str = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(troops=t.in_words(view.army(side)))

    def form(self, view: State, side: str) -> kit.Form:
        words = {"": "The side with more men left"} | {each: f"The {each}" for each in SIDES}
        choices = SIDES if view.fight.winner else ("", *SIDES)
        yield from forms.boxes("Your survivors", view.army(side), self.troops)
        yield OrderField("winner", "Who won", choices, words=words)

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        return forms.filled(view.army(side), values)

    def outlook(self, view: State, side: str) -> Outlook:
        army = view.army(side)
        lost = t.less(army, t.read(self.troops, view.arms))
        return Outlook(f"You lose {t.men(lost):,} of your {t.men_in_words(army)}.")

    def check(self, view: State, side: str) -> Self:
        if not self.troops:
            raise BadInput('Say who survived, or "all", or "none".')
        troops = t.taken_from(view.army(side), self.troops, view.arms, "fought")
        winner, claimed = self.winner and find_name(self.winner, SIDES, "side"), view.fight.winner
        if winner and claimed not in ("", winner) and side not in view.fight.reported:
            raise Refused(
                f"The other side says that the {claimed} won. One of you must report it again."
            )
        return self.but(troops=t.in_words(troops), winner=winner)

    def carry_out(self, side: str, table: InvasionTable) -> None:
        """Ruling: both sides' survivors are typed in."""
        winner = self.winner or table.state.fight.winner
        table.declare(SurvivorsReported(side, t.read(self.troops, table.state.arms), winner))
        if len(reported := table.state.fight.reported) == len(SIDES):
            settle(reported, winner, table)


class SurvivorsReported(kit.GameFact, tag="invasion.survivors-reported"):
    side: str
    troops: Troops
    winner: str = ""

    def apply(self, state: State) -> State:
        reported = state.fight.reported | {self.side: self.troops}
        return state.then(
            battle=state.fight.but(reported=reported, winner=self.winner), proposal=None
        )

    def tell(self, before: State) -> str:
        return f"The {self.side}'s survivors are {t.in_words(self.troops)}."

    def causes(self, it: PastEvent[State]) -> Causes:
        return _OWN_TABLE


class Fight(kit.GameOrder, tag="fight"):
    """Propose to settle the battle by dice, or with the landing rules; or agree to."""

    label = "Fight it out here"
    by: Way | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(by=list(Way))

    def form(self, view: State, side: str) -> kit.Form:
        if view.fight.on_the_beach:
            proposal = view.now.proposal
            yield OrderField("by", "Settle it by", now=proposal.what if proposal else "")

    def check(self, view: State, side: str) -> Self:
        proposal = meetings.put_to(side, view)
        way = self.by or (Way(proposal.what) if proposal else Way.DICE)
        if view.fight.reported:
            raise Refused("Survivors have been typed in for this battle. Type in the other side's.")
        if way is Way.LANDING and not view.fight.on_the_beach:
            raise Refused("The landing rules are only for a landing that is opposed on the beach.")
        return self.but(by=way)

    def carry_out(self, side: str, table: InvasionTable) -> None:
        if not meetings.agreed(Proposal(side, str(self.by)), table):
            return
        if self.by is Way.LANDING:
            table.declare(meetings.StageBegun(Phase.LANDING))
        else:
            fight_by_dice(table)

    def in_words(self) -> str:
        return f"fight {self.by.in_words}" if self.by else "fight"


def is_walled_in(force: Force, state: State) -> bool:
    """Whether it stands in a citadel that is its side's."""
    towns, scenario = state.land.towns(), state.scenario
    return any(
        garrison.citadel
        and towns[garrison.town] == force.position.place
        and force.side == (state.now.holder if garrison.town == scenario.capital else garrison.side)
        for garrison in scenario.garrisons
    )


def power(side: str, state: State) -> int:
    """The worth of a side's troops in this battle, with bonuses, in hundredths of a point."""
    numbers = state.scenario.house
    beach = numbers.beach_bonus if state.fight.on_the_beach and side == DEFENDER else 0

    def per_cent(force: Force) -> int:
        return 100 + beach + (numbers.walls_bonus if is_walled_in(force, state) else 0)

    return sum(state.worth(force) * per_cent(force) for force in state.in_battle(side))


def fight_by_dice(table: InvasionTable) -> None:
    state, numbers = table.state, table.state.scenario.house
    score = {}
    for side in SIDES:
        purpose = f"The {side}'s fortune, which multiplies a power of {power(side, state) // 100:,}"
        score[side] = power(side, state) * table.roll_for(side, FORTUNE, purpose)
    winner = INVADER if score[INVADER] > score[DEFENDER] else DEFENDER
    loser = enemy_of(winner)
    routed = score[winner] >= numbers.rout_odds * score[loser]
    per_cent = {
        winner: numbers.winners_losses * score[loser] // score[winner],
        loser: 100 if routed else numbers.losers_losses,
    }
    armies = {side: state.army(side) for side in SIDES}
    survivors = {s: t.less(armies[s], t.per_cent_of(armies[s], per_cent[s])) for s in SIDES}
    settle(survivors, winner, table)


@kit.printed_with(QUICK_BATTLE)
def _worth(view: State) -> kit.Passages:
    numbers = view.scenario.house
    yield house(
        f"Total each side’s worth. Add {numbers.walls_bonus}% in its own citadel, and "
        f"{numbers.beach_bonus}% defending a beach."
    )
    rows = ((t.title(kind), arm.worth) for kind, arm in view.arms.items())
    yield PrintedTable.of(("Troops", "Worth a man"), rows)


@kit.printed_with(QUICK_LOSSES)
def _losses(view: State) -> kit.Passages:
    numbers = view.scenario.house
    yield house(
        f"The loser loses {numbers.losers_losses}% of his men, or all at {numbers.rout_odds} to 1. "
        f"The winner loses {numbers.winners_losses}%, times the lower score over the higher."
    )


def engagement(state: State) -> Engagement:
    """Describes an opposed landing, for the `landing` rules to fight."""
    forces = tuple(
        UnitRecord(kind, side, kind, number)
        for side in SIDES
        for kind, number in sorted(state.army(side).items())
    )
    beach = state.now.beach
    setting = Setting(
        f"The landing at {beach}", beach, attacker=INVADER, options={"gunpowder": False}
    )
    return Engagement("landing", setting, {side: side for side in SIDES}, forces)


def take_back(aftermath: Aftermath, table: InvasionTable) -> None:
    """House: if the landing fails, the men who are still aboard stay at sea."""
    survivors = {s: {f.type: f.strength for f in aftermath.units if f.side == s} for s in SIDES}
    afloat = t.total({f.type: f.condition.men_afloat} for f in aftermath.units if f.side == INVADER)
    winner = aftermath.winner or DEFENDER
    settle(survivors, winner, table, {} if winner == INVADER else afloat)


def settle(
    survivors: dict[str, Troops], winner: str, table: InvasionTable, at_sea: Troops | None = None
) -> None:
    """Ends the battle, and goes on with the meeting.

    Unless a side with men left is named as the winner, the side with more men left has won.
    """
    state = table.state
    men = {side: t.men(survivors[side]) for side in SIDES}
    if not (winner and men[winner]):
        winner = INVADER if men[INVADER] > men[DEFENDER] else DEFENDER
    lost = {side: t.less(state.army(side), survivors[side]) for side in SIDES}
    ashore = survivors | {INVADER: t.less(survivors[INVADER], at_sea or {})}
    capital = state.capital.place
    for_the_capital = any(state[key].position.place == capital for key in state.fight.forces)
    after = tuple(
        force.but(
            engaged=False,
            route=(),
            wait=0,
            fought=state.now.battles_fought + 1,
            respite=state.now.day + state.scenario.house.respite_days,
        )
        for side in SIDES
        for force in _thinned(state.in_battle(side), ashore[side])
    )
    table.declare(BattleFought(winner, after, lost, at_sea or {}))
    if for_the_capital and men[winner]:
        victory.take_the_capital(winner, table)
    meetings.go_on(table)


def _thinned(forces: list[Force], survivors: Troops) -> Iterator[Force]:
    """The survivors of each type, shared among the forces that had that type."""
    shares = {k: apportion(n, [f.troops.get(k, 0) for f in forces]) for k, n in survivors.items()}
    for i, force in enumerate(forces):
        yield force.but(troops=t.total([{kind: share[i] for kind, share in shares.items()}]))


class BattleFought(kit.GameFact, tag="invasion.battle-fought"):
    winner: str
    forces: tuple[Force, ...]
    lost: dict[str, Troops]
    at_sea: Troops = {}

    def apply(self, state: State) -> State:
        state = state.with_units(*self.forces).with_losses(self.lost)
        at_sea = t.total([state.now.at_sea, self.at_sea])
        return state.then(at_sea=at_sea, battles_fought=state.now.battles_fought + 1, proposal=None)

    def tell(self, before: State) -> Telling:
        costs = (f"the {side} loses {t.men_in_words(self.lost[side])}" for side in SIDES)
        text = f"The {self.winner} wins {before.fight.where}: {listed(costs)}."
        if self.at_sea:
            text += f" The fleet stands off with {t.men_in_words(self.at_sea)}."
        return Telling(text, Weight.NEWS, mark="loss")

    def causes(self, it: PastEvent[State]) -> Causes:
        if dice := it.throws(QUICK_BATTLE.id):
            return Causes.latest_of(*dice)
        return it.from_battle() or _OWN_TABLE


@kit.causes_of(victory.CapitalTaken)
def _a_battle_in_it(it: PastEvent[State]) -> Causes:
    return Causes(it.last(lambda each: each.is_a(BattleFought)))
