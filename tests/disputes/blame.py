"""Who is really to blame for each loss, found without any rule set's `causes`.

It runs the real rules again on a log, and notes which of their calls were under way as each entry
was written. A throw belongs to a hit if one call made them both. It then keeps each unit's hits in
a ledger, going forwards, where the dispute sheet looks backwards.
"""

import re
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations, product
from typing import Any, NamedTuple

from decklog.domain.chance.table import AnswerNeeded
from decklog.domain.log import events
from decklog.domain.play import orders
from decklog.domain.play.history import record_of
from decklog.domain.play.transcript import Transcript
from decklog.domain.systems.approaches.model import Harm
from decklog.domain.systems.approaches.rules.damage import _worsened

THROWS = ("dice.rolled", "card.drawn")
HIT = "a hit that is no loss"
LATE_TORPEDO = "a die for a torpedo that was launched in an earlier turn"


class Written(NamedTuple):
    """An entry, the frame and variables of each call that was under way, and the state before."""

    n: int
    event: Any
    by: str
    calls: dict
    state: Any

    @property
    def is_throw(self):
        return self.event.kind in THROWS

    def variable(self, call, name):
        return self.calls[call][1][name]

    def shares(self, other, call, *same):
        """Whether one call wrote both, while these variables had the same values."""
        return (
            call in self.calls
            and call in other.calls
            and self.calls[call][0] is other.calls[call][0]
            and all(self.variable(call, name) == other.variable(call, name) for name in same)
        )


class Spy(Transcript):
    def __init__(self, record):
        super().__init__(record)
        self.by, self.written = record.given.by, []
        self.left = (each for each in record.caused if not events.is_witnessing(each.event))

    def write(self, event, lane):
        super().write(event, lane)
        calls, frame = {}, sys._getframe()
        while frame := frame.f_back:
            if ".domain.systems." in frame.f_globals["__name__"]:
                calls.setdefault(frame.f_code.co_name, (frame, dict(frame.f_locals)))
        recorded = next(self.left)
        state = next((v["table"].state for _, v in calls.values() if "table" in v), None)
        self.written.append(Written(recorded.n, recorded.event, self.by, calls, state))


class Blame(NamedTuple):
    """`throws` are all that led to a loss, and `decisive` are those that the sheet may pick.

    `order` is the entries of the orders that it may name. With none, it must name none.
    """

    how: str
    throws: set
    decisive: set
    order: set


class Hit(NamedTuple):
    throws: set
    decisive: set
    order: set


def added_up(how, hits):
    return Blame(how, set().union(*(hit.throws for hit in hits)), *hits[-1][1:])


def numbers(entries):
    return {each.n for each in entries}


class Ledger:
    """It is given each entry in turn, with the throws of its order so far."""

    def __init__(self):
        self.hits = defaultdict(list)
        self.battle = None


