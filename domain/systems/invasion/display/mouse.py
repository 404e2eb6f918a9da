"""An invasion by mouse: what each stage asks for, and what a click on the map means."""

from collections.abc import Iterator, Sequence
from itertools import product

from decklog.domain.boards.land import MILE, miles
from decklog.domain.boards.open_table import Point
from decklog.domain.dates import days_between, spelt_out
from decklog.domain.errors import Refused
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.map_input import Button, Choice, MapInput, Prompt, UnitCard
from decklog.domain.offers import Offer, Order
from decklog.domain.scene import Shape, Spot
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.display.map import within_reach
from decklog.domain.systems.invasion.display.sheets import orders_of
from decklog.domain.systems.invasion.model import Force, Phase, State, Way, strength
from decklog.domain.systems.invasion.rules import battles, columns, fleet, meetings, setting_up
from decklog.domain.systems.invasion.rules.columns import Gait, March
from decklog.domain.systems.invasion.rules.victory import Concede
from decklog.domain.systems.invasion.scenario import (
    DEFENDER,
    INVADER,
    Garrison,
    InvasionScenario,
    enemy_of,
)
from decklog.domain.words import counted, listed, side_title

_WEEK = 7
_EMBARKING = (Phase.DEPARTURE, Phase.REINFORCEMENT)
_SAILING = (Phase.DEPARTURE, Phase.BEACH)
_MARCHING = (Phase.INVADERS_ROUTE, Phase.DEFENDERS_ROUTE, Phase.BETWEEN)
_WAYS = {Way.DICE: "Fight by dice", Way.LANDING: "Play out the landing"}
_RING = 6 * MILE
_NEAR_A_BEACH = 15 * MILE


