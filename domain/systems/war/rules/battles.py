"""Choosing how to fight a battle, withdrawing from it, and settling it by dice or on the table."""

from contextlib import AbstractContextManager, nullcontext
from difflib import get_close_matches
from typing import Annotated, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.errors import Refused
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.printouts import PrintedTable, house
from decklog.domain.system import Name, Rule
from decklog.domain.systems.war.dice import Dice, hidden_dice
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.news import at
from decklog.domain.systems.war.order import WarOrder
from decklog.domain.systems.war.records import Battle, Method, News, Result, Survivors
from decklog.domain.systems.war.rolls import Lookup, row_at
from decklog.domain.systems.war.rules import aftermath, contacts, retreat
from decklog.domain.systems.war.scenario import FOR_SHIPS, FOR_TROOPS, BattleRow, Victor
from decklog.domain.systems.war.world import World, less
from decklog.domain.words import find_name, listed, loosely

_MANNERS = {"dice": "by dice", "table": "on the table", "either": "either way"}
_HIDDEN_THROWS = 4

AGREEING = Rule(
    "How a battle is fought",
    id="war.battles",
    house="The two sides agree to fight on their own table, under any rules, by dice, or in "
    "one of Decklog's rule sets, which every side then sees. After a "
    "game on the table, one enters the result and the other confirms it. If they disagree, and one "
    "of them insists by giving the same order again, the dice decide, unless there is an umpire.",
)
BY_DICE = Rule(
    "A battle by dice",
    id="war.results",
    house="The attacker is the side that came later. It throws on this table, adding its best "
    "commander's skill and taking away the defender's.",
)
USUAL_ODDS = (125, 150, 200, 300, 400, 600)
USUAL_RESULTS = (
    BattleRow("2 or less", Victor.DEFENDER, 45, 5, "the attacker is routed"),
    BattleRow("3-4", Victor.DEFENDER, 30, 10, "the attacker is thrown back"),
    BattleRow("5-6", Victor.DEFENDER, 20, 15, "the defender holds"),
    BattleRow("7", Victor.NEITHER, 15, 15, "neither gives way"),
    BattleRow("8-9", Victor.ATTACKER, 15, 20, "the defender gives ground"),
    BattleRow("10-11", Victor.ATTACKER, 10, 30, "the defender is driven off"),
    BattleRow("12+", Victor.ATTACKER, 5, 45, "the defender is routed"),
)


@kit.printed_with(BY_DICE)
def _results_table(view: State) -> kit.Passages:
    rules = view.scenario.battles
    steps = listed(f"{step}%" for step in rules.odds)
    yield house(f"The stronger in fighting value gains 1 for each of these that it has: {steps}.")
    rows = (
        (r.roll, meaning(r), f"{r.attacker_loses}%", f"{r.defender_loses}%") for r in rules.results
    )
    yield PrintedTable.of((rules.dice, "Result", "Attacker loses", "Defender loses"), rows)


def meaning(row: BattleRow) -> str:
    return row.text or ("a draw" if row.winner is Victor.NEITHER else f"the {row.winner} wins")


# Settling


def dice_for(world: World, battle: Battle) -> AbstractContextManager[Dice]:
    """The dice are thrown in the open if every side knows of the battle."""
    if contacts.is_known_to_all(world.state, battle):
        return nullcontext(Dice(world))
    return hidden_dice(world, _HIDDEN_THROWS, always=False)


def fight_by_dice(world: World, battle: Battle, dice: Dice) -> None:
    state, rules, (attacker, defender) = world.state, world.state.scenario.battles, battle.leaders
    table = Lookup(BY_DICE, rules.dice, rules.results, [*map(meaning, rules.results)])
    purpose = f"The attack by {state.title(attacker)} on {state.title(defender)}"
    with world.table.thrown_by(attacker):
        total = table.total(dice, f"{purpose} {at(battle.where.places)}", battle.edge)
    row = row_at(rules.results, total)
    news = News("thrown", where=battle.where.places, total=total, words=meaning(row))
    world.tell_of(battle, news)
    losses = (battle.attackers, row.attacker_loses), (battle.defenders, row.defender_loses)
    survivors = (
        Survivors(force.side, unit.name, less(unit.strength, percent))
        for team, percent in losses
        for force in contacts.forces_in(state, team)
        for unit in force.units
    )
    winner = {Victor.ATTACKER: attacker, Victor.DEFENDER: defender}.get(row.winner, "")
    aftermath.conclude(world, battle, Result(winner, tuple(survivors)), dice)