class Convoy(Ledger):
    def __init__(self):
        super().__init__()
        self.aimed = {}

    def take(self, it, throws):
        fact = it.event
        match fact.kind:
            case "convoy.aimed":
                for attack in fact.attacks:
                    if attack not in it.state.fight.aims:
                        self.aimed[attack] = fact.cause
            case "card.drawn" if "_fight_fire" in it.calls:
                self.hits[it.variable("_fight_fire", "ship").name, "fighting"].append(it.n)
            case "convoy.refitted" | "convoy.enemy-sighted":
                fresh = {ship.name for ship in fact.ships}
                for key in [key for key in self.hits if key[0] in fresh]:
                    del self.hits[key]
            case "convoy.chart-marked":
                return self.mark(it, throws)
            case "convoy.lost":
                return self.loss(it)
        return None

    def mark(self, it, throws):
        fact, hits = it.event, self.hits
        ship = fact.ship
        was = it.state.ships[ship].damage
        if fact.effect == "reported":
            hit = self.left(ship) if "take_back" in it.calls else Hit(set(), set(), {fact.cause})
            if fact.damage.hull != was.hull:
                hits[ship, "hull"] = [hit]
        elif fact.effect == "fire-spreads":
            lit = hits[ship, "fire"][-1]
            hits[ship, "fire"].append(Hit(lit.throws, {throws[-1].n}, lit.order))
        elif "suffer" in it.calls:
            hit = hits[ship, "last"] = self.hit(it, throws)
            if fact.effect == "hull":
                hits[ship, "hull"].append(hit)
            if fact.damage.sinks_after != was.sinks_after:
                hits[ship, "sinking"] = [hit]
            if fact.damage.fire != was.fire:
                hits[ship, "fire"], hits[ship, "fighting"] = [hit], []
            return added_up(HIT, [hit])
        return None

    def left(self, ship):
        hit = self.battle.left(ship)
        if ship not in self.battle.hurt_before:
            return hit
        return hit._replace(throws=hit.throws.union(*(h.throws for h in self.hits[ship, "hull"])))

    def hit(self, it, throws):
        cards = [t for t in throws if t.shares(it, "take_hit") or t.shares(it, "run_torpedo")]
        shots = ("_fire", "make_pass")
        dice = [
            t for t in throws if any(t.shares(it, c) for c in shots) and "faces" in dir(t.event)
        ]
        raids = (("attack_with_boats", "boat"), ("attack_with_aircraft", "aircraft"))
        lots = [t for t in throws if "run_in" in t.calls and any(t.shares(it, *r) for r in raids)]
        assert all(it.event.ship in each.event.purpose for each in cards + dice)
        assert all(lot.event.result == it.event.ship for lot in lots)
        order = set()
        if "make_attacks" in it.calls:
            order = {self.aimed[it.variable("make_attacks", "attack")]}
        decisive = cards[0] if "clock" in cards[-1].calls else cards[-1]
        decisive = next((card for card in cards if card.event.result == "black"), decisive)
        return Hit(numbers(cards + dice + lots), {decisive.n}, order)

    def loss(self, it):
        ship, fate, hits = it.event.ship, it.event.fate, self.hits
        if "suffer" in it.calls and fate == "blown-up":
            return added_up("magazine", [hits[ship, "last"]])
        if "suffer" in it.calls:
            return added_up("five hull hits", hits[ship, "hull"])
        if "end_of_move" in it.calls and fate == "sunk":
            return added_up("waterline", hits[ship, "sinking"])
        if "end_of_move" in it.calls:
            blame = added_up("fire", hits[ship, "fire"])
            return blame._replace(throws=blame.throws | set(hits[ship, "fighting"]))
        if "play_out" in it.calls:
            return added_up("abandoned", hits[ship, "hull"])
        if "take_back" in it.calls:
            return added_up("wolf pack", [self.left(ship)])
        return Blame("own table", set(), set(), {it.event.cause})


class Portable(Ledger):
    def take(self, it, throws):
        if it.event.kind != "portable.holed":
            return None
        name = it.event.ship
        salvo = [t for t in throws if t.shares(it, "fire", "shot") and "take_hit" not in t.calls]
        dice = [t for t in throws if t.shares(it, "take_hit") and "_choice" not in t.calls]
        lot = [t for t in throws if "_choice" in t.calls and t.n > dice[-1].n]
        assert all(name in each.event.purpose for each in salvo + dice + lot)
        self.hits[name].append(Hit(numbers(salvo + dice + lot), {dice[-1].n}, {it.event.cause}))
        ship = it.variable("take_hit", "ship")
        assert it.by != ship.side
        left = ship.flotation - it.event.points
        if left and not left <= ship.critical < ship.flotation:
            return added_up(HIT, self.hits[name][-1:])
        return added_up(HIT if left else "holed", self.hits[name])


class Ca(Ledger):
    def __init__(self):
        super().__init__()
        self.plots = {}

    def take(self, it, throws):
        fact, hits = it.event, self.hits
        if fact.kind == "ca.plotted":
            self.plots[fact.plot.side] = fact.cause
        if fact.kind == "ca.repaired":
            hits[fact.ship, "p"].pop()
        if fact.kind != "ca.struck":
            return None
        (die,) = (t for t in throws if t.shares(it, "attack"))
        name, was, order = fact.ship.name, it.variable("attack", "target"), fact.cause
        if "submarine" in it.calls:
            order = self.plots[it.variable("submarine", "side")]
        else:
            assert it.by != was.side
        hit = Hit(
            {die.n} | numbers(t for t in throws if t.shares(it, "submarine")), {die.n}, {order}
        )
        hits[name, "p"] += [hit] * (fact.ship.p - was.p)
        hits[name, "w"] += [hit] * (fact.ship.w - was.w)
        if die.event.result == "sunk":
            return added_up("outright", [hit])
        if fact.ship.sunk:
            assert len(hits[name, "p"] + hits[name, "w"]) >= 5
            return added_up("five hits", [*hits[name, "p"], *hits[name, "w"], hit])
        return added_up(HIT, [hit])


