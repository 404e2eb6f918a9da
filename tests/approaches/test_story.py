"""The story of a short battle between automata."""

import pytest

import decklog


@pytest.fixture(scope="module")
def battle(tmp_path_factory):
    with decklog.connect(tmp_path_factory.mktemp("story") / "club.db") as store:
        game = store.new("western-approaches", "battle", seed=1, settings={"turns": 6})
        game.play()
        yield game


def sentences(game, side):
    return [each for c in game.seen_by(side).story().chapters for each in c.sentences()]


def test_only_those_who_knew_are_told_where_the_boats_lay(battle):
    def mentions(side):
        opening = battle.seen_by(side).story().chapters[0].sentences()
        return any("yards ahead" in each.text for each in opening)

    assert (mentions("allies"), mentions("axis"), mentions("umpire")) == (False, True, True)


def test_a_sinking_cites_the_launch_and_the_harm_and_credits_the_boat(battle):
    umpire = battle.seen_by("umpire")
    told = next(each for each in sentences(battle, "allies") if each.losses)
    events = [next(umpire.log(n, n)).event for n in told.entries]
    (launch,) = {e["vessel"]["name"] for e in events if e["kind"] == "approaches.launched"}
    (victim,) = {e["vessel"]["name"] for e in events if e["kind"] == "approaches.harmed"}
    assert [(loss.unit, loss.by) for loss in told.losses] == [(victim, (launch,))]
