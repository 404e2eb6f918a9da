"""Entering and confirming the result of a battle that was fought on the players' own table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from decklog.domain import kit
from decklog.domain.battles import Particulars, PerCent, UnitCondition, UnitRecord
from decklog.domain.errors import BadInput, Refused, at_field
from decklog.domain.kit.sea_actions import calibres, particulars_of
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Outlook
from decklog.domain.schema import conform
from decklog.domain.system import Name, OrderField, Prose
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.news import at
from decklog.domain.systems.war.records import Battle, News, Result, Survivors, Unit
from decklog.domain.systems.war.rules import aftermath, menus
from decklog.domain.systems.war.rules.battles import (
    BattleOrder,
    check_may_insist,
    dice_for,
    fight_by_dice,
)
from decklog.domain.systems.war.scenario import DRAW, Strength
from decklog.domain.systems.war.world import World
from decklog.domain.words import identity, listed

_ENTRY = re.compile(
    r"[\s,;]*([^=\n]{1,200}?)\s*[=:]\s*(\d{1,3}(?:,\d{3})+|\d+)\s*%?\s*(?=[,;\n]|$)"
)
_DAMAGE = ("guns", "speeds", "torpedoes")
_LISTS = ("strengths", *_DAMAGE)
_BATTLE = OrderField("battle", control="hidden")
_SHARES = (90, 75, 50, 25, 10, 0)


def units_in(view: State, battle: Battle) -> dict[str, tuple[str, Unit]]:
    """The units that this seat knows to be there, each with its side.

    A name that two sides share is written after the side's.
    """
    known = filter(None, (view.known_as(party.side, party.force) for party in battle.parties))
    units = [(force.side, unit) for force in known for unit in force.units]
    uses = Counter(identity(unit.name) for _, unit in units)
    return {
        f"{side} {unit.name}" if uses[identity(unit.name)] > 1 else unit.name: (side, unit)
        for side, unit in units
    }


def _typed_strengths(given: Any) -> Iterator[tuple[str, object]]:
    if isinstance(given, Mapping):
        yield from ((str(name), strength) for name, strength in given.items())
    elif isinstance(given, str):
        text = given.strip()
        while text.strip(",; \n"):
            if not (entry := _ENTRY.match(text)):
                raise BadInput(
                    f'"{text.strip(",; ")[:40]}" is not a unit and its strength. '
                    'Write them as in strengths="Foot Guards=620, Blue Dragoons=0".'
                )
            yield entry[1].strip('"'), entry[2]
            text = text[entry.end() :]
    elif isinstance(given, list | tuple) and all(isinstance(each, str) for each in given):
        for each in given:
            yield from _typed_strengths(each)
    else:
        raise BadInput("The strengths are each unit's name, with what it has left.")


def _damaged(view: State, unit: Unit, guns: int, speed: int, torpedoes: int) -> UnitCondition:
    """She has no more than that percentage of each left. The one for guns is for every battery."""
    was = unit.condition
    if guns < 100:
        record = UnitRecord(unit.name, "", unit.type, full=unit.full, ship=view.particulars(unit))
        whole = [100] * (len(calibres(particulars_of(record).guns)) - len(was.guns))
        was = was.but(guns=tuple(min(each, guns) for each in (*was.guns, *whole)))
    return was.but(speed=min(was.speed, speed), torpedoes=min(was.torpedoes, torpedoes))


def _parts_of(unit: Unit, ship: Particulars) -> dict[str, tuple[str, int]]:
    """What a ship can lose, by its list: its label, and the percentage that she still has."""
    now = unit.condition
    parts = {"guns": ("Guns", max(now.guns, default=100)), "speeds": ("Speed", now.speed)}
    return parts | ({"torpedoes": ("Torpedoes", now.torpedoes)} if ship.tubes else {})


def _claim(world: World, battle: Battle, side: str, result: Result) -> None:
    """Records a leader's result, and concludes the battle if that settles it."""
    other = battle.opponent(side)
    needs_no_word = side == UMPIRE or other in world.state.scenario.automaton
    with dice_for(world, battle) as dice:
        if needs_no_word or battle.results.get(other) == result:
            aftermath.conclude(world, battle, result, dice)
        elif other in battle.results and battle.results.get(side) == result:
            fight_by_dice(world, battle, dice)
        else:
            world.truth.battles[battle.key] = battle.but(results=battle.results | {side: result})
            world.tell_of(battle, News("claimed", side, where=battle.where.places))


