import pytest

from tests.recorded.games import SCENARIOS, begun, checksum, commands_of, events


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_same_seed_and_commands_write_the_same_events(name, tmp_path):
    commands = commands_of(name)
    assert {"order", "answer", "correct", "rewind", "retype"} <= {each[1] for each in commands}
    with begun(name, tmp_path) as seats:
        for seat, method, args, kwargs, expected in commands:
            head = seats["umpire"].head
            getattr(seats[seat], method)(*args, **kwargs)
            written = events(seats["umpire"], head)
            assert checksum(written) == expected, (method, args, kwargs, written)
