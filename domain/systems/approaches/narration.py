"""Western Approaches in words."""

from decklog.domain.boards.square_grid import COMPASS
from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.approaches import facts as f
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches import victory
from decklog.domain.systems.approaches.scenario import ALLIES
from decklog.domain.systems.approaches.state import Card, Harm, State, Step, Vessel, square_name
from decklog.domain.words import counted, listed, turns_around


def chapter(view: State) -> str:
    if view.turn.step is Step.SET_UP:
        return f"{view.scenario.title}: the sea cards"
    return f"{view.scenario.title}: {turns_around(view.turn.number, 6, view.scenario.turns)}"


def situation(view: State) -> str:
    turn = view.turn
    if turn.step in (Step.SET_UP, Step.OVER):
        return "The battle is over." if view.outcome else "The attacker is to lay cards and hide."
    side = "the Allies" if turn.side == ALLIES else "the Axis"
    doing = {Step.CONVOY: "the convoy moves", Step.CARDS: "the sea cards move"}.get(
        turn.step, f"{side} to activate a vessel"
    )
    doing = f"{turn.active.vessel} is active" if turn.active else doing
    spotting = max(turn.spotting, 1)
    return f"Turn {turn.number} of {view.scenario.turns}, spotting range {spotting}: {doing}."


def depth(vessel: Vessel) -> str:
    names = ("on the surface", "at periscope depth", "deep")
    return (
        names[vessel.markers]
        if vessel.markers < len(names)
        else f"deep, with {vessel.markers} markers"
    )


def order_in_words(order: Order) -> str:
    if isinstance(order, o.VesselOrder | o.Hide):
        return (
            f"{order.vessel} to {'fire torpedoes' if isinstance(order, o.Torpedo) else order.kind}"
        )
    return {"lay": "lay sea cards", "drift": "move sea cards"}.get(order.kind, order.kind)


def tell(before: State, fact: Fact) -> Telling:
    if text := _news(before, fact):
        return Telling(text, Weight.NEWS)
    if text := _result(before, fact):
        return Telling(text, Weight.RESULT)
    match fact:
        case f.StepBegun():
            text = situation(before.then(step=fact.step, side=fact.side))
        case f.CardsDrifted():
            text = f"Cards move: {_cards(fact.cards)}."
        case f.Activated():
            text = f"{fact.activation.vessel} is active."
        case f.Finished():
            names = (
                fact.vessels if len(fact.vessels) <= 4 else (counted(len(fact.vessels), "vessel"),)
            )
            hidden = [f"{fact.lurked} hidden"] * bool(fact.lurked)
            text = f"Done for this turn: {listed([*names, *hidden])}."
        case f.TorpedoesRan():
            text = f"{counted(len(fact.running), 'torpedo is', 'torpedoes are')} still running."
        case _:
            text = "The battle is taken up part-way."
    return Telling(text)


def _cards(cards: tuple[Card, ...]) -> str:
    return ", ".join(f"{card.letter} on {square_name(card.at)}" for card in cards)


def _result(before: State, fact: Fact) -> str:
    match fact:
        case f.CardsLaid():
            return f"Sea cards are laid: {_cards(fact.cards)}."
        case f.Assigned(hidden=hidden):
            return (
                f"{hidden.vessel} hides under card {hidden.card}{', submerged' * hidden.submerged}."
            )
        case f.TurnBegun():
            return f"Turn {fact.number} begins, with a spotting range of {max(fact.spotting, 1)}."
        case f.Moved(vessels=(v,)):
            way = f"heading {COMPASS[v.heading // 45]} at speed {v.speed}{', evading' * v.evading}"
            return f"{v.name} {'moves to' if v.wake else 'stays on'} {square_name(v.at)}, {way}."
        case f.Moved():
            return "The convoy steams on."
        case f.NothingSeen():
            return (
                f"{fact.by} sees nothing on card{'s' * bool(fact.cards[1:])} {listed(fact.cards)}."
            )
        case f.DecoyFound():
            return f"{fact.by} finds that card {fact.card} is a decoy."
        case f.Fired():
            return f"{fact.firer} fires on {fact.target} with her {listed(fact.guns)}."
        case f.DepthChanged(vessel=boat):
            cause = f"Hunted by {fact.by}, " * bool(fact.by)
            change = "dives out of the battle" if boat.gone else f"is now {depth(boat)}"
            return f"{cause}{boat.name} {change}."
    return ""


def _news(before: State, fact: Fact) -> str:
    match fact:
        case f.Revealed(vessel=v):
            what = f"{v.name}, {depth(v)}," if before.class_of(v).submarine else v.name
            how = f"{fact.by} finds {what}" if fact.by else f"{what} shows herself"
            return f"{how} under card {fact.card}, on {square_name(v.at)}."
        case f.Launched(vessel=v, torpedoes=salvo):
            way = COMPASS[salvo[0].heading // 45]
            return f"{v.name} fires {counted(len(salvo), 'torpedo')}, heading {way}."
        case f.Rammed():
            return f"{fact.rammer} rams {fact.rammed}."
        case f.Harmed(vessel=v):
            lost = [part for part in v.knocked_out if part not in before[v.name].knocked_out]
            harm = "weakened further" if v.harm is before[v.name].harm else v.harm
            harm = "sunk" if v.harm is Harm.SINKING else harm
            losing = f", losing her {listed(lost)}" * bool(lost)
            return f"{v.name} is {harm} by {fact.by}{losing}."
        case f.DepthChanged(vessel=boat) if boat.broken and not before[boat.name].broken:
            return f"Depth charges from {fact.by} break the crew of {boat.name}, and she goes deep."
        case f.DepthChanged(vessel=boat) if fact.by and not boat.markers:
            return f"Depth charges from {fact.by} force {boat.name} to the surface."
        case f.Moved() if across := [v.name for v in fact.vessels if v.gone]:
            return f"{listed(across)} {'get' if across[1:] else 'gets'} across."
        case f.Ended():
            never = "".join(f" {h.vessel} was under card {h.card}." for h in fact.under)
            return victory.score(before.but(outcome=fact.outcome)).lines[0] + never
    return ""
