"""The action in words."""

from collections.abc import Iterable
from decimal import Decimal

from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.ca import evolve, gunnery, hits, victory
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.results import COMBINED, NONE
from decklog.domain.systems.ca.scenario import SIDES, Effect, Freak
from decklog.domain.systems.ca.state import Berth, Phase, Ship, State
from decklog.domain.words import listed, turns_around

_TURNS_A_CHAPTER = 3
_EFFECTS = {
    Effect.HALF_GUNS: "gunnery halved",
    Effect.NO_GUNS: "no gunnery",
    Effect.NO_TORPEDOES: "no torpedoes",
    Effect.NO_SIGNALS: "may not split or combine",
    Effect.NO_TURNS: "no turns",
}


def chapter(view: State) -> str:
    turns = turns_around(view.turn.number, _TURNS_A_CHAPTER, view.scenario.turns)
    return f"{view.scenario.title}: {turns}"


def situation(view: State) -> str:
    turn, side = view.turn, view.turn.side.upper()
    if view.outcome:
        return f"The action ended in turn {turn.number}."
    if turn.phase is Phase.PLOT:
        return f"The {side} is to plot its submarine."
    doing = f"the {side} {turn.phase} phase"
    if turn.phase is Phase.PT_BOAT:
        doing = "before the IJN fires, the USN may send its PT boat"
    return f"Turn {turn.number} of {view.scenario.turns}{', night' * view.scenario.night}: {doing}."


def order_in_words(order: Order) -> str:
    match order:
        case o.Fire() | o.Torpedo():
            weapon = " torpedoes" * isinstance(order, o.Torpedo)
            targets = listed(filter(None, (order.target, order.second)))
            return f"{order.ship} to fire{weapon} at {targets}"
        case o.Move() | o.Hold():
            return f"{order.ship} to {order.kind}"
        case o.ChangeSpeed():
            return f"{order.ship} to change speed"
        case o.Steer():
            return f"steer {order.facing}"
    phrases = {"plot": "plot the submarine", "pt-boat": "send the PT boat", "full": "full speed"}
    return phrases.get(order.kind, order.kind)


def effects(freak: Freak) -> str:
    slower = freak.effects.count(Effect.SLOWER)
    others = (_EFFECTS[effect] for effect in dict.fromkeys(freak.effects) if effect in _EFFECTS)
    return listed([*others, *[f"speed falls by {slower}"] * bool(slower)]) or "no effect"


def damage(ship: Ship) -> str:
    return listed(f"{n} {kind}" for n, kind in ((ship.p, "P"), (ship.w, "W")) if n)


def tell(before: State, fact: Fact) -> Telling:
    if text := _news(before, fact):
        return Telling(text, Weight.NEWS)
    if text := _result(before, fact):
        return Telling(text, Weight.RESULT)
    match fact:
        case f.PhaseBegun():
            text = situation(evolve.apply(fact, before))
        case f.Sighted():
            seen = listed(berth.ship for berth in fact.contacts if before[berth.ship].present)
            text = f"The {fact.side.upper()} has {seen or 'nothing'} in sight."
        case f.TubesFired():
            text = f"{fact.ship.name} launches torpedoes."
        case f.SubmarineWaited():
            text = f"The {fact.side.upper()} submarine does not fire in this turn."
        case _:
            text = "The action is taken up part-way."
    return Telling(text)


def _result(before: State, fact: Fact) -> str:
    match fact:
        case f.Formed():
            fleets = ((side, [s.name for s in fact.ships if s.side == side]) for side in SIDES)
            return " ".join(f"{side.upper()}: {listed(names)}." for side, names in fleets)
        case f.Placed():
            return f"At the start: {_places(fact.berths)}."
        case f.PhaseBegun() if fact.turn > before.turn.number:
            return situation(evolve.apply(fact, before))
        case f.Aimed():
            return _aimed(before, fact)
        case f.Attacked():
            return _attacked(before, fact)
        case f.Moved(berth=b) if before.scenario.sea.edge_crossed(b.at):
            return f"{b.ship} steams off the map."
        case f.Moved(berth=b) if b.speed and not b.wake[1:]:
            return f"{b.ship} cannot go on, and stays in {b.at}, facing {b.facing}."
        case f.Moved(berth=b):
            return f"{b.ship} {'moves to' if b.wake[1:] else 'stays in'} {b.at}, facing {b.facing}."
        case f.SpeedChanged(berth=b):
            faster = b.speed > before.berths[b.ship].speed
            return f"{b.ship} {'works up' if faster else 'slows'} to {b.speed}."
        case f.Repaired():
            return f"{fact.ship} repairs a P hit."
        case f.Recovered():
            return f"The freak hits on {listed(fact.ships)} are put right."
        case f.Plotted(plot=plot):
            return f"The {plot.side.upper()} submarine will lie in {plot.at} in turn {plot.turn}."
    return ""


