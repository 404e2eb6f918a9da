"""Which earlier entries each of the convoy's throws and results follows from."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.log.events import BattleBegun, CardDrawn, Chance
from decklog.domain.systems.convoy import facts as f
from decklog.domain.systems.convoy import gunnery, wolf_packs
from decklog.domain.systems.convoy.facts import Effect
from decklog.domain.systems.convoy.ships import HULL_HITS_TO_SINK, Damage, Fate, Weapon
from decklog.domain.systems.convoy.state import Attack, State

T = TypeVar("T")
Past = PastEvent[State]

_OWN_TABLE = Causes(
    why="No throw in this log decided this: it was entered from the players' own table."
)
_ESTIMATE = "No die decided whether she hit: the range was estimated."


def causes(it: Past) -> Causes:
    match it.event:
        case f.EnemySighted():
            throws = it.throws("convoy.enemy")
            return Causes(throws[-1] if throws else None, tuple(throws))
        case f.Aimed(attacks=attacks) if all(each.estimate is not None for each in attacks):
            return Causes(why=_ESTIMATE)
        case f.RunIn(ship=raider):
            lot = it.throw()
            return Causes(
                lot if lot and lot.purpose == f"The target of {raider}" else None, unordered=True
            )
        case f.ChartMarked() as mark:
            return _of_mark(it, mark)
        case f.Lost() as lost:
            return _of_loss(it, lost)
        case f.Disabled(ship=ship):
            return Causes.latest_of(
                *_hits(it, ship, lambda hurt: hurt.turrets),
                it.setting(_chart(ship, lambda hurt: hurt.tubes)),
                it.setting(_chart(ship, lambda hurt: hurt.flight_deck)),
            )
        case f.Withdrew(why=f.Departure.DRIVEN_OFF, by=by):
            return Causes(it.throw()) if by else _OWN_TABLE
    return _of_throw(it, it.event) if isinstance(it.event, Chance) else Causes()


def _of_loss(it: Past, lost: f.Lost) -> Causes:
    ship, blow = lost.ship, it.previous()
    hurt = it.before.ships[ship].damage
    if blow and isinstance(mark := blow.event, f.ChartMarked) and mark.ship == ship and mark.by:
        if mark.effect is Effect.BLOWS_UP:
            return Causes(blow)
        if hurt.hull >= HULL_HITS_TO_SINK:
            return Causes.latest_of(blow, *_hits(it, ship, lambda hurt: hurt.hull))
    if lost.fate is Fate.ABANDONED:
        return Causes.latest_of(*_hits(it, ship, lambda hurt: hurt.hull))
    if lost.fate is Fate.BLOWN_UP:
        blaze = it.setting(_chart(ship, lambda hurt: hurt.blows_up_after))
        return Causes(blaze, (_last_attempt(it, ship, blaze),))
    if hurt.sinks_after:
        return Causes(it.setting(_chart(ship, lambda hurt: hurt.sinks_after)))
    return _fought_elsewhere(it, ship)


def _of_mark(it: Past, mark: f.ChartMarked) -> Causes:
    match mark.effect:
        case Effect.REPORTED:
            return _fought_elsewhere(it, mark.ship)
        case Effect.CONTROL_REGAINED:
            return _of_clock(it.setting(_chart(mark.ship, lambda hurt: hurt.conning_until)))
        case Effect.UNDER_WAY:
            return _of_clock(it.setting(_chart(mark.ship, lambda hurt: hurt.stopped_until)))
        case Effect.RUDDER_FREED:
            return Causes(why="No throw decided this: every rudder is freed when an action ends.")
        case Effect.SINKING | Effect.CONNING_TOWER | Effect.ENGINE_ROOM:
            count = it.throw()
            return Causes(count and count.throw(), (count,))
        case Effect.MAGAZINE_HOLDS:
            colours = it.throws()[:2][::-1]
            return Causes(next((c for c in colours if c.result == "black"), None), tuple(colours))
    return Causes(it.throw())


def _fought_elsewhere(it: Past, ship: str) -> Causes:
    """The damage that she took into a battle counts if the battle's rules say that it told."""
    battle = it.from_battle(ship)
    if battle is None:
        return _OWN_TABLE
    if not any(cause.is_a(BattleBegun) for cause in battle.every):
        return battle
    if it.before.ships[ship].damage.hull >= wolf_packs.HULL_HITS["damaged"]:
        return battle.but(also=(*battle.also, *_hits(it, ship, lambda hurt: hurt.hull)))
    return battle.but(also=(*battle.also, it.setting(_chart(ship, lambda hurt: hurt.engines))))


