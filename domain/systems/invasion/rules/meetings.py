"""The order of business at a meeting, and the days between one meeting and the next."""

from typing import Self

from decklog.domain import kit
from decklog.domain.dates import days_after, days_between, read_date
from decklog.domain.errors import BadInput, Refused
from decklog.domain.map_input import Outlook
from decklog.domain.system import OrderField, Prose, Rule, Telling, Weight
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import (
    Battle,
    Force,
    InvasionTable,
    Phase,
    Proposal,
    State,
    Way,
    strength,
)
from decklog.domain.systems.invasion.rules import marching, victory
from decklog.domain.systems.invasion.scenario import DEFENDER, SIDES, Days, enemy_of
from decklog.domain.words import counted, listed, sentence

USUAL_CAUSE = "The crown is ours by right."
_FORTNIGHT = 14

CAMPAIGN = Rule(
    "The campaign",
    id="invasion.cause",
    published="The invader declares a cause, and both disclose their garrisons. He says which of "
    "his sail, names the beach, throws for the crossing, lands, and shows his route. The defender "
    "then calls up garrisons, and shows his route.",
)
INTERVAL = Rule(
    "Between meetings",
    id="invasion.interval",
    published="Each real day until the next meeting is a day’s march. The defender moves in "
    "secret, and then proves his distances.",
)


class Declare(kit.GameOrder, tag="declare"):
    """Declare the cause of the invasion. The date is that of this first meeting."""

    wording = "declare the cause"
    routine = True
    cause: Prose
    date: str = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(cause=USUAL_CAUSE)

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("cause", "Your grounds for war")
        yield OrderField("date", "Date of this meeting, if not today", control="date")

    def dated(self, view: State, side: str, today: str) -> Self:
        return self.but(date=today) if self.date in ("", "today") else self

    def check(self, view: State, side: str) -> Self:
        if not self.cause:
            raise BadInput("An invasion needs a cause.")
        return self.but(date=read_date(self.date))

    def carry_out(self, side: str, table: InvasionTable) -> None:
        table.declare(CauseDeclared(self.cause, self.date))


class CauseDeclared(kit.GameFact, tag="invasion.cause-declared"):
    grounds: str
    date: str

    def apply(self, state: State) -> State:
        return state.then(stage=Phase.DEPARTURE, cause=self.grounds, date=self.date, meeting=1)

    def tell(self, before: State) -> Telling:
        return Telling(sentence(f"The invader declares his cause: {self.grounds}"), Weight.NEWS)


class Ready(kit.GameOrder, tag="ready"):
    """Finish disclosing your routes."""

    label = "Finish giving routes"
    ends_step = True


def after_invaders_route(side: str, table: InvasionTable) -> None:
    table.declare(StageBegun(Phase.DEFENDERS_ROUTE))


def after_defenders_route(side: str, table: InvasionTable) -> None:
    marching.march_until_contact(table)
    go_on(table)


def go_on(table: InvasionTable) -> None:
    """Goes to the next battle, or the marching, or the reinforcements, or the meeting's end."""
    state = table.state
    if battle := marching.next_battle(state):
        table.declare(BattleJoined(battle))
    elif victory.is_decided(state):
        table.declare(victory.Ended(state.now.holder))
    elif not state.now.marched:
        table.declare(StageBegun(Phase.INVADERS_ROUTE))
    elif not state.now.thrown and (state.now.at_sea or state.at_home()):
        table.declare(StageBegun(Phase.REINFORCEMENT))
    else:
        adjourn(table)


class StageBegun(kit.TurnUpdate, tag="invasion.stage-begun"):
    also_sets = {"proposal": None}
    stage: Phase


class BattleJoined(kit.TurnUpdate, tag="invasion.battle-joined"):
    also_sets = {"stage": Phase.BATTLE, "proposal": None}
    battle: Battle

    def tell(self, before: State) -> Telling:
        def army(side: str) -> str:
            own = self.apply(before).in_battle(side)
            return f"the {side}'s {listed(f.name for f in own)} ({t.in_words(strength(own))})"

        what = "The landing is opposed" if self.battle.on_the_beach else "Battle is joined"
        return Telling(
            f"{what} {self.battle.where}: {' against '.join(map(army, SIDES))}.", Weight.NEWS
        )


class Adjourn(kit.GameOrder, tag="adjourn"):
    """End this meeting."""

    label = "End the meeting"

    def warning(self, view: State, side: str) -> str:
        if view.now.meeting < view.scenario.house.meetings:
            return ""
        return f"This is the last meeting, so the {view.now.holder} will win. End it?"

    def carry_out(self, side: str, table: InvasionTable) -> None:
        adjourn(table)


def adjourn(table: InvasionTable) -> None:
    now = table.state.now
    last = now.meeting >= table.state.scenario.house.meetings
    table.declare(victory.Ended(now.holder) if last else Adjourned())


class Adjourned(kit.GameFact, tag="invasion.adjourned"):
    def apply(self, state: State) -> State:
        return state.then(stage=Phase.BETWEEN, battle=None, told=tuple(state.of(DEFENDER)))

    def tell(self, before: State) -> Telling:
        return Telling("The meeting ends.", Weight.NEWS, closes=True)


def next_date(state: State) -> str:
    """The date to suggest for the next meeting."""
    return days_after(state.now.date, _FORTNIGHT)


