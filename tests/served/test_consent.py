"""Corrections between players who hold tokens."""

import pytest


@pytest.mark.parametrize("allower", ["defender", "umpire"])
def test_a_retyped_order_keeps_the_name_of_the_player_who_gave_it(store, start, allower):
    game, server = store.new("hastings", "ty", dice="table"), start()
    ty, tz = server.seat(game, "invader", "Ty"), server.seat(game, allower, "Tz")
    ty.roll("2d6", "x")
    ty.answer(3, 4)
    ty.retype(5, 5, reason="typo")
    lines = {line.kind: line for line in tz.consent().lines}
    assert lines["order.given"].text.startswith("Invader (Ty)")
    assert (lines["order.given"].event["player"], game.verify().ok) == ("Ty", True)
    assert "Tz" not in repr([line.event for line in lines.values()])
