"""The dispute sheet for a loss gives the ruling that ended the ship."""

import pytest

from tests.disputes.test_scripted_causes import MISS, ONE_HIT, Action

PLAYED_OUT = "When an action ends, fires and sinkings are played out."
ABANDONMENT = "A ship that ends an action with 4 hull hits is abandoned."


def remarks(sheet):
    return " ".join(cause.remark for cause in sheet.chain)


@pytest.mark.parametrize(
    ("hits", "afterwards", "end", "ruling"),
    [
        (f"{ONE_HIT}, KH, 9C", "", "sinks.", PLAYED_OUT),
        (f"{ONE_HIT}, QC, 2H", "3D, " * 5, "blows up.", PLAYED_OUT),
        ("3 3 3 3, 8C, 8D, 9C, 9D", "", "is abandoned.", ABANDONMENT),
    ],
)
def test_a_loss_after_the_action_quotes_the_ruling(store, hits, afterwards, end, ruling):
    action = Action(store).move("Maidan", hits)
    action.game.order("break-off")
    sheet = action.answer(afterwards).sheet()
    assert sheet.text.endswith(end)
    assert ruling in next(each.text for each in sheet.citations if each.origin == "ruling")
    assert ruling in sheet.reason
    assert ruling in sheet.document().page()


def test_the_ruling_is_given_when_a_torpedo_decided_it(store):
    action = Action(store, ("u-boat",))
    action.game.amend({"house.uboat_attacks": 1}, "one attack ends the action")
    action.game.order("fight")
    action.game.order("move")
    sheet = action.answer("1, KH, 9C").sheet()
    assert (sheet.rule, PLAYED_OUT in sheet.reason) == ("convoy.uboat-torpedo", True)


def test_the_ruling_is_given_when_no_throw_decided_it(store):
    action = Action(store)
    action.game.order("own-table")
    action.game.order("damage", ship="Puck", hull=4)
    action.game.order("end-action")
    sheet = action.sheet()
    assert (ABANDONMENT in sheet.reason, "own table" in remarks(sheet)) == (True, True)


def test_a_ship_that_sinks_during_the_action_is_not_put_down_to_the_ruling(store):
    action = Action(store).move("Puck", MISS)
    action.game.correct({"Maidan.sinks_after": 2}, "misread")
    assert PLAYED_OUT not in action.move("Puck", MISS).sheet().document().page()