class Meet(kit.GameOrder, tag="meet"):
    """Propose to hold the next meeting, today unless you give a date; or agree to."""

    label = "Meet again"
    wording = "meet on {date}"
    date: str = ""
    cap: Days | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        proposal = put_to(side, view)
        yield cls.candidate(date=proposal.what if proposal else next_date(view))

    def form(self, view: State, side: str) -> kit.Form:
        proposal = put_to(side, view)
        cap = (proposal or view.now).cap
        cap = cap if self.cap is None else self.cap
        yield OrderField("date", "Date of the meeting", control="date")
        yield OrderField("cap", "Most marching, or 0 for no cap", unit="days", value=cap)

    def outlook(self, view: State, side: str) -> Outlook:
        days = counted(self.days_of_marching(view), "day")
        return Outlook(f"Once both sides agree, the armies march for {days}.")

    def days_of_marching(self, state: State) -> int:
        days = days_between(state.now.date, self.date)
        return min(days, self.cap or days)

    def dated(self, view: State, side: str, today: str) -> Self:
        """With no date, it agrees to the other side's if there is one."""
        is_today = self.date == "today" or not (self.date or put_to(side, view))
        return self.but(date=today) if is_today else self

    def check(self, view: State, side: str) -> Self:
        proposal, last = put_to(side, view), view.now.date
        date = read_date(self.date or (proposal.what if proposal else ""))
        if (early := days_between(date, last)) > 0:
            raise Refused(f"{date} is {counted(early, 'day')} before the last meeting, on {last}.")
        return self.but(date=date, cap=(proposal or view.now).cap if self.cap is None else self.cap)

    def carry_out(self, side: str, table: InvasionTable) -> None:
        """House: the defender's sealed orders are opened, and each day's march is measured."""
        cap = self.cap or 0
        if agreed(Proposal(side, self.date, cap), table):
            days = self.days_of_marching(table.state)
            table.open_lanes(DEFENDER)
            table.declare(Met(self.date, cap, days, tuple(table.state.of(DEFENDER))))
            marching.march_for(days, table)
            go_on(table)


class Met(kit.GameFact, tag="invasion.met"):
    """`defenders` restates in the open all that the defender ordered under seal."""

    date: str
    cap: int
    days: int
    defenders: tuple[Force, ...]

    def apply(self, state: State) -> State:
        return state.with_side(DEFENDER, self.defenders).then(
            stage=Phase.REINFORCEMENT,
            meeting=state.now.meeting + 1,
            date=self.date,
            cap=self.cap,
            marched=False,
            thrown=False,
            proposal=None,
            proof=(),
            told=(),
        )

    def tell(self, before: State) -> Telling:
        text = f"The players meet on {self.date}, with {counted(self.days, 'day')} of marching"
        if 0 < self.cap == self.days:
            text += ", by the agreed cap"
        return Telling(f"{text}. The defender's orders are opened.", Weight.NEWS)


@kit.printed_with(INTERVAL)
def _cap(view: State) -> kit.Passages:
    if view.now.cap:
        yield f"The agreed cap is {counted(view.now.cap, 'day')}."


def both_sides(view: State) -> tuple[str, ...]:
    """Either side may give an order. One that is waiting for the other's answer comes last."""
    now, waiting = view.now, DEFENDER
    if now.proposal:
        waiting = now.proposal.side
    elif now.stage is Phase.BATTLE:
        waiting = next(iter(view.fight.reported), DEFENDER)
    return enemy_of(waiting), waiting


def put_to(side: str, state: State) -> Proposal | None:
    """What the other side is waiting for this one to agree to."""
    proposal = state.now.proposal
    return proposal if proposal and proposal.side != side else None


def agreed(proposal: Proposal, table: InvasionTable) -> bool:
    """Whether the other side has proposed the same. If not, this is now put to it."""
    if table.state.now.proposal == proposal.but(side=enemy_of(proposal.side)):
        return True
    table.declare(Proposed(proposal))
    return False


class Proposed(kit.TurnUpdate, tag="invasion.proposed"):
    proposal: Proposal

    def tell(self, before: State) -> Telling:
        return Telling(_proposal(self.proposal), Weight.RESULT)


def _proposal(proposal: Proposal) -> str:
    if proposal.what in list(Way):
        return f"The {proposal.side} proposes to fight {Way(proposal.what).in_words}."
    cap = f", with a cap of {counted(proposal.cap, 'day')}" if proposal.cap else ""
    return f"The {proposal.side} proposes to meet on {proposal.what}{cap}."


def chapter(view: State) -> str:
    now = view.now
    if now.stage in (Phase.CAUSE, Phase.OVER):
        return "The reckoning" if now.winner else "Preparation"
    if now.stage is Phase.BETWEEN:
        return f"After meeting {now.meeting}"
    return f"Meeting {now.meeting}, {now.date}"


def situation(view: State) -> str:
    now = view.now
    text = {
        Phase.CAUSE: "The invader is to declare his cause.",
        Phase.DEPARTURE: "The invader is to embark his garrisons, and name his beach.",
        Phase.BEACH: "Reinforcements are coming. The invader is to name their beach.",
        Phase.ARRIVAL: f"{counted(now.ships_arrived, 'ship')} off {now.beach}: who lands?",
        Phase.INVADERS_ROUTE: "The invader is to disclose his route.",
        Phase.DEFENDERS_ROUTE: "The defender is to call up garrisons, and disclose their routes.",
        Phase.BATTLE: f"There is a battle to fight {now.battle and now.battle.where}.",
        Phase.LANDING: f"The landing at {now.beach} is being fought.",
        Phase.REINFORCEMENT: "The invader may throw for reinforcements.",
        Phase.BETWEEN: f"Between meetings, since {now.date}. The defender's orders are sealed.",
        Phase.OVER: "The campaign is over.",
    }[now.stage]
    if now.stage is Phase.BATTLE and view.fight.reported:
        late = enemy_of(next(iter(view.fight.reported)))
        return f"{text} The {late}'s survivors are awaited from the players' own table."
    return f"{text} {_proposal(now.proposal)}" if now.proposal else text
