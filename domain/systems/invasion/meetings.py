"""The order of business at a meeting, and the days between one and the next."""

from decklog.domain.dates import days_between
from decklog.domain.systems.invasion import battles, fleet, marching, orders, victory
from decklog.domain.systems.invasion import facts as f
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of
from decklog.domain.systems.invasion.state import InvasionTable, Proposal, Stage, State


def put_to(side: str, state: State) -> Proposal | None:
    """What the other side is waiting for this one to agree to."""
    proposal = state.now.proposal
    return proposal if proposal and proposal.side != side else None


def land(order: orders.Disembark, table: InvasionTable) -> None:
    column = fleet.land(order, table)
    for enemy in battles.enemies_near(column, table.state) if column.troops else ():
        table.declare(f.ContactMade((column.key, enemy.key)))
    if battle := battles.next_battle(table.state):
        table.declare(f.BattleJoined(battle.but(on_the_beach=True)))
    else:
        victory.see_who_holds_the_capital(table)
        go_on(table)


def ready(side: str, table: InvasionTable) -> None:
    if side == INVADER:
        table.declare(f.StageBegun(Stage.DEFENDERS_ROUTE))
    else:
        marching.march_until_contact(table)
        go_on(table)


def fight(side: str, way: orders.Way, table: InvasionTable) -> None:
    if not _agreed(Proposal(side, way.value), table):
        return
    if way is orders.Way.LANDING:
        table.declare(f.StageBegun(Stage.LANDING))
    else:
        battles.fight_by_dice(table)
        go_on(table)


def report_survivors(side: str, order: orders.Survivors, table: InvasionTable) -> None:
    """Ruling: both sides' survivors are typed in."""
    winner = order.winner or table.state.fight.winner
    table.declare(f.SurvivorsReported(side, t.read(order.troops, table.state.arms), winner))
    if len(reported := table.state.fight.reported) == len(SIDES):
        battles.settle(reported, winner, table)
        go_on(table)


def go_on(table: InvasionTable) -> None:
    """To the next battle, or the marching, or the reinforcements, or the end of the meeting."""
    state = table.state
    if battle := battles.next_battle(state):
        table.declare(f.BattleJoined(battle))
    elif victory.is_decided(state):
        table.declare(f.Ended(state.now.holder))
    elif not state.now.marched:
        table.declare(f.StageBegun(Stage.INVADERS_ROUTE))
    elif not state.now.thrown and (state.now.at_sea or any(g.garrison for g in state.of(INVADER))):
        table.declare(f.StageBegun(Stage.REINFORCEMENT))
    else:
        adjourn(table)


def seek_reinforcements(table: InvasionTable) -> None:
    fleet.seek_reinforcements(table)
    if table.state.now.stage is not Stage.BEACH:
        adjourn(table)


def adjourn(table: InvasionTable) -> None:
    now = table.state.now
    last = now.meeting >= table.state.scenario.house.meetings
    table.declare(f.Ended(now.holder) if last else f.Adjourned())


def meet(side: str, order: orders.Meet, table: InvasionTable) -> None:
    """`invasion.interval`: the real days are the marching days, up to any cap.

    House (`invasion.proof`): the defender's sealed orders are opened, and each day is measured.
    """
    cap = order.cap or 0
    if not _agreed(Proposal(side, order.date, cap), table):
        return
    days = days_between(table.state.now.date, order.date)
    days = min(days, cap or days)
    table.open_lanes(DEFENDER)
    table.declare(f.Met(order.date, cap, days, tuple(table.state.of(DEFENDER))))
    marching.march_for(days, table)
    go_on(table)


def concede(side: str, table: InvasionTable) -> None:
    table.declare(f.Ended(enemy_of(side), conceded=True))


def _agreed(proposal: Proposal, table: InvasionTable) -> bool:
    """Whether the other side has proposed the same. If not, this is now put to it."""
    if table.state.now.proposal == proposal.but(side=enemy_of(proposal.side)):
        return True
    table.declare(f.Proposed(proposal))
    return False
