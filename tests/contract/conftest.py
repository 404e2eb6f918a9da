from contextlib import closing
from functools import cache
from types import SimpleNamespace

import pytest

from decklog.domain.campaign import Campaign
from decklog.importers.exports import read_export
from tests.contract.games import GAMES, SYSTEMS, play_at_random, start


@pytest.fixture(scope="session", params=GAMES)
def played(request, tmp_path_factory):
    """A game played at random to its end, with each seat's views along the way."""
    folder = tmp_path_factory.mktemp("played")
    store, seats = start(folder, request.param, "game", seed=1)
    seen = []
    play_at_random(seats, 1, lambda: seen.append({name: s.at() for name, s in seats.items()}))
    entries = list(read_export(seats["umpire"].export(folder / "whole.jsonl")))

    @cache
    def folds(seat):
        views = [Campaign.begin(entries[0], SYSTEMS)]
        for entry in entries[1:]:
            views.append(views[-1].after(entry, seat))
        return views

    with closing(store):
        yield SimpleNamespace(
            store=store, folder=folder, seats=seats, seen=seen, entries=entries, folds=folds
        )