def _news(before: State, fact: Fact) -> str:
    match fact:
        case f.Struck():
            return _struck(before, fact)
        case f.FreakHit(freak=freak):
            return f"A freak hit on {fact.ship}: {freak.name} ({effects(freak)}) for her next turn."
        case f.Sighted():
            return _sighted(before, fact)
        case f.SubmarineFired(plot=plot):
            return f"The {plot.side.upper()} submarine, in {plot.at}, fires at {fact.target}."
        case f.SubmarineWaited(due=True):
            return f"The {fact.side.upper()} submarine finds no target, and her attack is lost."
        case f.PtBoatAttacked():
            return f"A PT boat runs in on {fact.target}, which holds her fire and must turn away."
        case f.Departed():
            return f"{listed(fact.ships)} {'leave' if fact.ships[1:] else 'leaves'} the map."
        case f.Ended():
            return " ".join(victory.score(before.but(outcome=fact.outcome)).lines)
    return ""


def _places(berths: Iterable[Berth]) -> str:
    return listed(f"{berth.ship} in {berth.at}" for berth in berths)


def _aimed(before: State, fact: f.Aimed) -> str:
    aim, after = fact.aim, evolve.apply(fact, before)
    attacks, parts = gunnery.attacks(after.aims, after), []
    for name in aim.targets:
        shares, defence = attacks[name], after.profile(after[name]).counter.defence
        total = sum(shares.values(), Decimal())
        odds = after.results.column(total, defence) or f"below {after.results.least}"
        joint = f"{hits.shown(total)} in all, +{COMBINED} to the die, " * (len(shares) > 1)
        parts.append(f"{hits.shown(shares[aim.ship])} on {name} ({joint}{odds})")
    return f"{aim.ship} will fire {listed(parts)}." if parts else f"{aim.ship} will hold her fire."


def _attacked(before: State, fact: f.Attacked) -> str:
    who = listed(fact.firers) or "the submarine"
    lead = f"{'Torpedoes' if fact.torpedo else 'Gunfire'} from {who} at {fact.target}"
    if not fact.odds:
        return f"{lead}: {fact.strength} is below {before.results.least}, and does nothing."
    return f"{lead}, at {fact.odds}: {'no effect' if fact.result == NONE else fact.result}."


def _struck(before: State, fact: f.Struck) -> str:
    ship, was = fact.ship, before[fact.ship.name]
    shots = [s for s in before.turn.shots if (s.target, s.torpedo) == (ship.name, fact.torpedo)]
    by_submarine = before.turn.phase is Phase.SPEED
    firers = "a submarine" if by_submarine else listed(s.firer for s in shots[-fact.torpedo :])
    cause = f"{'torpedoes' if fact.torpedo else 'gunfire'} from {firers}"
    if ship.sunk:
        return f"{ship.name} is sunk by {cause}."
    plight = ", and is dead in the water" if ship.p > was.p and not fact.limit else ""
    return f"{ship.name} is hit by {cause}. She now has {damage(ship)}{plight}."


def _sighted(before: State, fact: f.Sighted) -> str:
    was = before.in_sight(fact.side)
    now = {berth.ship: berth for berth in fact.contacts if before[berth.ship].present}
    found, lost = [b for n, b in now.items() if n not in was], [n for n in was if n not in now]
    news = [f"spots {_places(found)}"] * bool(found)
    news += [f"loses sight of {listed(lost)}"] * bool(lost)
    return f"The {fact.side.upper()} {'; it '.join(news)}." if news else ""
