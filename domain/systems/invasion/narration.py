"""Invasion facts and orders in words."""

from decklog.domain.boards.land import miles
from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.invasion import facts, orders, victory
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.columns import by_way_of
from decklog.domain.systems.invasion.scenario import SIDES, enemy_of
from decklog.domain.systems.invasion.state import Force, Proof, Proposal, Stage, State, strength
from decklog.domain.systems.invasion.wording import destination
from decklog.domain.words import counted, listed, sentence

_WAYS = {"dice": "by dice", "landing": "with the landing rules"}


def chapter(view: State) -> str:
    now = view.now
    if now.stage in (Stage.CAUSE, Stage.OVER):
        return "The reckoning" if now.winner else "Preparation"
    if now.stage is Stage.BETWEEN:
        return f"After meeting {now.meeting}"
    return f"Meeting {now.meeting}, {now.date}"


def situation(view: State) -> str:
    now = view.now
    text = {
        Stage.CAUSE: "The invader is to declare his cause.",
        Stage.DEPARTURE: "The invader is to embark his garrisons, and name his beach.",
        Stage.BEACH: "Reinforcements are coming. The invader is to name their beach.",
        Stage.ARRIVAL: f"{counted(now.ships_arrived, 'ship')} off {now.beach}: who lands?",
        Stage.INVADERS_ROUTE: "The invader is to disclose his route.",
        Stage.DEFENDERS_ROUTE: "The defender is to call up garrisons, and disclose their routes.",
        Stage.BATTLE: f"There is a battle to fight {now.battle and now.battle.where}.",
        Stage.LANDING: f"The landing at {now.beach} is being fought.",
        Stage.REINFORCEMENT: "The invader may throw for reinforcements.",
        Stage.BETWEEN: f"Between meetings, since {now.date}. The defender's orders are sealed.",
        Stage.OVER: "The campaign is over.",
    }[now.stage]
    if now.stage is Stage.BATTLE and view.fight.reported:
        return f"{text} The {enemy_of(next(iter(view.fight.reported)))}'s survivors are awaited."
    return f"{text} {_proposal(now.proposal)}" if now.proposal else text


def order_in_words(order: Order) -> str:
    match order:
        case orders.March():
            return f"march {order.column} to {order.to}"
        case orders.Halt() | orders.Split() | orders.Merge():
            return f"{order.kind} {order.column}"
        case orders.Embark():
            return f"embark from {order.garrison}"
        case orders.Sail():
            return f"sail for {order.beach}"
        case orders.Meet():
            return f"meet on {order.date}"
        case orders.Fight() if order.by:
            return f"fight {_WAYS[order.by]}"
    return {"declare": "declare the cause", "survivors": "report survivors"}.get(
        order.kind, order.kind
    )


def tell(before: State, fact: Fact) -> Telling:
    if text := _news(before, fact) or _news_of_the_fleet(before, fact):
        return Telling(text, Weight.NEWS, closes=isinstance(fact, facts.Adjourned))
    match fact:
        case facts.GarrisonsDisclosed():
            totals = (
                f"the {side} has {t.men_in_words(strength(own))} in {counted(len(own), 'garrison')}"
                for side in SIDES
                for own in [[force for force in fact.forces if force.side == side]]
            )
            text = "\n".join((f"The maps are exchanged: {listed(totals)}.", *before.land.remarks))
        case facts.PositionTaken():
            text = "\n".join(("The campaign is taken up part-way.", *before.land.remarks))
        case facts.RouteSet():
            text = _route(fact.column, fact.days, before)
        case facts.Divided():
            text = f"{fact.column.name} ({t.in_words(fact.column.troops)}) leaves {fact.rest.name}."
        case facts.Merged():
            text = f"{fact.joined} joins {fact.column.name}: {t.men_in_words(fact.column.troops)}."
        case facts.DayMarched() if rows := [move.proof for move in fact.moves if move.proof]:
            text = "\n".join((f"Day {fact.day}.", *map(_proof, rows)))
        case facts.Straggled():
            toll = t.in_words(fact.lost) if fact.lost else "no men"
            text = f"The forced march costs {fact.force[1]} {toll}."
        case facts.ContactMade(forces=((_, ours), (_, theirs))):
            text = f"{ours} and {theirs} are in contact, and halt."
        case facts.Proposed():
            text = _proposal(fact.proposal)
        case facts.SurvivorsReported():
            text = f"The {fact.side}'s survivors are {t.in_words(fact.troops)}."
        case facts.DayMarched():
            return Telling(f"Day {fact.day} is a day of rest.")
        case facts.MarchingEnded():
            return Telling(f"The marching ends with day {fact.day}.")
        case facts.StageBegun():
            return Telling(situation(before.then(stage=fact.stage, proposal=None)))
    return Telling(text, Weight.RESULT)


