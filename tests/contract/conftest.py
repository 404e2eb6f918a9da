from functools import cache

import pytest

from decklog.domain.campaign import CampaignState
from decklog.importers.exports import read_export
from tests.contract.games import GAMES, SYSTEMS, play_at_random, start


class Played:
    """A game played at random to its end. What several tests ask of it is worked out once."""

    def __init__(self, folder, game):
        self.folder = folder
        self.store, self.seats = start(folder, game, "game", seed=1)
        self.seen = []
        """Each seat's view, before every turn and after the last."""
        play_at_random(self.seats, 1, self._look)
        self.entries = list(read_export(self.seats["umpire"].export(folder / "whole.jsonl")))
        self.folds, self.story = cache(self._folds), cache(self._story)
        self.viewpoints = list(self.seats)
        """Every seat, if the rules keep secrets. Otherwise the sides differ only by their asides,
        and one stands for the rest."""
        if not any(view.game.keeps_secrets() for view in self.folds("umpire")):
            self.viewpoints = self.viewpoints[-2:]

    def _look(self):
        self.seen.append({name: seat.at() for name, seat in self.seats.items()})

    def _folds(self, seat):
        views = [CampaignState.begin(self.entries[0], SYSTEMS)]
        for entry in self.entries[1:]:
            views.append(views[-1].after(entry, seat))
        return views

    def _story(self, seat, hindsight):
        return self.seats[seat].story(hindsight=hindsight)


@pytest.fixture(scope="session", params=GAMES)
def played(request, tmp_path_factory):
    played = Played(tmp_path_factory.mktemp("played"), request.param)
    with played.store:
        yield played
