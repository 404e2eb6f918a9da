"""Convoy facts and orders in words."""

from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Telling, Weight
from decklog.domain.systems.convoy import facts, orders, victory
from decklog.domain.systems.convoy.facts import Departure, Effect, Ending
from decklog.domain.systems.convoy.gunnery import well_judged
from decklog.domain.systems.convoy.plot import nearest_enemy
from decklog.domain.systems.convoy.ships import (
    AXIS,
    HULL_HITS_TO_STOP,
    Fate,
    Ship,
    Type,
    Weapon,
    enemy_of,
)
from decklog.domain.systems.convoy.state import Attack, Phase, State
from decklog.domain.systems.convoy.wording import (
    bearing_in_words,
    figure,
    lasting_damage,
    side_name,
    squadron,
    turn_in_words,
)
from decklog.domain.words import counted, spoken

_ENDINGS = {
    Ending.ENEMY_GONE: "The action is over: the enemy has gone.",
    Ending.CONVOY_GONE: "The action is over: no ship of the convoy is left within reach.",
    Ending.ENEMY_BROKE_OFF: "The enemy breaks off the action.",
    Ending.CONVOY_BROKE_OFF: "The convoy breaks off the action.",
    Ending.TIME: "The action has run its course, and the convoy steams on.",
    Ending.ELSEWHERE: "The convoy leaves the wolf pack astern.",
    Ending.REPORTED: "The action, fought on the player's own table, is over.",
}

_RECOVERIES = {
    Effect.FIRE_SPREADS: "The fire in {} spreads: it is now a major fire.",
    Effect.FIRE_PUT_OUT: "The fire in {} is put out.",
    Effect.CONTROL_REGAINED: "{} is back under control.",
    Effect.UNDER_WAY: "The engines of {} are running again, at half power.",
    Effect.RUDDER_FREED: "The rudder of {} is freed.",
}


def chapter(view: State) -> str:
    if view.voyage is None:
        return "The reckoning" if view.winner else "In port"
    track = view.voyage.track
    if view.action:
        return f"Action in {view.voyage.route[-1]}: {view.action.enemy}"
    return f"At sea on the {track} track"


def situation(view: State) -> str:
    if view.winner:
        return "The campaign is over."
    fleet = counted(len(view.merchants()), "merchantman")
    if view.voyage is None:
        return f"The convoy is in port, with {fleet}."
    if view.action is None:
        route = view.voyage.route
        where = f"is in {route[-1]}" if route else f"has sailed by the {view.voyage.track} track"
        return f"The convoy {where}, with {fleet}."
    action = view.action
    if action.phase in (Phase.CONTACT, Phase.ELSEWHERE):
        return f"Contact with {action.enemy}, {bearing_in_words(action.bearing)}."
    if action.phase is Phase.OWN_TABLE:
        return f"The action with {action.enemy} is being fought on the player's own table."
    doing = "to move" if action.phase is Phase.MOVEMENT else "to fire"
    moves = view.scenario.house.moves
    return (
        f"Move {action.move} of {moves} against {action.enemy}: {side_name(action.side)} {doing}."
    )


def order_in_words(order: Order) -> str:
    match order:
        case orders.Station():
            return f"station {order.ship} at {spoken(order.at)}"
        case orders.Sail():
            return f"sail by the {order.track} track"
        case orders.Steer():
            helm = turn_in_words(order.turn) if order.turn else "straight on"
            helm = helm if order.course is None else f"on course {order.course:03}°"
            speed = "" if order.knots is None else f" at {figure(order.knots)} knots"
            return f"steer {'the ' * (order.ship == orders.CONVOY)}{order.ship} {helm}{speed}"
        case orders.Aim():
            weapon = "torpedoes" if order.torpedoes else "guns"
            return f"aim the {weapon} of {order.ship} at {order.target}"
        case orders.OpenFire(hold=True):
            return "fire only what is aimed"
        case orders.ReportDamage():
            return f"report damage to {order.ship}"
    return {
        "move": "finish moving",
        "fight": "fight move by move",
        "hand-over": "hand over to the automaton",
        "own-table": "fight on the player's own table",
        "end-action": "report the result",
    }.get(order.kind, spoken(order.kind))