def _news_of_the_fleet(before: State, fact: Fact) -> str:
    match fact:
        case facts.Embarked():
            return (
                f"{fact.garrison.name} sends {t.in_words(fact.troops)} to sea, which makes a fleet "
                f"of {counted(fact.fleet, 'ship')}."
            )
        case facts.BeachNamed():
            return f"The fleet steers for {fact.beach}."
        case facts.FleetArrived():
            arrive = counted(fact.ships, "ship arrives", "ships arrive")
            return f"Of a fleet of {fact.fleet}, {arrive}."
        case facts.Landed(column=column) if column.troops:
            return f"{column.name} lands at {before.now.beach}: {t.in_words(column.troops)}."
        case facts.Landed():
            return "No one lands."
        case facts.ReinforcementsSought():
            return "Reinforcements are coming." if fact.coming else "No reinforcements come."
    return ""


def _news(before: State, fact: Fact) -> str:
    match fact:
        case facts.CauseDeclared():
            return sentence(f"The invader declares his cause: {fact.grounds}")
        case facts.BattleJoined(battle=battle):
            sides = (
                f"the {side}'s {listed(f.name for f in own)} ({t.in_words(strength(own))})"
                for side in SIDES
                for own in [before.then(battle=battle).in_battle(side)]
            )
            what = "The landing is opposed" if battle.on_the_beach else "Battle is joined"
            return f"{what} {battle.where}: {' against '.join(sides)}."
        case facts.BattleFought():
            costs = (f"the {side} loses {t.men_in_words(fact.lost[side])}" for side in SIDES)
            afloat = (
                f" The fleet stands off with {t.men_in_words(fact.at_sea)}." if fact.at_sea else ""
            )
            return f"The {fact.winner} wins {before.fight.where}: {listed(costs)}.{afloat}"
        case facts.CapitalTaken():
            return f"{before.scenario.capital} falls to the {fact.side}."
        case facts.Adjourned():
            return "The meeting ends."
        case facts.Met():
            capped = ", by the agreed cap" * (0 < fact.cap == fact.days)
            return (
                f"The players meet on {fact.date}, with {counted(fact.days, 'day')} of marching"
                f"{capped}. The defender's orders are opened."
            )
        case facts.Ended():
            concession = f"The {enemy_of(fact.winner)} concedes. " * fact.conceded
            return concession + victory.score(before.then(winner=fact.winner)).lines[0]
    return ""


def _route(column: Force, days: int, state: State) -> str:
    if not column.route:
        return f"{column.name} stays {state.where(column)}."
    via, to = by_way_of(column, state), destination(column, state)
    length = miles(sum(step.length for step in column.route))
    return (
        f"{column.name} is to march to {to}{' by ' + listed(via) if via else ''}: {length} miles, "
        f"in {counted(days, 'day')}{' of forced marching' * column.forced}."
    )


def _proof(row: Proof) -> str:
    ground = ""
    if row.across:
        ground = f" ({miles(row.across)} across country, so counting as {miles(row.used)})"
        ground = ground if row.used != row.road + row.across else ""
    pace = " on a forced day" if row.forced else " on a slow day" if row.slow else ""
    return (
        f"{row.name} marches {miles(row.road + row.across)} miles{ground} of "
        f"{miles(row.allowance)} allowed{pace}, and ends {row.where}."
    )


def _proposal(proposal: Proposal) -> str:
    if proposal.what in _WAYS:
        return f"The {proposal.side} proposes to fight {_WAYS[proposal.what]}."
    cap = f", with a cap of {counted(proposal.cap, 'day')}" * bool(proposal.cap)
    return f"The {proposal.side} proposes to meet on {proposal.what}{cap}."