class Approaches(Ledger):
    def __init__(self):
        super().__init__()
        self.launched = defaultdict(set)
        self.final, self.parts, self.hurt_before = {}, defaultdict(set), set()

    def take(self, it, throws):
        fact = it.event
        if fact.kind == "approaches.launched":
            torpedo, turn = fact.torpedoes[0], it.state.turn.number
            self.launched[torpedo.firer, torpedo.origin, torpedo.heading, turn].add(fact.cause)
        is_to_hit = it.is_throw and "_run" in it.calls and not {"hit", "by_lot"} & {*it.calls}
        if is_to_hit and not it.variable("_run", "torpedo").fresh:
            lots = [t for t in throws[-1:] if "by_lot" in t.calls]
            return Blame(LATE_TORPEDO, numbers(lots), {it.n}, self.launch(it))
        if fact.kind != "approaches.harmed":
            return None
        name, vessel = fact.vessel.name, it.variable("suffer", "before")
        how, hit = self.hit(it, throws)
        self.parts[name] |= {
            t.n for t in throws if t.shares(it, "suffer") and t.event.result == "knocked out"
        }
        self.hits[name].append((vessel, it.variable("suffer", "result"), hit))
        self.final[name] = blame = added_up(how, self.needed(name, fact.vessel))
        if fact.vessel.harm is not Harm.SINKING:
            parts = numbers(t for t in throws if t.shares(it, "suffer"))
            return blame._replace(how=HIT, throws=blame.throws | parts)
        self.parts[name] = set()
        return blame

    def hit(self, it, throws):
        name, order = it.event.vessel.name, {it.event.cause}
        if "collide" in it.calls:
            return "rammed", Hit(set(), set(), order)
        own = [t for t in throws if "suffer" not in t.calls]
        if "drop_charges" in it.calls:
            how, dice = "depth charges", [t for t in own if t.shares(it, "drop_charges")]
        elif "_run" in it.calls:
            dice = [t for t in own if t.shares(it, "_run", "at")]
            dice = [t for t in dice if name == t.event.result or self.is_at(t, name)]
            how, order = "torpedo", self.launch(it)
        else:
            how, dice = "gunfire", [t for t in own if t.shares(it, "fire", "gun")]
        return how, Hit(numbers(dice), {dice[-1].n}, order)

    def launch(self, it):
        torpedo = it.variable("_run", "torpedo")
        squares = max(abs(a - b) for a, b in zip(torpedo.at, torpedo.origin, strict=True))
        turn = it.state.turn.number - squares // 7
        return self.launched[torpedo.firer, torpedo.origin, torpedo.heading, turn]

    @staticmethod
    def is_at(throw, name):
        is_lot = throw.event.purpose.startswith("Next")
        return not is_lot and throw.variable("_run", "name") == name

    def needed(self, name, vessel):
        """The fewest of her hits, with the last, that the real rule turns into this state."""
        *earlier, last = self.hits[name]
        at_first = self.hits[name][0][0]
        for count in range(len(earlier) + 1):
            starts = (at_first.but(harm=Harm.SOUND), at_first)
            for start, some in product(starts, combinations(earlier, count)):
                tried = start
                for _, result, _ in (*some, last):
                    tried = _worsened(tried, result)
                is_weak_enough = tried.weakened == vessel.weakened or vessel.harm is Harm.SINKING
                if tried.harm is vessel.harm and is_weak_enough:
                    self.hurt_before.discard(name)
                    if start.harm is not Harm.SOUND:
                        self.hurt_before.add(name)
                    return [hit for _, _, hit in (*some, last)]
        raise AssertionError(f"The hits on {name} do not add up")

    def left(self, name):
        blame = self.final[name]
        return Hit(blame.throws | self.parts[name], blame.decisive, blame.order)