class TableOrder(BattleOrder):
    def known(self, view: State, side: str) -> Battle:
        battle = super().known(view, side)
        if not battle.on_the_table and side != UMPIRE:
            raise Refused(
                f"First agree to fight it on the table: fight battle={battle.n} how=table."
            )
        return battle

    def give_account(self, world: World, side: str, account: str) -> Battle:
        battle = self.real(world, side)
        if account:
            news = News("event") if side == UMPIRE else News("account", side)
            world.tell_of(battle, news.but(words=account))
        return battle


class EnterResult(TableOrder, tag="result"):
    """Enters who won on the table, or "draw", and what each unit that suffered has left.

    For ships, `guns`, `speeds` and `torpedoes` are lists like `strengths`, in per cent.
    """

    label = "Enter the result"
    wording = "enter the result of battle {battle}"
    umpire_may = True
    winner: Name
    strengths: Any = ""
    account: Prose = ""
    guns: Any = ""
    speeds: Any = ""
    torpedoes: Any = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for battle in view.knowledge.battles.values():
            now = [f"{name}={unit.strength}" for name, (_, unit) in units_in(view, battle).items()]
            yield cls.candidate(
                battle=battle.n, winner=[*battle.leaders, DRAW], strengths=", ".join(now)
            )

    @classmethod
    def of(cls, view: State, battle: Battle, result: Result) -> Self:
        """The order that would enter this result."""
        lists: dict[str, dict[str, int]] = {key: {} for key in _LISTS}
        for name, (side, unit) in units_in(view, battle).items():
            left, was = result.of(unit, side), unit.condition
            now = left.condition or was
            before = unit.strength, max(was.guns, default=100), was.speed, was.torpedoes
            after = left.strength, max(now.guns, default=100), now.speed, now.torpedoes
            for key, old, new in zip(_LISTS, before, after, strict=True):
                lists[key] |= {name: new} if new < old else {}
        return cls(battle.n, result.winner or DRAW).but(**lists)

    def form(self, view: State, side: str) -> kit.Form:
        battle = self.known(view, side)
        units, wins = units_in(view, battle), menus.side_titles(view, battle.leaders)
        given = {key: self._left(key, units, Strength) for key in _LISTS}
        yield _BATTLE
        yield menus.menu(
            "winner", f"Who won {at(battle.where.places)}", wins | {DRAW: "No one: a draw"}
        )
        for name, (of, unit) in units.items():
            ship, left = view.particulars(unit), given["strengths"].get(name, unit.strength)
            box = OrderField(f"strengths {name}", unit.name, control="number", value=left)
            box = box.but(least=0, most=unit.strength, unit=f"left of {unit.strength:,}")
            box = box.but(required=True)
            if not ship:
                yield box.but(group=view.title(of))
                continue
            group = f"{view.title(of)}: {unit.name}"
            yield box.but(
                label="Flotation", unit=f"of {unit.strength:,}, or 0 if sunk", group=group
            )
            for key, (label, had) in _parts_of(unit, ship).items():
                chosen = given[key].get(name, 100)
                shares = sorted({*_SHARES, chosen}, reverse=True)
                words = {100: "As before"} | {n: f"{n}% left" for n in shares if n < had}
                yield menus.menu(f"{key} {name}", label, words, chosen).but(group=group)
        yield OrderField("account", "Your account of it", group="For the story")

    def filled(self, view: State, side: str, values: menus.Values) -> menus.Values:
        """Each box and menu goes into its list."""
        fields, lists = dict[str, Any](), dict[str, dict[str, Any]]()
        for name, value in values.items():
            key, _, unit = name.partition(" ")
            if unit and key in _LISTS:
                if not str(value).strip():
                    raise BadInput(f"Fill in what {unit} has left, or 0 if it was lost.")
                lists.setdefault(key, {})[unit] = value
            else:
                fields[name] = value
        return fields | lists

    def outlook(self, view: State, side: str) -> Outlook:
        battle = self.known(view, side)
        result, units = self.result(view, battle, self.winner), units_in(view, battle).values()
        losses = Counter(dict.fromkeys(battle.sides, 0))
        for of, unit in units:
            losses[of] += unit.strength - result.left_in(unit, of)
        lost = listed(f"{view.title(of)} {n:,}" for of, n in losses.items())
        verdict = "A draw" if self.winner == DRAW else f"A win for {view.title(self.winner)}"
        return Outlook(f"{verdict}. Strength lost: {lost}.")

    def check(self, view: State, side: str) -> Self:
        battle = self.known(view, side)
        winner = NameIndex((*battle.sides, DRAW), "side in this battle").find(self.winner)
        if winner != DRAW:
            winner = battle.leader_of(winner)
        result, units = self.result(view, battle, winner), units_in(view, battle)
        beaten = {(each.side, each.unit) for each in result.survivors if not each.strength}
        victors = {party.side for party in battle.team(winner)} if winner != DRAW else set()
        standing = [(s, u) for s, u in units.values() if (s, u.name) not in beaten]
        if victors and not any(of in victors for of, _ in standing):
            raise Refused(f"{view.title(winner)} cannot be the winner with no unit left.")
        if battle.results.get(side) == result:
            if battle.opponent(side) not in battle.results:
                raise Refused("You have entered that already. It waits for the other side's word.")
            check_may_insist(view)
        labels = {(of, unit.name): name for name, (of, unit) in units.items()}
        lines = (f"{labels[each.side, each.unit]}={each.strength}" for each in result.survivors)
        damage = {key: self._left(key, units, PerCent) for key in _DAMAGE}
        spelt = {key: "; ".join(f"{n}={left}" for n, left in damage[key].items()) for key in damage}
        return self.but(winner=winner, strengths="; ".join(lines), **spelt)

    def _left(self, key: str, units: Iterable[str], kind: Any) -> dict[str, int]:
        """The figure that one of the lists gives for each unit that it names."""
        index, left = NameIndex(units, "unit in this battle"), dict[str, int]()
        for typed, figure in _typed_strengths(getattr(self, key)):
            if (name := index.find(typed)) in left:
                raise BadInput(f"{name} is given twice.")
            with at_field(name):
                left[name] = conform(figure, kind)
        return left

    def result(self, view: State, battle: Battle, winner: str) -> Result:
        """It lists only the units that have suffered, so that two ways of typing it agree."""
        units, survivors = units_in(view, battle), []
        strengths = self._left("strengths", units, Strength)
        damage = [self._left(key, units, PerCent) for key in _DAMAGE]
        for name, (side, unit) in units.items():
            if (left := strengths.get(name, unit.strength)) > unit.strength:
                had = f"{unit.strength:,}"
                raise Refused(f"{name} went into the battle with {had}, and cannot have more.")
            given = [each.get(name, 100) for each in damage]
            if min(given) < 100 and not view.particulars(unit):
                raise Refused(f"{name} is not a ship, so give only its strength.")
            condition = _damaged(view, unit, *given)
            if (left, condition) != (unit.strength, unit.condition):
                survivors.append(Survivors(side, unit.name, left, condition))
        return Result("" if winner == DRAW else winner, tuple(survivors))

    def act(self, world: World, side: str) -> None:
        battle = self.give_account(world, side, self.account)
        _claim(world, battle, side, self.result(world.state, battle, self.winner))


class Confirm(TableOrder, tag="confirm"):
    """Confirms the result that the other side has entered. You may add your own account."""

    label = "Confirm the result"
    wording = "confirm the result of battle {battle}"
    account: Prose = ""

    def form(self, view: State, side: str) -> kit.Form:
        return _BATTLE, OrderField("account", "Your account of it")

    def check(self, view: State, side: str) -> None:
        battle = self.known(view, side)
        if battle.opponent(side) not in battle.results:
            raise Refused(f"{view.title(battle.opponent(side))} has not yet entered a result.")

    def act(self, world: World, side: str) -> None:
        battle = self.give_account(world, side, self.account)
        _claim(world, battle, side, battle.results[battle.opponent(side)])
