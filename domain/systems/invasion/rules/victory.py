"""Who holds the capital, and so who has won."""

from collections.abc import Collection

from decklog.domain import kit
from decklog.domain.printouts import house
from decklog.domain.system import Rule, Score, Telling, Weight
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import InvasionTable, Phase, State, strength
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of

VICTORY = Rule(
    "Victory",
    id="invasion.victory",
    house="The capital goes to the winner of a battle in it, or to a force that enters it with no "
    "enemy near enough for contact.",
)


@kit.printed_with(VICTORY)
def _last_meeting(view: State) -> kit.Passages:
    scenario = view.scenario
    yield house(f"Whoever holds {scenario.capital} after meeting {scenario.house.meetings} wins.")


def see_who_holds_the_capital(table: InvasionTable, entered_by: Collection[str] = ()) -> None:
    """It falls to a side that is in it or has just marched through, if no holder is then near."""
    state = table.state
    capital, holder = state.capital, state.now.holder
    inside = any(force.position.place == capital.place for force in state.of(enemy_of(holder)))
    near = (capital.at.range_to(f.position.at) <= state.contact_range for f in state.of(holder))
    if (inside or enemy_of(holder) in entered_by) and not any(near):
        take_the_capital(enemy_of(holder), table)


def take_the_capital(side: str, table: InvasionTable) -> None:
    if table.state.now.holder != side:
        table.declare(CapitalTaken(side))


class CapitalTaken(kit.GameFact, tag="invasion.capital-taken"):
    wording = "{scenario.capital} falls to the {side}."
    weight = Weight.NEWS
    side: str

    def apply(self, state: State) -> State:
        return state.then(holder=self.side)


def is_decided(state: State) -> bool:
    """Whether the other side has no one left with whom to take the capital."""
    if state.now.holder == DEFENDER:
        return not (state.of(INVADER) or state.now.at_sea)
    return not state.of(DEFENDER)


class Concede(kit.GameOrder, tag="concede"):
    """Give up the campaign."""

    def warning(self, view: State, side: str) -> str:
        return f"Give up the campaign, so that the {enemy_of(side)} wins?"

    def carry_out(self, side: str, table: InvasionTable) -> None:
        table.declare(Ended(enemy_of(side), conceded=True))


class Ended(kit.GameFact, tag="invasion.ended"):
    winner: str
    conceded: bool = False

    def apply(self, state: State) -> State:
        return state.then(stage=Phase.OVER, winner=self.winner, battle=None, proposal=None)

    def tell(self, before: State) -> Telling:
        concession = f"The {enemy_of(self.winner)} concedes. " if self.conceded else ""
        return Telling(concession + score(self.apply(before)).lines[0], Weight.NEWS)


def score(view: State) -> Score:
    now, capital = view.now, view.scenario.capital
    if now.winner:
        how = f"holding {capital}" if now.winner == now.holder else "by concession"
        first = f"The {now.winner} wins, {how}."
    else:
        last = view.scenario.house.meetings
        first = f"The {now.holder} holds {capital}. Whoever holds it after meeting {last} wins."
    losses = {f"{side}'s men lost": t.men(now.lost.get(side, {})) for side in SIDES}
    return Score((first, *(_head_count(side, view) for side in SIDES)), now.winner, losses)


def _head_count(side: str, state: State) -> str:
    forces = state.of(side)
    counts = {
        "in garrison": strength([force for force in forces if force.garrison]),
        "at sea": state.now.at_sea if side == INVADER else {},
        "in the field": strength([force for force in forces if not force.garrison]),
        "lost": state.now.lost.get(side, {}),
    }
    figures = ", ".join(f"{t.men(troops):,} {where}" for where, troops in counts.items() if troops)
    return f"The {side}'s men: {figures or 'none'}."