def _go_ahead(world: World, battle: Battle, how: str, dice: Dice) -> None:
    """In a rule set, the core begins the battle once this order's facts are written."""
    if how == Method.EITHER:
        usual = world.state.scenario.battles.rules
        how = usual if usual and _is_at_sea(world.state, battle) else Method.DICE
    if how == Method.DICE:
        fight_by_dice(world, battle, dice)
        return
    rules = "" if how == Method.TABLE else how
    world.truth.battles[battle.key] = battle.but(on_the_table=True, rules=rules, answers={})
    if not rules:
        world.tell_of(battle, News("on the table", where=battle.where.places))


def _is_at_sea(view: State, battle: Battle) -> bool:
    """Whether every unit that this seat has in it is a ship."""
    own = contacts.forces_in(view, (p for p in battle.parties if p.side in view.realms))
    return all(view.particulars(unit) for force in own for unit in force.units)


def _answer(world: World, battle: Battle, side: str, answer: str, dice: Dice) -> None:
    """Records a leader's answer. Once both have answered, it acts on what they agree."""
    insists, other = battle.answers.get(side) == answer, battle.opponent(side)
    answers = battle.answers | {side: answer}
    if battle.on_the_table and other in world.state.scenario.automaton:
        answers[other] = Method.EITHER
    left = _after_withdrawals(world, battle.but(answers=answers), dice)
    if left and _has_both_answers(left):
        chosen = {*left.answers.values()} - {Method.EITHER}
        if len(chosen) < 2:
            _go_ahead(world, left, min(chosen, default=Method.EITHER), dice)
        elif insists:
            fight_by_dice(world, left, dice)


def _has_both_answers(battle: Battle) -> bool:
    return all(leader in battle.answers for leader in battle.leaders)


def _after_withdrawals(world: World, battle: Battle, dice: Dice | None) -> Battle | None:
    """The battle, unless a side gets away from it. One that is caught must answer again."""
    answers = dict(battle.answers)
    shy = [leader for leader in battle.leaders if answers.get(leader) == Method.WITHDRAW]
    for leader in shy if _has_both_answers(battle) else ():
        if retreat.withdraws(world, battle, leader, None if shy[1:] else dice):
            aftermath.close(world, battle)
            return None
        del answers[leader]
        if leader in world.state.scenario.automaton and not shy[1:]:
            answers[leader] = Method.EITHER
        battle = battle.but(caught=(*battle.caught, leader), answers=answers)
    world.truth.battles[battle.key] = battle
    return battle


def part_the_shy(world: World) -> bool:
    """Two sides that both avoid battle need no order to part. It says whether there were any."""
    both = [Method.WITHDRAW] * 2
    shy = [battle for battle in world.truth.battles.values() if [*battle.answers.values()] == both]
    for battle in shy:
        _after_withdrawals(world, battle, None)
    return bool(shy)


# Orders


class BattleOrder(WarOrder):
    """An order about a battle, by the number that its giver knows it by."""

    reaches_others = True
    battle: Annotated[int, Meta(ge=1, le=10**9)]

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(battle=[battle.n for battle in view.knowledge.battles.values()])

    def by_hand(self, view: State, side: str) -> kit.ByHand | None:
        return kit.ByHand("the umpire's ruling on a battle", False) if side == UMPIRE else None

    def known(self, view: State, side: str) -> Battle:
        """The battle as the giver knows it, which he must be one of the two to decide."""
        due = view.knowledge.battles
        if not (battle := due.get(str(self.battle))):
            others = f"Those that are due are numbered {listed(due)}." if due else "None is due."
            raise Refused(f"You have no battle {self.battle} to fight. {others}")
        if side not in (*battle.leaders, UMPIRE):
            raise Refused(
                f"That battle is for {listed(map(view.title, battle.leaders))} to decide."
            )
        return battle

    def real(self, world: World, side: str) -> Battle:
        battles = world.truth.battles.values()
        return next(
            b for b in battles if self.battle == (b.n if side == UMPIRE else b.numbers.get(side))
        )


def check_may_insist(view: State) -> None:
    if view.scenario.umpire:
        raise Refused(
            "You have said so already. Since you disagree, it is for the umpire to decide."
        )


