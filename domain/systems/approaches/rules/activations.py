"""An activation: a vessel moves and then spots and fires, or spots and fires and then moves."""

from collections.abc import Sequence
from typing import Any, Self

from decklog.domain import kit
from decklog.domain.errors import Refused
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, Telling, Weight
from decklog.domain.systems.approaches.model import DEEP, Activation, Phase, SeaTable, State, Vessel
from decklog.domain.systems.approaches.rules import seeing
from decklog.domain.systems.approaches.scenario import AXIS
from decklog.domain.words import counted, find_name, listed

_MOST_NAMED = 4


def yet_to_act(side: str, state: State) -> list[Vessel]:
    """The warships in sight that have yet to have their go. A broken crew never has another."""
    return [v for v in state.warships(side) if v.name not in state.turn.acted and not v.broken]


def lurkers(side: str, state: State) -> int:
    """How many hidden vessels have yet to have their go. Both sides can work this out."""
    return max(len(state.unseen()) - state.turn.lurked, 0) if side == AXIS else 0


def actors(side: str, state: State) -> list[Vessel]:
    """The warships that could act now. Hidden ones are as they would appear."""
    if state.turn.active:
        return [state[state.turn.active.vessel]]
    hidden = state.hidden if lurkers(side, state) else ()
    return [*yet_to_act(side, state), *(seeing.uncovered(each, state) for each in hidden)]


def actor(typed: str, side: str, state: State) -> Vessel:
    """The vessel, as she is or as she would appear. It raises `Refused` if she may not act now."""
    own = [listing.name for listing in state.scenario.vessels if listing.side == side]
    name, active = find_name(typed, own, f"{side} vessel"), state.turn.active
    if active and active.vessel != name:
        raise Refused(f"{active.vessel} is still active. Finish with her, or order done.")
    if hidden := state.hiding_place(name):
        if not lurkers(AXIS, state):
            raise Refused("Your hidden vessels have all passed in this turn.")
        return seeing.uncovered(hidden, state)
    vessel = state[name]
    if not vessel.afloat or vessel.broken:
        raise Refused(f"{name} is out of the fight.")
    if name in state.turn.acted:
        raise Refused(f"{name} has had her go in this turn.")
    if bool(state.class_of(vessel).cargo) != (state.turn.step is Phase.CONVOY):
        raise Refused(
            "Merchantmen move in the convoy's step, and warships when they are activated."
        )
    return vessel


def so_far(vessel: Vessel, state: State) -> Activation:
    """What she has done in this activation."""
    active = state.turn.active
    return active if active and active.vessel == vessel.name else Activation(vessel.name)


def look_out(done: Activation, table: SeaTable) -> None:
    """She spots the cards in range, once in an activation."""
    if not done.spotted and table.state[done.vessel].afloat:
        seeing.spot_cards(table.state[done.vessel], table)


class VesselOrder(kit.GameOrder):
    """An order to one vessel, which reveals her if she is hidden.

    The methods that end in `_for` are given her, and a view in which she is on the board.
    """

    wording = "{vessel} to {kind}"
    vessel: Name

    @classmethod
    def choices_for(cls, vessel: Vessel, view: State) -> dict[str, Any]:
        return {}

    def form_for(self, vessel: Vessel, view: State) -> kit.Form:
        return ()

    def check_for(self, vessel: Vessel, view: State) -> Self:
        return self

    def outlook_for(self, vessel: Vessel, view: State) -> Outlook | None:
        return None

    def attack(self, table: SeaTable) -> Sequence[str]:
        """Makes her attack, once she has looked out, and gives the weapons that it used up."""
        return ()

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for vessel in actors(side, view):
            choices = cls.choices_for(vessel, view.with_units(vessel))
            yield cls.candidate(vessel=vessel.name, **choices)

    def form(self, view: State, side: str) -> kit.Form:
        vessel = actor(self.vessel, side, view)
        return self.form_for(vessel, view.with_units(vessel))

    def check(self, view: State, side: str) -> Self:
        vessel = actor(self.vessel, side, view)
        return self.but(vessel=vessel.name).check_for(vessel, view.with_units(vessel))

    def warning(self, view: State, side: str) -> str:
        if view.hiding_place(self.vessel):
            return f"This shows {self.vessel} to the enemy, and she cannot hide again. Go on?"
        return ""

    def outlook(self, view: State, side: str) -> Outlook | None:
        vessel = actor(self.vessel, side, view)
        return self.outlook_for(vessel, view.with_units(vessel))

    def carry_out(self, side: str, table: SeaTable) -> None:
        done = self._activate(table)
        look_out(done, table)
        table.declare(Activated(done.but(spotted=True, used=(*done.used, *self.attack(table)))))

    def _activate(self, table: SeaTable) -> Activation:
        if hidden := table.state.hiding_place(self.vessel):
            seeing.reveal(hidden, "", table)
        return so_far(table.state[self.vessel], table.state)


class Manoeuvre(VesselOrder):
    """A move or a change of depth. It ends her activation if she has already looked out."""

    def move(self, table: SeaTable) -> None:
        raise NotImplementedError

    def check_for(self, vessel: Vessel, view: State) -> Self:
        if so_far(vessel, view).moved:
            raise Refused(f"{vessel.name} has moved.")
        return self

    def carry_out(self, side: str, table: SeaTable) -> None:
        done = self._activate(table)
        self.move(table)
        look_out(done, table)
        table.declare(Activated(done.but(moved=True, spotted=True)))
        if done.spotted or table.state[self.vessel].markers > DEEP:
            table.declare(Finished((self.vessel,)))


class Spot(VesselOrder, tag="spot"):
    """Look out before moving. She cannot then look out or fire after her move."""

    label = "Look out first"

    def check_for(self, vessel: Vessel, view: State) -> Self:
        if so_far(vessel, view).spotted:
            raise Refused(f"{vessel.name} has looked out in this turn.")
        return self


class Activated(kit.GameFact, tag="approaches.activated"):
    """The vessel that is acting, and what she has done so far."""

    wording = "{activation.vessel} is active."
    weight = Weight.DETAIL
    activation: Activation

    def apply(self, state: State) -> State:
        return state.then(active=self.activation)


class Finished(kit.GameFact, tag="approaches.finished"):
    """These vessels have had their go, and so have `lurked` more of those still hidden."""

    vessels: tuple[str, ...]
    lurked: int = 0

    def apply(self, state: State) -> State:
        acted, lurked = (*state.turn.acted, *self.vessels), state.turn.lurked + self.lurked
        return state.then(acted=acted, lurked=lurked, active=None)

    def tell(self, before: State) -> Telling:
        count = len(self.vessels)
        names = list(self.vessels) if count <= _MOST_NAMED else [counted(count, "vessel")]
        if self.lurked:
            names.append(f"{self.lurked} hidden")
        return Telling(f"Done for this turn: {listed(names)}.")
