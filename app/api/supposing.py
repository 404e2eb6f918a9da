"""The part of the handle that asks "what if". None of it touches the campaign or its dice."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from random import Random
from typing import Any, Self

from decklog.analysis import forecast as forecasts
from decklog.analysis.forecast import Forecast
from decklog.analysis.preview import Preview, preview
from decklog.analysis.what_if import Supposition, suppose
from decklog.api.drafts import load_scenario
from decklog.api.seat import Seat, as_typed, campaign_dice
from decklog.domain.chance.sources import Script
from decklog.domain.game import Game
from decklog.domain.log.canonical import canonical
from decklog.domain.log.events import CampaignDice, Parent
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.play.referee import Branch
from decklog.domain.progress import Progress
from decklog.domain.schema import plain
from decklog.domain.system import Order
from decklog.service import host
from decklog.service.host import checked_name
from decklog.service.logbook import Logbook
from decklog.systems import installed


class Supposing(Seat):
    def odds(self, order: Order | Mapping[str, Any] | str, /, **fields: Any) -> Preview:
        """What an order might lead to, from what this seat knows."""
        seat = self._log.best_informed() if self._seat == UMPIRE else self._seat
        return preview(
            self._log.view(seat), seat, as_typed(order, fields), date.today().isoformat()
        )

    def forecast(
        self,
        runs: int = 200,
        *,
        at: int | None = None,
        seed: str | int | None = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Forecast:
        """The automaton plays so many games from an entry, or from now, on every core."""
        view, position = suppose(self._log, self._seat, at)
        title = f"{view.title}, from entry {view.head}"
        return forecasts.forecast(title, position, view.systems, runs, seed, workers, progress)

    def branch(
        self,
        name: str,
        at: int | None = None,
        *,
        seed: str | int | None = None,
        dice: CampaignDice | None = None,
    ) -> Self:
        """A new campaign from an entry, with dice of its own. A `seed` makes it practice."""
        name, seed = checked_name(name), None if seed is None else str(seed)
        canonical(seed)
        view, position = suppose(self._log, self._seat, at)
        game, home = position.whole(Random(seed)), self._log.home()
        listing = host.begin(
            home,
            view.systems,
            game.system,
            game.terms,
            name=name,
            dice=campaign_dice(dice, view.dice),
            seed=seed,
            branch=Branch(Parent(view.id, view.head, view.link), game.position()),
        )
        return type(self)(Logbook(home, listing, view.systems), self.side)


def forecast(
    scenario: str | Path,
    runs: int = 200,
    *,
    seed: str | int | None = None,
    settings: Mapping[str, object] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Forecast:
    """The automaton plays so many games of a scenario. It needs no campaign."""
    system, prepared = load_scenario(scenario, installed(), settings=settings)
    game = Game.blank(system, plain(system.public(prepared))).set_up(prepared, Script(()))
    return forecasts.forecast(
        prepared.title, Supposition(game), installed(), runs, seed, workers, progress
    )