class Fight(BattleOrder, tag="fight"):
    """Chooses to fight a battle by dice, on your own table, in a rule set, or either way.

    The other side agrees by giving the same order. The `automaton` may play a rule set for you.
    """

    label = "Fight"
    umpire_may = True
    how: Name
    automaton: bool = False

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for battle in view.knowledge.battles.values():
            yield cls.candidate(battle=battle.n, how=ways_to_fight(view, battle))

    def warning(self, view: State, side: str) -> str:
        battle = view.knowledge.battles.get(str(self.battle))
        others = [each for each in view.sides if battle and each not in battle.sides]
        if not (is_a_rule_set(self.how) and others):
            return ""
        return f"{listed(map(view.title, others))} will see this battle too. Fight it on screen?"

    def in_words(self) -> str:
        by_automaton = ", leaving it to the automaton" if self.automaton else ""
        return f"fight battle {self.battle} {manner(self.how)}{by_automaton}"

    def check(self, view: State, side: str) -> Self:
        """Any other word is taken for a rule set, which the core then tries out."""
        battle, usual = self.known(view, side), (*_MANNERS, *FOR_SHIPS, *FOR_TROOPS)
        is_usual = get_close_matches(loosely(self.how), usual, cutoff=0.7)
        how = str(find_name(self.how, usual, "way to fight")) if is_usual else self.how.lower()
        if how == Method.WITHDRAW:
            raise Refused('To withdraw, give the order "withdraw".')
        if battle.on_the_table and how in (Method.TABLE, Method.EITHER):
            raise Refused('That battle is on the table already. Enter its "result".')
        if self.automaton and how in (Method.DICE, Method.TABLE):
            raise Refused("The automaton can take a side only in one of Decklog's rule sets.")
        if battle.answers.get(side) == how and self.automaton == (side in battle.by_automaton):
            other = battle.opponent(side)
            if other not in battle.answers:
                raise Refused(f"You have chosen that already. It waits for {view.title(other)}.")
            check_may_insist(view)
        return self.but(how=how)

    def act(self, world: World, side: str) -> None:
        battle = self.real(world, side)
        givers = battle.leaders if side == UMPIRE else (side,)
        others = tuple(each for each in battle.by_automaton if each not in givers)
        battle = battle.but(by_automaton=others + givers if self.automaton else others)
        if is_a_rule_set(self.how) and not contacts.is_known_to_all(world.state, battle):
            world.tell_of(battle, News("all will see", where=battle.where.places, words=self.how))
        with dice_for(world, battle) as dice:
            if side == UMPIRE:
                _go_ahead(world, battle, self.how, dice)
                return
            words = f"fight {manner(self.how)}"
            world.tell_of(battle, News("answered", side, where=battle.where.places, words=words))
            _answer(world, battle, side, self.how, dice)


def ways_to_fight(view: State, battle: Battle) -> list[str]:
    """Those that suit the forces that this seat has in it, with the scenario's own first."""
    own = contacts.forces_in(view, (p for p in battle.parties if p.side in view.realms))
    has_ships = any(view.particulars(unit) for force in own for unit in force.units)
    rules = FOR_SHIPS if _is_at_sea(view, battle) else () if has_ships else FOR_TROOPS
    usual = [each for each in rules if each == view.scenario.battles.rules]
    return [*dict.fromkeys((*usual, *_MANNERS, *rules))]


def manner(how: str) -> str:
    return _MANNERS.get(how) or f"under the {how} rules"


def is_a_rule_set(how: str) -> bool:
    return how not in _MANNERS


class Withdraw(BattleOrder, tag="withdraw"):
    """Tries to withdraw from a battle. The roll is made once the other side has answered."""

    label = "Withdraw"
    wording = "withdraw from battle {battle}"

    def check(self, view: State, side: str) -> None:
        battle = self.known(view, side)
        if battle.on_the_table or side in battle.caught:
            raise Refused("It is too late to withdraw from that battle.")
        if battle.storm and side == battle.leaders[1]:
            raise Refused("A garrison cannot withdraw from a storm.")
        if battle.answers.get(side) == Method.WITHDRAW:
            raise Refused(
                f"You are trying to already. It waits for {view.title(battle.opponent(side))}."
            )

    def act(self, world: World, side: str) -> None:
        battle = self.real(world, side)
        news = News("answered", side, where=battle.where.places, words="withdraw")
        world.tell_of(battle, news)
        with dice_for(world, battle) as dice:
            _answer(world, battle, side, Method.WITHDRAW, dice)
