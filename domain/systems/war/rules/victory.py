"""How the war ends."""

from collections import Counter

from decklog.domain import kit
from decklog.domain.printouts import house
from decklog.domain.system import Rule, Score
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.order import WarOrder
from decklog.domain.systems.war.records import News
from decklog.domain.systems.war.scenario import DRAW
from decklog.domain.systems.war.world import World
from decklog.domain.words import counted, listed

VICTORY = Rule(
    "The end",
    id="war.victory",
    house="The war ends when the players agree, or when only one side is left. A side with no "
    "force and no place drops out.",
)


@kit.printed_with(VICTORY)
def _terms(view: State) -> kit.Passages:
    return map(house, terms(view))


def terms(view: State) -> list[str]:
    """The scenario's own ways for the war to end, a sentence each."""
    victory, ledger = view.scenario.victory, view.scenario.title_of(view.scenario.victory.ledger)
    lines = [f"{view.title(s)} wins by holding {listed(own)}." for s, own in victory.hold.items()]
    if victory.places:
        lines.append(f"A side wins by holding {counted(victory.places, 'place')}.")
    if victory.total:
        lines.append(f"A side wins with {victory.total:,} in {ledger}.")
    most = f"most in {ledger}" if ledger else "most places"
    if victory.turns:
        lines.append(f"After turn {victory.turns:,}, the side with {most} wins.")
    if victory.date:
        last = view.calendar.in_words(view.calendar.day_of(victory.date))
        lines.append(f"After the turn that has {last}, the side with {most} wins.")
    return lines


def has_a_last_turn(view: State) -> bool:
    return bool(view.scenario.victory.turns or view.scenario.victory.date)


def places_held(view: State) -> Counter[str]:
    return Counter(view.owners().values())


def points(view: State) -> dict[str, int]:
    """What decides the war at its last turn, for the sides whose figure this seat is sure of."""
    if ledger := view.scenario.victory.ledger:
        shown = {side: own[ledger] for side, own in view.now.ledgers.items() if ledger in own}
        known = shown | {side: r.books.ledgers.get(ledger, 0) for side, r in view.realms.items()}
    else:
        held, knows_all = places_held(view), view.truth or not view.scenario.fog
        known = {side: held[side] for side in (view.scenario.sides if knows_all else view.realms)}
    return {side: known[side] for side in view.scenario.sides if side in known}


def judge(world: World) -> None:
    """At the end of a turn."""
    state, victory, held = world.state, world.state.scenario.victory, places_held(world.state)
    for side in state.sides if state.scenario.sides[1:] else ():
        if not (held[side] or state.realms[side].forces or state.realms[side].expected):
            drop_out(world, side, "beaten")
    state, scores = world.state, points(world.state)
    ledger = state.scenario.title_of(victory.ledger)
    winners: dict[str, str] = {}
    for side in state.sides:
        if (own := victory.hold.get(side)) and all(
            state.owner(p) in state.friends(side) for p in own
        ):
            winners[side] = f"by holding {listed(own)}"
        elif 0 < victory.places <= held[side]:
            winners[side] = f"by holding {counted(held[side], 'place')}"
        elif 0 < victory.total <= scores[side]:
            winners[side] = f"with {scores[side]:,} in {ledger}"
    is_last = 0 < victory.turns <= state.now.turn
    is_last |= bool(victory.date) and state.calendar.day_of(victory.date) < state.next_day
    if is_last and not winners:
        winners = {
            side: f"with {scores[side]:,} in {ledger}"
            if ledger
            else f"with {counted(held[side], 'place')}"
            for side in state.sides
        }
    if winners and not state.outcome:
        best, *rest = sorted(winners, key=lambda side: -scores[side])
        is_tied = rest and scores[rest[0]] == scores[best]
        end(world, "" if is_tied else best, "with the leaders level" if is_tied else winners[best])


def drop_out(world: World, side: str, kind: str) -> None:
    world.then(beaten=(*world.state.now.beaten, side))
    world.announce(News(kind, side))
    left = world.state.sides
    if not left or not (left[1:] or world.state.now.dormant):
        end(world, "".join(left), "as the last side left" if left else "with no side left")
    else:
        world.state.realms[side].forces.clear()


def end(world: World, winner: str, how: str) -> None:
    if not world.state.outcome:
        world.then(outcome=winner or DRAW)
        world.announce(News("victory" if winner else "stalemate", winner, words=how))


def score(view: State) -> Score:
    ledger, figures = view.scenario.title_of(view.scenario.victory.ledger), points(view)
    each = ", ".join(f"{view.title(side)} {n:,}" for side, n in figures.items())
    lines = [f"{ledger.capitalize() or 'Places held'}: {each}."] if figures else []
    if view.outcome:
        lines.insert(
            0, "No side wins." if view.outcome == DRAW else f"{view.title(view.outcome)} wins."
        )
    realms = [(side, view.realms[side]) for side in view.scenario.sides if side in view.realms]
    losses = {f"{side} strength lost": realm.books.strength_lost for side, realm in realms}
    losses |= {f"{side} units lost": len(realm.lost) for side, realm in realms}
    return Score(tuple(lines), view.outcome, losses)


def end_before(view: State, turn: int) -> str:
    """When the war ends, if that is before this turn, such as `after turn 12`."""
    victory, calendar = view.scenario.victory, view.calendar
    if 0 < victory.turns < turn:
        return f"after turn {victory.turns:,}"
    first_day = view.now.day + (turn - view.now.turn) * calendar.turn_days
    if victory.date and (last := calendar.day_of(victory.date)) < first_day:
        return f"on {view.date(last * 24)}"
    return ""


class Concede(WarOrder, tag="concede"):
    """Gives up the war. If others fight on, your forces leave the map."""

    label = "Concede"
    secret = False
    reaches_others = True

    def warning(self, view: State, side: str) -> str:
        return f"Give up the war for {view.title(side)}?"

    def act(self, world: World, side: str) -> None:
        drop_out(world, side, "conceded")
