import pytest

from decklog import NotFound, Refused
from decklog.domain.systems.convoy.model import Damage
from tests.convoy.sea import MAIDAN, Sea

WOLF = "1 1, 1, 1, 1"
"""A contact, a wolf pack, one boat, dead ahead."""
PUCK = {"name": "Puck", "tons": 1065}
PUBLISHED = {
    "Clubs": (2, 2, 4, 5, 6, 7, 8, 9, 10),
    "Diamonds": (2, 3, 5, 6, 7, 8, 9, 10, 10),
    "Hearts": (2, 3, 6, 7, 8, 9, 10, 10, 10),
    "Spades": (2, 3, 7, 8, 9, 10, 10, 10, 10),
    "Night": (2, 3, 3, 5, 5, 6, 7, 7, 7),
}


def totalling(total):
    return f"{total // 2} {total - total // 2}"


def damaged_voyage(**keys):
    """Puck is sunk and Maidan takes two hull hits, in the first square of Clubs."""
    sea = Sea([MAIDAN, PUCK], **keys).order("sail", track="Clubs").order("advance", WOLF)
    return (
        sea.order("own-table")
        .order("damage", ship="Maidan", hull=2)
        .order("end-action", sunk="Puck")
    )


@pytest.mark.parametrize("track", PUBLISHED)
def test_a_total_no_higher_than_the_square_is_a_contact(track):
    for place, number in enumerate(PUBLISHED[track]):
        met, missed = (Sea().order("sail", track=track).steam(place) for _ in range(2))
        assert met.order("advance", f"{totalling(number)}, 1, 1, 1").state.action
        assert missed.order("advance", totalling(number + 1)).state.action is None
        assert missed.last.rules == ["convoy.contact"]


def test_the_convoy_starts_off_the_track_so_a_voyage_has_nine_throws():
    sea = Sea().order("sail", track="Clubs")
    assert sea.state.voyage.route == ()
    assert sea.steam(8).state.voyage.route[-1] == "Clubs 8"
    assert sea.steam(1).state.voyage is None
    assert sea.state.results[0].home == 1


def test_there_is_one_action_a_square():
    sea = damaged_voyage()
    assert sea.state.action is None
    assert sea.steam(1).state.voyage.route == ("Clubs 1", "Clubs 2")


def test_an_action_in_the_last_square_is_fought_before_the_convoy_is_home():
    sea = Sea().order("sail", track="Clubs").steam(8).order("advance", WOLF)
    assert sea.state.results == ()
    assert sea.order("own-table").order("end-action").state.results[0].home == 1


def test_a_full_campaign_sails_every_track_once():
    sea = Sea().order("sail", track="Night").steam(9)
    with pytest.raises(Refused, match="Night track has been sailed already"):
        sea.order("sail", track="night")
    for track in ("Clubs", "Diamonds", "Hearts"):
        assert sea.order("sail", track=track).steam(9).state.winner is None
    assert sea.order("sail").steam(9).state.winner == "allies"


def test_a_short_campaign_sails_any_selection():
    sea = Sea(voyages=2).order("sail", track="Spades").steam(9)
    assert sea.order("sail", track="Clubs").steam(9).state.winner == "allies"


def test_the_player_must_pick_a_track_that_exists():
    with pytest.raises(Refused, match="Say which track"):
        Sea().order("sail")
    with pytest.raises(NotFound, match='Did you mean "Hearts"'):
        Sea().order("sail", track="Harts")


def test_the_order_of_march_is_the_players_and_ships_change_places():
    sea = Sea([MAIDAN | {"station": 11}, PUCK | {"station": 32}])
    sea.order("station", ship="puck", at="1,1")
    assert (sea["Puck"].station, sea["Maidan"].station) == ("11", "32")


def test_damage_lasts_the_voyage():
    sea = damaged_voyage().steam(3).order("advance", WOLF)
    assert sea["Maidan"].best_knots == 6
    assert sea["Puck"].at is None


def test_each_track_is_a_new_voyage_with_ships_refitted_and_losses_replaced():
    sea = damaged_voyage().steam(8)
    assert sea["Maidan"].damage == Damage()
    assert sea["Puck"].afloat
    assert sea.order("sail", track="Night").state.voyage.sailed == 2


def test_option_the_survivors_sail_on_as_they_are():
    sea = damaged_voyage(options={"survivors_sail_on": True}).steam(8).order("sail", track="Night")
    assert sea["Maidan"].damage.hull == 2
    assert sea.state.voyage.sailed == 1


@pytest.mark.parametrize(("sail_on", "winner"), [(False, None), (True, "axis")])
def test_a_voyage_ends_with_its_last_merchantman(sail_on, winner):
    sea = Sea(options={"survivors_sail_on": sail_on}).order("sail", track="Clubs")
    sea.order("advance", WOLF).order("own-table").order("end-action", sunk="Maidan")
    assert (sea.state.voyage, sea.state.results[0].home, sea.state.winner) == (None, 0, winner)


FORKED = {
    "tracks": [
        {"name": "Main", "squares": [2, 10, 10, 2]},
        {"name": "North", "squares": [3], "from_port": False, "joins": "main 4"},
    ],
    "forks": [{"from": "Main 1", "to": "North 1"}],
}


def test_a_scenario_may_fork_and_join_tracks():
    sea = Sea(**FORKED).order("sail").steam(1).order("advance", "6 6", choice="North 1")
    assert sea.last.options == ("Main 2", "North 1")
    assert sea.steam(1).state.past[0].route == ("Main 1", "North 1", "Main 4")


def test_a_branch_is_not_a_track_to_sail_from_port():
    with pytest.raises(Refused, match="does not start from port"):
        Sea(**FORKED).order("sail", track="North")