def _of_clock(hit: Past | None) -> Causes:
    """When a clock runs out was decided by the card that counted its moves."""
    return Causes(hit and (hit.throw() or hit), (hit,))


def _of_throw(it: Past, throw: Chance) -> Causes:
    is_card = isinstance(throw, CardDrawn)
    if isinstance(throw, CardDrawn) and not throw.shuffled:
        # A count, a suit or a colour is turned because of the card before it.
        return Causes(it.throw())
    match throw.rule:
        case "convoy.enemy":
            chart = it.last(lambda each: each.purpose == "The enemy")
            is_number = throw.purpose.startswith("How many")
            return Causes(chart if is_number else it.last(lambda e: e.is_throw("convoy.contact")))
        case "convoy.fire":
            ship = throw.purpose.partition(" fire in ")[2]
            fire = it.setting(_chart(ship, lambda hurt: hurt.fire))
            return Causes(fire, (_last_attempt(it, ship, fire),), unordered=True)
        case "convoy.hunt":
            return Causes(it.throw() if is_card else None, unordered=True)
        case "convoy.uboat-torpedo" | "convoy.aircraft" if throw.purpose.startswith(
            "The target of"
        ):
            return Causes(unordered=True)
        case "convoy.uboat-torpedo" | "convoy.aircraft":
            return Causes(it.previous())
        case "convoy.ranging" | "convoy.torpedo" | "convoy.damage":
            return Causes(_attack_behind(it))
    return Causes()


def _attack_behind(it: Past) -> Past | None:
    """For a ranging die it is the aiming, and for a hit's card it is the die that hit."""
    opened = it.last(lambda each: each.is_a(f.FireOpened, f.RunIn))
    if opened is None or not isinstance(opened.event, f.FireOpened):
        # An aircraft runs in, is fired at, bombs and hits, with nothing in between.
        return it.previous()
    since = list(it.earlier(opened.n))
    cards_before = sum(each.purpose == it.purpose for each in since)
    for attack in opened.event.attacks:
        ranging = gunnery.ranging_on(attack)
        dice = next((each for each in since if each.purpose == ranging), None)
        if it.purpose == ranging:
            return _aiming(opened, attack)
        if attack.weapon is not Weapon.GUNS:
            if it.purpose == f"Torpedo from {attack.firer} at {attack.target}":
                return dice or _aiming(opened, attack)
        elif it.purpose == f"Damage to {attack.target}":
            # Her cards are turned in the order of the hits on her.
            cards_before -= _hits_scored(attack, dice, it.before)
            if cards_before < 0:
                return dice or _aiming(opened, attack)
    return None


def _hits_scored(attack: Attack, dice: Past | None, state: State) -> int:
    if dice:
        return dice.result.split(", ").count(gunnery.Fall.HIT)
    return attack.shots if gunnery.well_judged(attack, state) else 0


def _aiming(opened: Past, attack: Attack) -> Past | None:
    return opened.setting(lambda state: state.action is not None and attack in state.action.aims)


def _last_attempt(it: Past, ship: str, fire: Past | None) -> Past | None:
    """The latest card that was turned to fight this fire."""
    cards = (each for each in it.earlier(fire.n if fire else it.n) if each.is_throw("convoy.fire"))
    return next((card for card in cards if card.purpose.partition(" fire in ")[2] == ship), None)


def _hits(it: Past, ship: str, boxes: Callable[[Damage], int]) -> Iterator[Past]:
    """The marks that filled those boxes of her chart. A report replaces any before it."""
    for mark in it.building_up(_chart(ship, boxes)):
        yield mark
        if isinstance(mark.event, f.ChartMarked) and mark.event.effect is Effect.REPORTED:
            return


def _chart(ship: str, box: Callable[[Damage], T]) -> Callable[[State], T]:
    return lambda state: box(state.ships[ship].damage)
