"""The story of a "CA" action, sentence by sentence, from dice thrown by hand."""

from fractions import Fraction

import pytest

from tests.tellings import sentences, thrown, words


@pytest.fixture
def night(store, tmp_path):
    """Houston's radar has the enemy, whose lookouts see only ten hexes. All lie stopped."""
    (tmp_path / "roster.csv").write_text(
        "name,side,class,at,facing,speed\n"
        "Houston,usn,CA,1720,N,0\nYudachi,ijn,DD,0320,N,0\nNagara,ijn,CL,0322,N,0\n"
    )
    settings = {"submarines": False, "pt_boat": False, "first": "usn"}
    roster = tmp_path / "roster.csv"
    return store.new(
        "guadalcanal", "a", roster=roster, dice="table", settings=settings, side="umpire"
    )


def turn(night, target, script):
    """Houston fires, and no damage is repaired."""
    number, usn = night.at().state["turn"]["number"], night.seen_by("usn")
    usn.order("fire", ship="Houston", target=target)
    usn.order("done")
    thrown(night, script)
    while night.at().state["turn"]["number"] == number:
        night.seen_by(night.at().to_move[0]).order("done")
        if night.waiting:
            thrown(night, "1")


def test_each_side_tells_only_what_it_could_see(night):
    turn(night, "Nagara", "6")
    radar = "In the first turn American radar picked up Yudachi and Nagara, the nearest at "
    radar += "fourteen hexes."
    unseen = "Houston fired out of the darkness, unseen by the Japanese."
    assert {radar, unseen} <= {*words(night)}
    assert {radar, unseen} & {*words(night.seen_by("usn"))} == {radar}
    assert words(night.seen_by("ijn"))[1:] == [
        "In the first turn Houston opened fire on Nagara, and missed.",
        unseen,
        "The action went on into turn 2.",
    ]


def test_turns_of_misses_are_told_in_one_sentence(night):
    for _ in range(4):
        turn(night, "Yudachi", "6")
    assert "Houston fired three times without a hit." in words(night)


def test_a_sinking_is_traced_to_the_hit_that_slowed_her_and_has_its_odds(night):
    turn(night, "Yudachi", "1")
    turn(night, "Yudachi", "1")
    turn(night, "Yudachi", "3")
    (loss,) = [each for each in sentences(night) if each.losses]
    assert loss.text == (
        "Houston slowed the destroyer Yudachi in the first turn, and two turns later finished "
        "her off with gunfire."
    )
    assert loss.odds.chance == Fraction(5, 6)


def test_a_freak_hit_is_one_chance_in_thirty_six(night):
    turn(night, "Nagara", "2, 1, 3")
    assert (
        "A freak hit jammed the steering of Nagara, holding her to her course for a turn."
        in words(night)
    )
    assert "That particular mishap was a 1-in-36 chance." in words(night)
