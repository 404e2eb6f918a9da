from decklog.domain.scene import Unit
from decklog.reports.gathering import Report, ReportOptions


def test_the_replay_opens_with_the_ships_in_place_and_runs_to_the_end(store):
    game = store.new("coronel", "coronel", seed=1)
    game.play(orders=12)
    first, *_, last = Report(game._session, ReportOptions()).replay()
    assert sum(isinstance(shape, Unit) for shape in first.scene.units) == 8
    assert last.scene == game.at().scene
