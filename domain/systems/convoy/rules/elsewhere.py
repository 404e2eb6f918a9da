"""Actions of which only the result is recorded here.

One kind is fought with the player's own models. The other is a wolf pack that is fought under
another rule set, and how that set's damage compares with this one's is a house rule.
"""

from collections.abc import Mapping
from typing import Any, Self

from decklog.domain import kit
from decklog.domain.battles import Aftermath, Engagement, Setting, UnitCondition, UnitRecord
from decklog.domain.errors import Refused
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField
from decklog.domain.systems.convoy.model import (
    HULL_HITS_TO_HALVE_SPEED,
    HULL_HITS_TO_SINK,
    HULL_HITS_TO_STOP,
    ConvoyTable,
    Damage,
    Fate,
    Phase,
    Ship,
    State,
)
from decklog.domain.systems.convoy.rules import action, raids
from decklog.domain.systems.convoy.rules.damage import ChartMarked, Effect
from decklog.domain.systems.convoy.rules.movement import figure
from decklog.domain.systems.convoy.rules.victory import lose
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Casualty, HullHits, Turrets, Type
from decklog.domain.words import counted, listed

HULL_HITS = {"damaged": HULL_HITS_TO_HALVE_SPEED, "wrecked": 3}
"""What the harm done in another rule set's battle comes to on her chart."""


class OwnTable(kit.GameOrder, tag="own-table"):
    """Fight the action on your own table, and type in the result."""

    label = "Fight on my own table"
    wording = "fight on the player's own table"

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        table.declare(action.PhaseBegun(0, Phase.OWN_TABLE, ALLIES))


class ReportDamage(kit.GameOrder, tag="damage"):
    """Set a ship's lasting damage to what it now is on your own table."""

    label = "Report damage"
    wording = "report damage to {ship}"
    ship: Name
    hull: HullHits | None = None
    turrets_lost: Turrets | None = None
    tubes: bool | None = None
    flight_deck: bool | None = None
    engines: bool | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(ship=list(view.ships), hull=list(range(HULL_HITS_TO_SINK)))

    def form(self, view: State, side: str) -> kit.Form:
        ship, hurt = view[self.ship], view[self.ship].damage
        for name, label, most, now in (
            ("hull", "Hull hits", HULL_HITS_TO_STOP, hurt.hull),
            ("turrets_lost", "Turrets lost", ship.turrets, hurt.turrets),
        ):
            if most:
                yield OrderField(name, label, range(most + 1), value=now, words={"": "No change"})
        for name, label, has_it in (
            ("tubes", "Torpedo tubes destroyed", ship.torpedoes),
            ("flight_deck", "Flight deck out", ship.type is Type.CARRIER),
            ("engines", "Engines damaged", True),
        ):
            if has_it:
                yield OrderField(name, label, control="tick", value=getattr(hurt, name))

    def outlook(self, view: State, side: str) -> Outlook:
        ship = view[self.ship].but(damage=as_reported(view[self.ship], self))
        if ship.damage.hull >= HULL_HITS_TO_STOP:
            return Outlook(f"{ship.name} is stopped, and will be abandoned when the action ends.")
        return Outlook(f"{ship.name} can make {figure(ship.best_knots)} knots.")

    def check(self, view: State, side: str) -> Self:
        ship = view.named(self.ship)
        if why := objection(ship, as_reported(ship, self)):
            raise Refused(why)
        return self.but(ship=ship.name)

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        damage = as_reported(table.state[self.ship], self)
        table.declare(ChartMarked(self.ship, Effect.REPORTED, damage))


def as_reported(ship: Ship, report: ReportDamage | Casualty) -> Damage:
    """Her chart, with whatever the report mentions set to what it says."""
    boxes = {
        "hull": report.hull,
        "turrets": report.turrets_lost,
        "tubes": report.tubes,
        "flight_deck": report.flight_deck,
        "engines": report.engines,
    }
    return ship.damage.but(**{box: value for box, value in boxes.items() if value is not None})


def objection(ship: Ship, damage: Damage) -> str | None:
    """Why this ship cannot have this damage, if she cannot."""
    if not ship.type.is_surface_ship:
        return f"{ship.name} has no damage chart: U-boats and aircraft are driven off or sunk."
    if damage.turrets > ship.turrets:
        return (
            f"{ship.name} has {counted(ship.turrets, 'turret')}, so cannot lose {damage.turrets}."
        )
    if damage.tubes and not ship.torpedoes:
        return f"{ship.name} has no torpedo tubes to lose."
    if damage.flight_deck and ship.type is not Type.CARRIER:
        return f"{ship.name} has no flight deck to lose."
    return None


