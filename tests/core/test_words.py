import pytest

from decklog.domain.words import turns_around


@pytest.mark.parametrize(
    ("turn", "limit", "named"),
    [
        (0, 20, "turns 1 to 3"),
        (6, 20, "turns 4 to 6"),
        (19, 20, "turns 19 to 20"),
        (19, 19, "turn 19"),
    ],
)
def test_a_chapter_names_no_turn_past_the_limit(turn, limit, named):
    assert turns_around(turn, 3, limit) == named