def tell(before: State, fact: Fact) -> Telling:
    match fact:
        case facts.ChartMarked():
            return Telling(_marked(before, fact), Weight.RESULT)
        case facts.Lost() | facts.Disabled():
            return Telling(_casualty(before, fact), Weight.NEWS)
        case facts.Withdrew():
            return _departure(before.ships[fact.ship], fact)
        case facts.PhaseBegun(phase=Phase.OWN_TABLE):
            return Telling("The action goes to the player's own table.")
        case facts.PhaseBegun(phase=Phase.ELSEWHERE):
            return Telling("The action goes to the grid.")
        case facts.PhaseBegun():
            return Telling(f"Move {fact.move}: {fact.phase} for {side_name(fact.side)}.")
        case facts.HandedOver():
            return Telling(f"The automaton takes over for {side_name(fact.side)}.", Weight.RESULT)
        case facts.Moved(runs=(run,)):
            return Telling(_run(before, run), Weight.RESULT)
        case facts.Moved():
            return Telling(f"{counted(len(fact.runs), 'ship')} steam on.")
        case facts.Aimed():
            laid = (f"{a.firer} lays her {spoken(a.weapon)} on {a.target}" for a in fact.attacks)
            return Telling("; ".join(laid) + ".")
        case facts.FireOpened():
            shots = ".\n".join(_attack(attack, before) for attack in fact.attacks)
            return Telling(f"Fire opens in move {before.fight.move}.\n{shots}.", Weight.RESULT)
        case facts.RunIn():
            verb = "dives on" if before.ships[fact.ship].type is Type.AIRCRAFT else "fires at"
            return Telling(f"{fact.ship} {verb} {fact.target}.", Weight.RESULT)
    return _of_the_voyage(before, fact)


def _of_the_voyage(before: State, fact: Fact) -> Telling:
    scenario = before.scenario
    match fact:
        case facts.Stationed():
            return Telling(f"{fact.ship} takes station: {spoken(fact.station)}.", Weight.RESULT)
        case facts.Advanced():
            return Telling(f"The convoy reaches {fact.square}.", Weight.RESULT)
        case facts.PositionTaken():
            text = "The campaign is taken up part-way."
        case facts.Sailed():
            text = (
                f"The convoy sails from {scenario.home_port} by the {fact.track} track, "
                f"with {counted(fact.merchants, 'merchantman')}."
            )
        case facts.EnemySighted():
            text = f"Enemy {bearing_in_words(fact.bearing)}: {squadron(fact.ships)}."
        case facts.ActionEnded():
            text = _ENDINGS[fact.why]
        case facts.VoyageEnded(result=result):
            text = f"The convoy reaches {scenario.destination} with {result.home} of its "
            text += f"{counted(result.sailed, 'merchantman')}."
            text = text if result.home else "No merchantman is left, and the voyage is over."
        case facts.Refitted():
            text = (
                f"In port, {counted(len(fact.ships), 'ship is', 'ships are')} refitted or replaced."
            )
        case facts.CampaignEnded():
            text = " ".join(victory.score(before.but(winner=fact.winner)).lines)
        case _:
            raise TypeError(f"{fact.kind} is not a convoy fact")
    return Telling(text, Weight.NEWS, isinstance(fact, facts.ActionEnded | facts.VoyageEnded))


def _run(before: State, run: facts.Run) -> str:
    ship = before.ships[run.ship]
    text = (
        f"{ship.name} runs {round(ship.position.range_to(run.to), -1):,} yards on {run.heading:03}°"
    )
    ship = ship.but(at=run.to)
    enemy = nearest_enemy(ship, before)
    if enemy and not before.scenario.options.estimate_range:
        return f"{text}, to {ship.range_to(enemy):,} yards from {enemy.name}."
    return f"{text}."