class Landing(Ledger):
    def __init__(self):
        super().__init__()
        self.deadly = set()

    def take(self, it, throws):
        fact, hits, order = it.event, self.hits, {it.event.cause}
        if fact.kind == "landing.fired":
            name, was = fact.target.name, it.variable("fire", "state")[fact.target.name]
            hit = Hit(numbers(throws), {throws[-1].n}, order)
            if fact.target.holes > was.holes:
                hits[name, "holes"].append(Hit({throws[0].n}, {throws[0].n}, order))
            if fact.target.sunk:
                return added_up("sunk", hits[name, "holes"])
            if fact.target.men < was.men:
                hits[name].append(hit)
                self.deadly |= hit.throws
            return added_up(HIT, [hit]) if fact.target.men else added_up("shot down", hits[name])
        melee = [t for t in throws if t.shares(it, "_melee")]
        if fact.kind == "landing.fought":
            for throw in melee[-2:]:
                if "hit" in throw.event.result:
                    hits[throw.variable("blows", "at").name].append(
                        Hit({throw.n}, {throw.n}, order)
                    )
                    self.deadly |= numbers(melee[-2:])
        if fact.kind == "landing.yielded":
            lost = hits.pop(fact.loser.name, [])
            every = numbers(melee).union(*(hit.throws for hit in lost))
            if not it.variable("_melee", "winner").men or not it.variable("_melee", "loser").men:
                every = every.union(*(hit.throws for hit in self.also_destroyed(it)))
            self.deadly |= every
            how = "yielded" if melee else "yielded at once"
            return Blame(how, every, lost[-1].decisive if melee else set(), order)
        return None

    def also_destroyed(self, it):
        winner = it.variable("_melee", "winner")
        return [] if winner.men else self.hits[winner.name]


class Invasion(Ledger):
    def take(self, it, throws):
        if it.event.kind != "invasion.battle-fought":
            return None
        if "fight_by_dice" in it.calls:
            dice = numbers(t for t in throws if t.shares(it, "fight_by_dice"))
            assert len(dice) == 2
            return Blame("by dice", dice, dice, {it.event.cause})
        if "take_back" in it.calls:
            return Blame("by a landing", self.battle.deadly, set(), set())
        return Blame("own table", set(), set(), {it.event.cause})


LEDGERS = {
    kind.__name__.lower(): kind for kind in (Convoy, Portable, Ca, Approaches, Landing, Invasion)
}


def blames(umpire):
    """For the entry of each hit and loss that stands, its rule set and what is to blame."""
    log, found = umpire._session.log, {}
    system = umpire.about.system
    ledger = top = LEDGERS[system]()
    for line in umpire.log():
        if line.kind != "order.given" or line.undone:
            continue
        record = record_of(log, line.n)
        spy, before = Spy(record), record.before
        with suppress(AnswerNeeded):
            given = orders.recorded_order(before.game, record.given.order)
            orders.run(before, record.given.by, given, record.lane, spy)
        throws = []
        for it in spy.written:
            if it.event.kind == "battle.begun":
                ledger = top.battle = LEDGERS[it.event.system]()
            elif it.event.kind == "battle.ended":
                ledger = top
            elif blame := ledger.take(it, throws):
                found[it.n] = it.event.kind.partition(".")[0], blame
            if it.is_throw:
                throws.append(it)
    return found


def faults(sheet, blame):
    throws = {cause.n for cause in sheet.chain if cause.kind in THROWS}
    order = {int(n) for n in re.findall(r"^Entry (\d+)\.", sheet.order)}
    if throws != blame.throws:
        yield f"it cites {sorted(throws)}, and not {sorted(blame.throws)}"
    if sheet.roll not in (blame.decisive or {None}):
        yield f"its decisive throw is {sheet.roll}, and not {blame.decisive or None}"
    if not (order & blame.order if blame.order else not order):
        yield f"its order is {order}, and not {blame.order}"
    is_ruling = sheet.reason.startswith("Decklog's ruling")
    if not is_ruling and (sheet.roll is None) != bool(sheet.reason):
        yield "it must have a decisive throw, or say why it has none"
    if not sheet.sound:
        yield "its proof fails"


def check_every_loss(umpire, *, and_hit=False):
    """Gives the number that were checked, by rule set and by how they came about."""
    found = blames(umpire)
    losses = {n: each for n, each in found.items() if each[1].how not in (HIT, LATE_TORPEDO)}
    assert set(losses) == {x.n for x in umpire.log() if x.mark == "loss" and not x.undone}
    checked = found if and_hit else losses
    for n, (_, blame) in checked.items():
        assert list(faults(umpire.explain(n), blame)) == [], (n, blame.how)
    return Counter((system, blame.how) for system, blame in checked.values())
