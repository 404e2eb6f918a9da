"""Odds, branches and forecasts. None of them touches the campaign or its dice."""

from collections.abc import Mapping
from datetime import date
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from decklog.analysis import forecast as forecasts
from decklog.analysis.forecast import Forecast
from decklog.analysis.preview import Preview, preview
from decklog.analysis.what_if import Supposition, suppose
from decklog.domain.chance.sources import Script
from decklog.domain.game import Game
from decklog.domain.log.canonical import canonical
from decklog.domain.log.events import CampaignDice, Parent
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.play import shelving
from decklog.domain.play.referee import Branch
from decklog.domain.progress import Progress
from decklog.domain.schema import plain
from decklog.service.host import begin, checked_name
from decklog.session.orders import campaign_dice
from decklog.session.scenarios import load_scenario
from decklog.session.session import Session
from decklog.store.application import Database
from decklog.systems import installed


def odds(session: Session, order: dict[str, Any]) -> Preview:
    seat = session.log.best_informed() if session.seat == UMPIRE else session.seat
    return preview(session.log.view(seat), seat, order, date.today().isoformat())


def branch(
    session: Session,
    name: str,
    at: int | None,
    seed: str | int | None = None,
    dice: CampaignDice | None = None,
    home: Database | None = None,
) -> Session:
    """Starts a branch. It is kept beside its parent, unless it is given another `home`."""
    name, seed = checked_name(name), None if seed is None else str(seed)
    canonical(seed)
    view, position = suppose(session.log, session.seat, at)
    game, dice = position.whole(Random(seed)), campaign_dice(dice, view.dice)
    opening = chain(game.position(), shelving.restated(view.shelf))
    start = Branch(Parent(view.id, view.head, view.link), opening)
    home = home or session.log.home()
    host = begin(home, view.systems, game.system, game.terms, name, dice, seed, start)
    return Session(host, session.side)


def forecast_from(
    session: Session,
    at: int | None,
    runs: int,
    seed: str | int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Forecast:
    view, position = suppose(session.log, session.seat, at)
    title = f"{view.title}, from entry {view.head}"
    return forecasts.forecast(title, position, view.systems, runs, seed, workers, progress)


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
    start = Supposition(game)
    return forecasts.forecast(prepared.title, start, installed(), runs, seed, workers, progress)
