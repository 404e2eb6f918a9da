"""The turn as it is played with a mouse: what each step asks, and what a click means."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.kit import names
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Button, Choice, MapInput, Prompt, UnitCard
from decklog.domain.offers import Offer, Order
from decklog.domain.systems.approaches import chart
from decklog.domain.systems.approaches.display import mouse_cards, mouse_vessels, sheets
from decklog.domain.systems.approaches.model import Phase, State, set_out
from decklog.domain.systems.approaches.rules import activations, sea_cards
from decklog.domain.systems.approaches.rules.turns import Done
from decklog.domain.systems.approaches.scenario import AXIS, ApproachesScenario


class ApproachesMapInput(MapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        if side == UMPIRE:
            return Prompt(more=offers)
        match view.turn.step:
            case Phase.SET_UP:
                return mouse_cards.setting_up(view, offers)
            case Phase.CARDS:
                return mouse_cards.moving(view, offers)
            case Phase.CONVOY:
                text = "Steam on, or first click a merchantman to steer her yourself."
                return Prompt(text, offers[0].but(label="Steam on"))
        return _activating(view, side)

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        match view.turn.step:
            case Phase.SET_UP:
                return mouse_cards.hiding(unit, view, offers)
            case Phase.CARDS:
                return mouse_cards.moving_one(unit, view, offers)
        return mouse_vessels.Selected(unit, side, view).prompt(offers)

    def ready(self, view: State, side: str) -> Iterable[str]:
        match view.turn.step:
            case Phase.SET_UP:
                return sea_cards.yet_to_hide(view) if sea_cards.free_letters(view) else ()
            case Phase.CARDS:
                return [card.map_name for card in view.cards if sea_cards.drifts(card, view)]
            case Phase.CONVOY:
                return [ship.name for ship in view.merchants() if ship.name not in view.turn.acted]
        return names(activations.actors(side, view))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        match view.turn.step:
            case Phase.SET_UP:
                return None if unit else mouse_cards.laid(at, view)
            case Phase.CARDS:
                return mouse_cards.moved(unit, at, view)
        return mouse_vessels.Selected(unit, side, view).pointed(at) if unit else None

    def pointed_at(self, view: State, side: str, unit: str, other: str) -> Order | None:
        match view.turn.step:
            case Phase.SET_UP:
                return mouse_cards.hidden_under(other, unit, view)
            case Phase.CARDS:
                return mouse_cards.moved_on_to(unit, other, view)
            case Phase.ACTIVATION if unit:
                return mouse_vessels.Selected(unit, side, view).pointed_at(other)
        return None

    def cards(self, view: State) -> Mapping[str, UnitCard]:
        return dict(sheets.unit_cards(view))

    def starting_place(self, scenario: ApproachesScenario, at: Point) -> tuple[int, ...]:
        """The nearest square of water."""
        squares = map(Point._make, product(range(scenario.length), range(scenario.width)))
        water = filter(set_out(scenario).is_water, squares)
        return tuple(min(water, key=lambda square: at.range_to(chart.centre(square))))

    def movable(self, scenario: ApproachesScenario, roster: str, seat: str) -> Iterable[str]:
        """The attackers are not set out, since they hide under cards once play has begun."""
        attackers = {listing.name for listing in scenario.vessels if listing.side == AXIS}
        return (name for name in super().movable(scenario, roster, seat) if name not in attackers)


def _activating(view: State, side: str) -> Prompt:
    waiting, lurkers = activations.yet_to_act(side, view), activations.lurkers(side, view)
    has_several = len(waiting) + lurkers > 1
    help = "Vessels that have not moved go straight on, and hidden ones stay hidden."
    rest = Button("Hold course" if waiting else "Stay hidden", (Done(has_several),), help)
    everyone = rest.but(label=f"All {rest.label.lower()}") if has_several else rest
    if active := view.turn.active:
        finish = Button(f"Finish with {active.vessel}", (Done(),), Done.help())
        text = f"Click {active.vessel} to go on with her orders."
        return Prompt(text, finish, more=[everyone] if has_several else [])
    others: list[Choice] = []
    if lurkers and has_several:
        others.append(Button("Pass for one", (Done(),), "One hidden vessel lets her go pass."))
    text = "Click a vessel to give her orders."
    return Prompt(
        text if waiting else "Stay hidden, or click a vessel to attack.", everyone, others
    )
