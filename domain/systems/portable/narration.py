"""The Portable Naval Wargame in words."""

from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.portable import facts as f
from decklog.domain.systems.portable import gunnery, movement, victory
from decklog.domain.systems.portable import orders as o
from decklog.domain.systems.portable.state import TORPEDOES, State, Step
from decklog.domain.words import counted, listed, side_title, turns_around

_TURNS_A_CHAPTER = 3


def chapter(view: State) -> str:
    turns = turns_around(view.turn.number, _TURNS_A_CHAPTER, view.scenario.house.turns)
    return f"{view.scenario.title}: {turns}"


def situation(view: State) -> str:
    turn = view.turn
    if view.outcome:
        return f"The action ended in turn {turn.number}."
    side = side_title(turn.sides[0])
    text = f"Turn {turn.number} of {view.scenario.house.turns}: the {side} side to {turn.step}"
    if turn.step is Step.FIRE:
        return text + (
            "." if any(gunnery.possible(turn.sides[0], view)) else ", with no shot left."
        )
    waiting = [ship.name for ship in movement.yet_to_move(turn.sides[0], view)]
    return f"{text} {listed(waiting)}." if waiting else f"{text}, and all of its ships have."


def order_in_words(order: Order) -> str:
    match order:
        case o.Fire():
            guns = f" her {order.battery} guns" * bool(order.battery)
            return f"{order.ship} to fire{guns} at {order.target}"
        case o.Torpedo():
            return f"{order.ship} to fire torpedoes at {order.target}"
        case o.Move():
            return f"{order.ship} to move"
    return {"again": "fire again", "steam": "steam on", "standing": "a standing choice"}.get(
        order.kind, order.kind
    )


def tell(before: State, fact: Fact) -> Telling:
    match fact:
        case f.Formed():
            return Telling(" ".join(_roll_call(before, fact)), Weight.RESULT)
        case f.FireDeclared():
            return Telling(f"Turn {fact.turn} begins.", Weight.RESULT)
        case f.StepBegun():
            return Telling(situation(before.then(step=fact.step, sides=fact.sides)))
        case f.Fired():
            return _fired(before, fact)
        case f.Holed():
            return _holed(before, fact)
        case f.GunLost():
            left = before[fact.ship].battery(fact.battery).dice - 1
            what = f"a die of her {fact.battery} guns, leaving {left}"
            what = what if left else f"the last of her {fact.battery} guns"
            return Telling(f"{fact.ship} loses {what}.", Weight.NEWS)
        case f.Slowed():
            speed = before[fact.ship].speed - 1
            text = f"is slowed to {speed}" if speed else "is stopped"
            return Telling(f"{fact.ship} {text}.", Weight.NEWS)
        case f.StandingSet():
            who = listed(fact.ships)
            what = "a gun die" if fact.choice == "gun" else str(fact.choice or "")
            text = f"{who} will give up {what} to" if what else f"{who} will ask at"
            return Telling(f"{text} each six.", Weight.RESULT)
        case f.Moved(gone=True):
            return Telling(f"{fact.ship} escapes from the action.", Weight.NEWS)
        case f.Moved(path=path):
            verb = "moves to" if path[1:] else "stays in"
            return Telling(f"{fact.ship} {verb} {path[-1]}, facing {fact.facing}.", Weight.RESULT)
        case f.Ended():
            return Telling(victory.score(before.but(outcome=fact.outcome)).lines[0], Weight.NEWS)
    return Telling("The action is taken up part-way.")


def _roll_call(before: State, fact: f.Formed) -> list[str]:
    return [
        f"{side_title(side)}: {listed(ship.name for ship in fact.ships if ship.side == side)}."
        for side in before.scenario.sides
    ]


def _fired(before: State, fact: f.Fired) -> Telling:
    salvo, target = fact.shot.salvo, before[fact.shot.target]
    aim = gunnery.aim(salvo, target, before)
    result = counted(fact.hits, "hit") if fact.hits else "no hit"
    if aim.needs > 6:
        result += ", as it needs a 7"
    elif fact.hits and sum(gunnery.blow(salvo, target, before).values()) < -2:
        result += ", which cannot hurt her"
    opening = not any(b.fired for b in before[salvo.ship].batteries)
    verb = "opens fire with" if opening and salvo.weapon != TORPEDOES else "fires"
    return Telling(
        f"{salvo.ship} {verb} her {gunnery.weapon_name(salvo)} at {target.name}, "
        f"range {aim.distance}: {result}.",
        Weight.NEWS if opening or salvo.weapon == TORPEDOES else Weight.RESULT,
    )


def _holed(before: State, fact: f.Holed) -> Telling:
    ship, by = before[fact.ship], before.turn.shots[-1].salvo.ship
    left = ship.flotation - fact.points
    if not left:
        return Telling(f"{ship.name} is sunk by {by}.", Weight.NEWS)
    if left <= ship.critical < ship.flotation:
        text = f"Hit by {by}, {ship.name} is down to {left} flotation, and must break off."
        return Telling(text, Weight.NEWS)
    return Telling(f"{ship.name} loses {fact.points} flotation, leaving {left}.", Weight.RESULT)
