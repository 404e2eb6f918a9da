import pytest

from decklog.domain.boards.hex_grid import Hex, Pose
from tests.ca.action import Action as Pacific
from tests.contract import opponents
from tests.portable.squadron import Action as NorthSea
from tests.portable.squadron import ship


@pytest.mark.parametrize("fleets", [opponents.portable, opponents.ca])
def test_it_beats_random_legal_play_eight_times_in_ten(fleets):
    assert sum(opponents.wins(fleets(), seed, keen=False) for seed in range(30)) >= 24


def test_it_opens_its_broadside_and_crosses_the_t():
    action = (
        Pacific("usn CA 2026 N", "ijn CA-2 2012 S").hurt("IJN CA", p=2).phase("usn", "movement")
    )
    order, enemy = action.decision(), action.state.berths["IJN CA"]
    pose = Pose(Hex.named(order.to), order.facing)
    assert (pose.arc_of(enemy.at).end_on, enemy.pose.arc_of(pose.at)) == (False, "bow")


@pytest.mark.parametrize(
    ("guns", "theirs", "best"), [("8 x 12", "16 x 6", 7), ("16 x 4", "2 x 12", 1)]
)
def test_it_keeps_its_best_range(guns, theirs, best):
    action = NorthSea(ship("Lion", "1010", guns, speed=6), ship("König", "1006", theirs)).moving()
    assert Hex.named(action.decision().to).range_to(Hex(10, 6)) == best
