"""`convoy.contact`: the voyage, from sailing to arrival."""

from decklog.domain.chance.dice import Roll
from decklog.domain.systems.convoy import chart, enemy, victory
from decklog.domain.systems.convoy.facts import (
    Advanced,
    CampaignEnded,
    Refitted,
    Sailed,
    VoyageEnded,
)
from decklog.domain.systems.convoy.scenario import Result
from decklog.domain.systems.convoy.ships import ALLIES, Damage, Fate
from decklog.domain.systems.convoy.state import ConvoyTable, State

CONTACT, CLEAR = "contact", "clear"


def contact_roll(number: int) -> Roll[str]:
    """A total no higher than the square's number is a contact."""
    return Roll("convoy.contact", 2, 6, {2: CONTACT, max(2, number + 1): CLEAR})


def tracks_left(state: State) -> list[str]:
    sailed = {result.track for result in state.results}
    return [t.name for t in state.scenario.tracks if t.from_port and t.name not in sailed]


def sail(track: str, table: ConvoyTable) -> None:
    """Ruling: the convoy starts off the track, so that it throws on every square."""
    table.declare(Sailed(track, len(table.state.merchants())))


def advance(table: ConvoyTable) -> None:
    """Ruling: one action per square."""
    ways = _ways_on(table.state)
    square = table.choose(ALLIES, "The track forks", ways) if ways[1:] else ways[0]
    if square == chart.PORT:
        _arrive(table)
        return
    table.declare(Advanced(square))
    number = chart.numbers(table.state.scenario)[square]
    if table.roll(contact_roll(number), f"Contact in {square}") == CONTACT:
        enemy.appear(table)
    else:
        steam_on(table)


def steam_on(table: ConvoyTable) -> None:
    """Ends the voyage if there are no more squares, or no more merchantmen."""
    if not table.state.merchants() or _ways_on(table.state) == (chart.PORT,):
        _arrive(table)


def _ways_on(state: State) -> tuple[str, ...]:
    voyage = state.at_sea
    if not voyage.route:
        return (f"{voyage.track} 1",)
    return chart.network(state.scenario).onward(voyage.route[-1])


def _arrive(table: ConvoyTable) -> None:
    voyage, scenario = table.state.at_sea, table.state.scenario
    home = len(table.state.merchants())
    table.declare(VoyageEnded(Result(voyage.track, voyage.sailed, home)))
    sail_on = scenario.options.survivors_sail_on
    if len(table.state.results) == scenario.voyages or (sail_on and not home):
        table.declare(CampaignEnded(victory.winner(table.state)))
    elif not sail_on:
        _refit(table)


def _refit(table: ConvoyTable) -> None:
    """Ruling: ships are refitted and losses replaced. Only a new ship can score again."""
    ships = tuple(
        ship.but(damage=Damage(), fate=Fate.AFLOAT, scored=ship.scored and ship.afloat)
        for ship in table.state.fleet(ALLIES)
        if ship.damage != Damage() or not ship.afloat
    )
    if ships:
        table.declare(Refitted(ships))