class InvasionMapInput(MapInput):
    def prompt(self, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
        match view.now.stage:
            case Phase.CAUSE:
                prompt = _cause(offers)
            case Phase.DEPARTURE | Phase.BEACH:
                prompt = _departure(view, offers)
            case Phase.ARRIVAL:
                prompt = _arrival(view, offers)
            case Phase.INVADERS_ROUTE | Phase.DEFENDERS_ROUTE:
                prompt = _routes(view, side, offers)
            case Phase.BATTLE:
                prompt = _battle(view, side, offers)
            case Phase.REINFORCEMENT:
                prompt = _reinforcement(view, offers)
            case Phase.BETWEEN:
                prompt = _between(view, side, offers)
            case _:
                prompt = Prompt()
        notes = {"At sea": list(_by_type(view.now.at_sea))} if view.now.at_sea else {}
        giving_up = {"Give up": [*_offered(offers, Concede)]}
        return prompt.but(menus={**prompt.menus, **giving_up}, notes=notes)

    def unit_prompt(self, view: State, side: str, unit: str, offers: Sequence[Offer]) -> Prompt:
        force = view[side, unit]
        if view.now.stage in _EMBARKING:
            everyone = Button(f"Embark {t.men_in_words(force.troops)}", (fleet.Embark(unit),))
            some = _offered(offers, fleet.Embark, "Embark some")
            return Prompt(f"Send all or some of {unit}’s garrison to sea.", everyone, some)
        text = f"Click a town for {unit} to march to. The green is a week’s march."
        if side == INVADER:
            text = f"Click a town for {unit} to march to. The defender will see the route."
        return Prompt(
            text, others=list(_verbs(force, view, offers)), marks=list(self.reach(view, side, unit))
        )

    def ready(self, view: State, side: str) -> list[str]:
        if view.now.stage in _EMBARKING:
            return [garrison.name for garrison in view.at_home()]
        return [force.name for force in _idle(view, side)] if view.now.stage in _MARCHING else []

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        """Shades the ground that the force could cover in a week."""
        unhurried = view[side, unit].but(forced=False, wait=0)
        gait = Gait.of(unhurried, view.arms)
        progress = gait.progress_in(_WEEK)
        routes = view.marches.reach(unhurried.position, progress, gait.across_country)
        return within_reach(view, unhurried, routes, progress)

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        if view.now.stage in _SAILING and view.now.at_sea:
            beach = min(view.scenario.beaches, key=lambda b: at.range_to(view.at(b).at))
            is_near = at.range_to(view.at(beach).at) <= _NEAR_A_BEACH
            return fleet.Sail(beach) if is_near else None
        if view.now.stage in _MARCHING and unit:
            return _march(view[side, unit], view.nearest_town(at), view)
        return None

    def pointed_at(self, view: State, side: str, unit: str, other: str) -> Order | None:
        """A click on a force is one on its town, unless it is a friend to be selected."""
        named = (force for force in view.forces if force.name == other)
        force = min(named, key=lambda force: force.side != side, default=None)
        if force is None:
            return None
        if force.side == side:
            is_apart = unit and not columns.are_together(force, view[side, unit])
            if not (is_apart and view.now.stage in _MARCHING and _is_in_a_town(force, view)):
                return None
        return self.pointed(view, side, unit, force.position.at)

    def cards(self, view: State) -> dict[str, UnitCard]:
        """If each side has a force of the same name, they share a card."""
        cards: dict[str, UnitCard] = {}
        for force in view.forces:
            cards[force.name] = [*cards.get(force.name, ()), *_card(force, view)]
        return cards

    def movable(self, scenario: InvasionScenario, roster: str, seat: str) -> Iterator[str]:
        """A campaign that is taken over part-way has been set out already."""
        for garrison in () if scenario.start else scenario.garrisons:
            if garrison.troops != t.NONE and seat in (garrison.side, UMPIRE, PLAYER):
                yield garrison.town

    def starting_marks(self, scenario: InvasionScenario, unit: str) -> list[Spot]:
        state, garrisons = setting_up.blank(scenario), {g.town: g for g in scenario.garrisons}
        towns = (town for town in state.land.towns() if _may_start_in(town, garrisons[unit], state))
        return [Spot(state.at(town).at, _RING, "choice") for town in towns if town != unit]

    def placed(
        self, scenario: InvasionScenario, roster: str, unit: str, at: Point
    ) -> InvasionScenario:
        """The troops change places with any in the nearest town. A citadel stays where it is."""
        state, garrisons = setting_up.blank(scenario), {g.town: g for g in scenario.garrisons}
        if unit not in garrisons:
            raise Refused(f"There is no garrison in {unit}.")
        moved, town = garrisons[unit], state.nearest_town(at)
        if not _may_start_in(town, moved, state):
            raise Refused(f"{town} is not one of the {moved.side}’s towns.")
        host = garrisons.get(town, Garrison(town, moved.side))
        garrisons |= {unit: moved.but(troops=host.troops), town: host.but(troops=moved.troops)}
        if garrisons[unit].troops == t.NONE and not moved.citadel:
            del garrisons[unit]
        return scenario.but(garrisons=tuple(garrisons.values()))


def _offered(
    offers: Sequence[Offer], kind: type[Order], label: str = "", text: str = "", **fields: object
) -> list[Offer]:
    """The offer of that kind, if there is one, with other words or fields."""
    return [
        offer.but(
            order=offer.order.but(**fields), label=label or offer.label, text=text or offer.text
        )
        for offer in offers
        if isinstance(offer.order, kind)
    ]


def _asking(text: str, choices: Sequence[Choice], marks: Sequence[Shape] = ()) -> Prompt:
    """The first of the choices is the main one."""
    return Prompt(text, choices[0], choices[1:3], choices[3:], marks)


def _cause(offers: Sequence[Offer]) -> Prompt:
    usual = meetings.USUAL_CAUSE
    declare = Button("Declare war", (meetings.Declare(usual),))
    own = _offered(offers, meetings.Declare, "Write my own cause")
    return _asking(f"Declare your cause: “{usual}”", [declare, *own])


def _embark_all(view: State) -> list[Button]:
    orders = tuple(fleet.Embark(garrison.name) for garrison in view.at_home())
    label = "Embark the rest" if view.now.at_sea else "Embark everyone"
    men = t.men_in_words(strength(view.at_home()))
    return [Button(label, orders, f"Sends {men} to sea.")] if orders else []


def _departure(view: State, offers: Sequence[Offer]) -> Prompt:
    embark = _embark_all(view) if view.now.stage is Phase.DEPARTURE else []
    if not view.now.at_sea:
        text = "Embark everyone, or click each garrison that is to sail."
        return _asking(text, embark) if embark else Prompt()
    beaches = [Spot(view.at(beach).at, _RING, "choice") for beach in view.scenario.beaches]
    text = f"Click the beach that your {t.men_in_words(view.now.at_sea)} are to sail for."
    return _asking(text, [*_offered(offers, fleet.Sail), *embark], beaches)


def _arrival(view: State, offers: Sequence[Offer]) -> Prompt:
    share = fleet.fair_share(view)
    whom = "all your" if share == view.now.at_sea else f"{t.men(share):,} of your"
    text = f"The ships that have come can land {whom} {t.men_in_words(view.now.at_sea)}."
    land = Button(f"Land {t.men_in_words(share)}", (fleet.Disembark(),), t.in_words(share))
    beach = Spot(view.at(view.now.beach).at, _RING, "choice")
    return _asking(text, [land, *_offered(offers, fleet.Disembark, "Choose who lands")], [beach])


def _idle(view: State, side: str) -> list[Force]:
    """The forces that have no route, and have not been told to stay."""
    return [force for force in view.in_the_war(side) if not (force.route or force.ordered)]


def _rally(view: State, side: str) -> list[Button]:
    """Sends every idle force to the capital."""
    capital = view.scenario.capital
    orders = tuple(filter(None, (_march(force, capital, view) for force in _idle(view, side))))
    label = f"All march to {capital}" if orders[1:] else f"March to {capital}"
    names = listed(order.column for order in orders)
    return [Button(label, orders, f"Sends {names} by the fastest route.")] if orders else []


def _how_to_march(view: State, side: str) -> str:
    if side == INVADER:
        return "Click a column, then a town. The defender will see your route."
    if view.now.stage is Phase.BETWEEN:
        return "Click a force, then a town. Your orders are sealed until you meet."
    return "Click a garrison, then a town, to call it up."


def _routes(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    text = _how_to_march(view, side) if _idle(view, side) else "Every force has its orders."
    return _asking(text, [*_offered(offers, meetings.Ready), *_rally(view, side)])


def _battle(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    enemy, fight, proposal = enemy_of(side), view.fight, view.now.proposal
    label = "Change my survivors" if side in fight.reported else "Report survivors"
    text = "If you have fought the battle on your own table, say how it went."
    winner = fight.winner
    troops = t.in_words(fight.reported.get(side, view.army(side)))
    report = _offered(offers, battles.Survivors, label, text, winner=winner, troops=troops)
    if side in fight.reported:
        return Prompt(f"Waiting for the {enemy} to report survivors.", others=report)
    if fight.reported:
        return _asking(f"The {enemy} has reported survivors, so report yours.", report)
    ways = {
        Way(way): Button(_WAYS[way], (battles.Fight(way),), "Both sides must agree to it.")
        for offer in _offered(offers, battles.Fight)
        for way in offer.choices["by"]
    }
    chance = _chance_of_winning(side, view)
    if proposal is None:
        men = f"{t.men_in_words(view.army(side))} face {t.men(view.army(enemy)):,}"
        return _asking(f"Your {men}, and by dice {chance}.", [*ways.values(), *report])
    way = Way(proposal.what)
    proposed = ways.pop(way)
    if proposal.side == side:
        text = f"Waiting for the {enemy} to agree to fight {way.in_words}."
        return Prompt(text, more=[*ways.values(), *report])
    agree = proposed.but(label=f"Agree to {proposed.label.lower()}", help="")
    instead = (each.but(label=f"{each.label} instead") for each in ways.values())
    text = f"The {enemy} proposes dice, by which you {chance}."
    if way is Way.LANDING:
        text = f"The {enemy} proposes to play out the landing. By dice you {chance}."
    return _asking(text, [agree, *instead, *report])


def _chance_of_winning(side: str, view: State) -> str:
    faces = product(range(1, battles.FORTUNE.sides + 1), repeat=battles.FORTUNE.count)
    fortunes = [sum(each) + battles.STEADINESS for each in faces]
    attack, defence = battles.power(INVADER, view), battles.power(DEFENDER, view)
    throws = list(product(fortunes, repeat=2))
    wins = sum((attack * ours > defence * theirs) == (side == INVADER) for ours, theirs in throws)
    if wins in (0, len(throws)):
        return "could not lose" if wins else "could not win"
    return f"would win {min(max(round(100 * wins / len(throws)), 1), 99)}% of the time"


def _reinforcement(view: State, offers: Sequence[Offer]) -> Prompt:
    text = "Embark more garrisons as reinforcements, or end the meeting."
    if view.now.at_sea:
        text = f"Throw to see whether your {t.men_in_words(view.now.at_sea)} at sea can come."
    steps = (*_offered(offers, fleet.Reinforce), *_offered(offers, meetings.Adjourn))
    return _asking(text, [*steps, *_embark_all(view)])


def _between(view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    proposal, rally = view.now.proposal, _rally(view, side)
    date = proposal.what if proposal else meetings.next_date(view)
    meet = meetings.Meet(date, proposal.cap if proposal else None)
    text = "Propose a date. Each day until then is a day’s march."
    other = _offered(offers, meetings.Meet, "Another date", text, date=date, cap=meet.cap)
    if proposal and proposal.side == side:
        return Prompt(f"Waiting for the {enemy_of(side)} to agree to the date.", others=other)
    days = counted(days_between(view.now.date, date), "day")
    label = f"Agree to meet in {days}" if proposal else f"Meet in {days}"
    main = Button(label, (meet,), f"Your orders stand until you meet, on {spelt_out(date)}.")
    text = _how_to_march(view, side) if _idle(view, side) else "Every force has its orders."
    return _asking(text, [main, *rally, *other])


def _is_in_a_town(force: Force, view: State) -> bool:
    place = force.position.place
    return place is not None and bool(view.land.places[place].name)


def _march(force: Force, town: str, view: State) -> March | None:
    """A march at the force's present pace, unless it is there already or the sea is in the way."""
    place = view.at(town).place
    if place == force.position.place or place not in view.marches.joined_to(force.position):
        return None
    return March(force.name, town, forced=force.forced)


def _present_march(force: Force, view: State) -> March:
    """The order that the force is following, with as few towns on the way as will give it."""
    march = March(force.name, view.destination(force), (), force.forced, force.wait)
    towns, places = columns.by_way_of(force, view), [step.place for step in force.route]
    for via in ((), *((town,) for town in towns)):
        route = columns.route_for(force, [*via, march.to], view)
        if [step.place for step in route.steps] == places:
            return march.but(via=via)
    return march.but(via=tuple(towns))


def _verbs(force: Force, view: State, offers: Sequence[Offer]) -> Iterator[Choice]:
    text = toll = "A forced march has no slow days, but loses men."
    if force.side == INVADER:
        text = f"The defender will see the route. {toll}"
    if force.route:
        march = _present_march(force, view)
        pace = "March at the usual pace" if force.forced else "Force the march"
        yield Button(pace, (march.but(forced=not force.forced),), toll)
        yield Offer(march, text, label="Change the march")
        yield Button("Halt", (columns.Halt(force.name),))
    else:
        if to_the_capital := _march(force, view.scenario.capital, view):
            yield Button(f"March to {to_the_capital.to}", (to_the_capital,))
        yield Offer(to_the_capital or _nearest_march(force, view), text, label="Plan a march")
        if not force.ordered:
            yield Button("Stay here", (columns.Halt(force.name),))
    for offer in _offered(offers, columns.Merge):
        for host in offer.choices["into"]:
            yield Button(f"Join {host}", (columns.Merge(force.name, host),))
    half = t.per_cent_of(force.troops, 50)
    part = {} if half == force.troops else {"troops": t.in_words(half)}
    yield from _offered(offers, columns.Split, **part)


def _nearest_march(force: Force, view: State) -> March:
    """A march for a form to start with."""
    towns = sorted(view.land.towns(), key=lambda town: force.position.at.range_to(view.at(town).at))
    marches = filter(None, (_march(force, town, view) for town in towns))
    return next(marches, March(force.name, towns[0]))


def _by_type(troops: t.Troops) -> Iterator[tuple[str, str]]:
    return ((t.title(kind), f"{men:,}") for kind, men in troops.items())


def _card(force: Force, view: State) -> Iterator[tuple[str, str]]:
    what = "Garrison" if force.garrison else "Column"
    walls = ", in its citadel" if battles.is_walled_in(force, view) else ""
    yield side_title(force.side), f"{what} of {t.men_in_words(force.troops)}{walls}"
    yield from _by_type(force.troops)
    if force.garrison and force.side == INVADER:
        yield "Ships needed", f"{t.ships_for(force.troops, view.arms):,}"
        return
    gait = Gait.of(force, view.arms)
    yield "Miles a day", miles(gait.speed) + (", but the next is slow" if gait.is_slow() else "")
    if not force.garrison:
        yield "Where", view.where(force)
        yield "Orders", orders_of(force, view)


def _may_start_in(town: str, garrison: Garrison, state: State) -> bool:
    """The defender keeps to his own land. The invader sails from his, or any other overseas."""
    place, scenario = state.at(town).place, state.scenario
    if held := [other.side for other in scenario.garrisons if other.town == town]:
        return garrison.side in held
    is_on_own_land = place in state.marches.joined_to(state.at(garrison.town))
    is_on_capitals_land = place in state.marches.joined_to(state.capital)
    if garrison.side == DEFENDER:
        return is_on_own_land or is_on_capitals_land
    is_an_objective = town in (scenario.capital, *scenario.beaches)
    return not is_an_objective and (is_on_own_land or not is_on_capitals_land)