def _attack(attack: Attack, state: State) -> str:
    verb = "fires on" if attack.weapon is Weapon.GUNS else "launches torpedoes at"
    guess = ""
    if attack.estimate is not None:
        verdict = "near enough" if well_judged(attack, state) else "a miss"
        guess = f". The estimate of {attack.estimate:,} is {verdict}"
    return f"{attack.firer} {verb} {attack.target} at {attack.yards:,} yards{guess}"


def _marked(before: State, fact: facts.ChartMarked) -> str:
    if fact.effect in _RECOVERIES:
        return _RECOVERIES[fact.effect].format(fact.ship)
    ship = before.ships[fact.ship].but(damage=fact.damage)
    if fact.effect is Effect.REPORTED:
        return f"{ship.name} now has {lasting_damage(ship) or 'no damage'}."
    return f"{fact.by} hits {ship.name}: {_harm(ship, fact.effect, before.fight.move)}."


def _harm(ship: Ship, effect: Effect, move: int) -> str:
    hurt = ship.damage

    def moves(until: int) -> str:
        return counted(until - move, "move")

    holed = ("first", "second", "third", "fourth", "fifth")[hurt.hull - 1] + " hull hit"
    return {
        Effect.TURRET: f"a turret is destroyed, leaving {ship.turrets_left or 'none'}",
        Effect.TUBES: "her torpedo tubes are destroyed",
        Effect.FLIGHT_DECK: "her flight deck is out of action",
        Effect.SUPERSTRUCTURE: "the superstructure, with no effect",
        Effect.CONNING_TOWER: f"the conning tower, out for {moves(hurt.conning_until)}",
        Effect.HULL: f"her {holed}" + ", which stops her" * (hurt.hull == HULL_HITS_TO_STOP),
        Effect.RUDDER: "her rudder jams" + ", and she circles" * bool(hurt.rudder),
        Effect.ENGINE_ROOM: f"the engine room, stopping her for {moves(hurt.stopped_until)}",
        Effect.FIRE_OUT: "a fire, which is put out at once",
        Effect.FIRE_CONTROLLABLE: "a controllable fire",
        Effect.FIRE_MAJOR: "a major fire",
        Effect.SINKING: f"holed below the waterline, with {moves(hurt.sinks_after)} to live",
        Effect.MAGAZINE_HOLDS: "near the magazine, which holds",
        Effect.BLOWS_UP: "the magazine",
    }[effect]


def _casualty(before: State, fact: facts.Lost | facts.Disabled) -> str:
    ship = before.ships[fact.ship]
    scored = f": {counted(fact.points, 'point')} to {side_name(enemy_of(ship.side))}"
    if isinstance(fact, facts.Disabled):
        end = "is disabled, with no gun or tube left"
    else:
        ends = {Fate.BLOWN_UP: "blows up", Fate.ABANDONED: "is abandoned"}
        end = ends.get(fact.fate, "is shot down" if ship.type is Type.AIRCRAFT else "sinks")
    cargo = next((s.cargo for s in before.scenario.ships if s.name == ship.name), "")
    tons = f" ({ship.tons:,} tons{'; ' * bool(cargo)}{cargo})" if ship.is_merchant else ""
    return f"{ship.name}{tons} {end}{scored if fact.points else ''}."


def _departure(ship: Ship, fact: facts.Withdrew) -> Telling:
    if fact.why is Departure.DRIVEN_OFF:
        text = f"{fact.by} drives off {ship.name}." if fact.by else f"{ship.name} is driven off."
        return Telling(text, Weight.NEWS)
    if fact.why is Departure.SPENT:
        return Telling(f"{ship.name} turns for home.", Weight.RESULT)
    if ship.side == AXIS:
        return Telling(f"{ship.name} leaves the action.", Weight.NEWS)
    return Telling(f"{ship.name} gets clear of the action.", Weight.RESULT)