class EndAction(kit.GameOrder, tag="end-action"):
    """Finish an action on your own table, naming the ships sunk and the raiders driven off."""

    wording = "report the result"
    sunk: tuple[Name, ...] = ()
    driven_off: tuple[Name, ...] = ()

    def form(self, view: State, side: str) -> kit.Form:
        raiders, convoy = view.in_play(AXIS), view.in_play(ALLIES)
        for name, label, ships in (
            ("merchantmen", "Merchantmen sunk", view.merchants()),
            ("escorts", "Escorts sunk", [ship for ship in convoy if not ship.is_merchant]),
            ("raiders", "Raiders sunk", raiders),
            ("driven_off", "Raiders driven off", raiders),
        ):
            if names := sorted(kit.names(ships)):
                ticked = self.driven_off if name == "driven_off" else self.sunk
                value = [each for each in names if each in ticked]
                yield OrderField(name, label, names, control="ticks", value=value)

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        groups = ("raiders", "escorts", "merchantmen")
        sunk = [name for group in groups for name in values.get(group, ())]
        return {"sunk": sunk, "driven_off": values.get("driven_off", ())}

    def outlook(self, view: State, side: str) -> Outlook:
        sunk = f"Sunk: {listed(self.sunk)}." if self.sunk else "No ship was sunk."
        return Outlook(
            f"{sunk} Driven off: {listed(self.driven_off)}." if self.driven_off else sunk
        )

    def check(self, view: State, side: str) -> Self:
        sunk = dict.fromkeys(view.named(name).name for name in self.sunk)
        driven_off = dict.fromkeys(view.own(name, AXIS).name for name in self.driven_off)
        if both := [name for name in sunk if name in driven_off]:
            raise Refused(f"{listed(both)} cannot be both sunk and driven off.")
        return self.but(sunk=tuple(sunk), driven_off=tuple(driven_off))

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        for name in self.sunk:
            lose(name, Fate.SUNK, table)
        for name in self.driven_off:
            raids.drive_off(name, "", table)
        action.end(action.Ending.REPORTED, 1, table)


def wolf_pack(state: State) -> Engagement:
    """The convoy and the U-boats, as another rule set needs them for its battle."""

    def force(ship: Ship) -> UnitRecord:
        return UnitRecord(
            ship.name,
            ship.side,
            ship.type.value,
            condition=UnitCondition("damaged" if _is_damaged(ship) else "none"),
            station=ship.station,
            knots=int(ship.knots),
            turrets=ship.turrets_left,
            hunts_submarines=raids.can_hunt(ship),
        )

    forces = tuple(force(ship) for ship in state.ships.values() if ship.afloat)
    setting = Setting(f"The wolf pack in {state.at_sea.route[-1]}", night=True)
    return Engagement(state.scenario.wolf_packs, setting, {ALLIES: ALLIES, AXIS: AXIS}, forces)


def take_back(aftermath: Aftermath, table: ConvoyTable) -> None:
    for force in aftermath.units:
        ship = table.state[force.id]
        if not force.strength:
            lose(ship.name, Fate.SUNK, table)
        elif ship.side == ALLIES and (damage := _damage(ship, force)) != ship.damage:
            table.declare(ChartMarked(ship.name, Effect.REPORTED, damage))
    action.end(action.Ending.ELSEWHERE, 1, table)


def _is_damaged(ship: Ship) -> bool:
    """Whether she is at half speed or less."""
    return ship.damage.hull >= HULL_HITS["damaged"] or ship.damage.engines


def _damage(ship: Ship, force: UnitRecord) -> Damage:
    """A ship that comes back unable to move has four hull hits, and so is abandoned."""
    hurt, state = ship.damage, force.condition.harm
    hull = 0 if state == "damaged" and _is_damaged(ship) else HULL_HITS.get(state, 0)
    hull = HULL_HITS_TO_STOP if force.condition.stopped else hull
    return hurt.but(hull=max(hurt.hull, hull), turrets=hurt.turrets + force.condition.guns_lost)
