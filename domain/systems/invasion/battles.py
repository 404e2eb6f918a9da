"""`invasion.battle`: who is in a battle, and the three ways to settle it."""

from collections.abc import Iterator

from decklog.domain.battles import Aftermath, Engagement, UnitRecord
from decklog.domain.chance.dice import Total
from decklog.domain.kit.apportion import apportion
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion import victory
from decklog.domain.systems.invasion.facts import BattleFought
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of
from decklog.domain.systems.invasion.state import Battle, Force, InvasionTable, State, strength
from decklog.domain.systems.invasion.troops import Troops

STEADINESS = 3
FORTUNE = Total("invasion.battle", 2, 6).modified({"steadiness": STEADINESS})


def next_battle(state: State) -> Battle | None:
    """The first group of halted forces that are linked by contact."""
    engaged = [force for force in state.forces if force.engaged]
    group = engaged[:1]
    for force in group:
        group += [
            other for other in enemies_near(force, state) if other.engaged and other not in group
        ]
    if not group:
        return None
    return Battle(state.where(group[0]), tuple(sorted(force.key for force in group)))


def enemies_near(force: Force, state: State) -> list[Force]:
    return [e for e in state.of(enemy_of(force.side)) if force.range_to(e) <= state.contact_range]


def fighting_worth(troops: Troops, state: State) -> int:
    return sum(state.arms[kind].worth * number for kind, number in troops.items())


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
    """In hundredths of a point."""
    house = state.scenario.house
    beach = house.beach_bonus * (state.fight.on_the_beach and side == DEFENDER)
    return sum(
        fighting_worth(f.troops, state) * (100 + beach + house.walls_bonus * is_walled_in(f, state))
        for f in state.in_battle(side)
    )


def fight_by_dice(table: InvasionTable) -> None:
    """House: each side scores its power times 2d6 + 3, and a tie goes to the defender."""
    state, house = table.state, table.state.scenario.house
    score = {}
    for side in SIDES:
        purpose = f"The {side}'s fortune, which multiplies a power of {power(side, state) // 100:,}"
        score[side] = power(side, state) * table.roll_for(side, FORTUNE, purpose)
    winner = INVADER if score[INVADER] > score[DEFENDER] else DEFENDER
    loser = enemy_of(winner)
    routed = score[winner] >= house.rout_odds * score[loser]
    per_cent = {
        winner: house.winners_losses * score[loser] // score[winner],
        loser: 100 if routed else house.losers_losses,
    }
    survivors = {
        side: {
            k: n - (n * per_cent[side] + 50) // 100
            for k, n in strength(state.in_battle(side)).items()
        }
        for side in SIDES
    }
    settle(survivors, winner, table)


def engagement(state: State) -> Engagement:
    """An opposed landing, for the `landing` rules to fight."""
    forces = tuple(
        UnitRecord(kind, side, kind, number)
        for side in SIDES
        for kind, number in sorted(strength(state.in_battle(side)).items())
    )
    terms = {
        "title": f"The landing at {state.now.beach}",
        "place": state.now.beach,
        "afloat": INVADER,
        "gunpowder": False,
    }
    return Engagement("landing", terms, {side: side for side in SIDES}, forces)


def take_back(aftermath: Aftermath, table: InvasionTable) -> None:
    """House: if the landing fails, the men who are still aboard stay at sea."""
    survivors = {s: {f.type: f.strength for f in aftermath.units if f.side == s} for s in SIDES}
    afloat = t.total({f.type: f.condition.men_afloat} for f in aftermath.units if f.side == INVADER)
    settle(
        survivors,
        aftermath.winner or DEFENDER,
        table,
        {} if aftermath.winner == INVADER else afloat,
    )


def settle(
    survivors: dict[str, Troops], winner: str, table: InvasionTable, at_sea: Troops | None = None
) -> None:
    """Unless someone is named, the side with more men left has won; a side with none has not.

    House: those who have fought then leave each other alone for two days, so the beaten can retire.
    """
    state = table.state
    men = {side: t.men(survivors[side]) for side in SIDES}
    if not (winner and men[winner]):
        winner = INVADER if men[INVADER] > men[DEFENDER] else DEFENDER
    lost = {side: t.less(strength(state.in_battle(side)), survivors[side]) for side in SIDES}
    ashore = survivors | {INVADER: t.less(survivors[INVADER], at_sea or {})}
    capital = state.at(state.scenario.capital).place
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


def _thinned(forces: list[Force], survivors: Troops) -> Iterator[Force]:
    """The survivors of each type, shared among the forces that had that type."""
    shares = {k: apportion(n, [f.troops.get(k, 0) for f in forces]) for k, n in survivors.items()}
    for i, force in enumerate(forces):
        yield force.but(troops=t.total([{kind: share[i] for kind, share in shares.items()}]))
