"""Free rolls, tables and cards after a campaign has ended."""

import pytest

from decklog import Refused
from tests.audit.forgery import Forgery
from tests.earlier import passes
from tests.shelf.things import EVENTS, WEATHER, add, told, typed


def test_it_is_marked_and_leaves_the_result_alone(store):
    game = store.new("schwein-lake", "lake", seed=1, side="umpire")
    game.play()
    end, summary = game.at().data(), game.story().summary
    add(game, WEATHER)
    add(game, EVENTS)
    waiting = game.roll("d6", "Medals", dice="table")
    assert (waiting.finished, waiting.waiting.kind, store.campaigns()[0].finished) == (
        True,
        "dice",
        True,
    )
    game.answer(4)
    game.retype(5)
    written = [game.roll("weather", "Home"), game.draw("Fate"), game.draw("Fate", deck="events")]
    for each in written:
        assert repr(each).startswith("Epilogue, unwitnessed. ")
        assert "This is in the epilogue. It is unwitnessed" in game.explain(each.n).remarks[0]
    assert "Epilogue, unwitnessed. Medals. The die gave 5." in told(game.story())
    assert (game.at().data() | {"head": end["head"]}, game.story().summary) == (end, summary)
    assert any("An epilogue begins" in remark for remark in game.verify().remarks)
    assert "Epilogue, unwitnessed. Home." in game.report("lake.md").read_text("utf-8")
    assert passes(game)


def test_witnesses_leave_so_that_its_dice_do_not_wait(secretive):
    red, blue, anyone = secretive
    witness = blue.witness()
    witness.step()
    red.order("end")
    rolled = red.roll("2d6", "Medals")
    assert (rolled.waiting, witness.step(), anyone.witnesses) == (None, None, ())
    assert rolled.lines[0].text == "The witness blue leaves, since the campaign has ended."
    assert [line.kind for line in anyone.log()].count("lanes.opened") == 1
    assert not any("foresee" in claim for claim in anyone.explain(rolled.n).proved)
    assert all(map(passes, secretive))


def test_it_takes_no_order_of_the_game_and_no_secret(secretive):
    red, _, _ = secretive
    red.order("end")
    with pytest.raises(Refused, match="no more orders"):
        red.order("turn")
    with pytest.raises(Refused, match="takes no new ones"):
        red.roll("d6", "Plot", secret=True)


def test_a_rewind_to_before_the_end_takes_up_play_again(game):
    start = game.head
    game.order("end")
    typed(game, "d6", "3")
    game.rewind(start, "Not yet")
    assert game.roll("d6", "Fog", dice="table").finished is False
    assert repr(game.answer(2)) == "Fog: 1d6 shows 2 (typed in)."
    assert passes(game)


def test_the_mark_cannot_be_left_off_or_put_on_early(game):
    early = game.roll("d6", "Fog").n - 1
    game.order("end")
    late = game.roll("d6", "Medals").n - 1
    forged = Forgery(game.export("game.jsonl"))
    forged.entries[early - 1]["event"]["epilogue"] = True
    del forged.entries[late - 1]["event"]["epilogue"]
    problems = forged.relink().problems()
    assert [n for n, why in problems.items() if "epilogue" in why] == [early, late]
