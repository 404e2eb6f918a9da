"""The voyage, from sailing to arrival. The chart of tracks is a directed graph of squares."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Annotated, Self

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Source, bare_table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import Clause, PrintedTable, house, ruling
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.convoy.model import ConvoyTable, Damage, Fate, Ship, State, Voyage
from decklog.domain.systems.convoy.rules import enemy, victory
from decklog.domain.systems.convoy.scenario import ALLIES, ConvoyScenario, Result, Track
from decklog.domain.words import counted, find_name, listed

CONTACT, CLEAR = "contact", "clear"

PORT = "port"
"""The far end of every route. No square has this name, because each ends in a number."""

VOYAGE = Rule(
    "Contact",
    id="convoy.contact",
    published="Advance a square and throw 2d6. Its number or less is a contact.",
    ruling="Every square is thrown for, with at most one action in each.",
    failures=(CONTACT,),
)

TRACKS = (
    Track("Clubs", (2, 2, 4, 5, 6, 7, 8, 9, 10)),
    Track("Diamonds", (2, 3, 5, 6, 7, 8, 9, 10, 10)),
    Track("Hearts", (2, 3, 6, 7, 8, 9, 10, 10, 10)),
    Track("Spades", (2, 3, 7, 8, 9, 10, 10, 10, 10)),
    Track("Night", (2, 3, 3, 5, 5, 6, 7, 7, 7)),
)


def contact_roll(number: int) -> Roll[str]:
    return Roll(VOYAGE.id, 2, 6, {2: CONTACT, max(2, number + 1): CLEAR})


def legs(scenario: ConvoyScenario) -> Iterator[tuple[str, str]]:
    """Each one-way step from a square to the next, or to port."""
    for track in scenario.tracks:
        yield from pairwise([*track.square_names(), track.joins or PORT])
    yield from ((fork.start, fork.to) for fork in scenario.forks)


def tracks_left(state: State) -> list[str]:
    sailed = {result.track for result in state.results}
    return [t.name for t in state.scenario.tracks if t.from_port and t.name not in sailed]


def steam_on(table: ConvoyTable) -> None:
    """Ends the voyage if there are no more squares, or no more merchantmen."""
    if not table.state.merchants() or ways_on(table.state) == (PORT,):
        _arrive(table)


def risk(square: str, state: State) -> str:
    """The chance of a contact in a square, in words."""
    number = state.scenario.numbers()[square]
    throws = sum(sum(dice) <= number for dice in product(range(1, 7), repeat=2))
    return f"{counted(throws, 'chance')} in 36 of a contact"


def ways_on(state: State) -> tuple[str, ...]:
    """The squares that the convoy may enter next."""
    voyage = state.at_sea
    if not voyage.route:
        return (f"{voyage.track} 1",)
    onward = (end for start, end in legs(state.scenario) if start == voyage.route[-1])
    return tuple(dict.fromkeys(onward))


def _arrive(table: ConvoyTable) -> None:
    voyage, scenario = table.state.at_sea, table.state.scenario
    home = len(table.state.merchants())
    table.declare(VoyageEnded(Result(voyage.track, voyage.sailed, home)))
    sail_on = scenario.options.survivors_sail_on
    if len(table.state.results) == scenario.voyages or (sail_on and not home):
        table.declare(victory.CampaignEnded(victory.winner(table.state)))
    elif not sail_on:
        _refit(table)


def _refit(table: ConvoyTable) -> None:
    """Repairs the damaged and replaces the lost. Only a new ship can score again."""
    ships = tuple(
        ship.but(damage=Damage(), fate=Fate.AFLOAT, scored=ship.scored and ship.afloat)
        for ship in table.state.units_of(ALLIES)
        if ship.damage != Damage() or not ship.afloat
    )
    if ships:
        table.declare(Refitted(ships))


class Sail(kit.GameOrder, tag="sail"):
    """Put to sea. The track may be left out when only one remains."""

    label = "Put to sea"
    wording = "sail by the {track} track"
    routine = True
    track: str = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(track=[track.name for track in view.scenario.tracks]).naming("track")

    def check(self, view: State, side: str) -> Self:
        left = tracks_left(view)
        if not self.track and left[1:]:
            raise Refused(f"Say which track to sail: {listed(left, 'or')}.")
        track = find_name(self.track or left[0], (t.name for t in view.scenario.tracks), "track")
        if track not in left:
            sailed = any(result.track == track for result in view.results)
            why = "has been sailed already" if sailed else "does not start from port"
            raise Refused(f"The {track} track {why}. Sail {listed(left, 'or')}.")
        return self.but(track=track)

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        table.declare(Sailed(self.track, len(table.state.merchants())))


class Advance(kit.GameOrder, tag="advance"):
    """Steam on one square, and throw for a contact."""

    label = "Steam on a square"

    def outlook(self, view: State, side: str) -> Outlook:
        ways = (
            f"{view.scenario.destination} is safe."
            if way == PORT
            else f"{way} has {risk(way, view)}."
            for way in ways_on(view)
        )
        return Outlook(" ".join(ways))

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        ways = ways_on(table.state)
        square = table.choose(ALLIES, "The track forks", ways) if ways[1:] else ways[0]
        if square == PORT:
            _arrive(table)
            return
        table.declare(Advanced(square))
        number = table.state.scenario.numbers()[square]
        if table.roll(contact_roll(number), f"Contact in {square}") == CONTACT:
            enemy.appear(table)
        else:
            steam_on(table)


class Sailed(kit.GameFact, tag="convoy.sailed"):
    track: str
    merchants: int

    def apply(self, state: State) -> State:
        return state.but(voyage=Voyage(self.track, self.merchants))

    def tell(self, before: State) -> Telling:
        port, fleet = before.scenario.home_port, counted(self.merchants, "merchantman")
        text = f"The convoy sails from {port} by the {self.track} track, with {fleet}."
        return Telling(text, Weight.NEWS)


class Advanced(kit.GameFact, tag="convoy.advanced"):
    wording = "The convoy reaches {square}."
    square: str

    def apply(self, state: State) -> State:
        return state.but(voyage=state.at_sea.but(route=(*state.at_sea.route, self.square)))


class VoyageEnded(kit.GameFact, tag="convoy.voyage-ended"):
    result: Result

    def apply(self, state: State) -> State:
        results, past = (*state.results, self.result), (*state.past, state.at_sea)
        return state.but(voyage=None, results=results, past=past)

    def tell(self, before: State) -> Telling:
        text = "No merchantman is left, and the voyage is over."
        if home := self.result.home:
            port, fleet = before.scenario.destination, counted(self.result.sailed, "merchantman")
            text = f"The convoy reaches {port} with {home} of its {fleet}."
        return Telling(text, Weight.NEWS, closes=True)


class Refitted(kit.UnitUpdate, tag="convoy.refitted"):
    ships: tuple[Ship, ...]

    def tell(self, before: State) -> Telling:
        ships_are = counted(len(self.ships), "ship is", "ships are")
        return Telling(f"In port, {ships_are} refitted or replaced.", Weight.NEWS)


@kit.causes_of(enemy.ENEMY)
def _the_contact(it: PastEvent[State]) -> Causes:
    if it.purpose.startswith("How many"):
        return Causes(it.last(lambda each: each.purpose == "The enemy"))
    return Causes(it.last(lambda each: each.is_throw(VOYAGE.id)))


class OneSquare(Frozen):
    square: Annotated[int, Meta(ge=0, le=12)]


@kit.odds_of(VOYAGE.id, "A contact on a square with this number")
def _one_square(given: OneSquare, source: Source) -> str:
    return bare_table(source).roll(contact_roll(given.square), "Contact")


@kit.printed_with(VOYAGE)
def _tracks(view: State) -> kit.Passages:
    scenario, tracks = view.scenario, view.scenario.tracks
    if any(track not in TRACKS for track in tracks):
        yield Clause("The tracks are the players’.", "changed")
    longest = max(len(track.squares) for track in tracks)
    rows = ((t.name, *t.squares, *[""] * (longest - len(t.squares))) for t in tracks)
    yield PrintedTable.of(("Square", *range(1, longest + 1)), rows)
    ways = [f"{track.name} joins {track.joins}" for track in tracks if track.joins]
    ways += [f"{fork.start} also leads to {fork.to}" for fork in scenario.forks]
    if ways:
        yield house(f"{listed(ways)}.")
    if scenario.options.survivors_sail_on:
        yield ruling("Damage lasts the voyage, and then the survivors sail on as they are.")
    else:
        yield ruling("Damage lasts the voyage, and then ships are refitted and losses replaced.")
